/* Chooses the library's definition that can stand for an overload. */
#pragma once

#include "builtins/embedded.h"
#include "compiler/library/signature.h"

enum { LW_SYMBOL_SIZE = 160 };

struct lw_definition {
    const struct lw_builtin_part *part;
    char symbol[LW_SYMBOL_SIZE];
    bool by_lane; /* it takes scalars where the overload has vectors */
};

/* Finds the closest definition of the same name. It may lack the last `optional` parameters. */
bool lw_find_definition(const struct lw_signature *wanted, unsigned optional, struct lw_definition *definition);

/* Finds the definition with this very symbol, which need not be mangled. */
bool lw_find_symbol(const char *symbol, struct lw_definition *definition);
