/* Instructions for work-groups and sub-groups, as the functions of OpenCL C and its extensions. */
#include "compiler/frontend/spirv/reader.h"

/* A rule's code. */
enum { SIGNED = 1, NON_UNIFORM = 2, NO_SCOPE = 4 };

static const char *signs_of(const struct lw_spv_reader *r)
{
    return r->now.rule->code & SIGNED ? "su" : "u";
}

LLVMValueRef lw_spv_by_scope(struct lw_spv_reader *r, LLVMValueRef (*build)(struct lw_spv_reader *r, bool sub_group))
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef scope = lw_spv_unsigned(r, 0, r->unit.i32);
    int64_t known;
    if (lw_constant(scope, &known))
        return known == SpvScopeSubgroup || known == SpvScopeWorkgroup
                   ? build(r, known == SpvScopeSubgroup)
                   : lw_spv_defer(r, "an execution scope other than Workgroup and Subgroup");
    LLVMBasicBlockRef ways[] = {lw_new_block(&r->unit, ""), lw_new_block(&r->unit, "")};
    LLVMBasicBlockRef after = lw_new_block(&r->unit, "");
    LLVMValueRef is_small = LLVMBuildICmp(builder, LLVMIntEQ, scope, lw_int(r->unit.i32, SpvScopeSubgroup), "");
    LLVMBuildCondBr(builder, is_small, ways[1], ways[0]);
    LLVMValueRef values[LW_COUNT(ways)];
    for (size_t i = 0; i < LW_COUNT(ways); i++) {
        LLVMPositionBuilderAtEnd(builder, ways[i]);
        values[i] = build(r, i);
        LLVMBuildBr(builder, after);
    }
    LLVMPositionBuilderAtEnd(builder, after);
    if (!r->now.type)
        return NULL;
    LLVMValueRef either = LLVMBuildPhi(builder, LLVMTypeOf(values[0]), "");
    LLVMAddIncoming(either, values, ways, LW_COUNT(ways));
    return either;
}

/* The only scope that these may have is Subgroup, so one that is no constant is that. */
static bool is_for_sub_groups(struct lw_spv_reader *r)
{
    int64_t scope;
    return r->now.rule->code & NO_SCOPE || !lw_constant(lw_spv_value(r, 0), &scope) || scope == SpvScopeSubgroup;
}

static LLVMValueRef refuse_scope(struct lw_spv_reader *r)
{
    return lw_spv_defer(r, "an execution scope other than Subgroup");
}

static const char *operation_name(struct lw_spv_reader *r)
{
    static const char *const names[] = {"reduce", "scan_inclusive", "scan_exclusive", "reduce"};
    uint32_t operation = lw_spv_word(r, 1);
    lw_spv_require(r, operation < LW_COUNT(names), "its group operation is unknown");
    return names[operation];
}

static LLVMValueRef combine_in(struct lw_spv_reader *r, bool sub_group)
{
    bool is_clustered = lw_spv_word(r, 1) == SpvGroupOperationClusteredReduce;
    const char *form = is_clustered ? "clustered_" : r->now.rule->code & NON_UNIFORM ? "non_uniform_" : "";
    const char *name =
        lw_spv_format(r, "%s_group_%s%s_%s", sub_group ? "sub" : "work", form, operation_name(r), r->now.rule->name);
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_NUMBERS);
    struct lw_spv_argument arguments[] = {{lw_spv_typed(r, 2, type)},
                                          {is_clustered ? lw_spv_unsigned(r, 3, r->unit.i32) : NULL}};
    return lw_spv_call(r, name, strstr(name, "logical") ? "su" : signs_of(r), type, arguments, 1 + is_clustered);
}

static LLVMValueRef combine(struct lw_spv_reader *r)
{
    if (!(r->now.rule->code & NON_UNIFORM))
        return lw_spv_by_scope(r, combine_in);
    return is_for_sub_groups(r) ? combine_in(r, true) : refuse_scope(r);
}

static LLVMValueRef vote_in(struct lw_spv_reader *r, bool sub_group)
{
    const char *name = lw_spv_format(r, "%s_group_%s", sub_group ? "sub" : "work", r->now.rule->name);
    return LW_SPV_CALL(r, name, "s", r->unit.i1, {lw_spv_typed(r, 1, r->unit.i1)});
}

static LLVMValueRef vote(struct lw_spv_reader *r)
{
    return lw_spv_by_scope(r, vote_in);
}

static LLVMValueRef broadcast_in(struct lw_spv_reader *r, bool sub_group)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_NUMBERS);
    struct lw_spv_argument arguments[4] = {{lw_spv_typed(r, 1, type)}};
    LLVMValueRef id = lw_spv_operand(r, 2, LW_SPV_INTEGERS);
    unsigned count = sub_group ? 1 : lw_lanes_of_type(LLVMTypeOf(id));
    lw_spv_require(r, count < LW_COUNT(arguments), "its local id has more than three components");
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef part = lw_is_vector(LLVMTypeOf(id))
                                ? LLVMBuildExtractElement(r->unit.builder, id, lw_int(r->unit.i32, i), "")
                                : id;
        arguments[1 + i].value =
            LLVMBuildIntCast2(r->unit.builder, part, sub_group ? r->unit.i32 : r->unit.i64, false, "");
    }
    return lw_spv_call(r, sub_group ? "sub_group_broadcast" : "work_group_broadcast", "u", type, arguments, 1 + count);
}

static LLVMValueRef broadcast(struct lw_spv_reader *r)
{
    return lw_spv_by_scope(r, broadcast_in);
}

/* The operands after the scope are the function's. Those past the values are numbers of lanes. */
static LLVMValueRef call_for_sub_group(struct lw_spv_reader *r, const char *name, const char *signs, unsigned values)
{
    if (!is_for_sub_groups(r))
        return refuse_scope(r);
    struct lw_spv_argument arguments[3] = {0};
    uint32_t first = r->now.rule->code & NO_SCOPE ? 0 : 1, count = r->now.count - first;
    lw_spv_require(r, count <= LW_COUNT(arguments), "it has too many operands");
    for (uint32_t i = 0; i < count; i++)
        arguments[i].value =
            i < values ? lw_spv_operand(r, first + i, LW_SPV_NUMBERS) : lw_spv_unsigned(r, first + i, r->unit.i32);
    return lw_spv_call(r, lw_spv_format(r, "sub_group_%s", name), signs, lw_spv_result(r, LW_SPV_NUMBERS), arguments,
                       count);
}

static LLVMValueRef of_one_value(struct lw_spv_reader *r)
{
    return call_for_sub_group(r, r->now.rule->name, signs_of(r), 1);
}

static LLVMValueRef of_two_values(struct lw_spv_reader *r)
{
    return call_for_sub_group(r, r->now.rule->name, "u", 2);
}

static LLVMValueRef rotate(struct lw_spv_reader *r)
{
    return call_for_sub_group(r, r->now.count > 3 ? "clustered_rotate" : "rotate", "usu", 1);
}

static LLVMValueRef all_equal(struct lw_spv_reader *r)
{
    if (!is_for_sub_groups(r))
        return refuse_scope(r);
    LLVMValueRef value = lw_spv_operand(r, r->now.rule->code & NO_SCOPE ? 0 : 1, LW_SPV_NUMBERS);
    LLVMTypeRef type = lw_type_like(LLVMTypeOf(value), r->unit.i1);
    LLVMValueRef equal = LW_SPV_CALL(r, "sub_group_non_uniform_all_equal", "u", type, {value});
    return lw_spv_fold(r, equal, LLVMAnd);
}

static LLVMValueRef count_ballot(struct lw_spv_reader *r)
{
    static const char *const names[] = {"sub_group_ballot_bit_count", "sub_group_ballot_inclusive_scan",
                                        "sub_group_ballot_exclusive_scan"};
    if (!is_for_sub_groups(r))
        return refuse_scope(r);
    lw_spv_require(r, lw_spv_word(r, 1) < LW_COUNT(names), "its group operation is unknown");
    return LW_SPV_CALL(r, names[lw_spv_word(r, 1)], "u", lw_spv_result(r, LW_SPV_INTEGER),
                       {lw_spv_operand(r, 2, LW_SPV_INTEGERS)});
}

const struct lw_spv_rule lw_spv_group_rules[] = {
    {SpvOpGroupAll, vote, .name = "all"},
    {SpvOpGroupAny, vote, .name = "any"},
    {SpvOpGroupBroadcast, broadcast},
    {SpvOpGroupIAdd, combine, .name = "add"},
    {SpvOpGroupFAdd, combine, .name = "add"},
    {SpvOpGroupFMin, combine, .name = "min"},
    {SpvOpGroupUMin, combine, .name = "min"},
    {SpvOpGroupSMin, combine, SIGNED, "min"},
    {SpvOpGroupFMax, combine, .name = "max"},
    {SpvOpGroupUMax, combine, .name = "max"},
    {SpvOpGroupSMax, combine, SIGNED, "max"},
    {SpvOpGroupIMulKHR, combine, .name = "mul"},
    {SpvOpGroupFMulKHR, combine, .name = "mul"},
    {SpvOpGroupBitwiseAndKHR, combine, .name = "and"},
    {SpvOpGroupBitwiseOrKHR, combine, .name = "or"},
    {SpvOpGroupBitwiseXorKHR, combine, .name = "xor"},
    {SpvOpGroupLogicalAndKHR, combine, .name = "logical_and"},
    {SpvOpGroupLogicalOrKHR, combine, .name = "logical_or"},
    {SpvOpGroupLogicalXorKHR, combine, .name = "logical_xor"},
    {SpvOpGroupNonUniformIAdd, combine, NON_UNIFORM, "add"},
    {SpvOpGroupNonUniformFAdd, combine, NON_UNIFORM, "add"},
    {SpvOpGroupNonUniformIMul, combine, NON_UNIFORM, "mul"},
    {SpvOpGroupNonUniformFMul, combine, NON_UNIFORM, "mul"},
    {SpvOpGroupNonUniformSMin, combine, NON_UNIFORM | SIGNED, "min"},
    {SpvOpGroupNonUniformUMin, combine, NON_UNIFORM, "min"},
    {SpvOpGroupNonUniformFMin, combine, NON_UNIFORM, "min"},
    {SpvOpGroupNonUniformSMax, combine, NON_UNIFORM | SIGNED, "max"},
    {SpvOpGroupNonUniformUMax, combine, NON_UNIFORM, "max"},
    {SpvOpGroupNonUniformFMax, combine, NON_UNIFORM, "max"},
    {SpvOpGroupNonUniformBitwiseAnd, combine, NON_UNIFORM, "and"},
    {SpvOpGroupNonUniformBitwiseOr, combine, NON_UNIFORM, "or"},
    {SpvOpGroupNonUniformBitwiseXor, combine, NON_UNIFORM, "xor"},
    {SpvOpGroupNonUniformLogicalAnd, combine, NON_UNIFORM, "logical_and"},
    {SpvOpGroupNonUniformLogicalOr, combine, NON_UNIFORM, "logical_or"},
    {SpvOpGroupNonUniformLogicalXor, combine, NON_UNIFORM, "logical_xor"},
    {SpvOpGroupNonUniformElect, of_one_value, .name = "elect"},
    {SpvOpGroupNonUniformAll, of_one_value, SIGNED, "non_uniform_all"},
    {SpvOpGroupNonUniformAny, of_one_value, SIGNED, "non_uniform_any"},
    {SpvOpGroupNonUniformAllEqual, all_equal},
    {SpvOpGroupNonUniformBroadcast, of_one_value, .name = "non_uniform_broadcast"},
    {SpvOpGroupNonUniformBroadcastFirst, of_one_value, .name = "broadcast_first"},
    {SpvOpGroupNonUniformBallot, of_one_value, SIGNED, "ballot"},
    {SpvOpGroupNonUniformInverseBallot, of_one_value, .name = "inverse_ballot"},
    {SpvOpGroupNonUniformBallotBitExtract, of_one_value, .name = "ballot_bit_extract"},
    {SpvOpGroupNonUniformBallotBitCount, count_ballot},
    {SpvOpGroupNonUniformBallotFindLSB, of_one_value, .name = "ballot_find_lsb"},
    {SpvOpGroupNonUniformBallotFindMSB, of_one_value, .name = "ballot_find_msb"},
    {SpvOpGroupNonUniformShuffle, of_one_value, .name = "shuffle"},
    {SpvOpGroupNonUniformShuffleXor, of_one_value, .name = "shuffle_xor"},
    {SpvOpGroupNonUniformShuffleUp, of_one_value, .name = "shuffle_up"},
    {SpvOpGroupNonUniformShuffleDown, of_one_value, .name = "shuffle_down"},
    {SpvOpGroupNonUniformRotateKHR, rotate},
    {SpvOpSubgroupBallotKHR, of_one_value, NO_SCOPE | SIGNED, "ballot"},
    {SpvOpSubgroupFirstInvocationKHR, of_one_value, NO_SCOPE, "broadcast_first"},
    {SpvOpSubgroupReadInvocationKHR, of_one_value, NO_SCOPE, "non_uniform_broadcast"},
    {SpvOpSubgroupAllKHR, of_one_value, NO_SCOPE | SIGNED, "non_uniform_all"},
    {SpvOpSubgroupAnyKHR, of_one_value, NO_SCOPE | SIGNED, "non_uniform_any"},
    {SpvOpSubgroupAllEqualKHR, all_equal, NO_SCOPE},
    {SpvOpSubgroupShuffleINTEL, of_one_value, NO_SCOPE, "shuffle"},
    {SpvOpSubgroupShuffleXorINTEL, of_one_value, NO_SCOPE, "shuffle_xor"},
    {SpvOpSubgroupShuffleUpINTEL, of_two_values, NO_SCOPE, "shuffle_up"},
    {SpvOpSubgroupShuffleDownINTEL, of_two_values, NO_SCOPE, "shuffle_down"},
    {0},
};
