/* The system cache: entries that `lanewise warm` has made, and that every user's programs read and none writes. */
#pragma once

#include "runtime/build/cache.h"

/* Names a directory in which the driver leaves each request that it makes of the compiler, for `lanewise warm`. */
#define LW_REQUESTS_VARIABLE "LANEWISE_REQUESTS"

/* The directory of the entries, or the empty text if the settings want none. */
const char *lw_system_cache_directory(void);
/* NULL, or why this user's programs take nothing from it. */
const char *lw_system_cache_fault(void);

/* As lw_cache_read. */
bool lw_system_cache_read(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value);
/* Returns 0 or an errno value. The directory must exist. */
int lw_system_cache_write(struct lw_cache_key key, struct lw_bytes value);
