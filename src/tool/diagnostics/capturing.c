#include "tool/diagnostics/capturing.h"

#include "support/files.h"
#include "support/settings.h"
#include "tool/base/json_fields.h"
#include "tool/base/offer_memory.h"
#include "tool/base/output.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_LIMIT = 1 << 30 };

static double mebibytes(json_object *object, const char *key)
{
    return (double)lw_number_field(object, key) / (1 << 20);
}

static int make_empty_directory(const char *path)
{
    int error = lw_make_directories(path, S_IRWXU);
    DIR *directory = error ? NULL : opendir(path);
    if (!directory)
        return error ? error : errno;
    for (const struct dirent *entry; !error && (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            error = ENOTEMPTY;
    closedir(directory);
    return error || access(path, W_OK) == 0 ? error : errno;
}

static bool list_kernels(const struct lw_arguments *arguments, char *names, size_t room)
{
    for (int i = 0; i < arguments->given_count; i++) {
        const struct lw_given_option *given = &arguments->given[i];
        if (strcmp(given->option->name, "kernel") != 0)
            continue;
        size_t size = strlen(given->value) + 1;
        if (size == 1 || size >= room)
            return false;
        names = mempcpy(names, given->value, size);
        room -= size;
    }
    return true;
}

int lw_begin_capturing(struct lw_capturing *capturing, const struct lw_arguments *arguments)
{
    const char *path = lw_option_value(arguments, "capture"), *size = lw_option_value(arguments, "capture-limit");
    *capturing = (struct lw_capturing){.directory = path};
    unsetenv(LW_LEDGER_VARIABLE);
    if (!path && (size || lw_has_option(arguments, "kernel")))
        return lw_usage_error(arguments->command, "--%s needs --capture", size ? "capture-limit" : "kernel");
    if (!path)
        return LW_EXIT_OK;
    struct lw_ledger *ledger = lw_offer_memory(LW_LEDGER_VARIABLE, sizeof *ledger);
    if (!ledger)
        return lw_error("cannot share memory with the command, through /proc: %s", strerror(errno));
    ledger->limit = DEFAULT_LIMIT;
    const char *fault = size ? lw_parse_size(size, &ledger->limit) : NULL;
    if (fault)
        return lw_usage_error(arguments->command, "--capture-limit %s: %s", size, fault);
    if (!list_kernels(arguments, ledger->kernels, sizeof ledger->kernels))
        return lw_usage_error(arguments->command,
                              "--kernel takes names of less than %zu bytes in all, and no empty one",
                              sizeof ledger->kernels);
    int error = make_empty_directory(path);
    if (error || !realpath(path, ledger->directory))
        return lw_error("cannot capture into %s: %s", path, strerror(error ? error : errno));
    capturing->ledger = ledger;
    return LW_EXIT_OK;
}

static void warn(struct lw_capturing *capturing, json_object *report, bool is_saved)
{
    if (!capturing->warnings)
        capturing->warnings = lw_json_object();
    struct lw_buffer key = {0};
    lw_buffer_printf(&key, "%s\n%s", lw_text_field(report, "kernel"), lw_text_field(report, "reason"));
    json_object *warning = lw_field(capturing->warnings, lw_buffer_text(&key));
    if (!warning)
        warning = lw_json_set(capturing->warnings, lw_buffer_text(&key), lw_json_object());
    lw_buffer_free(&key);
    lw_json_set_text(warning, "kernel", lw_text_field(report, "kernel"));
    lw_json_set_text(warning, "reason", lw_text_field(report, "reason"));
    lw_json_set_flag(warning, "saved", is_saved);
    lw_json_set_number(warning, "launches", lw_number_field(warning, "launches") + 1);
    if (lw_field_is(report, "cause", "limit"))
        lw_json_set_number(warning, "bytes",
                           LW_MAX(lw_number_field(warning, "bytes"), lw_number_field(report, "bytes")));
}

bool lw_receive_captured(struct lw_capturing *capturing, json_object *report)
{
    bool is_saved = lw_field_is(report, "type", "captured");
    if (!capturing->ledger || !(is_saved || lw_field_is(report, "type", "uncaptured")))
        return false;
    *(is_saved ? &capturing->saved : &capturing->missed) += 1;
    capturing->has_failed |= lw_field_is(report, "cause", "error");
    if (lw_field(report, "reason"))
        warn(capturing, report, is_saved);
    return true;
}

void lw_end_capturing(struct lw_capturing *capturing, json_object *summary)
{
    if (!capturing->ledger)
        return;
    json_object *capture = lw_json_set(summary, "capture", lw_json_object());
    lw_json_set_text(capture, "directory", capturing->directory);
    lw_json_set_number(capture, "launches", capturing->saved);
    lw_json_set_number(capture, "missed_launches", capturing->missed);
    lw_json_set_number(capture, "bytes", (int64_t)capturing->ledger->bytes);
    lw_json_set_number(capture, "limit", (int64_t)LW_MIN(capturing->ledger->limit, INT64_MAX));
    lw_json_set(capture, "warnings", capturing->warnings ? lw_json_values(capturing->warnings) : lw_json_array());
    json_object_put(capturing->warnings);
}

static void print_warning(FILE *out, json_object *warning, json_object *capture)
{
    long long count = lw_number_field(warning, "launches");
    bool is_saved = lw_number_field(warning, "saved");
    fprintf(out, "%swarning:%s %s %lld launch%s of kernel %s%s %s", lw_style(out, LW_WARNING), lw_style(out, LW_PLAIN),
            is_saved ? "saved" : "did not save", count, count == 1 ? "" : "es", lw_text_field(warning, "kernel"),
            is_saved ? ", but" : ":", lw_text_field(warning, "reason"));
    if (lw_field(warning, "bytes"))
        fprintf(out, ". One may take %.1f MiB, and --capture-limit is %.1f MiB", mebibytes(warning, "bytes"),
                mebibytes(capture, "limit"));
    fputs(".\n", out);
}

void lw_print_capture(FILE *out, json_object *summary)
{
    json_object *capture = lw_field(summary, "capture"), *warnings = lw_field(capture, "warnings");
    long long count = lw_number_field(capture, "launches");
    for (size_t i = 0; i < lw_item_count(warnings); i++)
        print_warning(out, lw_item(warnings, i), capture);
    if (count)
        fprintf(out, "Captured %lld launch%s in %s (%.1f MiB). It holds the command's kernels and all their data.\n",
                count, count == 1 ? "" : "es", lw_text_field(capture, "directory"), mebibytes(capture, "bytes"));
    else if (capture)
        fputs("No launch was captured.\n", out);
}
