/* The last-level caches, as Linux describes them. glibc's sysconf may count those of cores that are not ours. */
#pragma once

#include "cpu/resources.h"

/* The bytes that `threads` threads on the `allowed` cores can keep cached: a cache that they share counts once. 0 if
 * `directory`, which is like /sys/devices/system/cpu, does not tell. */
uint64_t lw_last_level_bytes(const char *directory, const struct lw_core_set *allowed, unsigned threads);
