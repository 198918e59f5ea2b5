#include "support/optimizations.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const lw_optimization_names[LW_OPT_COUNT] = {
    [LW_OPT_SEPARATE_ARGUMENTS] = "separate-arguments",
    [LW_OPT_SIMPLIFY] = "simplify",
    [LW_OPT_FREE_TILES] = "free-tiles",
    [LW_OPT_KEEP_PACKED] = "keep-packed",
    [LW_OPT_UNROLL_BARRIER_LOOPS] = "unroll-barrier-loops",
    [LW_OPT_UNROLL_ROW_LOOPS] = "unroll-row-loops",
    [LW_OPT_INTERLEAVE_PRIVATE] = "interleave-private",
    [LW_OPT_INDEX_POINTERS] = "index-pointers",
    [LW_OPT_SHARE_INDUCTIONS] = "share-inductions",
    [LW_OPT_REMATERIALIZE] = "rematerialize",
    [LW_OPT_OUTLINE_LOOPS] = "outline-loops",
    [LW_OPT_REDUCE_PRESSURE] = "reduce-pressure",
    [LW_OPT_LANE_DIMENSION] = "lane-dimension",
    [LW_OPT_LIMIT_REGIONS] = "limit-regions",
    [LW_OPT_UNIFORM_REGIONS] = "uniform-regions",
    [LW_OPT_SPANS] = "spans",
    [LW_OPT_ROWS] = "rows",
    [LW_OPT_SPECULATE] = "speculate",
    [LW_OPT_SCALAR_EDGES] = "scalar-edges",
    [LW_OPT_WIDE_EDGES] = "wide-edges",
    [LW_OPT_INTERLEAVED_GROUPS] = "interleaved-groups",
    [LW_OPT_PATTERNS] = "patterns",
    [LW_OPT_TEST_STRIDES] = "test-strides",
    [LW_OPT_STREAM] = "stream",
    [LW_OPT_COMBINE_ATOMICS] = "combine-atomics",
    [LW_OPT_CLEAN_UP] = "clean-up",
    [LW_OPT_PROMOTE_MASKS] = "promote-masks",
    [LW_OPT_NARROW_GATHERS] = "narrow-gathers",
    [LW_OPT_CONTEST] = "contest",
    [LW_OPT_CHOOSE_WIDTH] = "choose-width",
    [LW_OPT_VECTORIZE_LOOPS] = "vectorize-loops",
    [LW_OPT_STEP_POINTERS] = "step-pointers",
    [LW_OPT_KEEP_SELECTS] = "keep-selects",
    [LW_OPT_COALESCE_SLOTS] = "coalesce-slots",
    [LW_OPT_FEWER_LANES] = "fewer-lanes",
    [LW_OPT_TURN_BACK] = "turn-back",
    [LW_OPT_WHOLE_ROWS] = "whole-rows",
    [LW_OPT_PEEL_RANGE_LOOPS] = "peel-range-loops",
};

#define SEPARATORS ",; \t"

static unsigned find_optimization(const char *name, size_t length)
{
    unsigned id = 0;
    while (id < LW_OPT_COUNT &&
           (strncasecmp(name, lw_optimization_names[id], length) != 0 || lw_optimization_names[id][length]))
        id++;
    return id;
}

const char *lw_parse_optimizations(const char *text, uint64_t *set)
{
    static _Thread_local char reason[256];
    char unknown[120] = "";
    uint64_t found = 0;
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        unsigned id = find_optimization(text, length);
        size_t used = strlen(unknown);
        if (id < LW_OPT_COUNT)
            found |= (uint64_t)1 << id;
        else
            snprintf(unknown + used, sizeof unknown - used, "%s%.*s", used ? ", " : "", (int)length, text);
    }
    if (found || !*unknown)
        *set = found;
    snprintf(reason, sizeof reason, "lanewise.conf(5) lists no optimization %s%s", unknown,
             found ? "; the other names hold" : "");
    return *unknown ? reason : NULL;
}
