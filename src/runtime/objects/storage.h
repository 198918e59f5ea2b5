/* The memory behind buffers, images and shared virtual memory. */
#pragma once

#include <stddef.h>

/* Returns `size` zeros, aligned to LW_ALIGNMENT or to a larger `alignment`, or NULL. At least LW_ALIGNMENT bytes of
 * padding follow. Give `*block` to free(). */
void *lw_storage_allocate(size_t size, size_t alignment, void **block);
