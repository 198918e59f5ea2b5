#include "compiler/library/overloads.h"

#include "support/macros.h"

#include <stdio.h>
#include <string.h>

enum { GLOBAL_SPACE = 1 };

/* The ways in which a definition's parameter may differ from the overload's, from best to worst. */
enum distance {
    SAME = 0,
    GENERIC_SPACE = 1,
    OTHER_SPACE = 2,
    OTHER_SIGN = 4,
    FLOAT_FOR_HALF = 8,
    BITS_FOR_FLOAT = 16,
    OTHER_WIDTH = 32,
    BY_LANE = 1024,
    UNFIT = 1 << 20,
};

/* The starts of names. These only move bits, so a definition on integers serves floats. */
static const char *const movers[] = {
    "atomic_cmpxchg",
    "atomic_compare_exchange_",
    "atomic_exchange",
    "atomic_init",
    "atomic_load",
    "atomic_store",
    "atomic_xchg",
    "bitselect",
    "lw_select_by_sign",
    "select",
    "sub_group_broadcast",
    "sub_group_clustered_rotate",
    "sub_group_non_uniform_broadcast",
    "sub_group_rotate",
    "sub_group_shuffle",
    "work_group_broadcast",
    NULL,
};

/* These take indices or counts after their first parameter, whose width SPIR-V leaves open. */
static const char *const indexers[] = {
    "async_work_group_",    "bitfield_",   "prefetch", "read_image", "sub_group_", "vstore_half",
    "work_group_broadcast", "write_image", NULL,
};

struct search {
    const struct lw_signature *wanted;
    bool moves_bits, takes_indices;
    /* What the definitions of the name show. */
    bool takes_vectors;
    unsigned own_signs; /* a bit for each parameter that one has with the wanted sign */
};

struct fit {
    unsigned distance;
    bool by_lane;
    unsigned other_signs; /* a bit for each parameter */
};

static bool starts_with_any(const char *name, const char *const *starts)
{
    while (*starts && strncmp(name, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts;
}

static bool is_integer(const struct lw_parameter *type)
{
    return type->kind == LW_TYPE_SIGNED || type->kind == LW_TYPE_UNSIGNED;
}

static unsigned stored_distance(const struct search *search, const struct lw_parameter *wanted,
                                const struct lw_parameter *defined)
{
    if (wanted->bytes != defined->bytes)
        return UNFIT;
    if (wanted->kind == defined->kind)
        return SAME;
    if (is_integer(wanted) && is_integer(defined))
        return OTHER_SIGN;
    return search->moves_bits && wanted->kind == LW_TYPE_FLOAT && defined->kind == LW_TYPE_UNSIGNED ? BITS_FOR_FLOAT
                                                                                                    : UNFIT;
}

/* What is right for global memory is right for all, but an atomic on local memory is no atomic elsewhere. */
static unsigned space_distance(unsigned wanted, unsigned defined)
{
    if (wanted == defined)
        return SAME;
    if (defined == LW_GENERIC_SPACE)
        return GENERIC_SPACE;
    return defined == GLOBAL_SPACE ? OTHER_SPACE : UNFIT;
}

static unsigned pointer_distance(const struct search *search, const struct lw_parameter *wanted,
                                 const struct lw_parameter *defined)
{
    if (wanted->kind == LW_TYPE_OPAQUE && defined->kind == LW_TYPE_OPAQUE) {
        bool same = wanted->tag_size == defined->tag_size && memcmp(wanted->tag, defined->tag, wanted->tag_size) == 0;
        return same ? SAME : UNFIT;
    }
    return space_distance(wanted->space, defined->space) +
           (defined->kind == LW_TYPE_VOID ? SAME : stored_distance(search, wanted, defined));
}

static unsigned value_distance(const struct search *search, const struct lw_parameter *wanted,
                               const struct lw_parameter *defined, bool first)
{
    if (wanted->bytes == defined->bytes)
        return stored_distance(search, wanted, defined);
    if (wanted->kind == LW_TYPE_FLOAT && defined->kind == LW_TYPE_FLOAT)
        return wanted->bytes == 2 && defined->bytes == 4 ? FLOAT_FOR_HALF : UNFIT;
    return search->takes_indices && !first && is_integer(wanted) && is_integer(defined) ? OTHER_WIDTH : UNFIT;
}

/* The first parameter carries the function's type, so it counts twice. */
static struct fit compare(struct search *search, const struct lw_signature *defined)
{
    struct fit fit = {0};
    unsigned own_signs = 0;
    for (unsigned i = 0; i < defined->count; i++) {
        const struct lw_parameter *from = &search->wanted->parameters[i], *to = &defined->parameters[i];
        if (from->pointer != to->pointer)
            return (struct fit){.distance = UNFIT};
        unsigned own = from->pointer ? pointer_distance(search, from, to) : value_distance(search, from, to, i == 0);
        fit.distance += i == 0 ? 2 * own : own;
        fit.by_lane |= from->lanes != to->lanes && to->kind != LW_TYPE_VOID;
        if (is_integer(from) && is_integer(to) && from->bytes == to->bytes)
            *(from->kind == to->kind ? &own_signs : &fit.other_signs) |= 1U << i;
        search->takes_vectors |= to->lanes > 1;
    }
    fit.distance += fit.by_lane ? BY_LANE : SAME;
    search->own_signs |= fit.distance < UNFIT ? own_signs : 0;
    return fit;
}

static void choose(struct lw_definition *definition, const struct lw_builtin_part *part, const char *symbol,
                   bool by_lane)
{
    *definition = (struct lw_definition){.part = part, .by_lane = by_lane};
    snprintf(definition->symbol, sizeof definition->symbol, "%.*s", (int)strcspn(symbol, "\n"), symbol);
}

bool lw_find_definition(const struct lw_signature *wanted, unsigned optional, struct lw_definition *definition)
{
    char start[LW_SYMBOL_SIZE];
    snprintf(start, sizeof start, "\n_Z%zu%s", strlen(wanted->name), wanted->name);
    struct search search = {.wanted = wanted,
                            .moves_bits = starts_with_any(wanted->name, movers),
                            .takes_indices = starts_with_any(wanted->name, indexers)};
    struct fit best = {.distance = UNFIT};
    for (const struct lw_builtin_part *part = lw_builtin_parts; part->bitcode; part++) {
        for (const char *line = strstr(part->symbols, start); line; line = strstr(line + 1, start)) {
            struct lw_signature defined;
            if (!lw_read_signature(line + 1, &defined) || defined.count > wanted->count ||
                defined.count + optional < wanted->count)
                continue;
            struct fit fit = compare(&search, &defined);
            if (fit.distance < best.distance) {
                best = fit;
                choose(definition, part, line + 1, fit.by_lane);
            }
        }
    }
    /* What is defined on vectors does not work lane by lane, and what is defined for both signs depends on them. */
    return best.distance < UNFIT && !(best.by_lane && search.takes_vectors) && !(best.other_signs & search.own_signs);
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
