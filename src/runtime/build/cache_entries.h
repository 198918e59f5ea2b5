/* A directory of cache entries, the user's or the system's. An entry is a file that is named by its key, and holds the
 * key, the value and a checksum. */
#pragma once

#include "runtime/build/cache.h"

#include <sys/stat.h>

/* An entry counts as a whole number of these. */
enum { LW_BLOCK_BYTES = 4096 };

int lw_entry_path(char path[PATH_MAX], const char *directory, struct lw_cache_key key, const char *suffix);
/* The contents of an entry's file, which the caller frees. */
struct lw_buffer lw_make_entry(struct lw_cache_key key, struct lw_bytes value);
/* As lw_cache_read. An entry holds code, so its file must be one that the caller trusts. */
bool lw_read_entry(const char *directory, struct lw_cache_key key, bool (*is_trusted)(const struct stat *),
                   struct lw_buffer *file, struct lw_bytes *value);
/* As lw_cache_trim. */
struct lw_cache_usage lw_trim_entries(const char *path, uint64_t limit);
