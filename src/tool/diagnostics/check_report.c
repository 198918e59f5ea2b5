#include "tool/diagnostics/check_report.h"

#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/diagnostics/watcher.h"

static void print_work_item(FILE *out, json_object *fault)
{
    fputs("  work-item:  ", out);
    lw_print_tuple(out, lw_field(fault, "work_item"));
}

static void print_object(FILE *out, json_object *fault)
{
    if (lw_field(fault, "argument"))
        fprintf(out, "  argument:   %lld (%s)%s, ", lw_number_field(fault, "argument"), lw_text_field(fault, "object"),
                lw_field_is(fault, "kind", "stray") ? " is the nearest" : "");
    else if (lw_field(fault, "object"))
        fprintf(out, "  object:     %s, ", lw_text_field(fault, "object"));
    else
        return;
    long long size = lw_number_field(fault, "size");
    if (lw_field_is(fault, "kind", "null"))
        fputs("which is NULL\n", out);
    else if (lw_field(fault, "size"))
        fprintf(out, "%lld byte%s of %s memory\n", size, lw_plural(size), lw_text_field(fault, "memory"));
    else
        fprintf(out, "in %s memory\n", lw_text_field(fault, "memory"));
}

static void print_place(FILE *out, json_object *fault)
{
    if (lw_field(fault, "object"))
        fprintf(out, "offset %lld", lw_number_field(fault, "offset"));
    else
        fprintf(out, "address %#llx", lw_number_field(fault, "address"));
}

static void print_access(FILE *out, json_object *fault)
{
    long long bytes = lw_number_field(fault, "bytes"), failed = lw_number_field(fault, "work_items");
    print_work_item(out, fault);
    if (failed > 1)
        fprintf(out, ", the first of %lld that failed", failed);
    fprintf(out, "\n  access:     %s of %lld byte%s at ", lw_text_field(fault, "access"), bytes, lw_plural(bytes));
    print_place(out, fault);
    if (lw_field(fault, "alignment"))
        fprintf(out, ", which is no multiple of %lld", lw_number_field(fault, "alignment"));
    fputc('\n', out);
    print_object(out, fault);
}

static void print_barrier(FILE *out, json_object *fault)
{
    print_work_item(out, fault);
    if (lw_field(fault, "other_line"))
        fprintf(out, " waits at the barrier of line %lld instead\n", lw_number_field(fault, "other_line"));
    else
        fputs(" ended without reaching it\n", out);
}

static void end_with_line(FILE *out, json_object *fault, const char *file, const char *line)
{
    if (lw_number_field(fault, line))
        fprintf(out, " at %s:%lld", lw_text_field(fault, file), lw_number_field(fault, line));
    fputc('\n', out);
}

static void print_race(FILE *out, json_object *fault)
{
    fprintf(out, "  access:     %s by work-item ", lw_text_field(fault, "access"));
    lw_print_tuple(out, lw_field(fault, "work_item"));
    end_with_line(out, fault, "file", "line");
    fprintf(out, "  against:    %s by work-item ", lw_text_field(fault, "other_access"));
    lw_print_tuple(out, lw_field(fault, "other_work_item"));
    end_with_line(out, fault, "other_file", "other_line");
    fputs("  place:      ", out);
    print_place(out, fault);
    fputc('\n', out);
    print_object(out, fault);
}

static void print_unset(FILE *out, json_object *fault)
{
    static const char *const uses[][2] = {
        {"branch", "decides a branch"}, {"address", "is part of an address"},   {"store", "goes to global memory"},
        {"printf", "is printed"},       {"vote", "decides a sub-group's vote"},
    };
    print_work_item(out, fault);
    fputc('\n', out);
    print_object(out, fault);
    for (size_t i = 0; i < LW_COUNT(uses); i++)
        if (lw_field_is(fault, "use", uses[i][0]))
            fprintf(out, "  use:        the value %s", uses[i][1]);
    end_with_line(out, fault, "other_file", "other_line");
}

static void print_overflow(FILE *out, json_object *fault)
{
    json_object *operands = lw_field(fault, "operands");
    print_work_item(out, fault);
    fprintf(out, "\n  operation:  %s %s %s does not fit %lld bits\n", json_object_get_string(lw_item(operands, 0)),
            lw_text_field(fault, "operator"), json_object_get_string(lw_item(operands, 1)),
            8 * lw_number_field(fault, "bytes"));
}

static void print_reason(FILE *out, json_object *fault)
{
    fprintf(out, "  reason:     %s\n", lw_text_field(fault, "reason"));
}

/* The rest are accesses. */
static const struct {
    const char *kind;
    void (*print)(FILE *out, json_object *fault);
} printers[] = {
    {"barrier", print_barrier},     {"race", print_race},         {"same-value", print_race},
    {"uninitialized", print_unset}, {"overflow", print_overflow}, {"incomplete", print_reason},
};

void lw_print_fault(FILE *out, json_object *fault)
{
    enum lw_style style = lw_field_is(fault, "severity", "error")  ? LW_BAD
                          : lw_field_is(fault, "severity", "note") ? LW_BOLD
                                                                   : LW_WARNING;
    if (lw_number_field(fault, "line"))
        fprintf(out, "%s:%lld: ", lw_text_field(fault, "file"), lw_number_field(fault, "line"));
    fprintf(out, "%s%s:%s %s in kernel %s\n", lw_style(out, style), lw_text_field(fault, "severity"),
            lw_style(out, LW_PLAIN), lw_text_field(fault, "summary"), lw_text_field(fault, "kernel"));
    size_t i = 0;
    while (i < LW_COUNT(printers) && !lw_field_is(fault, "kind", printers[i].kind))
        i++;
    (i < LW_COUNT(printers) ? printers[i].print : print_access)(out, fault);
}
