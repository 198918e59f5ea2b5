/* Without mask registers, LLVM packs a vector of i1 into narrow lanes whenever it leaves a block, and unpacks it at
 * every use. So masks travel as 32-bit lanes instead.
 *
 *     m = a < b; ... select(m & n, x, y)
 * becomes
 *     m32 = sext(a < b); ... select((m32 & n32) < 0, x, y)
 *
 * It touches no memory. It drops the freezes of masks, and so relies on no pass after it making use of poison. */
#include "compiler/passes/passes.h"

struct promoter {
    struct lw_unit *unit;
    struct lw_map wide_of;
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

static LLVMValueRef promote(struct promoter *promoter, LLVMValueRef mask)
{
    struct lw_unit *unit = promoter->unit;
    LLVMTypeRef type = lw_type_like(LLVMTypeOf(mask), unit->i32);
    LLVMValueRef wide = lw_map_get(&promoter->wide_of, mask);
    if (wide || LLVMIsAConstant(mask))
        return wide ? wide : LLVMBuildSExt(unit->builder, mask, type, "");
    if (LLVMIsAArgument(mask)) {
        lw_build_at_entry(unit, LLVMGetParamParent(mask));
        wide = LLVMBuildSExt(unit->builder, mask, type, "");
    } else if (LLVMIsAPHINode(mask)) {
        lw_build_before(unit, mask);
        wide = LLVMBuildPhi(unit->builder, type, "");
        lw_list_add(unit->pool, &promoter->phis, mask);
    } else if (lw_opcode(mask) == LLVMFreeze) {
        /* No optimisation is left that could take advantage of poison. */
        wide = promote(promoter, LLVMGetOperand(mask, 0));
    } else if (is_logic(unit, mask)) {
        LLVMValueRef a = promote(promoter, LLVMGetOperand(mask, 0)), b = promote(promoter, LLVMGetOperand(mask, 1));
        lw_build_before(unit, mask);
        wide = LLVMBuildBinOp(unit->builder, lw_opcode(mask), a, b, "");
    } else if (splat_of(mask)) {
        lw_build_after(unit, mask);
        wide = lw_splat(unit, LLVMBuildSExt(unit->builder, splat_of(mask), unit->i32, ""), LLVMGetVectorSize(type));
    } else {
        lw_build_after(unit, mask);
        wide = LLVMBuildSExt(unit->builder, mask, type, "");
    }
    lw_map_set(unit->pool, &promoter->wide_of, mask, wide);
    return wide;
}

static void narrow_at_use(struct promoter *promoter, LLVMValueRef user, unsigned operand)
{
    struct lw_unit *unit = promoter->unit;
    LLVMValueRef mask = LLVMGetOperand(user, operand);
    if (!is_mask(unit, mask) || !LLVMIsAInstruction(mask) ||
        (!is_logic(unit, mask) && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user)))
        return;
    LLVMValueRef wide = promote(promoter, mask);
    lw_build_before(unit, user);
    LLVMSetOperand(user, operand, LLVMBuildICmp(unit->builder, LLVMIntSLT, wide, LLVMConstNull(LLVMTypeOf(wide)), ""));
}

static void promote_in(struct lw_unit *unit, LLVMValueRef function)
{
    struct promoter promoter = {.unit = unit};
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, user, &all)
        for (unsigned i = 0; !is_logic(unit, user) && i < lw_operand_count(user); i++)
            narrow_at_use(&promoter, user, i);
    lw_each(LLVMValueRef, phi, &promoter.phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef input = promote(&promoter, LLVMGetIncomingValue(phi, i));
            LLVMAddIncoming(promote(&promoter, phi), &input, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, i)}, 1);
        }
    if (promoter.wide_of.count && lw_apply(unit, LW_OPT_PROMOTE_MASKS))
        lw_transform(unit, function, "adce");
}

void lw_promote_masks(struct lw_unit *unit)
{
    if (unit->target->abilities & LW_HAS_MASK_REGISTERS || unit->flags & LW_CODE_UNOPTIMIZED ||
        !lw_is_enabled(unit, LW_OPT_PROMOTE_MASKS))
        return;
    lw_each_function(function, unit->module)
        promote_in(unit, function);
}
