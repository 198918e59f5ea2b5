/* From a shared object's bytes to code that can be called. */
#pragma once

#include "abi/wire.h"

/* Returns a handle for dlsym, or NULL after adding the reasons to `log`. It keeps no descriptor open. */
void *lw_load_object(struct lw_bytes object, struct lw_buffer *log);
void lw_unload_object(void *library);
