#include "tool/diagnostics/profile/codes.h"

#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <stdlib.h>

struct lw_codes *lw_codes_new(void)
{
    struct lw_codes *codes = lw_need(calloc(1, sizeof *codes));
    codes->newest = lw_json_object();
    codes->sources = lw_json_object();
    return codes;
}

void lw_codes_free(struct lw_codes *codes)
{
    for (size_t i = 0; i < LW_ACCOUNTS; i++) {
        struct lw_profiled_code *code = codes->by_account[i];
        if (!code)
            continue;
        json_object_put(code->report);
        free(code->explanation);
        free(code->stretches);
        free(code->remarks);
        free(code);
    }
    json_object_put(codes->newest);
    json_object_put(codes->sources);
    free(codes);
}

static bool is_on_address(const struct lw_remark *remark)
{
    return strcmp(remark->kind, LW_PLAIN_CODE) == 0 || strcmp(remark->kind, LW_STACK_CODE) == 0 ||
           strcmp(remark->kind, LW_LIBRARY_CODE) == 0 || strcmp(remark->kind, LW_NO_CODE) == 0;
}

static void set_reason_place(json_object *report, const struct lw_remark *place)
{
    lw_json_set_text(report, "reason_file", place->file.data);
    lw_json_set_number(report, "reason_line", place->line);
}

static void read_explanation(struct lw_profiled_code *code)
{
    struct lw_buffer stretches = {0}, remarks = {0};
    struct lw_stretch next = {0};
    code->explanation = lw_need(strdup(lw_text_field(code->report, "explanation")));
    json_object_object_del(code->report, "explanation");
    lw_json_set_text(code->report, "short_name", lw_text_field(code->report, "kernel"));
    for (char *rest = code->explanation; lw_next_remark(&rest, &next.place);)
        if (is_on_address(&next.place))
            lw_buffer_append(&stretches, &next, sizeof next);
        else if (strcmp(next.place.kind, LW_SHORT_NAME) == 0)
            lw_json_set_text(code->report, "short_name", next.place.file.data);
        else if (strcmp(next.place.kind, LW_SCALAR_REASON) == 0)
            lw_json_set_text(code->report, "reason", next.place.file.data);
        else if (strcmp(next.place.kind, LW_SCALAR_PLACE) == 0)
            set_reason_place(code->report, &next.place);
        else if (strcmp(next.place.kind, LW_ALL_WORK) != 0)
            lw_buffer_append(&remarks, &next.place, sizeof next.place);
    code->stretches = (struct lw_stretch *)stretches.data;
    code->stretch_count = stretches.size / sizeof next;
    code->remarks = (struct lw_remark *)remarks.data;
    code->remark_count = remarks.size / sizeof next.place;
    lw_need(stretches.failed || remarks.failed ? NULL : code);
}

static void add_code(struct lw_codes *codes, json_object *report)
{
    uint16_t account = (uint16_t)lw_number_field(report, "account");
    if (codes->by_account[account])
        return;
    struct lw_profiled_code *code = codes->by_account[account] = lw_need(calloc(1, sizeof *code));
    code->report = json_object_get(report);
    code->base = (uint64_t)lw_number_field(report, "base");
    read_explanation(code);

    struct lw_buffer key = {0};
    lw_buffer_printf(&key, "%s %s", lw_text_field(report, "process"), lw_text_field(report, "kernel"));
    struct lw_profiled_code *older = codes->by_account[lw_number_field(codes->newest, lw_buffer_text(&key))];
    if (older)
        older->younger = code;
    lw_json_set_number(codes->newest, lw_buffer_text(&key), account);
    lw_buffer_free(&key);
}

void lw_add_report(struct lw_codes *codes, json_object *report)
{
    if (lw_field_is(report, "type", "code"))
        add_code(codes, report);
    else if (lw_field_is(report, "type", "sources") && lw_field(report, "texts"))
        lw_json_set(codes->sources, lw_text_field(report, "program"), json_object_get(lw_field(report, "texts")));
}

static int holds(const void *address, const void *stretch)
{
    const struct lw_stretch *pair = stretch;
    double number = *(const double *)address;
    return number < pair[0].place.number ? -1 : number >= pair[1].place.number;
}

bool lw_add_sample(void *codes, uint32_t account, uint64_t address, bool is_caller)
{
    /* In a contest, a launch of one code also runs its rival. */
    for (struct lw_profiled_code *code = ((struct lw_codes *)codes)->by_account[account]; code; code = code->younger) {
        double offset = (double)(address - code->base);
        struct lw_stretch *stretch =
            code->stretch_count ? bsearch(&offset, code->stretches, code->stretch_count - 1, sizeof *stretch, holds)
                                : NULL;
        if (stretch && strcmp(stretch->place.kind, LW_LIBRARY_CODE) != 0) {
            stretch->samples++;
            stretch->library_samples += is_caller;
            return true;
        }
    }
    return false;
}
