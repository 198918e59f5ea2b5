/* Atomic operations, fences and barriers. Scopes and semantics need not be constants: OpenCL C's are computed from
 * them, and LLVM's builder folds that where they are. */
#include "compiler/frontend/spirv/reader.h"

/* OpenCL C's memory_order. */
enum { RELAXED = 0, ACQUIRE = 2, RELEASE = 3, ACQUIRE_RELEASE = 4, SEQUENTIALLY_CONSISTENT = 5 };
enum { UNSIGNED, SIGNED };

static LLVMValueRef has_bits(struct lw_spv_reader *r, LLVMValueRef value, uint32_t bits)
{
    return LLVMBuildIsNotNull(r->unit.builder, LLVMBuildAnd(r->unit.builder, value, lw_int(r->unit.i32, bits), ""), "");
}

/* The strongest that the semantics name. */
static LLVMValueRef order_of(struct lw_spv_reader *r, uint32_t index)
{
    static const uint32_t orders[][2] = {
        {SpvMemorySemanticsAcquireMask, ACQUIRE},
        {SpvMemorySemanticsReleaseMask, RELEASE},
        {SpvMemorySemanticsAcquireReleaseMask, ACQUIRE_RELEASE},
        {SpvMemorySemanticsSequentiallyConsistentMask, SEQUENTIALLY_CONSISTENT},
    };
    LLVMValueRef semantics = lw_spv_unsigned(r, index, r->unit.i32), order = lw_int(r->unit.i32, RELAXED);
    for (size_t i = 0; i < LW_COUNT(orders); i++)
        order = LLVMBuildSelect(r->unit.builder, has_bits(r, semantics, orders[i][0]),
                                lw_int(r->unit.i32, orders[i][1]), order, "");
    return order;
}

static bool is_relaxed(LLVMValueRef order)
{
    return LLVMIsAConstant(order) && LLVMIsNull(order);
}

/* A load that releases, or a store that acquires, would have no order at all in the built-in functions. */
static LLVMValueRef order_for(struct lw_spv_reader *r, int one_way)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef order = order_of(r, 2);
    LLVMValueRef is_own = LLVMBuildICmp(builder, LLVMIntEQ, order, lw_int(r->unit.i32, one_way), "");
    LLVMValueRef fits = LLVMBuildOr(builder, is_own, LLVMBuildIsNull(builder, order, ""), "");
    return LLVMBuildSelect(builder, fits, order, lw_int(r->unit.i32, SEQUENTIALLY_CONSISTENT), "");
}

/* Pointers are moved as integers. */
static LLVMTypeRef moved_type(struct lw_spv_reader *r, LLVMTypeRef type)
{
    lw_spv_require(r, lw_spv_is(type, LW_SPV_INTEGER | LW_SPV_FLOAT | LW_SPV_POINTER) && type != r->unit.i1,
                   "it cannot be atomic on this type");
    return lw_is_pointer(type) ? r->unit.i64 : type;
}

static struct lw_spv_argument object_of(struct lw_spv_reader *r, LLVMTypeRef type)
{
    return (struct lw_spv_argument){lw_spv_operand(r, 0, LW_SPV_POINTER), type};
}

static LLVMValueRef load(struct lw_spv_reader *r)
{
    LLVMTypeRef type = moved_type(r, r->now.type->value);
    LLVMValueRef value =
        LW_SPV_CALL(r, "atomic_load_explicit", "us", type, object_of(r, type), {order_for(r, ACQUIRE)});
    return lw_reinterpret(&r->unit, value, r->now.type->value);
}

static LLVMValueRef store(struct lw_spv_reader *r)
{
    LLVMTypeRef type = moved_type(r, lw_spv_type_of(r, 3)->value);
    LLVMValueRef value = lw_reinterpret(&r->unit, lw_spv_value(r, 3), type);
    return LW_SPV_CALL(r, "atomic_store_explicit", "uus", r->unit.nothing, object_of(r, type), {value},
                       {order_for(r, RELEASE)});
}

/* The relaxed functions of OpenCL 1.x are quicker at a minimum or maximum. */
static LLVMValueRef update(struct lw_spv_reader *r)
{
    const char *name = r->now.rule->name;
    bool is_signed = r->now.rule->code == SIGNED;
    bool steps = r->now.opcode == SpvOpAtomicIIncrement || r->now.opcode == SpvOpAtomicIDecrement;
    LLVMTypeRef type = moved_type(r, steps ? lw_spv_result(r, LW_SPV_INTEGER) : r->now.type->value);
    LLVMValueRef value =
        steps ? lw_int(type, 1) : lw_reinterpret(&r->unit, lw_spv_typed(r, 3, r->now.type->value), type);
    LLVMValueRef order = order_of(r, 2);
    struct lw_spv_argument object = object_of(r, type);
    if (r->now.opcode >= SpvOpAtomicSMin && r->now.opcode <= SpvOpAtomicUMax && is_relaxed(order) &&
        lw_space_of(object.value) == LW_SPACE_GLOBAL)
        return LW_SPV_CALL(r, lw_spv_format(r, "atomic_%s", name + strlen("fetch_")), is_signed ? "s" : "u", type,
                           object, {value});
    value = LW_SPV_CALL(r, lw_spv_format(r, "atomic_%s_explicit", name), is_signed ? "s" : "uus", type, object, {value},
                        {order});
    return lw_reinterpret(&r->unit, value, r->now.type->value);
}

static LLVMValueRef compare_exchange(struct lw_spv_reader *r)
{
    LLVMTypeRef type = r->now.type->value;
    unsigned bits = lw_lane_bits(moved_type(r, type));
    if (bits < 8 || bits > 64 || bits & (bits - 1))
        return lw_spv_defer(r, "atomic operations on integers of this width");
    LLVMTypeRef integer = LLVMIntTypeInContext(r->unit.context, bits);
    LLVMValueRef value = lw_reinterpret(&r->unit, lw_spv_typed(r, 4, type), integer);
    LLVMValueRef expected = lw_reinterpret(&r->unit, lw_spv_typed(r, 5, type), integer);
    LLVMAtomicOrdering order = is_relaxed(order_of(r, 2)) && is_relaxed(order_of(r, 3))
                                   ? LLVMAtomicOrderingMonotonic
                                   : LLVMAtomicOrderingSequentiallyConsistent;
    LLVMValueRef both =
        LLVMBuildAtomicCmpXchg(r->unit.builder, object_of(r, type).value, expected, value, order, order, false);
    LLVMSetVolatile(both, true);
    return lw_reinterpret(&r->unit, LLVMBuildExtractValue(r->unit.builder, both, 0, ""), type);
}

static LLVMValueRef flag(struct lw_spv_reader *r)
{
    bool sets = r->now.opcode == SpvOpAtomicFlagTestAndSet;
    return LW_SPV_CALL(r, r->now.rule->name, "us", sets ? r->unit.i1 : r->unit.nothing, object_of(r, r->unit.i32),
                       {sets ? order_of(r, 2) : order_for(r, RELEASE)});
}

/* The semantics' bits for local memory, global memory and images are 8, 9 and 11, and OpenCL C's are 0, 1 and 2. */
static LLVMValueRef fence_flags(struct lw_spv_reader *r, uint32_t index)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef semantics = lw_spv_unsigned(r, index, r->unit.i32);
    LLVMValueRef flags =
        LLVMBuildLShr(builder, semantics, lw_int(r->unit.i32, SpvMemorySemanticsWorkgroupMemoryShift), "");
    LLVMValueRef images = LLVMBuildSelect(builder, has_bits(r, semantics, SpvMemorySemanticsImageMemoryMask),
                                          lw_int(r->unit.i32, 4), lw_int(r->unit.i32, 0), "");
    return LLVMBuildOr(builder, LLVMBuildAnd(builder, flags, lw_int(r->unit.i32, 3), ""), images, "");
}

/* The rule's code is the position of the memory scope. Each digit of the table is OpenCL C's memory_scope for one of
 * SPIR-V's, from CrossDevice at the right. */
static LLVMValueRef fence(struct lw_spv_reader *r)
{
    enum { SCOPES = 0x22204123 };
    LLVMBuilderRef builder = r->unit.builder;
    uint32_t index = (uint32_t)r->now.rule->code;
    LLVMValueRef scope = LLVMBuildAnd(builder, lw_spv_unsigned(r, index, r->unit.i32), lw_int(r->unit.i32, 7), "");
    scope = LLVMBuildLShr(builder, lw_int(r->unit.i32, SCOPES),
                          LLVMBuildMul(builder, scope, lw_int(r->unit.i32, 4), ""), "");
    scope = LLVMBuildAnd(builder, scope, lw_int(r->unit.i32, 15), "");
    LLVMValueRef flags = fence_flags(r, index + 1);
    return LW_SPV_CALL(r, "atomic_work_item_fence", "us", r->unit.nothing, {flags}, {order_of(r, index + 1)}, {scope});
}

static LLVMValueRef wait_for_group(struct lw_spv_reader *r, bool sub_group)
{
    return LW_SPV_CALL(r, sub_group ? "sub_group_barrier" : "barrier", "u", r->unit.nothing, {fence_flags(r, 2)});
}

/* Of a barrier that is split in two, the second half is the whole. */
static LLVMValueRef barrier(struct lw_spv_reader *r)
{
    int64_t scope;
    bool is_alone = lw_constant(lw_spv_value(r, 0), &scope) && scope == SpvScopeInvocation;
    return is_alone ? fence(r) : lw_spv_by_scope(r, wait_for_group);
}

/* All scopes have one clock. */
static LLVMValueRef read_clock(struct lw_spv_reader *r)
{
    LLVMTypeRef type = lw_spv_result(r, LW_SPV_INTEGERS);
    lw_spv_require(r, LLVMSizeOfTypeInBits(r->unit.layout, type) == 64, "its result must have 64 bits");
    return lw_reinterpret(&r->unit, lw_spv_call(r, "clock_read_device", "u", r->unit.i64, NULL, 0), type);
}

const struct lw_spv_rule lw_spv_atomic_rules[] = {
    {SpvOpAtomicLoad, load},
    {SpvOpAtomicStore, store},
    {SpvOpAtomicExchange, update, UNSIGNED, "exchange"},
    {SpvOpAtomicCompareExchange, compare_exchange},
    {SpvOpAtomicCompareExchangeWeak, compare_exchange},
    {SpvOpAtomicIIncrement, update, UNSIGNED, "fetch_add"},
    {SpvOpAtomicIDecrement, update, UNSIGNED, "fetch_sub"},
    {SpvOpAtomicIAdd, update, UNSIGNED, "fetch_add"},
    {SpvOpAtomicISub, update, UNSIGNED, "fetch_sub"},
    {SpvOpAtomicSMin, update, SIGNED, "fetch_min"},
    {SpvOpAtomicUMin, update, UNSIGNED, "fetch_min"},
    {SpvOpAtomicSMax, update, SIGNED, "fetch_max"},
    {SpvOpAtomicUMax, update, UNSIGNED, "fetch_max"},
    {SpvOpAtomicAnd, update, UNSIGNED, "fetch_and"},
    {SpvOpAtomicOr, update, UNSIGNED, "fetch_or"},
    {SpvOpAtomicXor, update, UNSIGNED, "fetch_xor"},
    {SpvOpAtomicFAddEXT, update, SIGNED, "fetch_add"},
    {SpvOpAtomicFMinEXT, update, SIGNED, "fetch_min"},
    {SpvOpAtomicFMaxEXT, update, SIGNED, "fetch_max"},
    {SpvOpAtomicFlagTestAndSet, flag, .name = "atomic_flag_test_and_set_explicit"},
    {SpvOpAtomicFlagClear, flag, .name = "atomic_flag_clear_explicit"},
    {SpvOpMemoryBarrier, fence, 0},
    {SpvOpControlBarrier, barrier, 1},
    {SpvOpControlBarrierArriveINTEL, fence, 1},
    {SpvOpControlBarrierWaitINTEL, barrier, 1},
    {SpvOpReadClockKHR, read_clock},
    {0},
};
