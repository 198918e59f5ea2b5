#include "runtime/diagnostics/announce.h"

#include "abi/diagnostics/profile.h"
#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/capture/recipe.h"

#include <dlfcn.h>

#define UNNAMED_SOURCE "<source>"

static int64_t id_of(const struct lw_module *module)
{
    return (int64_t)(lw_cache_key_of(lw_bytes_of(&module->bytes)).words[0] >> 1);
}

static void report_texts(struct lw_buffer *report, const struct lw_steps *steps)
{
    int sources = 0;
    for (const struct lw_step *step = steps->items; step < steps->items + steps->count; step++) {
        /* Lines do not tell which of several sources they are in. */
        if (step->kind == LW_STEP_SOURCE)
            lw_report_text(report, UNNAMED_SOURCE, sources++ ? "" : step->text.data);
        for (uint32_t i = 0; i < step->header_count; i++)
            lw_report_text(report, step->headers[i].name, step->headers[i].contents.data);
        for (uint32_t i = 0; i < step->file_count; i++)
            lw_report_text(report, step->files[i].name, step->files[i].contents.data);
    }
}

static void announce_sources(const struct lw_module *module, int64_t id)
{
    struct lw_buffer recipe = {0}, report = lw_watch_report("sources");
    struct lw_steps steps;
    lw_append_recipe(module, &recipe);
    lw_report_number(&report, "program", id);
    lw_report_group(&report, "texts");
    if (lw_recipe_decode(lw_bytes_of(&recipe), &steps))
        report_texts(&report, &steps);
    lw_steps_free(&steps);
    lw_buffer_free(&recipe);
    lw_watch_send(&report);
}

static const char *tier_of(const struct lw_loaded_code *loaded)
{
    if (loaded->code->tier.is_quick)
        return "quick";
    return loaded->specialization.flags & LW_CODE_UNANNOUNCED ? "measured" : "tuned";
}

uint32_t lw_announce_code(const struct lw_routine *routine, const struct lw_loaded_code *loaded,
                          const char *explanation)
{
    const struct lw_code *code = loaded->code;
    uint32_t account = LW_FIRST_CODE + lw_profile->code_count++;
    Dl_info library;
    if (account >= LW_ACCOUNTS || !dladdr(code, &library))
        return LW_OTHER_KERNELS;
    int64_t program = id_of(routine->module);
    if (!atomic_exchange(&routine->module->is_announced, true))
        announce_sources(routine->module, program);
    struct lw_buffer report = lw_watch_report("code");
    lw_report_text(&report, "kernel", routine->info->name);
    lw_report_number(&report, "account", account);
    lw_report_number(&report, "program", program);
    lw_report_number(&report, "width", (int64_t)code->width);
    struct lw_buffer plan = {0};
    lw_describe_code(routine, loaded, &plan);
    lw_report_text(&report, "plan", lw_buffer_text(&plan));
    lw_buffer_free(&plan);
    lw_report_text(&report, "tier", tier_of(loaded));
    lw_report_number(&report, "base", (intptr_t)library.dli_fbase);
    lw_report_text(&report, "explanation", explanation);
    lw_watch_send(&report);
    return account;
}
