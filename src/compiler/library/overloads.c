#include "compiler/library/overloads.h"

#include "support/macros.h"

#include <stdio.h>
#include <string.h>

/* The ways in which a definition's parameter may differ from the overload's, from best to worst. */
enum distance {
    SAME = 0,
    GENERIC_SPACE = 1,
    OTHER_SPACE = 2,
    OTHER_SIGN = 4,
    FLOAT_FOR_HALF = 8,
    BITS_FOR_FLOAT = 16, /* what is defined on unsigned integers and not on floats only moves bits */
    OTHER_WIDTH = 32,
    BY_LANE = 1024,
    UNFIT = 1 << 20,
};

static bool is_integer(const struct lw_parameter *type)
{
    return type->kind == LW_TYPE_SIGNED || type->kind == LW_TYPE_UNSIGNED;
}

static unsigned stored_distance(const struct lw_parameter *wanted, const struct lw_parameter *defined)
{
    if (wanted->bytes != defined->bytes)
        return UNFIT;
    if (wanted->kind == defined->kind)
        return SAME;
    if (is_integer(wanted) && is_integer(defined))
        return OTHER_SIGN;
    return wanted->kind == LW_TYPE_FLOAT && defined->kind == LW_TYPE_UNSIGNED ? BITS_FOR_FLOAT : UNFIT;
}

static unsigned pointer_distance(const struct lw_parameter *wanted, const struct lw_parameter *defined)
{
    if (wanted->kind == LW_TYPE_OPAQUE && defined->kind == LW_TYPE_OPAQUE) {
        bool same = wanted->tag_size == defined->tag_size && memcmp(wanted->tag, defined->tag, wanted->tag_size) == 0;
        return same ? SAME : UNFIT;
    }
    unsigned space = OTHER_SPACE;
    if (wanted->space == defined->space)
        space = SAME;
    else if (defined->space == LW_GENERIC_SPACE)
        space = GENERIC_SPACE;
    return space + (defined->kind == LW_TYPE_VOID ? SAME : stored_distance(wanted, defined));
}

/* Parameters after the first may be indices, whose width SPIR-V leaves open. */
static unsigned value_distance(const struct lw_parameter *wanted, const struct lw_parameter *defined, bool first)
{
    if (wanted->bytes == defined->bytes)
        return stored_distance(wanted, defined);
    if (wanted->kind == LW_TYPE_FLOAT && defined->kind == LW_TYPE_FLOAT)
        return wanted->bytes == 2 && defined->bytes == 4 ? FLOAT_FOR_HALF : UNFIT;
    return !first && is_integer(wanted) && is_integer(defined) ? OTHER_WIDTH : UNFIT;
}

/* The first parameter carries the function's type, so it counts twice. */
static unsigned distance(const struct lw_signature *wanted, const struct lw_signature *defined, bool *by_lane)
{
    unsigned total = 0;
    bool takes_vectors = false;
    *by_lane = false;
    for (unsigned i = 0; i < defined->count; i++) {
        const struct lw_parameter *from = &wanted->parameters[i], *to = &defined->parameters[i];
        if (from->pointer != to->pointer)
            return UNFIT;
        unsigned own = from->pointer ? pointer_distance(from, to) : value_distance(from, to, i == 0);
        total += i == 0 ? 2 * own : own;
        takes_vectors |= to->lanes > 1;
        *by_lane |= from->lanes != to->lanes && to->kind != LW_TYPE_VOID;
    }
    if (*by_lane)
        total += takes_vectors ? UNFIT : BY_LANE;
    return total;
}

static void choose(struct lw_definition *definition, const struct lw_builtin_part *part, const char *symbol,
                   bool by_lane)
{
    *definition = (struct lw_definition){.part = part, .by_lane = by_lane};
    snprintf(definition->symbol, sizeof definition->symbol, "%.*s", (int)strcspn(symbol, "\n"), symbol);
}

bool lw_find_definition(const struct lw_signature *wanted, bool exact_count, struct lw_definition *definition)
{
    char start[LW_SYMBOL_SIZE];
    snprintf(start, sizeof start, "\n_Z%zu%s", strlen(wanted->name), wanted->name);
    unsigned best = UNFIT;
    for (const struct lw_builtin_part *part = lw_builtin_parts; part->bitcode; part++) {
        for (const char *line = strstr(part->symbols, start); line; line = strstr(line + 1, start)) {
            struct lw_signature defined;
            if (!lw_read_signature(line + 1, &defined) || defined.count > wanted->count ||
                (exact_count && defined.count != wanted->count))
                continue;
            bool by_lane = false;
            unsigned found = distance(wanted, &defined, &by_lane);
            if (found < best)
                choose(definition, part, line + 1, by_lane);
            best = LW_MIN(best, found);
        }
    }
    return best != UNFIT;
}

bool lw_find_symbol(const char *symbol, struct lw_definition *definition)
{
    char line[LW_SYMBOL_SIZE];
    if (strchr(symbol, '\n') || snprintf(line, sizeof line, "\n%s\n", symbol) >= LW_SYMBOL_SIZE)
        return false;
    for (const struct lw_builtin_part *part = lw_builtin_parts; part->bitcode; part++) {
        if (strstr(part->symbols, line)) {
            choose(definition, part, symbol, false);
            return true;
        }
    }
    return false;
}
