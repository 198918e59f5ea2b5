/* The operands of the instruction in hand, checked, and the ways to fail. */
#include "compiler/frontend/spirv/reader.h"
#include "compiler/program/support.h"
#include "compiler/result.h"

#include <stdarg.h>
#include <stdio.h>

LW_PRINTF(2, 0) static const char *format_list(struct lw_spv_reader *r, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = LW_NEW(r->unit.pool, char, size);
    vsnprintf(text, size, format, values);
    return text;
}

const char *lw_spv_format(struct lw_spv_reader *r, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = format_list(r, format, values);
    va_end(values);
    return text;
}

const void *lw_spv_intern(struct lw_spv_reader *r, const char *text, size_t length)
{
    return LLVMMDStringInContext2(r->unit.context, text, length);
}

const char *lw_spv_term(struct lw_spv_reader *r, const char *kind, uint32_t number)
{
    const char *name = lw_spv_name(kind, number);
    return name ? lw_spv_format(r, "the %s %u (%s)", kind, number, name) : lw_spv_format(r, "the %s %u", kind, number);
}

static const char *place_of(struct lw_spv_reader *r)
{
    uint32_t opcode = r->words[r->now.at] & SpvOpCodeMask;
    const char *name = lw_spv_name("Op", opcode);
    size_t offset = r->now.at * sizeof *r->words;
    return name ? lw_spv_format(r, "Op%s at byte offset %zu", name, offset)
                : lw_spv_format(r, "opcode %u at byte offset %zu", opcode, offset);
}

void lw_spv_fail(struct lw_spv_reader *r, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *fault = format_list(r, format, values);
    va_end(values);
    lw_reject(r->log, "the SPIR-V module is invalid: %s: %s", place_of(r), fault);
    longjmp(r->failure, 1);
}

static const char *refusal(struct lw_spv_reader *r, const char *what)
{
    return lw_spv_format(r, "SPIR-V's %s: the device does not support %s", place_of(r), what);
}

void lw_spv_refuse(struct lw_spv_reader *r, const char *what)
{
    lw_reject(r->log, "%s", refusal(r, what));
    longjmp(r->failure, 1);
}

LLVMValueRef lw_spv_defer(struct lw_spv_reader *r, const char *what)
{
    if (!r->block)
        lw_spv_refuse(r, what);
    LLVMTypeRef type = r->now.type ? r->now.type->value : r->unit.nothing;
    const char *symbol = lw_spv_format(r, LW_REFUSAL_PREFIX "%s", refusal(r, what));
    LLVMValueRef marker = lw_spv_declare(r, symbol, LLVMFunctionType(r->unit.nothing, NULL, 0, false));
    LLVMValueRef call = lw_spv_build_call(r, marker, NULL, 0);
    if (type == r->unit.nothing)
        return call;
    lw_spv_stored(r, r->now.type);
    return LLVMGetUndef(type);
}

bool lw_spv_is(LLVMTypeRef type, unsigned class)
{
    if (lw_is_vector(type) && !(class & LW_SPV_VECTORS))
        return false;
    switch (lw_lane_kind(type)) {
    case LLVMIntegerTypeKind:
        return class & LW_SPV_INTEGER || (class & LW_SPV_BOOL && lw_lane_bits(type) == 1);
    case LLVMPointerTypeKind:
        return class & LW_SPV_POINTER;
    default:
        return class & LW_SPV_FLOAT && lw_lane_bits(type);
    }
}

uint32_t lw_spv_word(struct lw_spv_reader *r, uint32_t index)
{
    lw_spv_require(r, index < r->now.count, "it has too few operands");
    return r->now.operands[index];
}

const char *lw_spv_string(struct lw_spv_reader *r, uint32_t *index)
{
    lw_spv_word(r, *index);
    const char *text = (const char *)(r->now.operands + *index);
    size_t room = (r->now.count - *index) * sizeof *r->words, length = strnlen(text, room);
    lw_spv_require(r, length < room, "a string has no end");
    *index += (uint32_t)(length / sizeof *r->words) + 1;
    return text;
}

struct lw_spv_id *lw_spv_entry(struct lw_spv_reader *r, uint32_t number)
{
    lw_spv_require(r, number && number < r->bound, "the id %u is not between 0 and the bound, %u", number, r->bound);
    if (!r->ids[number]) {
        r->ids[number] = LW_NEW(r->unit.pool, struct lw_spv_id, 1);
        r->ids[number]->number = number;
    }
    return r->ids[number];
}

struct lw_spv_id *lw_spv_expect(struct lw_spv_reader *r, struct lw_spv_id *id, enum lw_spv_kind kind)
{
    static const char *const kinds[] = {
        [LW_SPV_TYPE] = "type",   [LW_SPV_VALUE] = "value",   [LW_SPV_FUNCTION] = "function",
        [LW_SPV_LABEL] = "label", [LW_SPV_STRING] = "string", [LW_SPV_SET] = "instruction set",
    };
    if (id->kind == LW_SPV_UNDEFINED)
        lw_spv_read_ahead(r, id);
    lw_spv_require(r, id->kind != LW_SPV_UNDEFINED, "%%%u is not defined before its use", id->number);
    lw_spv_require(r, id->kind == kind, "%%%u is no %s", id->number, kinds[kind]);
    lw_spv_require(r, kind == LW_SPV_FUNCTION || !id->owner || id->owner == r->function,
                   "%%%u belongs to another function", id->number);
    return id;
}

struct lw_spv_id *lw_spv_id(struct lw_spv_reader *r, uint32_t index, enum lw_spv_kind kind)
{
    return lw_spv_expect(r, lw_spv_entry(r, lw_spv_word(r, index)), kind);
}

struct lw_spv_type *lw_spv_type_of(struct lw_spv_reader *r, uint32_t index)
{
    return lw_spv_id(r, index, LW_SPV_VALUE)->type;
}

LLVMValueRef lw_spv_value(struct lw_spv_reader *r, uint32_t index)
{
    const struct lw_spv_id *id = lw_spv_id(r, index, LW_SPV_VALUE);
    return id->home ? lw_load(&r->unit, id->type->value, id->home, 1) : id->value;
}

static LLVMValueRef value_if(struct lw_spv_reader *r, uint32_t index, bool fits)
{
    lw_spv_require(r, fits, "%%%u has the wrong type", lw_spv_word(r, index));
    return lw_spv_value(r, index);
}

LLVMValueRef lw_spv_operand(struct lw_spv_reader *r, uint32_t index, unsigned class)
{
    return value_if(r, index, lw_spv_is(lw_spv_type_of(r, index)->value, class));
}

LLVMValueRef lw_spv_typed(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type)
{
    return value_if(r, index, lw_spv_type_of(r, index)->value == type);
}

LLVMValueRef lw_spv_unsigned(struct lw_spv_reader *r, uint32_t index, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(r->unit.builder, lw_spv_operand(r, index, LW_SPV_INTEGER), type, false, "");
}

uint64_t lw_spv_number(struct lw_spv_reader *r, uint32_t id)
{
    LLVMValueRef value = lw_spv_expect(r, lw_spv_entry(r, id), LW_SPV_VALUE)->value;
    int64_t number;
    lw_spv_require(r, value && lw_is_integer(LLVMTypeOf(value)) && lw_constant(value, &number),
                   "%%%u is no constant integer", id);
    return LLVMConstIntGetZExtValue(value);
}

LLVMTypeRef lw_spv_result(struct lw_spv_reader *r, unsigned class)
{
    lw_spv_require(r, lw_spv_is(r->now.type->value, class), "it cannot have this result type");
    return r->now.type->value;
}
