/* The passes, in the order in which pipeline.c runs them. Each file's first comment says what its pass does. */
#pragma once

#include "compiler/ir/ir.h"

void lw_retarget(struct lw_unit *unit);
void lw_define_values(struct lw_unit *unit);
void lw_initialize_variables(struct lw_unit *unit);
void lw_bind_arguments(struct lw_unit *unit);
void lw_inline_calls(struct lw_unit *unit);
void lw_separate_arguments(struct lw_unit *unit);
void lw_check_bounds(struct lw_unit *unit);
void lw_check_barriers(struct lw_unit *unit);
void lw_bind_launch(struct lw_unit *unit);
void lw_settle_constants(struct lw_unit *unit);
void lw_simplify(struct lw_unit *unit);
void lw_find_waits(struct lw_unit *unit);
void lw_arrange_work_items(struct lw_unit *unit);
void lw_keep_packed(struct lw_unit *unit);
void lw_unroll_steps(struct lw_unit *unit);
void lw_expand_copies(struct lw_unit *unit);
void lw_scalarize(struct lw_unit *unit);
void lw_unroll_walks(struct lw_unit *unit);
void lw_place_local(struct lw_unit *unit);
void lw_place_private(struct lw_unit *unit);
void lw_index_pointers(struct lw_unit *unit);
void lw_share_inductions(struct lw_unit *unit);
void lw_split_barriers(struct lw_unit *unit);
void lw_isolate_loops(struct lw_unit *unit);
void lw_relieve_registers(struct lw_unit *unit);
void lw_build_entry(struct lw_unit *unit);
void lw_polish(struct lw_unit *unit);
void lw_spread_masks(struct lw_unit *unit);
void lw_narrow_gathers(struct lw_unit *unit);
void lw_relax_alignment(struct lw_unit *unit);
void lw_export_code(struct lw_unit *unit);

/* Of retarget.c: gives a function the variant's instructions. */
void lw_set_target(struct lw_unit *unit, LLVMValueRef function);
/* Of simplify.c: runs LLVM's passes on a function, unless the code is to stay unoptimized. */
void lw_optimize(struct lw_unit *unit, LLVMValueRef function, const char *passes);
/* Of simplify.c: spares SROA most of its work on a huge function. */
void lw_promote_short_lived(struct lw_unit *unit, LLVMValueRef function);
/* Of place_private.c: room for a value of each work-item. Returns its offset for LW_PRIVATE_AT. */
unsigned lw_reserve_private(struct lw_unit *unit, uint64_t size, unsigned alignment);
/* Of place_private.c: where the work-item at hand has element `element`, or NULL for 0, of such an array. */
LLVMValueRef lw_build_private_address(struct lw_unit *unit, unsigned offset, uint64_t size, LLVMValueRef element);

#define LW_COMBINE "instcombine<no-verify-fixpoint>"
#define LW_UNROLL "loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>"
