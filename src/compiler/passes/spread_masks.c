/* Without mask registers, LLVM packs a vector of i1 into narrow lanes whenever it leaves a block, and unpacks it at
 * every use. So masks travel as 32-bit lanes instead. This runs last, since instcombine would undo it. */
#include "compiler/passes/passes.h"

struct spreader {
    struct lw_unit *unit;
    struct lw_map spread_of;
    struct lw_list phis; /* whose twins still lack their inputs */
};

static bool is_mask(const struct lw_unit *unit, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return lw_is_vector(type) && LLVMGetElementType(type) == unit->i1 && LLVMGetVectorSize(type) > 1;
}

static bool is_logic(const struct lw_unit *unit, LLVMValueRef value)
{
    LLVMOpcode opcode = lw_opcode(value);
    return is_mask(unit, value) &&
           (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMFreeze || opcode == LLVMPHI);
}

/* The scalar that is in all lanes, or NULL. */
static LLVMValueRef splat_of(LLVMValueRef mask)
{
    int64_t lane;
    if (!LLVMIsAShuffleVectorInst(mask) || !LLVMIsAInsertElementInst(LLVMGetOperand(mask, 0)) ||
        !lw_constant(LLVMGetOperand(LLVMGetOperand(mask, 0), 2), &lane))
        return NULL;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(mask); i++)
        if (LLVMGetMaskValue(mask, i) != lane)
            return NULL;
    return LLVMGetOperand(LLVMGetOperand(mask, 0), 1);
}

static LLVMValueRef spread(struct spreader *spreader, LLVMValueRef mask)
{
    struct lw_unit *unit = spreader->unit;
    LLVMTypeRef type = lw_type_like(LLVMTypeOf(mask), unit->i32);
    LLVMValueRef wide = lw_map_get(&spreader->spread_of, mask);
    if (wide || LLVMIsAConstant(mask))
        return wide ? wide : LLVMBuildSExt(unit->builder, mask, type, "");
    if (LLVMIsAArgument(mask)) {
        lw_build_at_entry(unit, LLVMGetParamParent(mask));
        wide = LLVMBuildSExt(unit->builder, mask, type, "");
    } else if (LLVMIsAPHINode(mask)) {
        lw_build_before(unit, mask);
        wide = LLVMBuildPhi(unit->builder, type, "");
        lw_list_add(unit->pool, &spreader->phis, mask);
    } else if (lw_opcode(mask) == LLVMFreeze) {
        /* No optimisation is left that could take advantage of poison. */
        wide = spread(spreader, LLVMGetOperand(mask, 0));
    } else if (is_logic(unit, mask)) {
        LLVMValueRef a = spread(spreader, LLVMGetOperand(mask, 0)), b = spread(spreader, LLVMGetOperand(mask, 1));
        lw_build_before(unit, mask);
        wide = LLVMBuildBinOp(unit->builder, lw_opcode(mask), a, b, "");
    } else if (splat_of(mask)) {
        lw_build_after(unit, mask);
        wide = lw_splat(unit, LLVMBuildSExt(unit->builder, splat_of(mask), unit->i32, ""), LLVMGetVectorSize(type));
    } else {
        lw_build_after(unit, mask);
        wide = LLVMBuildSExt(unit->builder, mask, type, "");
    }
    lw_map_set(unit->pool, &spreader->spread_of, mask, wide);
    return wide;
}

static void narrow_at_use(struct spreader *spreader, LLVMValueRef user, unsigned operand)
{
    struct lw_unit *unit = spreader->unit;
    LLVMValueRef mask = LLVMGetOperand(user, operand);
    if (!is_mask(unit, mask) || !LLVMIsAInstruction(mask) ||
        (!is_logic(unit, mask) && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user)))
        return;
    LLVMValueRef wide = spread(spreader, mask);
    lw_build_before(unit, user);
    LLVMSetOperand(user, operand, LLVMBuildICmp(unit->builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), ""));
}

static void spread_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct spreader spreader = {.unit = unit};
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, user, &all)
        for (unsigned i = 0; !is_logic(unit, user) && i < lw_operand_count(user); i++)
            narrow_at_use(&spreader, user, i);
    lw_each(LLVMValueRef, phi, &spreader.phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef input = spread(&spreader, LLVMGetIncomingValue(phi, i));
            LLVMAddIncoming(spread(&spreader, phi), &input, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
        }
    if (spreader.spread_of.count)
        lw_run_passes(function, unit->job->machine, "adce");
}

void lw_spread_masks(struct lw_unit *unit)
{
    if (unit->variant->id == LW_AVX512 || unit->flags & LW_CODE_UNOPTIMIZED)
        return;
    lw_each(LLVMValueRef, piece, &unit->pieces)
        spread_in(unit, piece);
}
