#include "tool/compile/explanation.h"

#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <stdlib.h>

static int in_source_order(const void *left, const void *right)
{
    json_object *a = *(json_object *const *)left, *b = *(json_object *const *)right;
    int files = strcmp(lw_text_field(a, "file"), lw_text_field(b, "file"));
    int lines = (int)(lw_number_field(a, "line") - lw_number_field(b, "line"));
    return files ? files : lines ? lines : strcmp(lw_text_field(a, "kind"), lw_text_field(b, "kind"));
}

/* The compiler repeats a line for every copy of an operation that it makes. */
static json_object *list_operations(struct lw_bytes explanation)
{
    json_object *operations = lw_json_array(), *seen = lw_json_object();
    char *text = lw_need(strndup(explanation.size ? explanation.data : "", explanation.size));
    for (char *rest = text, *line; (line = strtok_r(rest, "\n", &rest));) {
        if (lw_field(seen, line))
            continue;
        lw_json_set_flag(seen, line, true);
        json_object *operation = lw_json_append(operations, lw_json_object());
        lw_json_set_number(operation, "line", strtol(strsep(&line, "\t"), NULL, 10));
        lw_json_set_text(operation, "kind", strsep(&line, "\t"));
        lw_json_set_text(operation, "file", line);
    }
    free(text);
    json_object_put(seen);
    json_object_array_sort(operations, in_source_order);
    return operations;
}

json_object *lw_describe_kernel(const char *name, const struct lw_reply *reply, bool explains)
{
    static const char mark[] = " width ";
    const char *width = reply->log.size ? strstr(reply->log.data, mark) : NULL;
    json_object *kernel = lw_json_object();
    lw_json_set_text(kernel, "name", name);
    lw_json_set_number(kernel, "width", width ? strtol(width + strlen(mark), NULL, 10) : 0);
    if (explains)
        lw_json_set(kernel, "operations", list_operations(reply->explanation));
    return kernel;
}

void lw_print_kernel(FILE *out, json_object *kernel)
{
    json_object *operations = lw_field(kernel, "operations");
    fprintf(out, "kernel %s%s%s: width %lld%s\n", lw_style(out, LW_BOLD), lw_text_field(kernel, "name"),
            lw_style(out, LW_PLAIN), lw_number_field(kernel, "width"),
            operations && lw_item_count(operations) == 0 ? ", no slow operations" : "");
    for (size_t i = 0; i < lw_item_count(operations); i++) {
        json_object *operation = lw_item(operations, i);
        if (lw_number_field(operation, "line"))
            fprintf(out, "  %s:%lld: ", lw_text_field(operation, "file"), lw_number_field(operation, "line"));
        else
            fputs("  unknown line: ", out);
        fprintf(out, "%s\n", lw_text_field(operation, "kind"));
    }
}
