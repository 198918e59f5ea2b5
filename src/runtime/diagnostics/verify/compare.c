#include "runtime/diagnostics/verify/compare.h"

#include "runtime/objects/svm.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDING_UNITS = 256 };

enum notation { SIGNED, UNSIGNED, FLOATING, HEX };

static const struct scalar {
    const char *name;
    size_t size;
    enum notation notation;
    uint64_t infinity; /* of a floating type: greater magnitudes are NaNs */
} scalars[] = {
    {"char", 1, SIGNED, 0},
    {"uchar", 1, UNSIGNED, 0},
    {"short", 2, SIGNED, 0},
    {"ushort", 2, UNSIGNED, 0},
    {"int", 4, SIGNED, 0},
    {"uint", 4, UNSIGNED, 0},
    {"long", 8, SIGNED, 0},
    {"ulong", 8, UNSIGNED, 0},
    {"half", 2, HEX, 0x7c00},
    {"float", 4, FLOATING, 0x7f800000},
    {"double", 8, FLOATING, 0x7ff0000000000000},
};

static const struct scalar other = {"", 4, HEX, 0};

struct pair {
    const unsigned char *original, *actual, *expected;
    size_t size, origin; /* the second: of `original` in its allocation */
    const struct scalar *type;
    double allowance; /* finite numbers that are closer count as equal */
    bool has_gaps;    /* every fourth value is the padding of a vector of three */
    /* With lw_argument.floats, only the words of one letter are compared. They count from `first_word` on. */
    const char *floats;
    size_t first_word;
    char letter;
};

static void find_type(struct pair *pair, const char *name)
{
    pair->type = &other;
    for (size_t i = 0; i < LW_COUNT(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        if (strncmp(name, scalars[i].name, length) == 0 && !name[length + strspn(name + length, "0123456789*")]) {
            pair->type = &scalars[i];
            pair->has_gaps = name[length] == '3';
        }
    }
}

static uint64_t bits_at(const unsigned char *bytes, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, bytes, size);
    return bits;
}

static bool is_nan(const struct scalar *type, uint64_t bits)
{
    return type->infinity && (bits & (UINT64_MAX >> (65 - 8 * type->size))) > type->infinity;
}

static double number_of(const struct scalar *type, uint64_t bits)
{
    union {
        uint64_t bits;
        float single;
        double twice;
    } value = {bits};
    uint64_t sign = type->notation == SIGNED ? UINT64_C(1) << (8 * type->size - 1) : 0;
    if (type->notation != FLOATING)
        return (double)(int64_t)((bits ^ sign) - sign);
    return type->size == sizeof(float) ? value.single : value.twice;
}

static void format(char *text, size_t room, const struct scalar *type, uint64_t bits)
{
    uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
    if (type->notation == FLOATING)
        snprintf(text, room, "%.*g (%#" PRIx64 ")", type->size == 4 ? 9 : 17, number_of(type, bits), bits);
    else if (type->notation == SIGNED)
        snprintf(text, room, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        snprintf(text, room, type->notation == HEX ? "%#" PRIx64 : "%" PRIu64, bits);
}

/* Sums that cancel leave errors in proportion to their terms, so the largest of the differing values sets the scale. */
struct spread {
    double error, scale;
};

static void widen(struct spread *spread, double a, double b)
{
    spread->error = isfinite(a - b) ? fmax(spread->error, fabs(a - b)) : INFINITY;
    spread->scale = fmax(spread->scale, fmin(fabs(a), fabs(b)));
}

static double rounding_of(const struct scalar *type, struct spread spread)
{
    return ROUNDING_UNITS * (type->size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON) * spread.scale;
}

static void compare_values(const struct pair *pair, struct lw_difference *difference)
{
    const struct scalar *type = pair->type;
    struct spread spread = {0};
    size_t words = pair->letter ? strlen(pair->floats) : 0;
    for (size_t offset = 0; offset < pair->size; offset += type->size) {
        if (words && pair->floats[(offset / 4 + words - pair->first_word % words) % words] != pair->letter)
            continue;
        size_t size = LW_MIN(type->size, pair->size - offset);
        uint64_t got = bits_at(pair->actual + offset, size), wanted = bits_at(pair->expected + offset, size);
        if (got == wanted || (is_nan(type, got) && is_nan(type, wanted)) ||
            (pair->has_gaps && offset / type->size % 4 == 3) ||
            fabs(number_of(type, got) - number_of(type, wanted)) < pair->allowance)
            continue;
        widen(&spread, number_of(type, got), number_of(type, wanted));
        if (difference->values++ > 0)
            continue;
        difference->offset = pair->origin + offset;
        difference->address = (uintptr_t)pair->original + offset + (size_t)__builtin_ctzll(got ^ wanted) / 8;
        format(difference->actual, sizeof difference->actual, type, got);
        format(difference->expected, sizeof difference->expected, type, wanted);
    }
    difference->is_floating = type->notation == FLOATING;
    difference->is_untyped = type == &other;
    difference->rounding = rounding_of(type, spread);
    difference->is_rounding = difference->is_floating && isfinite(spread.error) && spread.error <= difference->rounding;
    difference->error = spread.error;
    difference->scale = spread.scale;
}

static bool outweighs(const struct lw_difference *next, const struct lw_difference *found)
{
    return next->values && (!found->values || (found->is_rounding && !next->is_rounding));
}

/* A typedef or a struct is compared as its floats, its doubles and its other words. */
static void compare_parts(struct pair pair, struct lw_difference *difference)
{
    static const struct {
        char letter;
        const char *type;
    } parts[] = {{LW_WORD_OTHER, ""}, {LW_WORD_FLOAT, "float"}, {LW_WORD_DOUBLE, "double"}};
    for (size_t i = 0; i < LW_COUNT(parts); i++) {
        struct lw_difference part = {.argument = difference->argument};
        pair.letter = parts[i].letter;
        find_type(&pair, parts[i].type);
        compare_values(&pair, &part);
        if (outweighs(&part, difference))
            *difference = part;
    }
}

struct lw_difference lw_compare_values(const char *type_name, const void *actual, const void *expected, size_t size,
                                       double allowance)
{
    struct pair pair = {.allowance = allowance, .actual = actual, .expected = expected, .size = size};
    struct lw_difference difference = {0};
    find_type(&pair, type_name);
    if (memcmp(actual, expected, size) != 0)
        compare_values(&pair, &difference);
    return difference;
}

/* Pointers of several types may share an allocation, so each stands for the part up to the next. */
static struct pair describe_pointer(const struct lw_kernel_run *run, uint32_t index)
{
    const unsigned char *pointer = run->bindings[index].address;
    struct lw_svm_extent whole = lw_svm_find(pointer);
    whole = whole.start ? whole : lw_svm_find(pointer - 1);
    size_t own = (uintptr_t)pointer - (uintptr_t)whole.start, start = 0, end = whole.size;
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++) {
        size_t place = (uintptr_t)run->bindings[i].address - (uintptr_t)whole.start;
        if (place < own)
            start = own;
        else if (place > own)
            end = LW_MIN(end, place);
    }
    if (!whole.start)
        return (struct pair){0};
    struct pair pair = {.original = whole.start + start,
                        .size = end - start,
                        .origin = start,
                        .floats = run->routine->info->arguments[index].floats,
                        .first_word = (own - start) / 4};
    find_type(&pair, run->routine->info->arguments[index].type_name);
    return pair;
}

/* After the arguments come the variables, and then the replica's spans. */
static struct pair describe(const struct lw_kernel_run *run, const struct lw_replica *replica, uint32_t index)
{
    const struct lw_kernel_info *info = run->routine->info;
    if (index > info->argument_count) {
        const struct lw_span *span = &replica->spans[index - info->argument_count - 1];
        return (struct pair){.original = span->is_indirect ? span->start : NULL, .size = span->size, .type = &other};
    }
    if (index == info->argument_count)
        return (struct pair){
            .original = run->launch.variables, .size = run->module->info.variable_bytes, .type = &other};
    cl_mem memory = run->bindings[index].memory;
    if (!memory)
        return run->bindings[index].is_svm ? describe_pointer(run, index) : (struct pair){0};
    struct pair pair = {.original = memory->data, .size = memory->size, .floats = info->arguments[index].floats};
    bool holds_floats = memory->type != CL_MEM_OBJECT_BUFFER && LW_IMAGE_TYPE(memory->image.format) == CL_FLOAT;
    find_type(&pair, holds_floats ? "float" : info->arguments[index].type_name);
    return pair;
}

struct lw_difference lw_compare(const struct lw_kernel_run *run, const struct lw_replica *actual,
                                const struct lw_replica *expected)
{
    struct lw_difference found = {0};
    size_t count = run->routine->info->argument_count + 1 + expected->span_count;
    for (uint32_t i = 0; i < count && (!found.values || found.is_rounding); i++) {
        struct pair pair = describe(run, expected, i);
        if (!pair.original)
            continue;
        pair.actual = actual ? lw_replica_address(actual, (uintptr_t)pair.original) : pair.original;
        pair.expected = lw_replica_address(expected, (uintptr_t)pair.original);
        struct lw_difference difference = {.argument = i};
        if (memcmp(pair.actual, pair.expected, pair.size) == 0)
            continue;
        if (pair.type == &other && pair.floats && *pair.floats)
            compare_parts(pair, &difference);
        else
            compare_values(&pair, &difference);
        if (outweighs(&difference, &found))
            found = difference;
    }
    return found;
}
