/* A copy of all the memory that a launch can change, with an argument block that points into it. */
#pragma once

#include "runtime/launch/launch.h"
#include "support/buffer.h"

/* Objects that overlap share one, so that they overlap in the copy too. */
struct lw_span {
    const unsigned char *start;
    size_t size;
    bool is_indirect;    /* it is no argument's, nor the variables': only a pointer in memory leads there */
    unsigned char *copy; /* in `storage`, as far from a multiple of LW_ALIGNMENT as `start` is */
};

struct lw_replica {
    struct lw_span *spans; /* owned; they ascend, and so do their copies */
    size_t span_count;
    unsigned char *storage;  /* owned */
    char *arguments;         /* owned */
    struct lw_image *images; /* owned; one for each argument */
};

/* Copies what the launch's memory holds now, or gives the reason why not. Free the replica either way. */
bool lw_replicate(struct lw_replica *replica, const struct lw_kernel_run *run, struct lw_buffer *reason);
/* Makes a replica, which may be all zeros, hold what `model` does. False if memory runs out. */
bool lw_replica_assign(struct lw_replica *replica, const struct lw_replica *model, const struct lw_kernel_run *run);
/* Between these two, the arguments and the pointers in the copy lead into the copy, so that a kernel can run on it. */
void lw_replica_enter(struct lw_replica *replica, const struct lw_kernel_run *run);
void lw_replica_leave(struct lw_replica *replica);
void lw_replica_free(struct lw_replica *replica);

/* Where an address in the launch's memory, or just past it, lies in the copy. NULL for any other. */
void *lw_replica_address(const struct lw_replica *replica, uintptr_t address);
