/* Whole files and directories. Each function that returns an int gives 0, or the errno value of its failure. */
#pragma once

#include "support/buffer.h"

#include <limits.h>
#include <sys/types.h>

/* Formats a path. ENAMETOOLONG, and an empty path, if it does not fit. */
int lw_path(char path[PATH_MAX], const char *format, ...) LW_PRINTF(2, 3);

/* Appends the file to `contents`. EFBIG if it is longer than `limit` bytes. */
int lw_read_file(const char *path, size_t limit, struct lw_buffer *contents);
/* The same for all that is left to read from a descriptor. */
int lw_read_all(int descriptor, size_t limit, struct lw_buffer *contents);
int lw_write_all(int descriptor, const void *data, size_t size);
/* Whether `ulimit -f` allows a file of this size. A write past it would kill the process. */
bool lw_may_write(size_t size);

/* Readers see the old file or the whole new one, which has exactly `mode`. It is not flushed to the disk. */
int lw_replace_file(const char *path, const void *data, size_t size, mode_t mode);

/* Like `mkdir -p`. The directories that it makes have `mode`, less the umask. */
int lw_make_directories(const char *path, mode_t mode);
