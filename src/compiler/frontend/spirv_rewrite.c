#include "compiler/frontend/spirv_rewrite.h"

#include "abi/spirv.h"
#include "abi/spirv_codes.h"
#include "compiler/frontend/spirv_strip.h"
#include "compiler/result.h"

#include <stdlib.h>

enum { MAX_IDS = LW_SPIRV_MAX_IDS, MAX_TYPE_DEPTH = 256 };
enum { VOLATILE = LW_SPIRV_VOLATILE_ACCESS, ALIGNED = LW_SPIRV_ALIGNED_ACCESS };

struct rewriter {
    struct lw_bytes module;
    const struct lw_constant *constants;
    size_t constant_count;
    /* By id; owned. */
    struct known_id {
        uint32_t at; /* where the type or value is defined, or 0 */
        const struct lw_constant *specialized;
        bool is_volatile; /* it is decorated so, or points into what is */
    } *ids;
    uint32_t id_count, next_id;
    uint32_t long_type, one; /* of 64 bits; the second is 0 unless the module compares or subtracts pointers */
    uint32_t clock;          /* the function that reads it, or 0 */
    bool has_casts;
    const char *unknown; /* a mode or decoration whose operand is no plain constant */
    struct lw_buffer *result;
};

#define EMIT(rewriter, opcode, ...) \
    emit(rewriter, opcode, (uint32_t[]){__VA_ARGS__}, LW_COUNT(((uint32_t[]){__VA_ARGS__})))

static void emit(const struct rewriter *rewriter, enum lw_spirv_opcode opcode, const uint32_t *operands, size_t count)
{
    lw_put_u32(rewriter->result, (uint32_t)(count + 1) << 16 | opcode);
    lw_buffer_append(rewriter->result, operands, count * sizeof *operands);
}

static uint32_t word(const struct rewriter *rewriter, size_t index)
{
    return lw_spirv_word(rewriter->module, index);
}

static enum lw_spirv_opcode opcode_at(const struct rewriter *rewriter, size_t at)
{
    return word(rewriter, at) & 0xffff;
}

static size_t length_at(const struct rewriter *rewriter, size_t at)
{
    return word(rewriter, at) >> 16;
}

static size_t definition_of(const struct rewriter *rewriter, uint32_t id)
{
    return id < rewriter->id_count ? rewriter->ids[id].at : 0;
}

static uint32_t type_of(const struct rewriter *rewriter, uint32_t value)
{
    return word(rewriter, definition_of(rewriter, value) + 1);
}

static bool declares_type(enum lw_spirv_opcode opcode)
{
    return opcode >= LW_OP_TYPE_VOID && opcode <= LW_OP_TYPE_PIPE;
}

static void note_specialization(struct rewriter *rewriter, size_t at)
{
    uint32_t target = word(rewriter, at + 1);
    if (word(rewriter, at + 2) != LW_SPIRV_SPEC_ID || target >= rewriter->id_count)
        return;
    for (size_t i = 0; i < rewriter->constant_count; i++)
        if (rewriter->constants[i].id == word(rewriter, at + 3))
            rewriter->ids[target].specialized = &rewriter->constants[i];
}

static bool is_volatile(const struct rewriter *rewriter, uint32_t id)
{
    return id < rewriter->id_count && rewriter->ids[id].is_volatile;
}

static void note_volatility(struct rewriter *rewriter, size_t at)
{
    uint32_t id = word(rewriter, at + 2);
    switch (opcode_at(rewriter, at)) {
    case LW_OP_DECORATE:
        id = id == LW_SPIRV_VOLATILE ? word(rewriter, at + 1) : 0;
        break;
    case LW_OP_ACCESS_CHAIN:
    case LW_OP_IN_BOUNDS_ACCESS_CHAIN:
    case LW_OP_PTR_ACCESS_CHAIN:
    case LW_OP_IN_BOUNDS_PTR_ACCESS_CHAIN:
    case LW_OP_COPY_OBJECT:
    case LW_OP_PTR_CAST_TO_GENERIC:
    case LW_OP_BITCAST:
        id = is_volatile(rewriter, word(rewriter, at + 3)) ? id : 0;
        break;
    default:
        return;
    }
    if (id && id < rewriter->id_count)
        rewriter->ids[id].is_volatile = true;
}

/* Names and decorations come before the types. After those, only an instruction with a result begins with a type. */
static void survey(struct rewriter *rewriter, size_t at)
{
    enum lw_spirv_opcode opcode = opcode_at(rewriter, at);
    uint32_t first = word(rewriter, at + 1), second = word(rewriter, at + 2);
    if (opcode == LW_OP_DECORATE) {
        note_specialization(rewriter, at);
    } else if (declares_type(opcode) && first < rewriter->id_count) {
        rewriter->ids[first].at = (uint32_t)at;
        if (opcode == LW_OP_TYPE_INT && second == 64)
            rewriter->long_type = first;
    } else if (opcode > LW_OP_TYPE_FORWARD_POINTER && second < rewriter->id_count && definition_of(rewriter, first) &&
               declares_type(opcode_at(rewriter, definition_of(rewriter, first)))) {
        rewriter->ids[second].at = (uint32_t)at;
    }
    note_volatility(rewriter, at);
    rewriter->has_casts |= opcode == LW_OP_BITCAST;
    if (opcode >= LW_OP_PTR_EQUAL && opcode <= LW_OP_PTR_DIFF && !rewriter->one)
        rewriter->one = rewriter->next_id++;
    if (opcode == LW_OP_READ_CLOCK && !rewriter->clock)
        rewriter->clock = rewriter->next_id++;
}

static void declare_helpers(struct rewriter *rewriter)
{
    if (!rewriter->long_type) {
        rewriter->long_type = rewriter->next_id++;
        EMIT(rewriter, LW_OP_TYPE_INT, rewriter->long_type, 64, 0);
    }
    if (rewriter->one)
        EMIT(rewriter, LW_OP_CONSTANT, rewriter->long_type, rewriter->one, 1, 0);
    if (!rewriter->clock)
        return;
    uint32_t type = rewriter->next_id++;
    lw_put_spirv_import(rewriter->result, rewriter->clock, "_Z17clock_read_devicev");
    EMIT(rewriter, LW_OP_TYPE_FUNCTION, type, rewriter->long_type);
    EMIT(rewriter, LW_OP_FUNCTION, rewriter->long_type, rewriter->clock, 0, type);
    lw_put_u32(rewriter->result, 1 << 16 | LW_OP_FUNCTION_END);
}

/* All scopes have the same clock. */
static void read_clock(struct rewriter *rewriter, size_t at)
{
    uint32_t type = word(rewriter, at + 1), ticks = rewriter->next_id++;
    EMIT(rewriter, LW_OP_FUNCTION_CALL, rewriter->long_type, ticks, rewriter->clock);
    EMIT(rewriter, LW_OP_BITCAST, type, word(rewriter, at + 2), ticks);
}

/* Returns false, and does nothing, unless the instruction's type is a scalar. */
static bool emit_scalar(const struct rewriter *rewriter, size_t at, uint64_t value)
{
    uint32_t type = word(rewriter, at + 1), id = word(rewriter, at + 2);
    size_t declaration = definition_of(rewriter, type);
    enum lw_spirv_opcode kind = opcode_at(rewriter, declaration);
    if (kind == LW_OP_TYPE_BOOL)
        EMIT(rewriter, value ? LW_OP_CONSTANT_TRUE : LW_OP_CONSTANT_FALSE, type, id);
    else if (kind != LW_OP_TYPE_INT && kind != LW_OP_TYPE_FLOAT)
        return false;
    else if (word(rewriter, declaration + 2) > 32)
        EMIT(rewriter, LW_OP_CONSTANT, type, id, (uint32_t)value, (uint32_t)(value >> 32));
    else
        EMIT(rewriter, LW_OP_CONSTANT, type, id, (uint32_t)value);
    return true;
}

static const struct lw_constant *specialization_of(const struct rewriter *rewriter, uint32_t id)
{
    return id < rewriter->id_count ? rewriter->ids[id].specialized : NULL;
}

static uint32_t emit_address(struct rewriter *rewriter, uint32_t pointer)
{
    uint32_t address = rewriter->next_id++;
    EMIT(rewriter, LW_OP_CONVERT_PTR_TO_U, rewriter->long_type, address, pointer);
    return address;
}

static void compare_pointers(struct rewriter *rewriter, size_t at, enum lw_spirv_opcode comparison)
{
    uint32_t left = emit_address(rewriter, word(rewriter, at + 3));
    uint32_t right = emit_address(rewriter, word(rewriter, at + 4));
    EMIT(rewriter, comparison, word(rewriter, at + 1), word(rewriter, at + 2), left, right);
}

static uint32_t emit_distance(struct rewriter *rewriter, uint32_t from, uint32_t to)
{
    uint32_t start = emit_address(rewriter, from), end = emit_address(rewriter, to), bytes = rewriter->next_id++;
    EMIT(rewriter, LW_OP_I_SUB, rewriter->long_type, bytes, end, start);
    return bytes;
}

static void subtract_pointers(struct rewriter *rewriter, size_t at)
{
    uint32_t type = word(rewriter, at + 1), id = word(rewriter, at + 2), base = word(rewriter, at + 4);
    uint32_t next = rewriter->next_id++, quotient = type == rewriter->long_type ? id : rewriter->next_id++;
    EMIT(rewriter, LW_OP_PTR_ACCESS_CHAIN, type_of(rewriter, base), next, base, rewriter->one);
    uint32_t step = emit_distance(rewriter, base, next), bytes = emit_distance(rewriter, base, word(rewriter, at + 3));
    EMIT(rewriter, LW_OP_S_DIV, rewriter->long_type, quotient, bytes, step);
    if (quotient != id)
        EMIT(rewriter, LW_OP_S_CONVERT, type, id, quotient);
}

static bool is_pointer_type(const struct rewriter *rewriter, uint32_t type)
{
    return opcode_at(rewriter, definition_of(rewriter, type)) == LW_OP_TYPE_POINTER;
}

/* Returns false, and does nothing, unless it casts between a pointer and numbers. */
static bool cast_through_address(struct rewriter *rewriter, size_t at)
{
    uint32_t type = word(rewriter, at + 1), id = word(rewriter, at + 2), value = word(rewriter, at + 3);
    if (!definition_of(rewriter, value) ||
        is_pointer_type(rewriter, type) == is_pointer_type(rewriter, type_of(rewriter, value)))
        return false;
    if (is_pointer_type(rewriter, type)) {
        uint32_t address = rewriter->next_id++;
        EMIT(rewriter, LW_OP_BITCAST, rewriter->long_type, address, value);
        EMIT(rewriter, LW_OP_CONVERT_U_TO_PTR, type, id, address);
    } else {
        uint32_t address = emit_address(rewriter, value);
        EMIT(rewriter, LW_OP_BITCAST, type, id, address);
    }
    return true;
}

/* Returns false, and does nothing, if the two vectors have one length. */
static bool shuffle_by_components(struct rewriter *rewriter, size_t at)
{
    uint32_t type = word(rewriter, at + 1), first = word(rewriter, at + 3), second = word(rewriter, at + 4);
    size_t declaration = definition_of(rewriter, type_of(rewriter, first));
    if (type_of(rewriter, first) == type_of(rewriter, second) || opcode_at(rewriter, declaration) != LW_OP_TYPE_VECTOR)
        return false;
    uint32_t element = word(rewriter, declaration + 2), length = word(rewriter, declaration + 3);
    uint32_t whole = rewriter->next_id++;
    EMIT(rewriter, LW_OP_UNDEF, type, whole);
    for (uint32_t i = 0; 5 + i < length_at(rewriter, at) && rewriter->next_id < MAX_IDS; i++) {
        uint32_t pick = word(rewriter, at + 5 + i), part = rewriter->next_id++, before = whole;
        pick = pick == UINT32_MAX ? 0 : pick;
        EMIT(rewriter, LW_OP_COMPOSITE_EXTRACT, element, part, pick < length ? first : second,
             pick < length ? pick : pick - length);
        whole = rewriter->next_id++;
        EMIT(rewriter, LW_OP_COMPOSITE_INSERT, type, whole, part, before, i);
    }
    EMIT(rewriter, LW_OP_COPY_OBJECT, type, word(rewriter, at + 2), whole);
    return true;
}

static uint32_t part_count(const struct rewriter *rewriter, uint32_t type)
{
    size_t at = definition_of(rewriter, type);
    if (opcode_at(rewriter, at) == LW_OP_TYPE_STRUCT)
        return (uint32_t)length_at(rewriter, at) - 2;
    if (opcode_at(rewriter, at) != LW_OP_TYPE_ARRAY)
        return 0;
    uint32_t length = word(rewriter, at + 3);
    const struct lw_constant *specialized = specialization_of(rewriter, length);
    return specialized ? (uint32_t)specialized->value : word(rewriter, definition_of(rewriter, length) + 3);
}

static uint32_t part_type(const struct rewriter *rewriter, uint32_t type, uint32_t index)
{
    size_t at = definition_of(rewriter, type);
    return word(rewriter, at + 2 + (opcode_at(rewriter, at) == LW_OP_TYPE_STRUCT ? index : 0));
}

/* Returns a value of type `to` with the parts of `value`, whose type is `from`. */
static uint32_t emit_copy(struct rewriter *rewriter, uint32_t value, uint32_t from, uint32_t to, unsigned depth)
{
    if (from == to || depth > MAX_TYPE_DEPTH)
        return value;
    uint32_t whole = rewriter->next_id++;
    EMIT(rewriter, LW_OP_UNDEF, to, whole);
    for (uint32_t i = 0; i < part_count(rewriter, to) && rewriter->next_id < MAX_IDS; i++) {
        uint32_t part = rewriter->next_id++, before = whole;
        EMIT(rewriter, LW_OP_COMPOSITE_EXTRACT, part_type(rewriter, from, i), part, value, i);
        part = emit_copy(rewriter, part, part_type(rewriter, from, i), part_type(rewriter, to, i), depth + 1);
        whole = rewriter->next_id++;
        EMIT(rewriter, LW_OP_COMPOSITE_INSERT, to, whole, part, before, i);
    }
    return whole;
}

static void copy_logically(struct rewriter *rewriter, size_t at)
{
    uint32_t type = word(rewriter, at + 1), value = word(rewriter, at + 3);
    uint32_t copy = emit_copy(rewriter, value, type_of(rewriter, value), type, 0);
    EMIT(rewriter, LW_OP_COPY_OBJECT, type, word(rewriter, at + 2), copy);
}

/* One memory operand, which promises no alignment, for those of the target and the source that begin at `first`. */
static uint32_t merged_access(const struct rewriter *rewriter, size_t at, size_t first)
{
    uint32_t access = ALIGNED;
    for (size_t i = at + first; i < at + length_at(rewriter, at); i++) {
        access |= word(rewriter, i) & VOLATILE;
        i += (size_t)__builtin_popcount(word(rewriter, i) & LW_SPIRV_ACCESSES_WITH_OPERANDS);
    }
    return access;
}

static void copy_memory(struct rewriter *rewriter, size_t at)
{
    uint32_t source = word(rewriter, at + 2), value = rewriter->next_id++, access = merged_access(rewriter, at, 3);
    uint32_t type = word(rewriter, definition_of(rewriter, type_of(rewriter, source)) + 3);
    EMIT(rewriter, LW_OP_LOAD, type, value, source, access, 1);
    EMIT(rewriter, LW_OP_STORE, word(rewriter, at + 1), value, access, 1);
}

/* The translator heeds only the memory operand, which begins at `first`. */
static bool make_volatile(const struct rewriter *rewriter, size_t at, size_t pointer, size_t first)
{
    if (!is_volatile(rewriter, word(rewriter, at + pointer)))
        return false;
    uint32_t access = first < length_at(rewriter, at) ? word(rewriter, at + first) & ALIGNED : 0;
    uint32_t operands[] = {word(rewriter, at + 1), word(rewriter, at + 2), word(rewriter, at + 3), 0, 0};
    operands[first - 1] = access | VOLATILE;
    operands[first] = word(rewriter, at + first + 1);
    emit(rewriter, opcode_at(rewriter, at), operands, first + (access != 0));
    return true;
}

static uint32_t number_at(struct rewriter *rewriter, size_t index, const char *user)
{
    uint32_t id = word(rewriter, index);
    size_t at = definition_of(rewriter, id);
    if (opcode_at(rewriter, at) != LW_OP_CONSTANT && opcode_at(rewriter, at) != LW_OP_SPEC_CONSTANT)
        rewriter->unknown = user;
    const struct lw_constant *specialized = specialization_of(rewriter, id);
    return specialized ? (uint32_t)specialized->value : word(rewriter, at + 3);
}

/* The other modes and decorations that take ids and pass spirv_check.c are hints. */
static void put_literally(struct rewriter *rewriter, size_t at)
{
    uint32_t target = word(rewriter, at + 1), kind = word(rewriter, at + 2);
    if (opcode_at(rewriter, at) == LW_OP_DECORATE_ID && kind == LW_SPIRV_ALIGNMENT_ID)
        EMIT(rewriter, LW_OP_DECORATE, target, LW_SPIRV_ALIGNMENT, number_at(rewriter, at + 3, "AlignmentId"));
    if (opcode_at(rewriter, at) == LW_OP_EXECUTION_MODE_ID && kind == LW_SPIRV_LOCAL_SIZE_ID) {
        uint32_t sizes[3];
        for (size_t i = 0; i < LW_COUNT(sizes); i++)
            sizes[i] = number_at(rewriter, at + 3 + i, "LocalSizeId");
        EMIT(rewriter, LW_OP_EXECUTION_MODE, target, LW_SPIRV_LOCAL_SIZE, sizes[0], sizes[1], sizes[2]);
    }
}

/* Returns false for an instruction that stays as it is. */
static bool replace(struct rewriter *rewriter, size_t at)
{
    const struct lw_constant *specialized = specialization_of(rewriter, word(rewriter, at + 2));
    switch (opcode_at(rewriter, at)) {
    case LW_OP_SPEC_CONSTANT_TRUE:
    case LW_OP_SPEC_CONSTANT_FALSE:
    case LW_OP_SPEC_CONSTANT:
        return specialized && emit_scalar(rewriter, at, specialized->value);
    case LW_OP_DECORATE:
        return word(rewriter, at + 2) == LW_SPIRV_SPEC_ID;
    case LW_OP_READ_CLOCK:
        read_clock(rewriter, at);
        return true;
    case LW_OP_DECORATE_ID:
    case LW_OP_EXECUTION_MODE_ID:
        put_literally(rewriter, at);
        return true;
    case LW_OP_LOAD:
        return make_volatile(rewriter, at, 3, 4);
    case LW_OP_STORE:
        return make_volatile(rewriter, at, 1, 3);
    case LW_OP_CONSTANT_NULL:
        return emit_scalar(rewriter, at, 0);
    case LW_OP_COPY_MEMORY:
        copy_memory(rewriter, at);
        return true;
    case LW_OP_COPY_MEMORY_SIZED:
        EMIT(rewriter, LW_OP_COPY_MEMORY_SIZED, word(rewriter, at + 1), word(rewriter, at + 2), word(rewriter, at + 3),
             merged_access(rewriter, at, 4), 1);
        return true;
    case LW_OP_BITCAST:
        return cast_through_address(rewriter, at);
    case LW_OP_VECTOR_SHUFFLE:
        return shuffle_by_components(rewriter, at);
    case LW_OP_COPY_LOGICAL:
        copy_logically(rewriter, at);
        return true;
    case LW_OP_PTR_EQUAL:
        compare_pointers(rewriter, at, LW_OP_I_EQUAL);
        return true;
    case LW_OP_PTR_NOT_EQUAL:
        compare_pointers(rewriter, at, LW_OP_I_NOT_EQUAL);
        return true;
    case LW_OP_PTR_DIFF:
        subtract_pointers(rewriter, at);
        return true;
    default:
        return false;
    }
}

static void copy_words(const struct rewriter *rewriter, size_t at, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lw_put_u32(rewriter->result, word(rewriter, at + i));
}

static void rewrite(struct rewriter *rewriter)
{
    for (size_t at = LW_SPIRV_HEADER_WORDS; length_at(rewriter, at); at += length_at(rewriter, at))
        survey(rewriter, at);
    copy_words(rewriter, 0, LW_SPIRV_HEADER_WORDS);
    bool lacks_helpers = rewriter->one || rewriter->clock || rewriter->has_casts;
    for (size_t at = LW_SPIRV_HEADER_WORDS; length_at(rewriter, at); at += length_at(rewriter, at)) {
        if (lacks_helpers && opcode_at(rewriter, at) == LW_OP_FUNCTION) {
            declare_helpers(rewriter);
            lacks_helpers = false;
        }
        if (!replace(rewriter, at))
            copy_words(rewriter, at, length_at(rewriter, at));
    }
}

bool lw_rewrite_spirv(struct lw_bytes module, const struct lw_constant *constants, size_t constant_count,
                      struct lw_buffer *result, struct lw_buffer *log)
{
    uint32_t bound = lw_spirv_word(module, LW_SPIRV_BOUND_WORD);
    struct rewriter rewriter = {
        .module = module,
        .constants = constants,
        .constant_count = constant_count,
        .ids = bound < MAX_IDS ? calloc(bound + 1, sizeof *rewriter.ids) : NULL,
        .id_count = bound,
        .next_id = bound,
        .result = result,
    };
    bool allocated = rewriter.ids;
    if (allocated)
        rewrite(&rewriter);
    free(rewriter.ids);
    if (rewriter.next_id >= MAX_IDS)
        return lw_reject(log, "the SPIR-V module needs more than the limit of %d ids", MAX_IDS - 1);
    if (rewriter.unknown)
        return lw_reject(log, "the device supports %s only with plain and specialization constants", rewriter.unknown);
    if (!allocated || result->failed)
        return lw_reject(log, "out of memory");
    ((uint32_t *)result->data)[LW_SPIRV_BOUND_WORD] = rewriter.next_id;
    return true;
}
