/* From a shared object's bytes to code that can be called. */
#pragma once

#include "runtime/build/mapping.h"

struct lw_library {
    void *handle;              /* from dlopen: the object's, or that of what a mapped one imports from, or NULL */
    struct lw_mapping mapping; /* zeros if the dynamic linker has loaded the object */
};

/* Returns the address of the symbol, or NULL after adding the reasons to `log`. It keeps no descriptor open. */
void *lw_load_object(struct lw_bytes object, const char *symbol, struct lw_library *library, struct lw_buffer *log);
void lw_unload_object(struct lw_library library);
