/* Atomics. One thread runs a group, so those on local memory are plain operations; those that all lanes aim at one
 * address are combined into one.
 *
 *     old = atomic_add(p, v);
 * becomes
 *     first = atomic_add(p, sum of v);  old = first + the sum of v in the lanes before
 *
 * That is one of the orders in which the lanes could have come, so other threads and the host cannot tell. A pointer
 * of unknown origin is never taken for local memory. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/exchanges.h"
#include "compiler/ir/module.h"
#include "compiler/vectorize/widen.h"

#include <math.h>

enum identity { ZERO, ALL_ONES, LOWEST, HIGHEST };

static const struct combination {
    LLVMAtomicRMWBinOp operation;
    enum identity identity;
    const char *reduction;
} combinations[] = {
    {LLVMAtomicRMWBinOpAdd, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpSub, ZERO, "llvm.vector.reduce.add"},
    {LLVMAtomicRMWBinOpAnd, ALL_ONES, "llvm.vector.reduce.and"},
    {LLVMAtomicRMWBinOpOr, ZERO, "llvm.vector.reduce.or"},
    {LLVMAtomicRMWBinOpXor, ZERO, "llvm.vector.reduce.xor"},
    {LLVMAtomicRMWBinOpMax, LOWEST, "llvm.vector.reduce.smax"},
    {LLVMAtomicRMWBinOpMin, HIGHEST, "llvm.vector.reduce.smin"},
    {LLVMAtomicRMWBinOpUMax, ZERO, "llvm.vector.reduce.umax"},
    {LLVMAtomicRMWBinOpUMin, ALL_ONES, "llvm.vector.reduce.umin"},
};

static LLVMValueRef identity_of(const struct combination *how, LLVMTypeRef type)
{
    uint64_t sign = (uint64_t)1 << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t values[] = {[ZERO] = 0, [ALL_ONES] = UINT64_MAX, [LOWEST] = sign, [HIGHEST] = sign - 1};
    return lw_int(type, (int64_t)values[how->identity]);
}

/* The operand that does the work of `a` and then `b`. */
static LLVMValueRef both(struct lw_widener *w, LLVMValueRef atomic, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
        return LLVMBuildAdd(w->builder, a, b, "");
    return lw_build_atomic_update(w->builder, atomic, a, b);
}

static LLVMValueRef shift_up(struct lw_widener *w, LLVMValueRef vector, unsigned by, LLVMValueRef fill)
{
    int picks[LW_MAX_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
        picks[lane] = (int)(lane < by ? w->lanes : lane - by);
    return lw_shuffle(w->unit, vector, fill, picks, w->lanes);
}

/* Each lane gets what it would have read after the lanes before it. */
static void share_out(struct lw_widener *w, LLVMValueRef atomic, const struct combination *how, LLVMValueRef old)
{
    LLVMValueRef idle = identity_of(how, LLVMTypeOf(atomic)), none = lw_splat(w->unit, idle, w->lanes);
    LLVMValueRef *forms = lw_new_forms(w, atomic);
    for (unsigned part = 0; part < w->parts; part++) {
        LLVMValueRef sums = lw_vector_or(w, LLVMGetOperand(atomic, 1), part, idle);
        for (unsigned by = 1; by < w->lanes; by *= 2)
            sums = both(w, atomic, sums, shift_up(w, sums, by, none));
        LLVMValueRef start = lw_splat(w->unit, old, w->lanes);
        forms[part] = lw_build_atomic_update(w->builder, atomic, start, shift_up(w, sums, 1, none));
        LLVMValueRef total = LLVMBuildExtractElement(w->builder, sums, lw_int(w->unit->i64, w->lanes - 1), "");
        old = lw_build_atomic_update(w->builder, atomic, old, total);
    }
}

static void combine(struct lw_widener *w, LLVMValueRef atomic, const struct combination *how)
{
    LLVMValueRef idle = identity_of(how, LLVMTypeOf(atomic)), value = LLVMGetOperand(atomic, 1);
    LLVMValueRef all = lw_vector_or(w, value, 0, idle);
    for (unsigned part = 1; part < w->parts; part++)
        all = both(w, atomic, all, lw_vector_or(w, value, part, idle));
    LLVMValueRef operands[] = {lw_scalar(w, LLVMGetOperand(atomic, 0), 0),
                               lw_intrinsic(w->unit, how->reduction, &all, 1)};
    LLVMValueRef old = lw_copy_with(w, atomic, operands);
    if (LLVMGetFirstUse(atomic))
        share_out(w, atomic, how, old);
}

/* A loop whose index is what the address was last seen to hold. */
static struct lw_counted_loop begin_tries(struct lw_unit *unit, LLVMTypeRef bits, LLVMValueRef address,
                                          unsigned alignment)
{
    LLVMValueRef first = lw_load(unit, bits, address, alignment);
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    return lw_begin_loop(unit, first);
}

static void end_tries(struct lw_widener *w, struct lw_counted_loop loop, LLVMValueRef address, LLVMValueRef value)
{
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(
        w->builder, address, loop.index, lw_reinterpret(w->unit, value, LLVMTypeOf(loop.index)),
        LLVMAtomicOrderingSequentiallyConsistent, LLVMAtomicOrderingSequentiallyConsistent, false);
    LLVMValueRef found = LLVMBuildExtractValue(w->builder, outcome, 0, "");
    LLVMBasicBlockRef last = LLVMGetInsertBlock(w->builder), after = lw_new_block(w->unit, "");
    LLVMAddIncoming(loop.index, &found, &last, 1);
    LLVMBuildCondBr(w->builder, LLVMBuildExtractValue(w->builder, outcome, 1, ""), after, loop.head);
    LLVMPositionBuilderAtEnd(w->builder, after);
}

/* Leaves every number as it is. */
static LLVMValueRef float_identity(LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    return LLVMConstReal(LLVMTypeOf(atomic), operation == LLVMAtomicRMWBinOpFAdd   ? -0.0
                                             : operation == LLVMAtomicRMWBinOpFSub ? 0.0
                                                                                   : NAN);
}

/* Sums of floats depend on their order, so the lanes take turns in a register, and memory is exchanged once. */
static void combine_floats(struct lw_widener *w, LLVMValueRef atomic)
{
    struct lw_unit *unit = w->unit;
    LLVMTypeRef type = LLVMTypeOf(atomic), bits = lw_size_of(unit, type) == 4 ? unit->i32 : unit->i64;
    LLVMValueRef address = lw_scalar(w, LLVMGetOperand(atomic, 0), 0), operands[LW_MAX_PARTS] = {0};
    for (unsigned part = 0; part < w->parts; part++)
        operands[part] = lw_vector_or(w, LLVMGetOperand(atomic, 1), part, float_identity(atomic));
    struct lw_counted_loop loop = begin_tries(unit, bits, address, LLVMGetAlignment(atomic));
    LLVMValueRef *forms = lw_new_forms(w, atomic), value = lw_reinterpret(unit, loop.index, type);
    for (unsigned part = 0; part < w->parts; part++) {
        forms[part] = LLVMGetPoison(lw_wide_type(w, type));
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            forms[part] = lw_set_lane(w, forms[part], lane, value);
            LLVMValueRef operand = LLVMBuildExtractElement(w->builder, operands[part], lw_int(unit->i64, lane), "");
            value = lw_build_atomic_update(w->builder, atomic, value, operand);
        }
    }
    end_tries(w, loop, address, value);
}

/* So do those of any other update: each runs its loop on a copy of the word, which nobody else can see. */
bool lw_widen_update(struct lw_widener *w, LLVMValueRef call)
{
    struct lw_unit *unit = w->unit;
    LLVMValueRef function = lw_callee(call), exchange;
    if (!function || strncmp(lw_symbol_of(function), LW_UPDATE_FUNCTION, strlen(LW_UPDATE_FUNCTION)) != 0 ||
        !(exchange = lw_first_exchange(function)))
        return false;
    unsigned at = 0;
    while (LLVMGetParam(function, at) != lw_pointer_of(exchange))
        at++;
    LLVMValueRef pointer = LLVMGetOperand(call, at);
    if (!lw_is_uniform(w->shapes, pointer) || !lw_apply(unit, LW_OPT_COMBINE_ATOMICS))
        return false;
    LLVMBasicBlockRef here = LLVMGetInsertBlock(w->builder);
    LLVMMetadataRef place = LLVMGetCurrentDebugLocation2(w->builder);
    LLVMValueRef plain = lw_copy_function(function), copy;
    lw_make_accesses_plain(unit, plain);
    LLVMPositionBuilderAtEnd(w->builder, here);
    LLVMSetCurrentDebugLocation2(w->builder, place);

    LLVMValueRef address = lw_scalar(w, pointer, 0), *forms = lw_map_get(&w->forms, pointer);
    copy = lw_variable(unit, lw_access_type(exchange));
    struct lw_counted_loop loop = begin_tries(unit, lw_access_type(exchange), address, LLVMGetAlignment(exchange));
    LLVMBuildStore(w->builder, loop.index, copy);
    lw_new_forms(w, pointer)[0] = LLVMBuildPointerCast(w->builder, copy, LLVMTypeOf(pointer), "");
    LLVMSetOperand(call, lw_operand_count(call), plain);
    lw_lane_by_lane(w, call);
    LLVMSetOperand(call, lw_operand_count(call), function);
    lw_map_set(unit->pool, &w->forms, pointer, forms);
    end_tries(w, loop, address, lw_read(unit, copy));
    return true;
}

static bool computes_on_floats(struct lw_unit *unit, LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    return operation >= LLVMAtomicRMWBinOpFAdd && operation <= LLVMAtomicRMWBinOpFMin && !lw_is_scratch(unit, atomic);
}

void lw_widen_each_lane(struct lw_widener *w, LLVMValueRef access)
{
    if (lw_opcode(access) == LLVMAtomicRMW && lw_is_scratch(w->unit, access) && !LLVMGetFirstUse(access))
        lw_scatter(w, access);
    else
        lw_lane_by_lane(w, access);
}

void lw_widen_shared_atomic(struct lw_widener *w, LLVMValueRef atomic)
{
    for (size_t i = 0; i < LW_COUNT(combinations); i++)
        if (combinations[i].operation == LLVMGetAtomicRMWBinOp(atomic) && lw_apply(w->unit, LW_OPT_COMBINE_ATOMICS)) {
            combine(w, atomic, &combinations[i]);
            return;
        }
    if (computes_on_floats(w->unit, atomic) && lw_apply(w->unit, LW_OPT_COMBINE_ATOMICS)) {
        combine_floats(w, atomic);
        return;
    }
    lw_explain(w, atomic, lw_slow_access_name(LW_EACH_LANE, atomic));
    lw_widen_each_lane(w, atomic);
}
