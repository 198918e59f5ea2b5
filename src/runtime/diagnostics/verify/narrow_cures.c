/* Tries the launch without each optimization that its code has had. Several may cure it, since one can prepare the
 * ground for another. The culprit is the one whose absence leaves the most of the other cures at work. */
#include "abi/diagnostics/report.h"
#include "runtime/build/compiler.h"
#include "runtime/diagnostics/verify/narrow.h"
#include "support/optimizations.h"

#include <string.h>

struct trial {
    lw_optimization_set applied;
    bool has_run, agrees;
};

/* The log ends with them. The code is then taken from the cache. */
static bool find_applied(const struct lw_routine *routine, const struct lw_specialization *specialization,
                         lw_optimization_set *applied)
{
    static const char mark[] = "optimizations:";
    struct lw_response response = lw_ask_compiler((struct lw_request){
        .kind = LW_REQUEST_GENERATE,
        .inputs = &(struct lw_input){.contents = routine->bitcode},
        .input_count = 1,
        .kernel = routine->info->name,
        .product = LW_PRODUCT_CODE,
        .specialization = *specialization,
    });
    struct lw_buffer names = {0};
    struct lw_bytes log = response.reply.log;
    const char *found = response.reply.status == LW_STATUS_OK && log.size ? strstr(log.data, mark) : NULL;
    if (found)
        lw_buffer_append(&names, found + strlen(mark), strcspn(found + strlen(mark), "\n"));
    bool is_known = found && !lw_parse_optimizations(lw_buffer_text(&names), applied);
    lw_buffer_free(&names);
    lw_buffer_free(&response.storage);
    return is_known;
}

static struct trial try_without(const struct lw_kernel_run *run, struct lw_replicas *replicas,
                                const struct lw_difference *difference, lw_optimization_set disabled)
{
    struct lw_specialization specialization = run->loaded->specialization;
    specialization.flags &= ~LW_CODE_UNANNOUNCED;
    specialization.disabled |= disabled;
    struct trial trial = {0};
    if (!find_applied(run->routine, &specialization, &trial.applied))
        return trial;
    struct lw_buffer log = {0};
    const struct lw_loaded_code *loaded = lw_routine_code(run->routine, &specialization, &log);
    lw_buffer_free(&log);
    trial.has_run = loaded && lw_try(run, replicas, (struct lw_rerun){.code = loaded->code});
    if (trial.has_run) {
        struct lw_difference left = lw_compare(run, &replicas->trial, &replicas->expected);
        trial.agrees = !left.values || (left.is_rounding && !difference->is_rounding);
    }
    return trial;
}

static int size_of(lw_optimization_set set)
{
    return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

static void report_names(struct lw_buffer *report, const char *field, lw_optimization_set set)
{
    struct lw_buffer names = {0};
    for (unsigned id = 0; id < LW_OPT_COUNT; id++)
        if (set >> id & 1)
            lw_buffer_printf(&names, "%s%s", names.size ? ", " : "", lw_optimization_names[id]);
    lw_report_text(report, field, lw_buffer_text(&names));
    lw_buffer_free(&names);
}

void lw_report_cures(struct lw_buffer *report, const struct lw_kernel_run *run, struct lw_replicas *replicas,
                     const struct lw_difference *difference)
{
    /* If the same code is right at a second try, anything would seem to cure it. */
    struct trial control = try_without(run, replicas, difference, 0), trials[LW_OPT_COUNT] = {0};
    if (!control.has_run || control.agrees)
        return;
    lw_optimization_set cures = 0, culprit = 0;
    for (unsigned id = 0; id < LW_OPT_COUNT; id++) {
        if (control.applied >> id & 1)
            trials[id] = try_without(run, replicas, difference, lw_set_of(id));
        cures |= trials[id].agrees ? lw_set_of(id) : 0;
    }
    for (int id = 0, most = 0; id < LW_OPT_COUNT; id++)
        if (trials[id].agrees && size_of(trials[id].applied & cures) >= most) {
            most = size_of(trials[id].applied & cures);
            culprit = lw_set_of(id);
        }
    report_names(report, "optimization", culprit);
    report_names(report, "other_optimizations", cures & ~culprit);
}
