/* Numbers, bytes and text in a row: what messages and stored formats are made of. */
#pragma once

#include "support/buffer.h"

#include <stdint.h>

/* Bytes that belong to someone else. */
struct lw_bytes {
    const char *data;
    size_t size;
};

struct lw_bytes lw_bytes_of(const struct lw_buffer *buffer);

void lw_put_u32(struct lw_buffer *buffer, uint32_t value);
void lw_put_u64(struct lw_buffer *buffer, uint64_t value);
void lw_put_bytes(struct lw_buffer *buffer, struct lw_bytes bytes);
/* NULL is written as the empty text. */
void lw_put_text(struct lw_buffer *buffer, const char *text);

/* After the first fault, reads give zeros and empty texts: check lw_read_whole once, at the end. */
struct lw_reader {
    struct lw_bytes rest;
    bool failed;
};

void lw_get_raw(struct lw_reader *reader, void *value, size_t size);
uint32_t lw_get_u32(struct lw_reader *reader);
uint64_t lw_get_u64(struct lw_reader *reader);
/* A number that must be below `limit`. */
uint32_t lw_get_below(struct lw_reader *reader, uint32_t limit);
/* Both point into the reader's bytes, and are followed by a NUL there. */
struct lw_bytes lw_get_bytes(struct lw_reader *reader);
const char *lw_get_text(struct lw_reader *reader);
/* Reads a count, and allocates that many zeroed items for the caller to fill and free. Each must take up at least
 * eight of the reader's bytes. */
void *lw_get_array(struct lw_reader *reader, uint32_t *count, size_t item_size);
/* Whether every read succeeded and nothing is left. */
bool lw_read_whole(const struct lw_reader *reader);
