#include "tool/diagnostics/profile/kernels.h"

#include "abi/limits.h"
#include "support/files.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <stdlib.h>

/* Of a line's samples, from which on the stack or a library is named as a cause. */
static const double TELLING_SHARE = 0.2;
enum { LONGEST_TEXT = 200 };

static void add(json_object *object, const char *key, long long number)
{
    lw_json_set_number(object, key, lw_number_field(object, key) + number);
}

/* Makes the member if it is absent and `creates`. */
static json_object *line_of(json_object *lines, const struct lw_remark *place, bool creates)
{
    struct lw_buffer key = {0};
    lw_buffer_printf(&key, "%u %s", place->line, place->file.data);
    json_object *line = lw_field(lines, lw_buffer_text(&key));
    if (!line && creates) {
        line = lw_json_set(lines, lw_buffer_text(&key), lw_json_object());
        lw_json_set_text(line, "file", place->file.data);
        lw_json_set_number(line, "line", place->line);
        lw_json_set(line, "causes", lw_json_array());
    }
    lw_buffer_free(&key);
    return line;
}

static void add_cause(json_object *line, const char *cause)
{
    json_object *causes = lw_field(line, "causes");
    for (size_t i = 0; i < lw_item_count(causes); i++)
        if (strcmp(json_object_get_string(lw_item(causes, i)), cause) == 0)
            return;
    lw_json_append(causes, lw_json_text(cause));
}

/* A rival in a contest has samples, though no launch was its own. */
static void add_lines(json_object *kernel, const struct lw_profiled_code *code)
{
    json_object *lines = lw_field(kernel, "lines"), *own = lw_json_object();
    for (const struct lw_stretch *stretch = code->stretches; stretch < code->stretches + code->stretch_count;
         stretch++) {
        if (!stretch->samples)
            continue;
        json_object *line = line_of(lines, &stretch->place, true);
        line_of(own, &stretch->place, true);
        add(kernel, "samples", stretch->samples);
        add(line, "samples", stretch->samples);
        add(line, "library_samples", stretch->library_samples);
        add(line, "stack_samples", strcmp(stretch->place.kind, LW_STACK_CODE) == 0 ? stretch->samples : 0);
    }
    for (const struct lw_remark *remark = code->remarks; remark < code->remarks + code->remark_count; remark++)
        if (line_of(own, remark, false))
            add_cause(line_of(lines, remark, false),
                      strcmp(remark->kind, "divergent loop") == 0 ? "divergence" : remark->kind);
    json_object_put(own);
}

static void add_code(json_object *kernels, const struct lw_profiled_code *code, long long launches,
                     long long nanoseconds, long long threads)
{
    struct lw_buffer key = {0};
    lw_buffer_printf(&key, "%s %s", lw_text_field(code->report, "program"), lw_text_field(code->report, "kernel"));
    json_object *kernel = lw_field(kernels, lw_buffer_text(&key));
    if (!kernel) {
        kernel = lw_json_set(kernels, lw_buffer_text(&key), lw_json_object());
        lw_json_set_text(kernel, "kernel", lw_text_field(code->report, "kernel"));
        lw_json_set_text(kernel, "short_name", lw_text_field(code->report, "short_name"));
        lw_json_set_text(kernel, "program", lw_text_field(code->report, "program"));
        lw_json_set(kernel, "lines", lw_json_object());
    }
    lw_buffer_free(&key);
    /* That of the code which has run longest. */
    if (nanoseconds >= lw_number_field(kernel, "longest")) {
        lw_json_set_number(kernel, "longest", nanoseconds);
        lw_json_set_number(kernel, "width", lw_number_field(code->report, "width"));
        lw_json_set_number(kernel, "reason_line", lw_number_field(code->report, "reason_line"));
        static const char *const texts[] = {"tier", "plan", "reason", "reason_file"};
        for (size_t i = 0; i < LW_COUNT(texts); i++)
            lw_json_set_text(kernel, texts[i], lw_text_field(code->report, texts[i]));
        lw_json_set_number(kernel, "threads", launches ? (threads + launches / 2) / launches : 0);
    }
    add(kernel, "launches", launches);
    add(kernel, "nanoseconds", nanoseconds);
    add(kernel, "samples", 0);
    add_lines(kernel, code);
}

/* Under -g the source is a file of the cache, and a binary may name files that are still there. */
static const char *text_of(json_object *texts, const char *file)
{
    const char *name = !lw_field(texts, file) && strncmp(file, "./", 2) == 0 ? file + 2 : file;
    struct lw_buffer contents = {0};
    if (texts && !lw_field(texts, name) && *name == '/' && lw_read_file(name, LW_MAX_SOURCE_BYTES, &contents) == 0)
        lw_json_set_text(texts, name, lw_buffer_text(&contents));
    lw_buffer_free(&contents);
    return lw_text_field(texts, name);
}

static void quote(json_object *line, json_object *texts)
{
    const char *text = text_of(texts, lw_text_field(line, "file"));
    for (long long number = 1; *text && number < lw_number_field(line, "line"); number++) {
        text += strcspn(text, "\r\n");
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    text += strspn(text, " \t");
    char *copy = lw_need(strndup(text, LW_MIN(strcspn(text, "\r\n"), LONGEST_TEXT)));
    lw_json_set_text(line, "text", copy);
    free(copy);
}

static void finish_line(json_object *line, json_object *kernel, json_object *texts)
{
    static const char *const causes[][2] = {{"stack_samples", "spills"}, {"library_samples", "library call"}};
    double samples = (double)lw_number_field(line, "samples");
    for (size_t i = 0; i < LW_COUNT(causes); i++) {
        if ((double)lw_number_field(line, causes[i][0]) >= TELLING_SHARE * samples)
            add_cause(line, causes[i][1]);
        json_object_object_del(line, causes[i][0]);
    }
    lw_json_set(line, "share", lw_need(json_object_new_double(samples / (double)lw_number_field(kernel, "samples"))));
    quote(line, texts);
}

static int compare_by(const void *left, const void *right, const char *key)
{
    long long a = lw_number_field(*(json_object *const *)left, key),
              b = lw_number_field(*(json_object *const *)right, key);
    return (a < b) - (a > b);
}

static int hottest_first(const void *left, const void *right)
{
    return compare_by(left, right, "samples");
}

static int slowest_first(const void *left, const void *right)
{
    return compare_by(left, right, "nanoseconds");
}

static json_object *finish_kernel(json_object *kernel, json_object *sources)
{
    json_object *lines = lw_json_set(kernel, "lines", lw_json_values(lw_field(kernel, "lines")));
    json_object_array_sort(lines, hottest_first);
    for (size_t i = 0; i < lw_item_count(lines); i++)
        finish_line(lw_item(lines, i), kernel, lw_field(sources, lw_text_field(kernel, "program")));
    json_object_object_del(kernel, "program");
    json_object_object_del(kernel, "longest");
    return kernel;
}

json_object *lw_sum_up_kernels(const struct lw_codes *codes, const struct lw_profile *profile)
{
    json_object *kernels = lw_json_object(), *launched = lw_json_array();
    for (size_t i = LW_FIRST_CODE; i < LW_ACCOUNTS; i++)
        if (codes->by_account[i])
            add_code(kernels, codes->by_account[i], (long long)profile->accounts[i].count,
                     (long long)profile->accounts[i].nanoseconds, (long long)profile->accounts[i].amount);
    for (struct lh_entry *entry = json_object_get_object(kernels)->head; entry; entry = entry->next)
        if (lw_number_field(lh_entry_v(entry), "launches") || lw_number_field(lh_entry_v(entry), "samples"))
            lw_json_append(launched, json_object_get(finish_kernel(lh_entry_v(entry), codes->sources)));
    json_object_put(kernels);
    json_object_array_sort(launched, slowest_first);
    return launched;
}
