#include "abi/wire.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_ITEM = 8 };

struct lw_bytes lw_bytes_of(const struct lw_buffer *buffer)
{
    return (struct lw_bytes){lw_buffer_text(buffer), buffer->size};
}

void lw_put_u32(struct lw_buffer *buffer, uint32_t value)
{
    lw_buffer_append(buffer, &value, sizeof value);
}

void lw_put_u64(struct lw_buffer *buffer, uint64_t value)
{
    lw_buffer_append(buffer, &value, sizeof value);
}

void lw_put_bytes(struct lw_buffer *buffer, struct lw_bytes bytes)
{
    lw_put_u64(buffer, bytes.size);
    lw_buffer_append(buffer, bytes.data, bytes.size);
    lw_buffer_append(buffer, "", 1);
}

void lw_put_text(struct lw_buffer *buffer, const char *text)
{
    lw_put_bytes(buffer, (struct lw_bytes){text, text ? strlen(text) : 0});
}

static const char *take(struct lw_reader *reader, size_t size)
{
    if (size > reader->rest.size)
        reader->failed = true;
    if (reader->failed)
        return NULL;
    const char *taken = reader->rest.data;
    reader->rest.data += size;
    reader->rest.size -= size;
    return taken;
}

void lw_get_raw(struct lw_reader *reader, void *value, size_t size)
{
    const char *taken = take(reader, size);
    if (taken)
        memcpy(value, taken, size);
    else
        memset(value, 0, size);
}

uint32_t lw_get_u32(struct lw_reader *reader)
{
    uint32_t value;
    lw_get_raw(reader, &value, sizeof value);
    return value;
}

uint64_t lw_get_u64(struct lw_reader *reader)
{
    uint64_t value;
    lw_get_raw(reader, &value, sizeof value);
    return value;
}

uint32_t lw_get_below(struct lw_reader *reader, uint32_t limit)
{
    uint32_t value = lw_get_u32(reader);
    if (value < limit)
        return value;
    reader->failed = true;
    return 0;
}

struct lw_bytes lw_get_bytes(struct lw_reader *reader)
{
    uint64_t size = lw_get_u64(reader);
    const char *data = take(reader, size);
    const char *end = take(reader, 1);
    if (end && !*end)
        return (struct lw_bytes){data, size};
    reader->failed = true;
    return (struct lw_bytes){"", 0};
}

const char *lw_get_text(struct lw_reader *reader)
{
    return lw_get_bytes(reader).data;
}

void *lw_get_array(struct lw_reader *reader, uint32_t *count, size_t item_size)
{
    *count = lw_get_u32(reader);
    if (!*count)
        return NULL;
    void *items = *count <= reader->rest.size / SMALLEST_ITEM ? calloc(*count, item_size) : NULL;
    if (!items) {
        reader->failed = true;
        *count = 0;
    }
    return items;
}

bool lw_read_whole(const struct lw_reader *reader)
{
    return !reader->failed && !reader->rest.size;
}
