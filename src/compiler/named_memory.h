/* Bytes as a file with a name, for lld, which reads nothing else. */
#pragma once

#include "abi/wire.h"

#include <limits.h>

struct lw_named_memory {
    bool open, on_disk;
    int descriptor; /* child processes inherit it */
    char path[PATH_MAX];
};

/* Returns false with the reason in `log`. Close `file` in either case; all zeros is a closed one. */
bool lw_named_memory_open(struct lw_named_memory *file, struct lw_bytes contents, struct lw_buffer *log);
void lw_named_memory_close(struct lw_named_memory *file);

/* Appends all that was written to a descriptor from memfd_create. Returns 0 or an errno value. */
int lw_read_back(int descriptor, struct lw_buffer *contents);
