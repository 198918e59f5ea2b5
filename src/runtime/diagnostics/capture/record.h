/* One launch of a capture, as its file holds it. Users keep captures, so every version that was ever written must stay
 * readable. The program and the memory lie in files of their own, which are named by their hashes. */
#pragma once

#include "abi/kernel_info.h"
#include "runtime/build/cache.h"

/* A stretch of memory. Objects that overlap lie in one. */
struct lw_saved_block {
    uint64_t address, size; /* in the application */
    struct lw_cache_key before, after;
    bool is_svm;
};

/* A buffer or an image. */
struct lw_saved_object {
    uint32_t block, type; /* a cl_mem_object_type */
    uint64_t offset, size, flags;
    uint32_t format, width, height, depth; /* as in struct lw_image */
    uint64_t row_pitch, slice_pitch;
};

struct lw_saved_argument {
    enum lw_argument_kind kind;
    const char *name, *type_name;
    uint32_t object; /* its index plus 1, or 0 */
    /* The size of local memory, the bits of a sampler, or a pointer to shared virtual memory. */
    uint64_t number;
    struct lw_bytes value; /* of LW_ARGUMENT_VALUE */
};

struct lw_saved_launch {
    const char *kernel;
    const char *caveat;          /* what the capture may lack, or the empty text */
    struct lw_cache_key program; /* of its recipe */
    /* No call can set or read a program's variables, so the record only tells their states apart: 0 is the first. */
    uint64_t instance, variables_before, variables_after;
    uint32_t dimensions;
    uint64_t global_size[3], global_offset[3], local_size[3]; /* a local size of zeros is left to the driver */
    bool has_ended;                                           /* if not, there is no time and no memory after it */
    uint64_t nanoseconds;
    struct lw_saved_block *blocks;       /* owned; in the order of their addresses */
    struct lw_saved_object *objects;     /* owned */
    struct lw_saved_argument *arguments; /* owned */
    uint32_t block_count, object_count, argument_count;
};

/* `out` must be empty. */
void lw_saved_launch_encode(const struct lw_saved_launch *launch, struct lw_buffer *out);
/* Returns NULL, or why these bytes are no launch. After success, every index is in range and every object lies within
 * its block. `launch` points into the bytes; free it either way. */
const char *lw_saved_launch_decode(struct lw_bytes bytes, struct lw_saved_launch *launch);
void lw_saved_launch_free(struct lw_saved_launch *launch);

/* The block that holds the address, or else one that ends there, or NULL. */
const struct lw_saved_block *lw_block_at(const struct lw_saved_launch *launch, uint64_t address);
