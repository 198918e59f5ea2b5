#include "tool/diagnostics/compile/explanation.h"

#include "abi/diagnostics/explanation.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <stdlib.h>

static double cycles_of(json_object *operation)
{
    return json_object_get_double(lw_field(operation, "cycles"));
}

static int costliest_first(const void *left, const void *right)
{
    json_object *a = *(json_object *const *)left, *b = *(json_object *const *)right;
    if (cycles_of(a) != cycles_of(b))
        return cycles_of(a) < cycles_of(b) ? 1 : -1;
    int files = strcmp(lw_text_field(a, "file"), lw_text_field(b, "file"));
    int lines = (int)(lw_number_field(a, "line") - lw_number_field(b, "line"));
    return files ? files : lines ? lines : strcmp(lw_text_field(a, "kind"), lw_text_field(b, "kind"));
}

static void add_operation(json_object *operations, const struct lw_remark *remark)
{
    struct lw_buffer key = {0};
    lw_buffer_printf(&key, "%u %s\t%s", remark->line, remark->kind, remark->file.data);
    json_object *operation = lw_field(operations, lw_buffer_text(&key));
    if (!operation)
        operation = lw_json_set(operations, lw_buffer_text(&key), lw_json_object());
    lw_buffer_free(&key);
    lw_json_set_number(operation, "line", remark->line);
    lw_json_set_text(operation, "kind", remark->kind);
    lw_json_set_text(operation, "file", remark->file.data);
    lw_json_set(operation, "cycles", lw_need(json_object_new_double(cycles_of(operation) + remark->number)));
}

/* The compiler repeats a line for every copy of an operation that it makes. */
static void add_operations(json_object *kernel, struct lw_bytes explanation)
{
    double cycles = 0;
    json_object *by_place = lw_json_object();
    char *text = lw_need(strndup(explanation.size ? explanation.data : "", explanation.size));
    struct lw_remark remark;
    for (char *rest = text; lw_next_remark(&rest, &remark);)
        if (strcmp(remark.kind, LW_ALL_WORK) == 0)
            cycles += remark.number;
        else if (strcmp(remark.kind, LW_SHORT_NAME) == 0)
            lw_json_set_text(kernel, "short_name", remark.file.data);
        else if (remark.number > 0)
            add_operation(by_place, &remark);
    free(text);
    lw_json_set(kernel, "cycles", lw_need(json_object_new_double(cycles)));
    json_object *operations = lw_json_set(kernel, "operations", lw_json_values(by_place));
    json_object_put(by_place);
    json_object_array_sort(operations, costliest_first);
}

static void add_reason_for_width_1(json_object *kernel, const char *log)
{
    static const char mark[] = "one work-item at a time, as ";
    const char *reason = strstr(log, mark);
    if (!reason)
        return;
    reason += strlen(mark);
    char *copy = lw_need(strndup(reason, strcspn(reason, ";\n")));
    lw_json_set_text(kernel, "reason", copy);
    free(copy);
}

json_object *lw_describe_kernel(const char *name, const struct lw_reply *reply, json_object *notes)
{
    static const char mark[] = " width ";
    const char *width = reply->log.size ? strstr(reply->log.data, mark) : NULL;
    json_object *kernel = lw_json_object();
    lw_json_set_text(kernel, "name", name);
    lw_json_set_number(kernel, "width", width ? strtol(width + strlen(mark), NULL, 10) : 0);
    if (!notes)
        return kernel;
    lw_json_set_text(kernel, "short_name", name);
    add_reason_for_width_1(kernel, reply->log.size ? reply->log.data : "");
    add_operations(kernel, reply->explanation);
    lw_json_set(kernel, "notes", json_object_get(notes));
    return kernel;
}

void lw_print_kernel(FILE *out, json_object *kernel)
{
    json_object *operations = lw_field(kernel, "operations");
    fprintf(out, "kernel %s%s%s", lw_style(out, LW_BOLD), lw_text_field(kernel, operations ? "short_name" : "name"),
            lw_style(out, LW_PLAIN));
    if (lw_field(kernel, "launch"))
        fprintf(out, ", launch %lld", lw_number_field(kernel, "launch"));
    fprintf(out, ": width %lld", lw_number_field(kernel, "width"));
    if (lw_field(kernel, "reason"))
        fprintf(out, ", as %s\n", lw_text_field(kernel, "reason"));
    else
        fputs(operations && lw_item_count(operations) == 0 ? ", no slow operations\n" : "\n", out);
    for (size_t i = 0; i < lw_item_count(operations); i++) {
        json_object *operation = lw_item(operations, i);
        if (lw_number_field(operation, "line"))
            fprintf(out, "  %s:%lld: ", lw_text_field(operation, "file"), lw_number_field(operation, "line"));
        else
            fputs("  unknown line: ", out);
        double share = LW_MIN(100 * cycles_of(operation) / cycles_of(kernel), 100);
        fprintf(out, "%s, about %.*f%% of the time\n", lw_text_field(operation, "kind"), share < 1, share);
    }
    for (size_t i = 0; i < lw_item_count(lw_field(kernel, "notes")); i++)
        fprintf(out, "  note: %s\n", json_object_get_string(lw_item(lw_field(kernel, "notes"), i)));
}
