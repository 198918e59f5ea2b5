/* How a built-in function is made from what the library defines, as read from its symbol. */
#pragma once

#include "compiler/library/overloads.h"

enum lw_form {
    LW_FORM_PLAIN,   /* one call, or one for each lane */
    LW_FORM_TEST,    /* as plain, but in a vector true is -1 */
    LW_FORM_ANY,     /* the lanes' results, or-ed */
    LW_FORM_ALL,     /* the lanes' results, and-ed */
    LW_FORM_INDEXED, /* lane i gets the offset `offset * stride + i` */
    /* These need no definition. */
    LW_FORM_LOAD,
    LW_FORM_STORE,
    LW_FORM_SHUFFLE,
};

enum { LW_MAX_CONSTANTS = 2 };

struct lw_recipe {
    enum lw_form form;
    /* The function's parameters, then an int for each constant. The name is the definition's. */
    struct lw_signature signature;
    unsigned constants[LW_MAX_CONSTANTS], constant_count;
    unsigned optional; /* how many of the last parameters a definition may leave out */
    unsigned lanes, stride;
    struct lw_definition definition;
};

/* Returns false if the symbol is not a built-in function's. */
bool lw_find_recipe(const char *symbol, struct lw_recipe *recipe);
