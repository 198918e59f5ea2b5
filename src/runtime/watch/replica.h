/* A copy of all the memory that a launch can change, with an argument block that points into it. */
#pragma once

#include "runtime/launch/launch.h"

/* Objects that overlap share one, so that they overlap in the copy too. */
struct lw_span {
    const unsigned char *start;
    size_t size;
    unsigned char *copy; /* in `storage`, as far from a multiple of LW_ALIGNMENT as `start` is */
};

struct lw_replica {
    struct lw_span *spans; /* owned */
    size_t span_count;
    unsigned char *storage;  /* owned */
    char *arguments;         /* owned */
    struct lw_image *images; /* owned; one for each argument */
};

/* Copies what the launch's memory holds now. False if memory runs out; free the replica either way. */
bool lw_replicate(struct lw_replica *replica, const struct lw_kernel_run *run);
void lw_replica_free(struct lw_replica *replica);

/* Where an address in the launch's memory, or just past it, lies in the copy. NULL for any other. */
void *lw_replica_address(const struct lw_replica *replica, uintptr_t address);
