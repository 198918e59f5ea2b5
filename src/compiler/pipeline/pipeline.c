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
    {"align-arguments", lw_align_arguments, 0, 0, 0},
    {"define-values", lw_define_values, 0, LW_DEFINED, 0},
    {"initialize-variables", lw_initialize_variables, 0, 0, 0},
    {"round-sums", lw_round_sums, 0, 0, 0},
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
    {"count-blocks", lw_count_blocks, LW_INLINED, 0, 0},
    {"weigh-branches", lw_weigh_branches, LW_INLINED, 0, 0},
    {"bind-values", lw_bind_values, LW_INLINED, 0, 0},
    {"simplify", lw_simplify, 0, 0, 0},
    {"find-updates", lw_find_updates, LW_INLINED, 0, 0},
    {"find-waits", lw_find_waits, LW_INLINED, 0, 0},
    {"spread-loops", lw_spread_loops, LW_INLINED, 0, 0},
    {"find-steering", lw_find_steering, 0, 0, 0},
    {"choose-tier", lw_choose_tier, 0, 0, 0},
    {"count-loops", lw_restate_loop_tests, 0, 0, 0},
    {"rejoin-divisions", lw_rejoin_divisions, 0, 0, 0},
    {"uncoarsen", lw_uncoarsen, LW_INLINED, 0, 0},
    {"unflatten", lw_unflatten, LW_INLINED, 0, 0},
    {"simplify-loops", lw_simplify_loops, 0, 0, 0},
    {"share-tables", lw_share_tables, LW_INLINED, 0, 0},
    {"merge-arms", lw_merge_arms, 0, 0, 0},
    {"narrow-divisions", lw_narrow_divisions, 0, 0, 0},
    {"shorten-round-trips", lw_shorten_round_trips, 0, 0, 0},
    {"overlay-variables", lw_overlay_variables, LW_INLINED, 0, 0},
    {"align-variables", lw_align_variables, 0, 0, 0},
    {"pass-context", lw_pass_context, LW_INLINED, 0, 0},
    {"find-leader", lw_find_leader, LW_INLINED, 0, 0},
    {"join-ids", lw_join_ids, LW_INLINED, 0, 0},
    {"peel-range-loops", lw_peel_range_loops, LW_INLINED, 0, 0},
    {"arrange-work-items", lw_arrange_work_items, LW_INLINED, LW_ARRANGED, 0},
    {"merge-groups", lw_merge_groups, LW_ARRANGED, 0, 0},
    {"list-candidates", lw_list_candidates, LW_ARRANGED, 0, 0},
    {"guess-lanes", lw_guess_lanes, LW_ARRANGED, 0, 0},
    {"unroll-barrier-loops", lw_unroll_barrier_loops, LW_ARRANGED, 0, 0},
    {"block-loops", lw_block_loops, LW_ARRANGED, 0, 0},
    {"flatten-calls", lw_flatten_calls, LW_ARRANGED, 0, 0},
    {"expand-copies", lw_expand_copies, 0, 0, 0},
    {"pick-elements", lw_pick_elements, LW_ARRANGED, 0, 0},
    {"scalarize", lw_scalarize, 0, LW_SCALARIZED, 0},
    {"weigh-packing", lw_weigh_packing, 0, 0, 0},
    {"unswitch-loops", lw_unswitch_loops, LW_ARRANGED, 0, 0},
    {"drop-guards", lw_drop_guards, LW_ARRANGED, 0, 0},
    {"vectorize-loops", lw_vectorize_loops, LW_ARRANGED, 0, 0},
    {"unroll-blocks", lw_unroll_blocks, LW_SCALARIZED, 0, 0},
    {"unroll-row-loops", lw_unroll_row_loops, LW_SCALARIZED, 0, 0},
    {"split-choices", lw_split_choices, LW_SCALARIZED, 0, 0},
    {"place-local", lw_place_local, LW_INLINED, 0, 0},
    {"copy-local", lw_copy_local, LW_ARRANGED, 0, 0},
    {"place-private", lw_place_private, LW_ARRANGED | LW_SCALARIZED, LW_PLACED | LW_NARROW, 0},
    {"index-pointers", lw_index_pointers, LW_PLACED, LW_NARROW, 0},
    {"split-rounds", lw_split_rounds, LW_PLACED, 0, 0},
    {"share-inductions", lw_share_inductions, LW_ARRANGED, 0, 0},
    {"place-meetings", lw_place_meetings, LW_ARRANGED, 0, 0},
    {"split-barriers", lw_split_barriers, LW_ARRANGED | LW_PLACED, LW_SPLIT, 0},
    {"outline-updates", lw_outline_updates, LW_SPLIT, 0, 0},
    {"fuse-updates", lw_fuse_updates, LW_SPLIT, 0, 0},
    {"outline-loops", lw_outline_loops, LW_SPLIT, 0, 0},
    {"unmask-loops", lw_unmask_loops, LW_SPLIT, 0, 0},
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
    {"veil-quotients", lw_veil_quotients, 0, LW_FINAL, 0},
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
    lw_buffer_printf(&path, "%s/%.200s.%02d-%s.ll", folder, unit->job->kernel->name, (int)(pass - passes), pass->name);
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
    struct lw_unit unit = {.job = job,
                           .variant = variant,
                           .target = lw_target_of(variant),
                           .costs = &lw_tuning_for(known)->costs,
                           .lanes =
                               job->kernel->uses & LW_USES_SUB_GROUPS ? lw_sub_group_size(job->kernel, lanes) : lanes,
                           .asserts = getenv("LANEWISE_ASSERT"),
                           .kernel = LLVMGetNamedFunction(job->module, job->kernel->name),
                           .flags = flags,
                           .repeats = 1,
                           .request = known->candidate,
                           .local_size = {known->local_size[0], known->local_size[1], known->local_size[2]}};
    lw_open_unit(&unit, job->module, LLVMCreateTargetDataLayout(job->machine), pool);
    return unit;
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
    bool is_done = !unit->refused;
    lw_pool_free(unit->pool);
    return is_done;
}

/* Runs the passes that the unit has not had, up to and including the one with this function. */
static struct lw_unit *run_through(struct lw_unit *unit, void (*last)(struct lw_unit *))
{
    while (!unit->refused && (!unit->passes_run || passes[unit->passes_run - 1].run != last))
        run(unit, &passes[unit->passes_run++]);
    return unit;
}

/* A unit that has come as far, on a copy of the module. Analyses point at their unit, so it never moves. */
static struct lw_unit *fork_unit(const struct lw_unit *unit)
{
    struct lw_unit *fork = LW_NEW(unit->pool, struct lw_unit, 1);
    *fork = *unit;
    fork->module = LLVMCloneModule(unit->module);
    fork->kernel = LLVMGetNamedFunction(fork->module, unit->job->kernel->name);
    fork->primitives = fork->cycles_alone = (struct lw_map){0};
    fork->summary = (struct lw_buffer){0};
    lw_buffer_printf(&fork->summary, "%s", lw_buffer_text(&unit->summary));
    return fork;
}

static struct lw_unit *prefer(struct lw_unit *kept, struct lw_unit *dropped)
{
    LLVMDisposeModule(dropped->module);
    lw_buffer_free(&dropped->summary);
    return kept;
}

static void try_loops(struct lw_unit *trial, const struct lw_unit *unit)
{
    struct lw_unit *alone = fork_unit(unit);
    alone->scalar_reason = "it is on trial";
    alone->packing = 0;
    trial->loop_share = run_through(alone, lw_vectorize_loops)->loop_share;
    prefer(trial, alone);
}

static struct lw_unit *try_own_vectors(struct lw_unit *trial, const struct lw_unit *unit)
{
    struct lw_unit *packed = fork_unit(unit);
    packed->request.keeps_vectors = 1;
    packed->packing = 0;
    if (!run_through(packed, lw_scalarize)->keeps_vectors)
        return prefer(trial, packed);
    run_through(packed, lw_plan_packs)->packing = trial->packing;
    return lw_weigh_trials(trial, packed) ? prefer(packed, trial) : prefer(trial, packed);
}

/* Lanes are planned on a fork, since the passes that take work-items apart cannot be undone. */
static struct lw_unit *plan(struct lw_unit *unit)
{
    if (!run_through(unit, lw_list_candidates)->is_on_trial || unit->refused)
        return run_through(unit, lw_choose_plan);
    struct lw_unit *trial = run_through(fork_unit(unit), lw_plan_packs);
    if (!trial->refused && lw_may_widen_loops(unit) && lw_doubts_lanes(trial))
        try_loops(trial, unit);
    if (!trial->refused && lw_may_keep_vectors(trial))
        trial = try_own_vectors(trial, unit);
    if (!run_through(trial, lw_choose_plan)->scalar_reason)
        return prefer(trial, unit);
    unit->is_on_trial = false;
    unit->packing = 0;
    unit->scalar_reason = trial->scalar_reason;
    if (unit->job->explanation)
        unit->scalar_place = lw_blame_lanes(trial);
    unit->code = trial->code;
    unit->cycles = trial->cycles;
    unit->loop_share = trial->loop_share;
    unit->applied |= trial->applied & (lw_set_of(LW_OPT_CHOOSE_WIDTH) | lw_set_of(LW_OPT_CONTEST));
    return run_through(prefer(unit, trial), lw_choose_plan);
}

/* Merged groups have other ids, so their trial begins before work-items are arranged. */
static struct lw_unit *plan_groups(struct lw_unit *unit)
{
    run_through(unit, lw_peel_range_loops);
    unsigned groups = unit->refused ? 1 : lw_groups_to_merge(unit);
    bool is_open = groups > 1 && !unit->request.lanes;
    unit->code.ignored_flags |= is_open ? 0 : LW_CODE_GROUP_HINTS;
    if (!is_open || !(unit->flags & LW_CODE_GROUP_HINTS))
        return plan(unit);
    struct lw_unit *merged = fork_unit(unit);
    merged->request.groups = (uint8_t)groups;
    unit = plan(unit);
    merged = unit->groupless || unit->refused ? merged : plan(merged);
    if (lw_weigh_reshaping(unit, merged))
        return prefer(merged, unit);
    unit->code.ignored_flags |= LW_CODE_SOME_GROUPS | (unit->flags & LW_CODE_MANY_GROUPS);
    return prefer(unit, merged);
}

/* And that of a finer range before LLVM unrolls the loops. */
static struct lw_unit *plan_range(struct lw_unit *unit)
{
    if (run_through(unit, lw_rejoin_divisions)->refused || !(lw_may_uncoarsen(unit) || lw_may_unflatten(unit)))
        return plan_groups(unit);
    struct lw_unit *fine = fork_unit(unit);
    fine->fine.is_wanted = true;
    if (!lw_is_refined(run_through(fine, lw_unflatten)) && !fine->refused)
        return plan_groups(prefer(unit, fine));
    if (unit->request.lanes || fine->refused)
        return plan(prefer(fine, unit));
    unit = plan_groups(unit);
    fine = unit->refused ? fine : plan(fine);
    return lw_weigh_reshaping(unit, fine) ? prefer(fine, unit) : prefer(unit, fine);
}

/* A failed attempt leaves no trace. */
static struct lw_unit *try_spreading(struct lw_unit *unit)
{
    if (run_through(unit, lw_find_waits)->refused || !lw_may_spread(unit))
        return unit;
    struct lw_unit *spread = fork_unit(unit);
    spread->spread.is_wanted = true;
    bool is_kept = run_through(spread, lw_spread_loops)->applied >> LW_OPT_SPREAD_LOOPS & 1 || spread->refused;
    return is_kept ? prefer(spread, unit) : prefer(unit, spread);
}

bool lw_run_pipeline(struct lw_job *job)
{
    struct lw_pool pool = {0};
    struct lw_unit first = open_unit(job, &pool);
    struct lw_unit *unit = run_through(plan_range(try_spreading(&first)), lw_export_code);
    job->module = unit->module;
    job->scalar_reason = unit->scalar_reason;
    job->scalar_place = unit->scalar_place;
    job->is_quick = unit->tier.is_quick;
    return close_unit(unit);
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
    unit.spread.is_wanted = true;
    unit.fine.is_wanted = unit.request.is_uncoarsened;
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
