/* How the runtime calls a kernel's machine code. */
#pragma once

#include "abi/candidate.h"
#include "abi/children.h"

#include <stdint.h>

enum {
    /* Of buffers, of the argument block, and of local and private memory: the size of a long16. */
    LW_ALIGNMENT = 128,
    /* Kernels may read and overwrite this many bytes on each side of local and private memory. */
    LW_SCRATCH_MARGIN = 1024,
    /* Private memory has room for this many more work-items than the group has. */
    LW_SPARE_ITEMS = 64,
};

/* The range is cut into tiles, which workers take by their linear index, dimension 0 first. A tile is a work-group,
 * unless the code is groupless. The last tile of a dimension may be smaller than the others. In the dimensions past
 * `work_dim`, sizes and counts are 1 and the offset is 0. */
struct lw_launch {
    uint64_t global_size[3], global_offset[3];
    uint64_t local_size[3], group_count[3]; /* as the kernel sees them */
    uint64_t extent[3], spread_kinds;       /* what is cut into tiles: the global size, or as lw_code.spread says */
    uint64_t tile_size[3], tile_count[3];
    uint64_t work_dim;
    uint64_t local_bytes;  /* of all local memory, arguments included */
    const void *arguments; /* laid out as struct lw_argument says */
    void *variables;       /* the program's variables in the global address space */
    /* Runs printf for one work-item and returns its result. `sizes` holds the byte size of each value and ends with
     * 0; each value follows the one before at the next multiple of 8 bytes. */
    int (*print)(const struct lw_launch *launch, const char *format, const uint8_t *sizes, const void *values);
    /* Does an enum lw_pipe_operation. */
    uint64_t (*use_pipe)(const struct lw_launch *launch, void *pipe, uint32_t operation, uint64_t operand);
    /* See children.h. The first gives an enum lw_enqueue_error, or else the event if one is wanted, or else 0. */
    int64_t (*enqueue)(const struct lw_launch *launch, int64_t queue, int64_t block, const void *literal,
                       uint32_t literal_bytes, const struct lw_ndrange *range, uint32_t local_count,
                       const uint64_t *local_bytes, uint32_t wait_count, const int64_t *wait_list, int32_t wants_event);
    int64_t (*ask)(const struct lw_launch *launch, uint32_t question, int64_t handle, int64_t number, void *pointer);
    struct lw_member *member; /* its place in a family of launches, for those two */
    void (*fail_assertion)(const struct lw_launch *launch, const char *expression, const char *file, int32_t line,
                           const char *function, uint64_t global_x, uint64_t global_y, uint64_t global_z,
                           uint64_t local_x, uint64_t local_y, uint64_t local_z);
    void (*fail_launch)(const struct lw_launch *launch, const char *reason);
    void *failure; /* an atomic pointer to the first reason of those two; NULL where failures are of no interest */
    const struct lw_checks *checks; /* for checked code only */
    uint32_t *counts;               /* for code that counts, which one thread runs at a time */
};

/* Runs the tiles from `first` up to `end`. Both memories belong to the calling thread. MXCSR has its default value,
 * but for lw_code.flushes_subnormals. */
typedef void lw_entry(const struct lw_launch *launch, void *local_memory, void *private_memory, uint64_t first,
                      uint64_t end);

/* What the runtime needs in order to replace a code with a better one. */
struct lw_tier {
    uint64_t is_quick;
    uint64_t tuned_cost;  /* a guess of the nanoseconds that tuned code takes to compile */
    uint64_t block_count; /* the length of lw_launch.counts, and of a profile */
    /* A bit for each of the first 64 arguments that is an integer and reaches a stride, a bound or a branch, and for
     * each that reaches a divisor. */
    uint64_t steering, divisors;
};

/* What a kernel's shared object exports, as LW_CODE_SYMBOL. */
struct lw_code {
    lw_entry *run;
    /* NULL, or how long the rows are that the code makes of a loop or of dimension 0. */
    uint64_t (*row_length)(const struct lw_launch *launch);
    /* NULL, or replaces the sizes in which the tiles hold a loop's elements, and not the launch's work-items. It gives
     * 0 where the code would be wrong. */
    void (*count_elements)(const struct lw_launch *launch, uint64_t extent[3]);
    struct {
        uint64_t shortest; /* with which it is not slow */
        uint64_t in_tile;  /* nonzero if they are made of dimension 0: a tile should hold so many */
        uint64_t in_pack;  /* and then it is slow unless each thread has so many */
        uint64_t fused;    /* elements of a row that one work-item has */
    } rows;
    struct {
        uint64_t kinds;           /* nonzero with count_elements; codes that agree in it number the elements alike */
        uint64_t fewest, longest; /* elements that the code takes: in all, and in one dimension */
    } spread;
    uint64_t width;         /* work-items in a vector */
    uint64_t groupless;     /* nonzero if tiles may have any size, whatever the local size is */
    uint64_t merged_groups; /* up to this many consecutive tiles run at once, each with memory of its own; or 1 */
    uint64_t step[3];       /* groupless tiles must be multiples of this size, or as large as the range */
    /* Local memory begins with this many bytes of the kernel's own; local arguments may lie anywhere after them. */
    uint64_t local_bytes;
    /* Unless it is 0, the code moves each local argument up to a multiple of this, and needs that room after it. */
    uint64_t local_alignment;
    /* Private memory has private_bytes + item_bytes * (work-items in a group + LW_SPARE_ITEMS) bytes. */
    uint64_t private_bytes, item_bytes;
    uint64_t item_cost;   /* a guess of the cycles for 16 work-items, or 0 if a loop of unknown length hides it */
    uint64_t stack_bytes; /* the most that `run` needs */
    uint64_t waits; /* nonzero if a tile may wait for the host or for an earlier one, so that they begin in order */
    uint64_t has_leader;           /* nonzero if the first tile should end before another begins */
    uint64_t follows_pointers;     /* nonzero if it may read pointers from memory, or make them from numbers */
    uint64_t flushes_subnormals;   /* nonzero if it must run with FTZ and DAZ set */
    struct lw_candidate candidate; /* its own plan */
    struct lw_candidate rivals[LW_MOST_RIVALS]; /* that may well be faster, the likeliest first; zeros end the list */
    /* Nonzero if there are rivals: a guess of the nanoseconds that the first would take to compile, raised where it is
     * unlikely to win. */
    uint64_t rival_cost;
    uint64_t ignored_flags;  /* the hints of enum lw_code_flag that would not change this code */
    uint64_t long_dimension; /* in which groupless tiles should be longest */
    struct lw_tier tier;
};

#define LW_CODE_SYMBOL "lw_code"
