/* Built-in variables, as calls of OpenCL C's functions. A load of a whole one is those calls. A function that does
 * anything else with one gets a private copy, which the pipeline's clean-up dissolves. */
#include "compiler/frontend/spirv/reader.h"

enum form { SIZES = 3, NUMBER = 1, MASK = 4 }; /* by the number of components */

static const struct built_in {
    SpvBuiltIn number;
    enum form form;
    const char *function;
    bool is_size;
} built_ins[] = {
    {SpvBuiltInNumWorkgroups, SIZES, "get_num_groups", true},
    {SpvBuiltInWorkgroupSize, SIZES, "get_local_size", true},
    {SpvBuiltInWorkgroupId, SIZES, "get_group_id", true},
    {SpvBuiltInLocalInvocationId, SIZES, "get_local_id", true},
    {SpvBuiltInGlobalInvocationId, SIZES, "get_global_id", true},
    {SpvBuiltInGlobalSize, SIZES, "get_global_size", true},
    {SpvBuiltInEnqueuedWorkgroupSize, SIZES, "get_enqueued_local_size", true},
    {SpvBuiltInGlobalOffset, SIZES, "get_global_offset", true},
    {SpvBuiltInLocalInvocationIndex, NUMBER, "get_local_linear_id", true},
    {SpvBuiltInGlobalLinearId, NUMBER, "get_global_linear_id", true},
    {SpvBuiltInWorkDim, NUMBER, "get_work_dim"},
    {SpvBuiltInSubgroupSize, NUMBER, "get_sub_group_size"},
    {SpvBuiltInSubgroupMaxSize, NUMBER, "get_max_sub_group_size"},
    {SpvBuiltInNumSubgroups, NUMBER, "get_num_sub_groups"},
    {SpvBuiltInNumEnqueuedSubgroups, NUMBER, "get_enqueued_num_sub_groups"},
    {SpvBuiltInSubgroupId, NUMBER, "get_sub_group_id"},
    {SpvBuiltInSubgroupLocalInvocationId, NUMBER, "get_sub_group_local_id"},
    {SpvBuiltInSubgroupEqMask, MASK, "get_sub_group_eq_mask"},
    {SpvBuiltInSubgroupGeMask, MASK, "get_sub_group_ge_mask"},
    {SpvBuiltInSubgroupGtMask, MASK, "get_sub_group_gt_mask"},
    {SpvBuiltInSubgroupLeMask, MASK, "get_sub_group_le_mask"},
    {SpvBuiltInSubgroupLtMask, MASK, "get_sub_group_lt_mask"},
};

static const struct built_in *find(const struct lw_spv_id *variable)
{
    for (size_t i = 0; i < LW_COUNT(built_ins); i++)
        if (built_ins[i].number == variable->marks->operands[LW_SPV_BUILT_IN])
            return &built_ins[i];
    return NULL;
}

static LLVMValueRef build(struct lw_spv_reader *r, const struct built_in *built_in)
{
    LLVMTypeRef element = built_in->is_size ? r->unit.i64 : r->unit.i32;
    LLVMTypeRef type = built_in->form == NUMBER ? element : LLVMVectorType(element, built_in->form);
    if (built_in->form != SIZES)
        return lw_spv_call(r, built_in->function, "u", type, NULL, 0);
    LLVMValueRef whole = LLVMConstNull(type);
    for (unsigned i = 0; i < SIZES; i++) {
        LLVMValueRef dimension = lw_int(r->unit.i32, i);
        LLVMValueRef size = LW_SPV_CALL(r, built_in->function, "u", element, {dimension});
        whole = LLVMBuildInsertElement(r->unit.builder, whole, size, dimension, "");
    }
    return whole;
}

/* Producers differ in the width that they give some of them. */
LLVMValueRef lw_spv_built_in(struct lw_spv_reader *r, const struct lw_spv_id *variable, LLVMTypeRef type)
{
    const struct built_in *built_in = lw_spv_has(variable, LW_SPV_BUILT_IN) ? find(variable) : NULL;
    if (!built_in || !lw_spv_is(type, LW_SPV_INTEGERS) || lw_lanes_of_type(type) != built_in->form ||
        lw_is_vector(type) != (built_in->form != NUMBER))
        return NULL;
    return LLVMBuildIntCast2(r->unit.builder, build(r, built_in), type, false, "");
}

/* Some producers declare three sizes as an array. */
static LLVMValueRef make_copy(struct lw_spv_reader *r, const struct lw_spv_id *variable, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(variable->value);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength2(type) == SIZES &&
        lw_is_integer(LLVMGetElementType(type)))
        type = LLVMVectorType(LLVMGetElementType(type), SIZES);
    lw_build_before(&r->unit, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef value = lw_spv_built_in(r, variable, type), copy = lw_variable(&r->unit, type);
    lw_spv_require(r, value, "the built-in variable has the wrong type");
    LLVMBuildStore(r->unit.builder, value, copy);
    return lw_spv_cast_pointer(r, copy, LLVMTypeOf(variable->value));
}

/* A copy ends with its function. */
static bool is_returned(struct lw_spv_reader *r, LLVMValueRef pointer)
{
    struct lw_list derived = {0};
    for (; pointer; pointer = lw_list_pop(&derived))
        lw_each_use(use, pointer) {
            LLVMOpcode opcode = lw_opcode(LLVMGetUser(use));
            if (opcode == LLVMRet)
                return true;
            if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
                lw_list_add(r->unit.pool, &derived, LLVMGetUser(use));
        }
    return false;
}

static void replace(struct lw_spv_reader *r, const struct lw_spv_id *variable)
{
    lw_spv_decode(r, variable->at);
    lw_expand_constant_users(variable->value);
    struct lw_list users = {0};
    struct lw_map copies = {0};
    lw_each_use(use, variable->value)
        lw_list_add(r->unit.pool, &users, LLVMGetUser(use));
    const char *term = users.count ? lw_spv_term(r, "BuiltIn", variable->marks->operands[LW_SPV_BUILT_IN]) : "";
    if (users.count && !find(variable))
        lw_spv_refuse(r, term);
    if (is_returned(r, variable->value))
        lw_spv_refuse(r, lw_spv_format(r, "a function that returns the address of %s", term));
    lw_each(LLVMValueRef, user, &users) {
        if (!LLVMIsAInstruction(user))
            lw_spv_refuse(r, lw_spv_format(r, "an initializer with the address of %s", term));
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (!lw_map_get(&copies, function))
            lw_map_set(r->unit.pool, &copies, function, make_copy(r, variable, function));
        for (unsigned i = 0; i < lw_operand_count(user); i++)
            if (LLVMGetOperand(user, i) == variable->value)
                LLVMSetOperand(user, i, lw_map_get(&copies, function));
    }
    LLVMDeleteGlobal(variable->value);
}

void lw_spv_copy_built_ins(struct lw_spv_reader *r)
{
    lw_each(struct lw_spv_id *, variable, &r->built_ins)
        replace(r, variable);
}
