/* Runs a launch's reference on one copy of its memory, and the launch itself as usual. If they differ, the reference
 * runs again in the opposite order, which tells a race from a fault of the vectorizer, and the difference is narrowed
 * down. */
#include "abi/diagnostics/watcher.h"
#include "runtime/diagnostics/capture.h"
#include "runtime/diagnostics/verify/latitude.h"
#include "runtime/diagnostics/verify/narrow.h"
#include "runtime/diagnostics/watch.h"
#include "support/optimizations.h"

#include <string.h>
#include <xxhash.h>

enum { MOST_REMEMBERED = 1024 }; /* kernels; one that is forgotten is narrowed down again */

/* It shares none of the assumptions about sizes and overlaps, and no optimization but those in `kept`. */
static const struct lw_code *reference_code(const struct lw_kernel_run *run, lw_optimization_set kept,
                                            struct lw_buffer *log)
{
    struct lw_specialization specialization = lw_reference_specialization(run);
    specialization.disabled &= ~kept;
    const struct lw_loaded_code *loaded = lw_routine_code(run->routine, &specialization, log);
    return loaded ? loaded->code : NULL;
}

/* Only groupless code lets single work-items run backwards. That takes optimizations, which may be what is at fault,
 * so it must first agree with the reference going forwards. Returns NULL otherwise. */
static const struct lw_code *groupless_reference(const struct lw_kernel_run *run, struct lw_replicas *replicas)
{
    struct lw_buffer log = {0};
    const struct lw_code *code = reference_code(run, lw_set_of(LW_OPT_FREE_TILES) | lw_set_of(LW_OPT_SIMPLIFY), &log);
    lw_buffer_free(&log);
    bool agrees = code && code->groupless &&
                  lw_try(run, replicas, (struct lw_rerun){.code = code, .order = LW_FORWARDS}) &&
                  lw_compare(run, &replicas->trial, &replicas->expected).values == 0;
    return agrees ? code : NULL;
}

/* A kernel with atomics is not run backwards: one group may be waiting for the one before it. */
static const char *explain(const struct lw_kernel_run *run, const struct lw_code *code, struct lw_replicas *replicas)
{
    if (run->routine->info->uses & LW_USES_ATOMICS || code->waits)
        return "atomics";
    const struct lw_code *groupless = groupless_reference(run, replicas);
    if (!lw_try(run, replicas, (struct lw_rerun){.code = groupless ? groupless : code, .order = LW_BACKWARDS}))
        return "unknown";
    if (lw_compare(run, &replicas->trial, &replicas->expected).values > 0)
        return "race";
    return groupless ? "none" : "group";
}

/* The tool shows one difference of a kernel, or two if the first is only rounding. */
static bool is_first_of_its_kind(const struct lw_kernel_run *run, bool is_rounding)
{
    static _Atomic uint64_t seen[MOST_REMEMBERED];
    const char *name = run->routine->info->name;
    uint64_t key = XXH3_64bits_withSeed(name, strlen(name), is_rounding);
    return atomic_exchange(&seen[key % MOST_REMEMBERED], key) != key;
}

static void report_difference(const struct lw_kernel_run *run, const struct lw_code *code, struct lw_replicas *replicas,
                              const struct lw_difference *difference)
{
    const char *explanation = difference->is_rounding ? "rounding" : explain(run, code, replicas);
    const struct lw_kernel_info *info = run->routine->info;
    bool is_argument = difference->argument < info->argument_count;
    struct lw_buffer report = lw_kernel_report("difference", run);
    if (is_argument)
        lw_report_number(&report, "argument", difference->argument);
    const char *other = difference->argument == info->argument_count ? "the program's variables"
                                                                     : "an allocation that a pointer leads to";
    lw_report_text(&report, "object", is_argument ? info->arguments[difference->argument].name : other);
    lw_report_number(&report, "offset", (int64_t)difference->offset);
    lw_report_number(&report, "values", (int64_t)difference->values);
    lw_report_text(&report, "vectorized", difference->actual);
    lw_report_text(&report, "reference", difference->expected);
    lw_report_text(&report, "explanation", explanation);
    if (is_first_of_its_kind(run, difference->is_rounding)) {
        lw_report_store(&report, run, replicas, difference);
        if (strcmp(explanation, "race") != 0)
            lw_report_cures(&report, run, replicas, difference);
    }
    lw_watch_send(&report);
}

/* Through such a pointer, the reference would change the real memory. */
static bool variables_hold_pointers(const struct lw_kernel_run *run, const struct lw_replica *replica)
{
    const uintptr_t *words = run->launch.variables;
    for (size_t i = 0; i < run->module->info.variable_bytes / sizeof *words; i++)
        if (lw_replica_address(replica, words[i]))
            return true;
    return false;
}

/* Runs the reference on its replica and returns its code, or gives the reason why not. */
static const struct lw_code *prepare(const struct lw_kernel_run *run, struct lw_replicas *replicas,
                                     struct lw_buffer *reason)
{
    if (run->routine->info->uses & LW_USES_CLOCK) {
        lw_buffer_printf(reason, "it reads the clock, so no two runs agree");
        return NULL;
    }
    if (lw_uses_svm(run) && run->loaded->code->waits) {
        lw_buffer_printf(reason, "it may wait for the host, which does not see the copy of its memory");
        return NULL;
    }
    if (lw_why_not_copied(run)) {
        lw_buffer_printf(reason, "%s", lw_why_not_copied(run));
        return NULL;
    }
    if (!lw_replicate(&replicas->before, run, reason))
        return NULL;
    const struct lw_code *code = reference_code(run, 0, reason);
    if (!code)
        return NULL;
    if (variables_hold_pointers(run, &replicas->before))
        lw_buffer_printf(reason, "the program's variables hold pointers, which cannot be copied");
    else if (!lw_replica_assign(&replicas->expected, &replicas->before, run) ||
             !lw_rerun(run, &replicas->expected, (struct lw_rerun){.code = code}))
        lw_buffer_printf(reason, "there is no memory for the copies");
    else
        return code;
    return NULL;
}

static void report_skipped(const struct lw_kernel_run *run, const char *reason)
{
    struct lw_buffer report = lw_kernel_report("skipped", run);
    lw_report_text(&report, "reason", reason);
    lw_watch_send(&report);
}

static void judge(const struct lw_kernel_run *run, const struct lw_code *code, struct lw_replicas *replicas)
{
    lw_settle_pipes(run, &replicas->expected);
    struct lw_difference difference = lw_compare(run, NULL, &replicas->expected);
    if (difference.values > 0 && lw_why_not_compared(run)) {
        report_skipped(run, lw_why_not_compared(run));
    } else if (difference.values > 0) {
        lw_capture_launch(run, &replicas->before);
        report_difference(run, code, replicas, &difference);
    }
}

cl_int lw_run_verified(struct lw_kernel_run *run, lw_runner *runner)
{
    struct lw_replicas replicas = {0};
    struct lw_buffer reason = {0};
    const struct lw_code *code = prepare(run, &replicas, &reason);
    cl_int status = runner(&run->command);
    if (!code)
        report_skipped(run, lw_buffer_text(&reason));
    else if (status == CL_SUCCESS)
        judge(run, code, &replicas);
    lw_buffer_free(&reason);
    lw_replica_free(&replicas.before);
    lw_replica_free(&replicas.expected);
    lw_replica_free(&replicas.trial);
    return status;
}
