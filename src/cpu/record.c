#include "cpu/record.h"

#include "support/ini_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *take_line(void *context, const char *name, const char *value)
{
    struct lw_record *record = context;
    if (strcmp(name, "signature") == 0)
        snprintf(record->signature, sizeof record->signature, "%s", value);
    else if (strcmp(name, "variant") == 0)
        record->variant = lw_variant_named(value);
    else if (strcmp(name, "gathers") == 0)
        record->gathers = lw_gathers_named(value);
    return NULL;
}

enum lw_record_state lw_read_record(const char *path, const struct lw_cpu *cpu, struct lw_record *record)
{
    *record = (struct lw_record){0};
    struct lw_buffer problems = {0};
    int error = lw_read_ini_file(path, take_line, record, &problems);
    bool damaged = problems.size || !record->signature[0] || !record->variant;
    lw_buffer_free(&problems);
    if (error == ENOENT)
        return LW_RECORD_ABSENT;
    if (damaged)
        return LW_RECORD_DAMAGED;
    return strcmp(record->signature, cpu->signature) == 0 ? LW_RECORD_MATCHES : LW_RECORD_OTHER_CPU;
}

void lw_format_record(struct lw_buffer *text, const struct lw_cpu *cpu, const struct lw_variant *variant,
                      enum lw_gathers gathers)
{
    lw_buffer_printf(text,
                     "# Written by `lanewise register` for: %s\n"
                     "version = 1\n"
                     "signature = %s\n"
                     "variant = %s\n",
                     cpu->brand, cpu->signature, variant->name);
    if (gathers != LW_GATHERS_UNKNOWN)
        lw_buffer_printf(text, "gathers = %s\n", lw_gathers_names[gathers]);
}
