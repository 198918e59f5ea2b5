#include "support/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *lw_buffer_extend(struct lw_buffer *buffer, size_t size)
{
    if (size > SIZE_MAX / 4 - buffer->size)
        buffer->failed = true;
    if (buffer->failed)
        return NULL;
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        size_t capacity = LW_MAX(needed, 2 * buffer->capacity + 64);
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    char *added = buffer->data + buffer->size;
    buffer->size += size;
    added[size] = '\0';
    return added;
}

void lw_buffer_append(struct lw_buffer *buffer, const void *data, size_t size)
{
    void *added = lw_buffer_extend(buffer, size);
    if (added && size)
        memcpy(added, data, size);
}

void lw_buffer_vprintf(struct lw_buffer *buffer, const char *format, va_list values)
{
    char *text;
    int length = vasprintf(&text, format, values);
    if (length < 0) {
        buffer->failed = true;
        return;
    }
    lw_buffer_append(buffer, text, (size_t)length);
    free(text);
}

void lw_buffer_printf(struct lw_buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lw_buffer_vprintf(buffer, format, values);
    va_end(values);
}

const char *lw_buffer_text(const struct lw_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void lw_buffer_free(struct lw_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct lw_buffer){0};
}
