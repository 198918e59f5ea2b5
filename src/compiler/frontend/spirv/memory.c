/* Loads, stores, copies and the arithmetic of pointers.
 *
 * LLVM takes an aggregate value apart into all its scalars. So a large one that is loaded stays in memory, in a
 * variable of its own that nothing else writes: its home. */
#include "compiler/frontend/spirv/reader.h"

enum { LARGEST_VALUE_BYTES = 256, MAX_ALIGNMENT = 1 << 29 };

struct access {
    unsigned alignment; /* 0 if it is not given */
    bool is_volatile;
};

/* Reads the memory operands, if there are any, and moves `index` past them. */
static struct access read_access(struct lw_spv_reader *r, uint32_t *index)
{
    enum {
        WITH_OPERAND = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                       SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessAliasScopeINTELMaskMask |
                       SpvMemoryAccessNoAliasINTELMaskMask
    };
    uint32_t mask = *index < r->now.count ? lw_spv_word(r, *index) : 0;
    uint32_t alignment = mask & SpvMemoryAccessAlignedMask ? lw_spv_word(r, *index + 1) : 0;
    *index += 1 + (uint32_t)__builtin_popcount(mask & WITH_OPERAND);
    return (struct access){LW_MIN(alignment & -alignment, MAX_ALIGNMENT), mask & SpvMemoryAccessVolatileMask};
}

static struct access access_to(struct lw_spv_reader *r, const struct lw_spv_type *type, uint32_t index)
{
    struct access access = read_access(r, &index);
    LLVMTypeRef stored = lw_spv_stored(r, type);
    access.alignment = access.alignment ? access.alignment : LLVMABIAlignmentOfType(r->unit.layout, stored);
    access.is_volatile |= lw_spv_id(r, 0, LW_SPV_VALUE)->is_volatile;
    return access;
}

static bool is_large(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    return lw_spv_size(r, type) > LARGEST_VALUE_BYTES && type->opcode != SpvOpTypeVector;
}

static LLVMValueRef size_of(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    return lw_int(r->unit.i64, (int64_t)lw_spv_size(r, type));
}

static void copy_bytes(struct lw_spv_reader *r, LLVMValueRef to, struct access writing, LLVMValueRef from,
                       struct access reading, LLVMValueRef size)
{
    LLVMValueRef call = LLVMBuildMemCpy(r->unit.builder, to, writing.alignment, from, reading.alignment, size);
    LLVMSetOperand(call, 3, LLVMConstInt(r->unit.i1, writing.is_volatile || reading.is_volatile, false));
}

static LLVMValueRef load_value(struct lw_spv_reader *r, LLVMValueRef pointer, struct access access)
{
    LLVMValueRef value = lw_load(&r->unit, r->now.type->stored, pointer, access.alignment);
    LLVMSetVolatile(value, access.is_volatile);
    return lw_spv_unpack(r, value, r->now.type);
}

LLVMValueRef lw_spv_read_home(struct lw_spv_reader *r, LLVMValueRef pointer)
{
    if (!is_large(r, r->now.type))
        return load_value(r, pointer, (struct access){1});
    r->now.result->home = pointer;
    return NULL;
}

static LLVMValueRef load(struct lw_spv_reader *r)
{
    LLVMValueRef pointer = lw_spv_operand(r, 0, LW_SPV_POINTER);
    const struct lw_spv_id *source = lw_spv_id(r, 0, LW_SPV_VALUE);
    struct access access = access_to(r, r->now.type, 1);
    LLVMValueRef built_in = lw_spv_built_in(r, source, r->now.type->value);
    if (built_in || !is_large(r, r->now.type))
        return built_in ? built_in : load_value(r, pointer, access);
    LLVMValueRef home = lw_variable(&r->unit, r->now.type->stored);
    copy_bytes(r, home, (struct access){LLVMGetAlignment(home)}, pointer, access, size_of(r, r->now.type));
    return lw_spv_read_home(r, home);
}

LLVMValueRef lw_spv_home_of(struct lw_spv_reader *r, LLVMValueRef constant)
{
    LLVMValueRef home = LLVMAddGlobalInAddressSpace(r->unit.module, LLVMTypeOf(constant), "", LW_SPACE_CONSTANT);
    LLVMSetInitializer(home, constant);
    LLVMSetGlobalConstant(home, true);
    LLVMSetLinkage(home, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(home, LLVMGlobalUnnamedAddr);
    return home;
}

void lw_spv_store(struct lw_spv_reader *r, uint32_t index, LLVMValueRef pointer, unsigned alignment, bool is_volatile)
{
    const struct lw_spv_id *id = lw_spv_id(r, index, LW_SPV_VALUE);
    if (!is_large(r, id->type) || (!id->home && !LLVMIsAConstant(id->value))) {
        LLVMSetVolatile(lw_store(&r->unit, lw_spv_pack(r, id->value, id->type), pointer, alignment), is_volatile);
    } else if (!id->home && !is_volatile && (LLVMIsNull(id->value) || LLVMIsUndef(id->value))) {
        LLVMBuildMemSet(r->unit.builder, pointer, lw_int(r->unit.i8, 0), size_of(r, id->type), alignment);
    } else {
        LLVMValueRef home = id->home ? id->home : lw_spv_home_of(r, id->value);
        copy_bytes(r, pointer, (struct access){alignment, is_volatile}, home, (struct access){1}, size_of(r, id->type));
    }
}

static LLVMValueRef store(struct lw_spv_reader *r)
{
    LLVMValueRef pointer = lw_spv_operand(r, 0, LW_SPV_POINTER);
    struct access access = access_to(r, lw_spv_type_of(r, 1), 2);
    lw_spv_store(r, 1, pointer, access.alignment, access.is_volatile);
    return NULL;
}

static const struct lw_spv_type *target_of(struct lw_spv_reader *r, uint32_t index)
{
    const struct lw_spv_type *pointer = lw_spv_type_of(r, index);
    lw_spv_require(r, pointer->opcode == SpvOpTypePointer, "%%%u is no pointer", lw_spv_word(r, index));
    return lw_spv_element(r, pointer);
}

/* One set of memory operands counts for both pointers. */
static LLVMValueRef copy_memory(struct lw_spv_reader *r)
{
    LLVMValueRef to = lw_spv_operand(r, 0, LW_SPV_POINTER), from = lw_spv_operand(r, 1, LW_SPV_POINTER);
    bool is_sized = r->now.opcode == SpvOpCopyMemorySized;
    LLVMValueRef size =
        is_sized ? lw_spv_unsigned(r, 2, r->unit.i64) : size_of(r, target_of(r, lw_spv_type_of(r, 0)->element ? 0 : 1));
    uint32_t index = is_sized ? 3 : 2;
    struct access writing = read_access(r, &index), reading = index < r->now.count ? read_access(r, &index) : writing;
    writing.is_volatile |= lw_spv_id(r, 0, LW_SPV_VALUE)->is_volatile || lw_spv_id(r, 1, LW_SPV_VALUE)->is_volatile;
    copy_bytes(r, to, writing, from, reading, size);
    return NULL;
}

enum { HAS_ELEMENT = 1, IN_BOUNDS = 2, UNTYPED = 4 };

static const struct lw_spv_type *step_into(struct lw_spv_reader *r, const struct lw_spv_type *type, uint32_t operand,
                                           LLVMValueRef *index)
{
    if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeVector)
        return lw_spv_element(r, type);
    lw_spv_require(r, type->opcode == SpvOpTypeStruct, "it has more indices than the type has levels");
    uint64_t member = lw_spv_number(r, lw_spv_word(r, operand));
    type = lw_spv_part(r, type, member);
    *index = lw_int(r->unit.i32, (int64_t)member);
    return type;
}

/* What has no size is stepped over by bytes, as in GNU C. */
static LLVMValueRef access_chain(struct lw_spv_reader *r)
{
    int form = r->now.rule->code;
    uint32_t operand = form & UNTYPED ? 1 : 0, count = 0;
    const struct lw_spv_type *type = form & UNTYPED ? lw_spv_id(r, 0, LW_SPV_TYPE)->type : target_of(r, 0);
    LLVMTypeRef whole = type->is_sized ? type->stored : r->unit.i8;
    LLVMValueRef base = lw_spv_operand(r, operand, LW_SPV_POINTER);
    LLVMValueRef *path = LW_NEW(r->unit.pool, LLVMValueRef, r->now.count);
    bool is_volatile = lw_spv_id(r, operand++, LW_SPV_VALUE)->is_volatile;
    path[count++] = form & HAS_ELEMENT ? lw_spv_operand(r, operand++, LW_SPV_INTEGER) : lw_int(r->unit.i32, 0);
    for (; operand < r->now.count; operand++) {
        is_volatile |= type->is_volatile;
        path[count] = lw_spv_operand(r, operand, LW_SPV_INTEGER);
        type = step_into(r, type, operand, &path[count++]);
    }
    r->now.result->is_volatile = is_volatile;
    LLVMValueRef pointer = form & IN_BOUNDS ? LLVMBuildInBoundsGEP2(r->unit.builder, whole, base, path, count, "")
                                            : LLVMBuildGEP2(r->unit.builder, whole, base, path, count, "");
    return lw_spv_cast_pointer(r, pointer, lw_spv_result(r, LW_SPV_POINTER));
}

static LLVMValueRef pointer_difference(struct lw_spv_reader *r)
{
    LLVMBuilderRef builder = r->unit.builder;
    LLVMValueRef end = LLVMBuildPtrToInt(builder, lw_spv_operand(r, 0, LW_SPV_POINTER), r->unit.i64, "");
    LLVMValueRef start = LLVMBuildPtrToInt(builder, lw_spv_operand(r, 1, LW_SPV_POINTER), r->unit.i64, "");
    LLVMValueRef distance = LLVMBuildSub(builder, end, start, "");
    if (lw_spv_type_of(r, 0)->element)
        distance = LLVMBuildSDiv(builder, distance, size_of(r, target_of(r, 0)), "");
    return LLVMBuildIntCast2(builder, distance, lw_spv_result(r, LW_SPV_INTEGER), true, "");
}

/* The operand is a pointer, or for some producers its type. */
static LLVMValueRef size_of_target(struct lw_spv_reader *r)
{
    const struct lw_spv_id *id = lw_spv_entry(r, lw_spv_word(r, 0));
    const struct lw_spv_type *target = id->kind == LW_SPV_TYPE ? lw_spv_element(r, id->type) : target_of(r, 0);
    return LLVMBuildIntCast2(r->unit.builder, size_of(r, target), lw_spv_result(r, LW_SPV_INTEGER), false, "");
}

const struct lw_spv_rule lw_spv_memory_rules[] = {
    {SpvOpLoad, load},
    {SpvOpStore, store},
    {SpvOpCopyMemory, copy_memory},
    {SpvOpCopyMemorySized, copy_memory},
    {SpvOpAccessChain, access_chain},
    {SpvOpInBoundsAccessChain, access_chain, IN_BOUNDS},
    {SpvOpPtrAccessChain, access_chain, HAS_ELEMENT},
    {SpvOpInBoundsPtrAccessChain, access_chain, HAS_ELEMENT | IN_BOUNDS},
    {LW_OP_UNTYPED_ACCESS_CHAIN, access_chain, UNTYPED},
    {LW_OP_UNTYPED_IN_BOUNDS_ACCESS_CHAIN, access_chain, UNTYPED | IN_BOUNDS},
    {LW_OP_UNTYPED_PTR_ACCESS_CHAIN, access_chain, UNTYPED | HAS_ELEMENT},
    {LW_OP_UNTYPED_IN_BOUNDS_PTR_ACCESS_CHAIN, access_chain, UNTYPED | HAS_ELEMENT | IN_BOUNDS},
    {SpvOpPtrDiff, pointer_difference},
    {SpvOpSizeOf, size_of_target, .place = LW_SPV_ANYWHERE},
    {LW_OP_UNTYPED_PREFETCH, lw_spv_ignore},
    {LW_OP_SUBGROUP_BLOCK_PREFETCH, lw_spv_ignore},
    {0},
};
