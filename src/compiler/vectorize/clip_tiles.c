/* Cuts from each tile of a groupless kernel what its id bounds (analysis/id_bounds.h) leave idle. */
#include "compiler/analysis/id_bounds.h"
#include "compiler/ir/formula.h"
#include "compiler/vectorize/frame.h"
#include "compiler/vectorize/plan.h"

/* The first id above those that pass an upper bound, or the first that passes a lower one, from the tile's start. */
static LLVMValueRef edge_of(struct lw_unit *unit, const struct lw_frame *frame, const struct lw_id_bound *test)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef bound =
        LLVMBuildFreeze(builder, lw_build_formula(unit, lw_formula_of(unit, test->bound), frame->arguments), "");
    bound = LLVMBuildIntCast2(builder, bound, unit->i64, test->is_signed, "");
    bound = lw_intrinsic2(unit, test->is_signed ? "llvm.smin" : "llvm.umin", bound, lw_int(unit->i64, LW_SMALL_LIMIT));
    bound = lw_intrinsic2(unit, "llvm.smax", bound, lw_int(unit->i64, -1));
    bound = LLVMBuildAdd(builder, bound, lw_int(unit->i64, test->is_upper != test->is_strict), "");
    return LLVMBuildTrunc(builder, LLVMBuildSub(builder, bound, frame->first_id[test->dimension], ""), unit->i32, "");
}

/* Packs begin at multiples of their length, and a whole one is faster than a masked one: so the cut is a generous one.
 */
LLVMValueRef lw_clip_tile(struct lw_unit *unit, struct lw_frame *frame)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef is_busy = lw_int(unit->i1, 1);
    lw_each(struct lw_id_bound *, test, &unit->plan->id_bounds) {
        LLVMValueRef edge = edge_of(unit, frame, test), *size = &frame->size[test->dimension];
        LLVMValueRef passes = test->is_upper ? LLVMBuildICmp(builder, LLVMIntSGT, edge, lw_int(unit->i32, 0), "")
                                             : LLVMBuildICmp(builder, LLVMIntSLT, edge, *size, "");
        is_busy = LLVMBuildAnd(builder, is_busy, passes, "");
        int64_t step = unit->plan->step[test->dimension];
        edge = LLVMBuildAnd(builder, LLVMBuildAdd(builder, edge, lw_int(unit->i32, step - 1), ""),
                            lw_int(unit->i32, -step), "");
        if (test->is_upper)
            *size = lw_intrinsic2(unit, "llvm.smin", *size, edge);
    }
    return is_busy;
}
