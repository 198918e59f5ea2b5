/* From an ELF object to a shared object, in memory. */
#pragma once

#include "abi/wire.h"

/* The object may call SLEEF and the memory functions of libc. Returns false, with the reason in `log`, if it needs
 * anything else. Standard output is redirected meanwhile. */
bool lw_link_shared_object(struct lw_bytes object, struct lw_buffer *shared_object, struct lw_buffer *log);
