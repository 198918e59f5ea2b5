/* Types, with the layout that OpenCL C gives them. */
#include "compiler/frontend/spirv/reader.h"

#include <inttypes.h>

/* LLVM walks types by recursion, and counts their sizes in bits. */
enum { MAX_DEPTH = 1024, MAX_INTEGER_BITS = 128 };
#define MAX_BYTES (UINT64_C(1) << 40)

struct lw_spv_type *lw_spv_element(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    lw_spv_require(r, type->element, "an operand or the result has the wrong type");
    return lw_spv_expect(r, type->element, LW_SPV_TYPE)->type;
}

const struct lw_spv_type *lw_spv_part(struct lw_spv_reader *r, const struct lw_spv_type *type, uint64_t index)
{
    lw_spv_require(r,
                   type->opcode == SpvOpTypeStruct || type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeVector,
                   "it takes a part of what is no composite");
    lw_spv_require(r, index < type->count, "the composite has no part %" PRIu64, index);
    return type->opcode == SpvOpTypeStruct ? type->members[index] : lw_spv_element(r, type);
}

LLVMTypeRef lw_spv_stored(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    lw_spv_require(r, type->is_sized, "it needs a type that has a size");
    return type->stored;
}

uint64_t lw_spv_size(struct lw_spv_reader *r, const struct lw_spv_type *type)
{
    return LLVMABISizeOfType(r->unit.layout, lw_spv_stored(r, type));
}

LLVMTypeRef lw_spv_pointer_type(struct lw_spv_reader *r, unsigned space)
{
    return LLVMPointerTypeInContext(r->unit.context, space);
}

LLVMValueRef lw_spv_pack(struct lw_spv_reader *r, LLVMValueRef value, const struct lw_spv_type *type)
{
    return type->value == type->stored ? value : LLVMBuildZExt(r->unit.builder, value, type->stored, "");
}

LLVMValueRef lw_spv_unpack(struct lw_spv_reader *r, LLVMValueRef stored, const struct lw_spv_type *type)
{
    return type->value == type->stored ? stored : LLVMBuildIsNotNull(r->unit.builder, stored, "");
}

struct lw_spv_type *lw_spv_define_type(struct lw_spv_reader *r, struct lw_spv_id *id, LLVMTypeRef value)
{
    lw_spv_require(r, !id->type || (id->type->opcode == SpvOpTypePointer && id->type->value == value),
                   "it differs from the OpTypeForwardPointer of %%%u", id->number);
    if (!id->type)
        id->type = LW_NEW(r->unit.pool, struct lw_spv_type, 1);
    id->kind = LW_SPV_TYPE;
    *id->type = (struct lw_spv_type){
        .opcode = r->now.opcode,
        .value = value,
        .stored = lw_spv_is(value, LW_SPV_BOOLS) ? lw_type_like(value, r->unit.i8) : value,
        .is_sized = true,
        .is_volatile = lw_spv_has(id, LW_SPV_VOLATILE),
        .name = id->text,
    };
    return id->type;
}

static LLVMValueRef sizeless_type(struct lw_spv_reader *r)
{
    struct lw_spv_type *type =
        lw_spv_define_type(r, r->now.result, r->now.opcode == SpvOpTypeVoid ? r->unit.nothing : r->unit.i8);
    type->is_sized = false;
    if (r->now.opcode == SpvOpTypeOpaque)
        type->name = lw_spv_string(r, &(uint32_t){0});
    return NULL;
}

static LLVMValueRef integer_type(struct lw_spv_reader *r)
{
    uint32_t bits = r->now.opcode == SpvOpTypeBool ? 1 : lw_spv_word(r, 0);
    lw_spv_require(r, bits, "it has no bits");
    if (bits > MAX_INTEGER_BITS)
        lw_spv_refuse(r, "an integer of more than 128 bits");
    lw_spv_define_type(r, r->now.result, LLVMIntTypeInContext(r->unit.context, bits));
    return NULL;
}

static LLVMValueRef float_type(struct lw_spv_reader *r)
{
    uint32_t bits = lw_spv_word(r, 0);
    if (r->now.count > 1 || (bits != 16 && bits != 32 && bits != 64))
        lw_spv_refuse(r, "floating-point types other than half, float and double, such as bfloat16");
    lw_spv_define_type(r, r->now.result,
                       bits == 16   ? LLVMHalfTypeInContext(r->unit.context)
                       : bits == 32 ? r->unit.f32
                                    : r->unit.f64);
    return NULL;
}

static LLVMValueRef vector_type(struct lw_spv_reader *r)
{
    enum { MAX_LENGTH = 256 };
    struct lw_spv_id *element = lw_spv_id(r, 0, LW_SPV_TYPE);
    uint32_t length = lw_spv_word(r, 1);
    if (element->type->opcode == SpvOpTypePointer || length > MAX_LENGTH)
        lw_spv_refuse(r, "vectors of pointers or of more than 256 components");
    lw_spv_require(r,
                   length && element->type->is_sized && lw_spv_is(element->type->value, LW_SPV_INTEGER | LW_SPV_FLOAT),
                   "a vector needs some numbers or booleans");
    struct lw_spv_type *type = lw_spv_define_type(r, r->now.result, LLVMVectorType(element->type->value, length));
    type->element = element;
    type->count = length;
    return NULL;
}

static void check_stride(struct lw_spv_reader *r, const struct lw_spv_id *element)
{
    const struct lw_spv_id *id = r->now.result;
    if (lw_spv_has(id, LW_SPV_STRIDE) && (!element || element->kind != LW_SPV_TYPE || !element->type->is_sized ||
                                          id->marks->operands[LW_SPV_STRIDE] != lw_spv_size(r, element->type)))
        lw_spv_refuse(r, "an ArrayStride other than the size of an element");
}

static void check_extent(struct lw_spv_reader *r, unsigned depth, bool is_too_large)
{
    if (depth > MAX_DEPTH || is_too_large)
        lw_spv_refuse(r, "a type that is nested more than 1024 deep, or has more than 1 TiB");
}

static LLVMValueRef array_type(struct lw_spv_reader *r)
{
    struct lw_spv_id *element = lw_spv_id(r, 0, LW_SPV_TYPE);
    LLVMTypeRef stored = lw_spv_stored(r, element->type);
    uint64_t length = r->now.opcode == SpvOpTypeArray ? lw_spv_number(r, lw_spv_word(r, 1)) : 0;
    check_extent(r, element->type->depth + 1, length > MAX_BYTES / LW_MAX(lw_spv_size(r, element->type), 1));
    check_stride(r, element);
    struct lw_spv_type *type = lw_spv_define_type(r, r->now.result, LLVMArrayType2(stored, length));
    type->opcode = SpvOpTypeArray;
    type->element = element;
    type->count = length;
    type->depth = element->type->depth + 1;
    return NULL;
}

static const struct lw_spv_type **member_types(struct lw_spv_reader *r, uint32_t first)
{
    const struct lw_spv_type **members = LW_NEW(r->unit.pool, const struct lw_spv_type *, r->now.count);
    for (uint32_t i = first; i < r->now.count; i++) {
        members[i - first] = lw_spv_id(r, i, LW_SPV_TYPE)->type;
        lw_spv_stored(r, members[i - first]);
    }
    return members;
}

static LLVMValueRef struct_type(struct lw_spv_reader *r)
{
    const struct lw_spv_type **members = member_types(r, 0);
    LLVMTypeRef *stored = LW_NEW(r->unit.pool, LLVMTypeRef, r->now.count);
    unsigned depth = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < r->now.count; i++) {
        stored[i] = members[i]->stored;
        depth = LW_MAX(depth, members[i]->depth + 1);
        bytes += lw_spv_size(r, members[i]);
        check_extent(r, depth, bytes > MAX_BYTES);
    }
    LLVMTypeRef whole = LLVMStructTypeInContext(r->unit.context, stored, r->now.count, false);
    /* A packed struct without a name is the mark of an indexed pointer (ir/indexed.c). */
    if (lw_spv_has(r->now.result, LW_SPV_PACKED)) {
        whole = LLVMStructCreateNamed(r->unit.context, "packed");
        LLVMStructSetBody(whole, stored, r->now.count, true);
    }
    struct lw_spv_type *type = lw_spv_define_type(r, r->now.result, whole);
    type->members = members;
    type->count = r->now.count;
    type->depth = depth;
    return NULL;
}

static LLVMValueRef function_type(struct lw_spv_reader *r)
{
    struct lw_spv_id *result = lw_spv_id(r, 0, LW_SPV_TYPE);
    if (result->type->opcode != SpvOpTypeVoid)
        lw_spv_stored(r, result->type);
    const struct lw_spv_type **members = member_types(r, 1);
    uint32_t count = r->now.count - 1;
    LLVMTypeRef *parameters = LW_NEW(r->unit.pool, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = members[i]->value;
    struct lw_spv_type *type =
        lw_spv_define_type(r, r->now.result, LLVMFunctionType(result->type->value, parameters, count, false));
    type->is_sized = false;
    type->element = result;
    type->members = members;
    type->count = count;
    return NULL;
}

static unsigned space_of(struct lw_spv_reader *r, uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput:
    case SpvStorageClassCodeSectionINTEL:
        return LW_SPACE_PRIVATE;
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL:
        return LW_SPACE_GLOBAL;
    case SpvStorageClassUniformConstant:
        return LW_SPACE_CONSTANT;
    case SpvStorageClassWorkgroup:
        return LW_SPACE_LOCAL;
    case SpvStorageClassGeneric:
        return LW_GENERIC_SPACE;
    default:
        lw_spv_refuse(r, lw_spv_term(r, "StorageClass", storage));
    }
}

/* The target is looked at only when it is needed, since it may come later. */
static LLVMValueRef pointer_type(struct lw_spv_reader *r)
{
    bool is_forward = r->now.opcode == SpvOpTypeForwardPointer;
    struct lw_spv_id *id = is_forward ? lw_spv_entry(r, lw_spv_word(r, 0)) : r->now.result;
    struct lw_spv_id *target = r->now.opcode == SpvOpTypePointer ? lw_spv_entry(r, lw_spv_word(r, 1)) : NULL;
    if (is_forward && id->kind == LW_SPV_TYPE)
        return NULL;
    lw_spv_require(r, id->kind == LW_SPV_UNDEFINED || id->kind == LW_SPV_TYPE, "%%%u is no type", id->number);
    if (!is_forward)
        check_stride(r, target);
    struct lw_spv_type *type =
        lw_spv_define_type(r, id, lw_spv_pointer_type(r, space_of(r, lw_spv_word(r, is_forward))));
    type->opcode = SpvOpTypePointer;
    type->element = target;
    return NULL;
}

const struct lw_spv_rule lw_spv_type_rules[] = {
    {SpvOpTypeVoid, sizeless_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeOpaque, sizeless_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeBool, integer_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeInt, integer_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeFloat, float_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeVector, vector_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeArray, array_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeRuntimeArray, array_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeStruct, struct_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeFunction, function_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypePointer, pointer_type, .place = LW_SPV_OUTSIDE},
    {SpvOpTypeForwardPointer, pointer_type, .place = LW_SPV_OUTSIDE},
    {LW_OP_TYPE_UNTYPED_POINTER, pointer_type, .place = LW_SPV_OUTSIDE},
    {0},
};
