#include "compiler/pipeline/pipeline.h"

#include "abi/sub_group_size.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"
#include "compiler/pipeline/contracts.h"
#include "compiler/vectorize/vectorize.h"

#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct pass {
    const char *name;
    void (*run)(struct lw_unit *unit);
    unsigned needs, gives, ends; /* enum lw_ir_form */
} passes[] = {
    {"retarget", lw_retarget, 0, 0, 0},
    {"mark-source", lw_mark_source, 0, 0, 0},
    {"define-values", lw_define_values, 0, LW_DEFINED, 0},
    {"initialize-variables", lw_initialize_variables, 0, 0, 0},
    {"bind-arguments", lw_bind_arguments, 0, 0, 0},
    /* From here on LLVM adds the flags that it can prove. */
    {"inline-calls", lw_inline_calls, LW_DEFINED, LW_INLINED, LW_DEFINED},
    {"separate-arguments", lw_separate_arguments, LW_INLINED, 0, 0},
    {"check-bounds", lw_check_bounds, LW_INLINED, 0, 0},
    {"check-barriers", lw_check_barriers, LW_INLINED, 0, 0},
    {"order-accesses", lw_order_accesses, LW_INLINED, 0, 0},
    {"bind-launch", lw_bind_launch, LW_INLINED, 0, 0},
    {"lower-is-constant", lw_lower_is_constant, LW_INLINED, 0, 0},
    {"inline-small-calls", lw_inline_small_calls, LW_INLINED, 0, 0},
    {"simplify", lw_simplify, 0, 0, 0},
    {"find-waits", lw_find_waits, LW_INLINED, 0, 0},
    {"simplify-loops", lw_simplify_loops, 0, 0, 0},
    {"overlay-variables", lw_overlay_variables, LW_INLINED, 0, 0},
    {"align-variables", lw_align_variables, 0, 0, 0},
    {"pass-context", lw_pass_context, LW_INLINED, 0, 0},
    {"find-leader", lw_find_leader, LW_INLINED, 0, 0},
    {"peel-range-loops", lw_peel_range_loops, LW_INLINED, 0, 0},
    {"arrange-work-items", lw_arrange_work_items, LW_INLINED, LW_ARRANGED, 0},
    {"list-candidates", lw_list_candidates, LW_ARRANGED, 0, 0},
    {"unroll-barrier-loops", lw_unroll_barrier_loops, LW_ARRANGED, 0, 0},
    {"flatten-calls", lw_flatten_calls, LW_ARRANGED, 0, 0},
    {"expand-copies", lw_expand_copies, 0, 0, 0},
    {"scalarize", lw_scalarize, 0, LW_SCALARIZED, 0},
    {"weigh-packing", lw_weigh_packing, 0, 0, 0},
    {"vectorize-loops", lw_vectorize_loops, LW_ARRANGED, 0, 0},
    {"unroll-row-loops", lw_unroll_row_loops, LW_SCALARIZED, 0, 0},
    {"place-local", lw_place_local, LW_INLINED, 0, 0},
    {"place-private", lw_place_private, LW_ARRANGED | LW_SCALARIZED, LW_PLACED | LW_NARROW, 0},
    {"index-pointers", lw_index_pointers, LW_PLACED, LW_NARROW, 0},
    {"share-inductions", lw_share_inductions, LW_ARRANGED, 0, 0},
    {"place-meetings", lw_place_meetings, LW_ARRANGED, 0, 0},
    {"split-barriers", lw_split_barriers, LW_ARRANGED | LW_PLACED, LW_SPLIT, 0},
    {"outline-loops", lw_outline_loops, LW_SPLIT, 0, 0},
    {"reduce-pressure", lw_reduce_pressure, LW_SPLIT, 0, 0},
    {"choose-lanes", lw_choose_lanes, LW_SPLIT | LW_SCALARIZED, LW_ORIENTED, 0},
    {"limit-regions", lw_limit_regions, LW_ORIENTED, 0, 0},
    {"plan-packs", lw_plan_packs, LW_ORIENTED, LW_PLANNED, 0},
    {"choose-plan", lw_choose_plan, LW_PLANNED, 0, 0},
    {"build-entry", lw_build_entry, LW_PLANNED, LW_FRAMED, 0},
    {"widen", lw_widen_regions, LW_FRAMED, LW_WIDE, ~0U},
    {"clean-up", lw_clean_up, 0, 0, 0},
    {"step-pointers", lw_step_pointers, 0, 0, 0},
    {"keep-selects", lw_keep_selects, 0, LW_FINAL, 0},
    {"promote-masks", lw_promote_masks, 0, LW_FINAL, 0},
    {"promote-extrema", lw_promote_extrema, 0, LW_FINAL, 0},
    {"narrow-gathers", lw_narrow_gathers, 0, LW_FINAL, 0},
    {"relax-alignment", lw_relax_alignment, 0, LW_FINAL, 0},
    {"share-freezes", lw_share_freezes, 0, LW_FINAL, 0},
    {"export-code", lw_export_code, LW_WIDE, 0, 0},
};

const char *lw_pass_name(unsigned index)
{
    return index < LW_COUNT(passes) ? passes[index].name : NULL;
}

static void dump(struct lw_unit *unit, const char *folder, const struct pass *pass)
{
    struct lw_buffer path = {0};
    char *message = NULL;
    lw_buffer_printf(&path, "%s/%s.%02d-%s.ll", folder, unit->job->kernel->name, (int)(pass - passes), pass->name);
    if (LLVMPrintModuleToFile(unit->module, lw_buffer_text(&path), &message))
        lw_refuse(unit, "after %s: %s", pass->name, message);
    LLVMDisposeMessage(message);
    lw_buffer_free(&path);
}

static void verify(struct lw_unit *unit, const struct pass *pass)
{
    char *message = NULL;
    const char *broken = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        lw_refuse(unit, "after %s: %s", pass->name, message);
    else if ((broken = lw_find_broken_form(unit, unit->form)))
        lw_refuse(unit, "after %s it is not true that %s", pass->name, broken);
    LLVMDisposeMessage(message);
}

/* A form that no earlier pass has given may be there from the start, if the IR shows it. */
static void run(struct lw_unit *unit, const struct pass *pass)
{
    const char *folder = getenv("LANEWISE_DUMP_PASSES"),
               *lacking = lw_find_broken_form(unit, pass->needs & ~unit->form);
    if (lacking) {
        lw_refuse(unit, "%s needs that %s", pass->name, lacking);
        return;
    }
    clock_t start = clock();
    pass->run(unit);
    if (getenv("LANEWISE_TIME_PASSES"))
        lw_buffer_printf(unit->job->log, "kernel %s: %s took %ld ms\n", unit->job->kernel->name, pass->name,
                         (clock() - start) / (CLOCKS_PER_SEC / 1000));
    unit->form = (unit->form & ~pass->ends) | pass->gives;
    if (folder)
        dump(unit, folder, pass);
    if (unit->asserts && !unit->refused)
        verify(unit, pass);
}

static struct lw_unit open_unit(const struct lw_job *job, struct lw_pool *pool)
{
    const struct lw_specialization *known = job->specialization;
    const struct lw_variant *variant = &lw_variants[known->variant];
    uint32_t flags = known->flags | (known->flags & LW_CODE_UNOPTIMIZED ? LW_CODE_PLAIN : 0);
    bool is_scalar = flags & LW_CODE_SCALAR || (flags & LW_CODE_PLAIN && !(job->kernel->uses & LW_USES_SUB_GROUPS));
    unsigned lanes = is_scalar ? 1 : variant->lanes;
    const char *forced = getenv("LANEWISE_PLAN");
    LLVMContextRef context = LLVMGetModuleContext(job->module);
    return (struct lw_unit){.job = job,
                            .variant = variant,
                            .target = lw_target_of(variant),
                            .costs = &lw_tuning_for(known)->costs,
                            .lanes =
                                job->kernel->uses & LW_USES_SUB_GROUPS ? lw_sub_group_size(job->kernel, lanes) : lanes,
                            .pool = pool,
                            .asserts = getenv("LANEWISE_ASSERT"),
                            .context = context,
                            .module = job->module,
                            .layout = LLVMCreateTargetDataLayout(job->machine),
                            .builder = LLVMCreateBuilderInContext(context),
                            .i1 = LLVMInt1TypeInContext(context),
                            .i8 = LLVMInt8TypeInContext(context),
                            .i32 = LLVMInt32TypeInContext(context),
                            .i64 = LLVMInt64TypeInContext(context),
                            .f32 = LLVMFloatTypeInContext(context),
                            .f64 = LLVMDoubleTypeInContext(context),
                            .pointer = LLVMPointerTypeInContext(context, LW_SPACE_PRIVATE),
                            .nothing = LLVMVoidTypeInContext(context),
                            .kernel = LLVMGetNamedFunction(job->module, job->kernel->name),
                            .flags = flags,
                            .request = forced ? lw_candidate_named(forced) : known->candidate,
                            .local_size = {known->local_size[0], known->local_size[1], known->local_size[2]}};
}

static void log_plan(const struct lw_unit *unit)
{
    struct lw_buffer *log = unit->job->log;
    lw_buffer_printf(log, "kernel %s: %s", unit->job->kernel->name, lw_buffer_text(&unit->summary));
    if (unit->scalar_reason)
        lw_buffer_printf(log, "one work-item at a time, as %s; ", unit->scalar_reason);
    lw_buffer_printf(log, "optimizations:");
    for (unsigned id = 0; id < LW_OPT_COUNT; id++)
        if (unit->applied >> id & 1)
            lw_buffer_printf(log, " %s", lw_optimization_names[id]);
    lw_buffer_printf(log, "\n");
}

static bool close_unit(struct lw_unit *unit)
{
    if (!unit->refused && !(unit->flags & LW_CODE_UNANNOUNCED))
        log_plan(unit);
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeTargetData(unit->layout);
    lw_buffer_free(&unit->summary);
    lw_pool_free(unit->pool);
    return !unit->refused;
}

/* Runs the passes from `first` up to and including the one with this function. Returns the next. */
static const struct pass *run_through(struct lw_unit *unit, const struct pass *first, void (*last)(struct lw_unit *))
{
    for (; !unit->refused; first++) {
        run(unit, first);
        if (first->run == last)
            return first + 1;
    }
    return first;
}

/* A unit that has come as far, on a copy of the module. */
static struct lw_unit fork_unit(const struct lw_unit *unit)
{
    struct lw_unit fork = *unit;
    fork.module = LLVMCloneModule(unit->module);
    fork.kernel = LLVMGetNamedFunction(fork.module, unit->job->kernel->name);
    fork.primitives = fork.cycles_alone = (struct lw_map){0};
    fork.summary = (struct lw_buffer){0};
    lw_buffer_printf(&fork.summary, "%s", lw_buffer_text(&unit->summary));
    return fork;
}

static void drop_unit(struct lw_unit *unit)
{
    LLVMDisposeModule(unit->module);
    lw_buffer_free(&unit->summary);
}

/* Lanes are planned on a fork, since the passes that take work-items apart cannot be undone. */
static const struct pass *plan(struct lw_unit *unit, const struct pass *first)
{
    if (!unit->is_on_trial || unit->refused)
        return run_through(unit, first, lw_choose_plan);
    struct lw_unit trial = fork_unit(unit);
    const struct pass *next = run_through(&trial, first, lw_plan_packs);
    if (!trial.refused && lw_may_widen_loops(unit) && lw_doubts_lanes(&trial)) {
        struct lw_unit alone = fork_unit(unit);
        alone.scalar_reason = "it is on trial";
        alone.packing = 0;
        run_through(&alone, first, lw_vectorize_loops);
        trial.loop_share = alone.loop_share;
        drop_unit(&alone);
    }
    if (!trial.refused && lw_may_keep_vectors(&trial)) {
        struct lw_unit packed = fork_unit(unit);
        packed.request.keeps_vectors = 1;
        packed.packing = 0;
        run_through(&packed, first, lw_plan_packs);
        packed.packing = trial.packing;
        bool wins = lw_weigh_trials(&trial, &packed);
        drop_unit(wins ? &trial : &packed);
        trial = wins ? packed : trial;
    }
    next = run_through(&trial, next, lw_choose_plan);
    if (!trial.scalar_reason) {
        drop_unit(unit);
        *unit = trial;
        return next;
    }
    unit->is_on_trial = false;
    unit->packing = 0;
    unit->scalar_reason = trial.scalar_reason;
    unit->code = trial.code;
    unit->applied |= trial.applied & (1ULL << LW_OPT_CHOOSE_WIDTH | 1ULL << LW_OPT_CONTEST);
    drop_unit(&trial);
    return run_through(unit, first, lw_choose_plan);
}

bool lw_run_pipeline(struct lw_job *job)
{
    struct lw_pool pool = {0};
    struct lw_unit unit = open_unit(job, &pool);
    run_through(&unit, plan(&unit, run_through(&unit, passes, lw_list_candidates)), lw_export_code);
    job->module = unit.module;
    return close_unit(&unit);
}

static const struct pass *pass_named(const char *name, size_t length)
{
    for (size_t i = 0; i < LW_COUNT(passes); i++)
        if (strncmp(name, passes[i].name, length) == 0 && !passes[i].name[length])
            return &passes[i];
    return NULL;
}

bool lw_run_named_passes(const struct lw_job *job, const char *names)
{
    struct lw_pool pool = {0};
    struct lw_unit unit = open_unit(job, &pool);
    unit.asserts = true;
    lw_describe_primitives(&unit);
    for (size_t length; *names && !unit.refused; names += length + (names[length] == ',')) {
        length = strcspn(names, ",");
        size_t first_length = LW_MIN(strcspn(names, ":"), length);
        const struct pass *first = pass_named(names, first_length);
        const struct pass *last =
            first_length < length ? pass_named(names + first_length + 1, length - first_length - 1) : first;
        if (!first || !last || last < first)
            lw_refuse(&unit, "'%.*s' names no pass and no range of passes", (int)length, names);
        for (; !unit.refused && first <= last; first++)
            run(&unit, first);
    }
    return close_unit(&unit);
}
