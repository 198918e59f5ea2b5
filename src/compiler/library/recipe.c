#include "compiler/library/recipe.h"

#include "builtins/rounding.h"
#include "support/macros.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEQUENTIALLY_CONSISTENT = 5 };  /* OpenCL C's memory_order_seq_cst */
enum { MOST_EXPLICIT_PARAMETERS = 3 }; /* two orders and a scope */

/* Clang and the SPIR-V reader call these without mangling. */
static const struct {
    const char *symbol, *mangled;
} unmangled[] = {
    {"__translate_sampler_initializer", "_Z10lw_samplerj"},
    {"__to_global", "_Z12lw_to_globalPU3AS4v"},
    {"__to_local", "_Z11lw_to_localPU3AS4v"},
    {"__to_private", "_Z13lw_to_privatePU3AS4v"},
};

static const struct special {
    const char *name;
    enum lw_form form;
    const char *vector_definition; /* stands in if a parameter is a vector */
} specials[] = {
    {"any", LW_FORM_ANY, NULL},         {"all", LW_FORM_ALL, NULL},
    {"shuffle", LW_FORM_SHUFFLE, NULL}, {"shuffle2", LW_FORM_SHUFFLE, NULL},
    {"signbit", LW_FORM_TEST, NULL},    {"select", LW_FORM_PLAIN, "lw_select_by_sign"},
};

static const char *const rounding_suffixes[] = {
    [LW_TOWARD_NEAREST] = "_rte",
    [LW_TOWARD_ZERO] = "_rtz",
    [LW_TOWARD_POSITIVE] = "_rtp",
    [LW_TOWARD_NEGATIVE] = "_rtn",
};

static void rename_to(struct lw_recipe *recipe, const char *name)
{
    snprintf(recipe->signature.name, sizeof recipe->signature.name, "%s", name);
}

static void add_constant(struct lw_recipe *recipe, unsigned value)
{
    recipe->constants[recipe->constant_count++] = value;
    recipe->signature.parameters[recipe->signature.count++] =
        (struct lw_parameter){.kind = LW_TYPE_SIGNED, .bytes = 4, .lanes = 1};
}

static bool cut_suffix(char *name, const char *suffix)
{
    size_t size = strlen(name), suffix_size = strlen(suffix);
    if (size < suffix_size || strcmp(name + size - suffix_size, suffix) != 0)
        return false;
    name[size - suffix_size] = '\0';
    return true;
}

static enum lw_rounding cut_rounding(char *name)
{
    for (unsigned mode = LW_TOWARD_NEAREST; mode < LW_COUNT(rounding_suffixes); mode++)
        if (cut_suffix(name, rounding_suffixes[mode]))
            return mode;
    return LW_DEFAULT_ROUNDING;
}

static unsigned cut_length(char *name)
{
    static const char *const lengths[] = {"2", "3", "4", "8", "16"};
    for (size_t i = 0; i < LW_COUNT(lengths); i++)
        if (cut_suffix(name, lengths[i]))
            return (unsigned)strtoul(lengths[i], NULL, 10);
    return 1;
}

static unsigned padded(unsigned lanes)
{
    return lanes == 3 ? 4 : lanes;
}

/* convert_int4_sat_rte(x) is convert_int(x, 1, LW_TOWARD_NEAREST). */
static void read_conversion(struct lw_recipe *recipe)
{
    enum lw_rounding rounding = cut_rounding(recipe->signature.name);
    add_constant(recipe, cut_suffix(recipe->signature.name, "_sat"));
    add_constant(recipe, rounding);
    cut_length(recipe->signature.name);
}

static void read_transfer(struct lw_recipe *recipe)
{
    char *name = recipe->signature.name;
    enum lw_rounding rounding = cut_rounding(name);
    recipe->lanes = cut_length(name);
    bool half = cut_suffix(name, "_half");
    recipe->stride = half && cut_suffix(name, "a") ? padded(recipe->lanes) : recipe->lanes;
    if (strcmp(name, "vload") == 0) {
        recipe->form = half ? LW_FORM_INDEXED : LW_FORM_LOAD;
        rename_to(recipe, "vload_half");
    } else if (strcmp(name, "vstore") == 0) {
        recipe->form = half ? LW_FORM_INDEXED : LW_FORM_STORE;
        rename_to(recipe, "vstore_half");
        add_constant(recipe, rounding);
    }
}

static void read_extension_atomic(struct lw_recipe *recipe)
{
    char name[LW_NAME_SIZE + 2];
    snprintf(name, sizeof name, "atomic_%s", recipe->signature.name + strlen("atom_"));
    name[LW_NAME_SIZE - 1] = '\0';
    memcpy(recipe->signature.name, name, LW_NAME_SIZE);
}

/* The definitions take one order at most and no scope, so the constant counts only where the call names no order. */
static void read_atomic(struct lw_recipe *recipe)
{
    recipe->optional = 1 + (cut_suffix(recipe->signature.name, "_explicit") ? MOST_EXPLICIT_PARAMETERS : 0);
    add_constant(recipe, SEQUENTIALLY_CONSISTENT);
}

/* The definitions take untyped pointers and the size of an element. */
static void read_copy(struct lw_recipe *recipe)
{
    const struct lw_parameter *element = &recipe->signature.parameters[0];
    add_constant(recipe, element->bytes * padded(element->lanes));
}

static void cut_part(char *name, const char *part)
{
    char *at = strstr(name, part);
    if (at)
        memmove(at, at + strlen(part), strlen(at + strlen(part)) + 1);
}

/* All but the block functions are Khronos's under another name. */
static void read_intel_function(struct lw_recipe *recipe)
{
    if (!strstr(recipe->signature.name, "_block_"))
        cut_part(recipe->signature.name, "intel_");
}

/* Program binaries that release 1.1 made from SPIR-V say reduce_bitwise_or for reduce_or. */
static void read_group_function(struct lw_recipe *recipe)
{
    cut_part(recipe->signature.name, "bitwise_");
}

static void read_test(struct lw_recipe *recipe)
{
    recipe->form = LW_FORM_TEST;
}

static void read_half_image(struct lw_recipe *recipe)
{
    char *name = recipe->signature.name;
    name[strlen(name) - 1] = 'f';
}

static const struct family {
    const char *prefix;
    void (*read)(struct lw_recipe *recipe);
} families[] = {
    {"convert_", read_conversion},
    {"vload", read_transfer},
    {"vstore", read_transfer},
    {"atom_", read_extension_atomic},
    {"atomic_", read_atomic},
    {"async_work_group_", read_copy},
    {"intel_sub_group_", read_intel_function},
    {"sub_group_", read_group_function},
    {"work_group_", read_group_function},
    {"is", read_test},
    {"read_imageh", read_half_image},
    {"write_imageh", read_half_image},
};

static const struct family *find_family(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(families); i++)
        if (strncmp(name, families[i].prefix, strlen(families[i].prefix)) == 0)
            return &families[i];
    return NULL;
}

static void apply_special(struct lw_recipe *recipe)
{
    for (const struct special *special = specials; special < specials + LW_COUNT(specials); special++) {
        if (strcmp(recipe->signature.name, special->name) != 0)
            continue;
        recipe->form = special->form;
        if (special->vector_definition && recipe->lanes > 1)
            rename_to(recipe, special->vector_definition);
    }
}

static const char *mangled_spelling(const char *symbol)
{
    for (size_t i = 0; i < LW_COUNT(unmangled); i++)
        if (strcmp(symbol, unmangled[i].symbol) == 0)
            return unmangled[i].mangled;
    return symbol;
}

bool lw_find_recipe(const char *symbol, struct lw_recipe *recipe)
{
    *recipe = (struct lw_recipe){.lanes = 1};
    if (lw_find_symbol(symbol, &recipe->definition))
        return true;
    struct lw_signature *signature = &recipe->signature;
    if (!lw_read_signature(mangled_spelling(symbol), signature) ||
        signature->count + LW_MAX_CONSTANTS > LW_MAX_PARAMETERS)
        return false;
    for (unsigned i = 0; i < signature->count; i++)
        recipe->lanes = LW_MAX(recipe->lanes, signature->parameters[i].lanes);

    const struct family *family = find_family(signature->name);
    if (family)
        family->read(recipe);
    else
        apply_special(recipe);
    return recipe->form >= LW_FORM_LOAD || lw_find_definition(signature, recipe->optional, &recipe->definition);
}
