/* The files of a capture: NUMBER.launch for each launch, and HASH.program and HASH.memory, which launches share. Each
 * function that returns an int gives 0 or an errno value. */
#pragma once

#include "runtime/build/cache.h"

#define LW_LAUNCH_SUFFIX ".launch"
#define LW_PROGRAM_SUFFIX ".program"
#define LW_MEMORY_SUFFIX ".memory"

int lw_launch_path(char path[PATH_MAX], const char *directory, uint64_t number);
int lw_contents_path(char path[PATH_MAX], const char *directory, struct lw_cache_key hash, const char *suffix);

/* What a file of this size counts for against the limit. */
uint64_t lw_stored_size(uint64_t size);

/* Adds what a new file takes to `*stored`. Contents that are there already are not written again. */
int lw_store_contents(const char *directory, struct lw_bytes contents, const char *suffix, struct lw_cache_key *hash,
                      uint64_t *stored);
int lw_store_launch(const char *directory, uint64_t number, struct lw_bytes record);
