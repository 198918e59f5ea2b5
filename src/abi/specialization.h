/* All that the runtime tells the compiler about a launch. With the program and the kernel's name, it decides the
 * machine code. It has no padding, so its first lw_specialization_size bytes are compared, sent and hashed. */
#pragma once

#include "abi/candidate.h"
#include "support/optimizations.h"

#include <stddef.h>
#include <stdint.h>

enum lw_code_flag {
    LW_CODE_WARPS = 1 << 24,      /* runs of LW_WARP_SIZE work-items go in lockstep, as a sub-group does */
    LW_CODE_SCALAR = 1 << 0,      /* width 1, and sub-groups of one work-item */
    LW_CODE_PLAIN = 1 << 1,       /* the simplest code, after a compiler fault; sub-groups keep their size */
    LW_CODE_UNOPTIMIZED = 1 << 2, /* as plain, and only the passes that the code cannot do without */
    /* Every global id and size is below LW_SMALL_LIMIT. */
    LW_CODE_SMALL_RANGE = 1 << 3,
    LW_CODE_LARGE_RANGE = 1 << 21, /* some global id is LW_LARGE_RANGE or more */
    /* Every pointer and image argument is NULL or lies in an object below LW_SMALL_LIMIT bytes. */
    LW_CODE_SMALL_BUFFERS = 1 << 4,
    /* No two buffer or image arguments overlap. A pointer stands for its whole allocation. */
    LW_CODE_DISTINCT_BUFFERS = 1 << 5,
    LW_CODE_CHECKED = 1 << 6, /* with the checks of abi/diagnostics/check.h */
    /* A hint for groupless code: the range is below LW_SHORT_LIMIT in this dimension, but not in all. */
    LW_CODE_SHORT_X = 1 << 8,
    LW_CODE_SHORT_Y = 1 << 9,
    LW_CODE_SHORT_Z = 1 << 10,
    /* A hint: the arguments together are larger than the CPU's caches. */
    LW_CODE_STREAMS = 1 << 11,
    LW_CODE_NO_OFFSET = 1 << 12,    /* the global offset is zero */
    LW_CODE_UNANNOUNCED = 1 << 13,  /* the log does not give its width */
    LW_CODE_FEW_ITEMS = 1 << 14,    /* a hint: the threads have at most LW_FEW_LIMIT work-items each */
    LW_CODE_SCARCE_ITEMS = 1 << 15, /* a hint: they have at most LW_SCARCE_LIMIT */
    LW_CODE_MANY_GROUPS = 1 << 16,  /* a hint: they are narrow, and rows of LW_ROW_MULTIPLE would do for all threads */
    LW_CODE_SOME_GROUPS = 1 << 29,  /* a hint: they are too few for that, but single vectors would do */
    LW_CODE_LARGE_ARRAYS = 1 << 22, /* a hint: the range has many rows, and two arguments outgrow a core's cache */
    LW_CODE_MANY_ROWS = 1 << 23,    /* a hint: there are tall tiles for all threads */
    LW_CODE_WHOLE_ROWS = 1 << 7,    /* the global size in dimension 0 is a multiple of LW_ROW_MULTIPLE */
    /* More checks, in checked code. */
    LW_CODE_RACES = 1 << 17,
    LW_CODE_UNSET = 1 << 18,
    LW_CODE_NOTES = 1 << 19,        /* misaligned accesses and signed overflow */
    LW_CODE_FLUSHES = 1 << 20,      /* subnormal numbers are zero; the program says so, not the launch */
    LW_CODE_QUICK = 1 << 25,        /* cheap to make, and slow to run */
    LW_CODE_MAY_BE_QUICK = 1 << 26, /* so it is if that saves much time */
    LW_CODE_SMALL_LAUNCH = 1 << 28, /* a hint for quick code, which then does without lanes if it can */
    LW_CODE_COUNTS = 1 << 27,       /* it counts the runs of its blocks in lw_launch.counts */
    LW_CODE_GROUP_HINTS = LW_CODE_MANY_GROUPS | LW_CODE_SOME_GROUPS,
    /* What quick code makes no use of. */
    LW_CODE_TUNING_HINTS = LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z | LW_CODE_STREAMS | LW_CODE_FEW_ITEMS |
                           LW_CODE_SCARCE_ITEMS | LW_CODE_GROUP_HINTS | LW_CODE_LARGE_ARRAYS | LW_CODE_MANY_ROWS |
                           LW_CODE_WHOLE_ROWS,
};

/* LW_ROW_MULTIPLE work-items fill the vectors in flight of every variant. */
enum {
    LW_SMALL_LIMIT = 0x7f000000,
    LW_LARGE_RANGE = 1 << 24,
    LW_SHORT_LIMIT = 8,
    LW_LONG_LOOP = 16,
    LW_FEW_LIMIT = 2,
    LW_SCARCE_LIMIT = 32,
    LW_ROW_MULTIPLE = 64,
    LW_MAX_FACTS = 256
};

/* What is known of an argument: an image's lw_image.format, a sampler's bits, or a number's bytes. */
struct lw_fact {
    uint64_t argument, value;
};

struct lw_specialization {
    lw_optimization_set disabled;
    uint64_t lone_arguments; /* without LW_CODE_DISTINCT_BUFFERS, a bit for each that is known to overlap no other */
    uint16_t variant;        /* enum lw_variant_id */
    uint8_t tuning, gathers; /* enum lw_tuning_id and enum lw_gathers */
    uint32_t flags;          /* enum lw_code_flag */
    uint32_t local_size[3];  /* of every group of the launch, or zeros if the code must take any */
    struct lw_candidate candidate;
    uint32_t fact_count;
    struct lw_fact facts[LW_MAX_FACTS];
};

/* The two requests between which one with LW_CODE_MAY_BE_QUICK leaves the choice. */
static inline uint32_t lw_tuned_flags(uint32_t flags)
{
    return flags & LW_CODE_MAY_BE_QUICK ? flags & ~(LW_CODE_MAY_BE_QUICK | LW_CODE_SMALL_LAUNCH) : flags;
}

static inline uint32_t lw_quick_flags(uint32_t flags)
{
    return (flags & ~(LW_CODE_MAY_BE_QUICK | LW_CODE_TUNING_HINTS)) | LW_CODE_QUICK;
}

static inline size_t lw_specialization_size(const struct lw_specialization *specialization)
{
    return offsetof(struct lw_specialization, facts) + specialization->fact_count * sizeof(struct lw_fact);
}
