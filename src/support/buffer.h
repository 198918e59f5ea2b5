/* A growing run of bytes or text. */
#pragma once

#include "support/macros.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty buffer. After a failed allocation, appends do nothing: check `failed` once, at the end. */
struct lw_buffer {
    char *data; /* owned; NULL while empty, else followed by a NUL that `size` does not count */
    size_t size, capacity;
    bool failed;
};

/* Adds `size` bytes for the caller to fill, and returns them or NULL. */
void *lw_buffer_extend(struct lw_buffer *buffer, size_t size);
void lw_buffer_append(struct lw_buffer *buffer, const void *data, size_t size);
void lw_buffer_printf(struct lw_buffer *buffer, const char *format, ...) LW_PRINTF(2, 3);
void lw_buffer_vprintf(struct lw_buffer *buffer, const char *format, va_list values) LW_PRINTF(2, 0);
/* The contents as a string; never NULL. */
const char *lw_buffer_text(const struct lw_buffer *buffer);
/* Leaves an empty buffer. */
void lw_buffer_free(struct lw_buffer *buffer);
