/* Chooses the library's definition that can stand for an overload. */
#pragma once

#include "compiler/library/signature.h"

enum { LW_SYMBOL_SIZE = 160 };

struct lw_definition {
    char symbol[LW_SYMBOL_SIZE];
    bool by_lane; /* it takes scalars where the overload has vectors */
};

/* Finds the closest definition of the same name. Unless `exact_count`, it may ignore the last parameters. */
bool lw_find_definition(const struct lw_signature *wanted, bool exact_count, struct lw_definition *definition);
