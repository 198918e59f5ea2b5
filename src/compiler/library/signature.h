/* What the mangled name of a built-in function says about it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LW_NAME_SIZE = 64, LW_MAX_PARAMETERS = 10, LW_GENERIC_SPACE = 4 };

enum lw_type_kind { LW_TYPE_VOID, LW_TYPE_SIGNED, LW_TYPE_UNSIGNED, LW_TYPE_FLOAT, LW_TYPE_OPAQUE };

/* For a pointer, all but `pointer` describes what it points to. An image, sampler or event is a pointer to an opaque
 * type, as is a pointer to a struct. Enumerations are ints. */
struct lw_parameter {
    enum lw_type_kind kind;
    unsigned bytes, lanes; /* of a number, and 1 or the length of a vector of them */
    bool pointer;
    unsigned space;
    const char *tag; /* an opaque type's name less its access qualifier; points into the symbol */
    size_t tag_size;
};

struct lw_signature {
    char name[LW_NAME_SIZE];
    struct lw_parameter parameters[LW_MAX_PARAMETERS];
    unsigned count;
};

/* Reads `symbol` up to its NUL or newline. Returns false if no built-in could have it. */
bool lw_read_signature(const char *symbol, struct lw_signature *signature);
