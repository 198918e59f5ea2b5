/* Loads a kernel's shared object without the dynamic linker, to which debuggers and profilers then cannot trace it.
 * It relies on the object being one of compiler/backend/shared_object.c: sound, bound at once, and with no
 * constructors and no thread-local variables. */
#pragma once

#include "abi/wire.h"

struct lw_mapping {
    char *base;
    size_t size;
};

/* Imports come from `library`, which is a handle for dlsym. Returns the address of the symbol, or NULL if the object
 * needs what is not done here or the system refuses; then nothing stays mapped. */
void *lw_map_object(struct lw_bytes object, void *library, const char *symbol, struct lw_mapping *mapping);
void lw_unmap_object(struct lw_mapping mapping);
