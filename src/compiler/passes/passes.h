/* The passes before and after the vectorizer. Each file's first comment says what its pass does. */
#pragma once

#include "compiler/analysis/graph.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/optimize.h"

/* lower/ */
void lw_retarget(struct lw_unit *unit);
void lw_define_values(struct lw_unit *unit);
void lw_initialize_variables(struct lw_unit *unit);
void lw_round_sums(struct lw_unit *unit);
void lw_bind_arguments(struct lw_unit *unit);
void lw_inline_calls(struct lw_unit *unit);
void lw_order_accesses(struct lw_unit *unit);
void lw_bind_launch(struct lw_unit *unit);
void lw_lower_is_constant(struct lw_unit *unit);
void lw_overlay_variables(struct lw_unit *unit);
void lw_align_arguments(struct lw_unit *unit);
void lw_align_variables(struct lw_unit *unit);
void lw_pass_context(struct lw_unit *unit);
void lw_flatten_calls(struct lw_unit *unit);
void lw_expand_copies(struct lw_unit *unit);
void lw_scalarize(struct lw_unit *unit);
void lw_break_vectors(struct lw_unit *unit, LLVMValueRef function); /* the heart of that pass */
/* And its opposite, for the kernel, with these passes after SLP. Returns lw_unit.keeps_vectors. */
bool lw_keep_vectors(struct lw_unit *unit, const char *clean_up);
void lw_rejoin_components(struct lw_unit *unit, LLVMValueRef function); /* before SLP */
void lw_place_local(struct lw_unit *unit);
void lw_place_private(struct lw_unit *unit);

/* check/ */
void lw_mark_source(struct lw_unit *unit);
void lw_check_bounds(struct lw_unit *unit);
void lw_check_barriers(struct lw_unit *unit);

/* workgroup/ */
void lw_find_waits(struct lw_unit *unit);
void lw_find_leader(struct lw_unit *unit);
void lw_join_ids(struct lw_unit *unit);
/* Whether a trial is worth while. The passes act only if lw_fine_range.is_wanted. */
bool lw_may_uncoarsen(struct lw_unit *unit);
bool lw_may_unflatten(struct lw_unit *unit);
bool lw_may_spread(struct lw_unit *unit);
void lw_spread_loops(struct lw_unit *unit);
void lw_uncoarsen(struct lw_unit *unit);
void lw_unflatten(struct lw_unit *unit);
bool lw_has_local_memory(const struct lw_unit *unit);
void lw_arrange_work_items(struct lw_unit *unit);
/* How many groups could run as one; 1 if none. */
unsigned lw_groups_to_merge(struct lw_unit *unit);
void lw_merge_groups(struct lw_unit *unit);
void lw_copy_local(struct lw_unit *unit);
void lw_place_meetings(struct lw_unit *unit);
void lw_split_barriers(struct lw_unit *unit);

/* optimize/ */
void lw_separate_arguments(struct lw_unit *unit);
void lw_inline_small_calls(struct lw_unit *unit);
void lw_simplify(struct lw_unit *unit);
void lw_find_updates(struct lw_unit *unit);
void lw_simplify_loops(struct lw_unit *unit);
void lw_share_tables(struct lw_unit *unit);
void lw_split_choices(struct lw_unit *unit);
void lw_merge_arms(struct lw_unit *unit);
void lw_rejoin_divisions(struct lw_unit *unit);
void lw_restate_loop_tests(struct lw_unit *unit);
/* Part of lw_simplify, once variables are promoted. */
void lw_thread_flags(struct lw_unit *unit, LLVMValueRef function);
void lw_narrow_divisions(struct lw_unit *unit);
void lw_shorten_round_trips(struct lw_unit *unit);
void lw_pick_elements(struct lw_unit *unit);
void lw_drop_guards(struct lw_unit *unit);
void lw_unswitch_loops(struct lw_unit *unit);
void lw_outline_updates(struct lw_unit *unit);
void lw_fuse_updates(struct lw_unit *unit);
void lw_guess_lanes(struct lw_unit *unit);
void lw_unroll_barrier_loops(struct lw_unit *unit);
void lw_vectorize_loops(struct lw_unit *unit);
/* Part of that, once accesses are indexed. On trial it only sets lw_unit.loop_share. */
void lw_split_terms(struct lw_unit *unit);
void lw_widen_loops(struct lw_unit *unit);
bool lw_may_widen_loops(struct lw_unit *unit);
void lw_block_loops(struct lw_unit *unit);
void lw_unroll_blocks(struct lw_unit *unit);
void lw_unroll_row_loops(struct lw_unit *unit);
void lw_peel_range_loops(struct lw_unit *unit);
void lw_index_pointers(struct lw_unit *unit);
void lw_share_inductions(struct lw_unit *unit);
void lw_outline_loops(struct lw_unit *unit);
void lw_unmask_loops(struct lw_unit *unit);
void lw_split_rounds(struct lw_unit *unit);
/* For scalar code. `is_repeated` if the function is called in a loop. */
void lw_unroll_chains(struct lw_unit *unit, LLVMValueRef function, bool is_repeated);
void lw_reduce_pressure(struct lw_unit *unit);

/* Moves a loop with one exit to a new function, which it returns. The graph still holds for the blocks before it. */
LLVMValueRef lw_outline_loop(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                             const struct lw_block *exit);

/* tiers/ */
void lw_count_blocks(struct lw_unit *unit);
void lw_weigh_branches(struct lw_unit *unit);
void lw_bind_values(struct lw_unit *unit);
void lw_find_steering(struct lw_unit *unit);
void lw_choose_tier(struct lw_unit *unit);
/* lw_tier.tuned_cost, as far as the finished code tells more of it. */
uint64_t lw_final_cost(struct lw_unit *unit);

/* finish/ */
void lw_clean_up(struct lw_unit *unit);
void lw_step_pointers(struct lw_unit *unit);
void lw_keep_selects(struct lw_unit *unit);
void lw_promote_masks(struct lw_unit *unit);
void lw_promote_extrema(struct lw_unit *unit);
void lw_narrow_gathers(struct lw_unit *unit);
void lw_relax_alignment(struct lw_unit *unit);
void lw_share_freezes(struct lw_unit *unit);
void lw_veil_quotients(struct lw_unit *unit);
void lw_export_code(struct lw_unit *unit);

static inline struct lw_graph *lw_normalized_graph(struct lw_unit *unit, LLVMValueRef function)
{
    lw_normalize(unit, function);
    return lw_make_graph(unit, function);
}
