/* The disk cache: one file for each key, private to the user. Whatever goes wrong with it is only a miss. */
#pragma once

#include "abi/wire.h"

#include <limits.h>

struct lw_cache_key {
    uint64_t words[2];
};

struct lw_cache_key lw_cache_key_of(struct lw_bytes bytes);

/* `value` points into `file`, which the caller frees whatever the result. */
bool lw_cache_read(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value);
void lw_cache_write(struct lw_cache_key key, struct lw_bytes value);
/* Keeps a shared object or a source as a plain file, for debuggers and profilers, and gives its path. */
bool lw_cache_write_file(struct lw_bytes contents, const char *suffix, char path[PATH_MAX]);

/* The directory of the entries, or the empty text if there is no place for one. */
const char *lw_cache_directory(void);
/* NULL, or why the cache cannot be used. With `create`, it makes a missing directory first. */
const char *lw_cache_fault(bool create);

struct lw_cache_usage {
    uint64_t entries, bytes;
};

/* Deletes the entries that were used longest ago until the rest take up at most `limit` bytes, and counts the rest. */
struct lw_cache_usage lw_cache_trim(uint64_t limit);
