/* The tool's side of abi/diagnostics/shared_memory.h. It stays out of the driver, which must not change the
 * environment. */
#pragma once

#include <stddef.h>

/* Makes zeroed memory, and names it in the environment. NULL, with errno, if that fails. */
void *lw_offer_memory(const char *variable, size_t size);
