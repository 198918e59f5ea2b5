/* The optimizations that LANEWISE_DISABLE can switch off. None of them changes a result. */
#pragma once

#include <stdint.h>

enum lw_optimization {
    LW_OPT_SEPARATE_ARGUMENTS,
    LW_OPT_SIMPLIFY,
    LW_OPT_FREE_TILES,
    LW_OPT_KEEP_PACKED,
    LW_OPT_UNROLL_BARRIER_LOOPS,
    LW_OPT_UNROLL_ROW_LOOPS,
    LW_OPT_INTERLEAVE_PRIVATE,
    LW_OPT_INDEX_POINTERS,
    LW_OPT_SHARE_INDUCTIONS,
    LW_OPT_REMATERIALIZE,
    LW_OPT_OUTLINE_LOOPS,
    LW_OPT_REDUCE_PRESSURE,
    LW_OPT_LANE_DIMENSION,
    LW_OPT_LIMIT_REGIONS,
    LW_OPT_UNIFORM_REGIONS,
    LW_OPT_SPANS,
    LW_OPT_ROWS,
    LW_OPT_SPECULATE,
    LW_OPT_SCALAR_EDGES,
    LW_OPT_WIDE_EDGES,
    LW_OPT_INTERLEAVED_GROUPS,
    LW_OPT_PATTERNS,
    LW_OPT_TEST_STRIDES,
    LW_OPT_STREAM,
    LW_OPT_COMBINE_ATOMICS,
    LW_OPT_CLEAN_UP,
    LW_OPT_PROMOTE_MASKS,
    LW_OPT_NARROW_GATHERS,
    LW_OPT_CONTEST,
    LW_OPT_CHOOSE_WIDTH,
    LW_OPT_VECTORIZE_LOOPS,
    LW_OPT_STEP_POINTERS,
    LW_OPT_KEEP_SELECTS,
    LW_OPT_COALESCE_SLOTS,
    LW_OPT_FEWER_LANES,
    LW_OPT_TURN_BACK,
    LW_OPT_WHOLE_ROWS,
    LW_OPT_PEEL_RANGE_LOOPS,
    LW_OPT_COUNT,
};

extern const char *const lw_optimization_names[LW_OPT_COUNT];

/* Reads names with commas between them into a set of bits. Returns NULL, or which names are unknown; the
 * others hold then, and if there are none the set stays as it was. */
const char *lw_parse_optimizations(const char *text, uint64_t *set);
