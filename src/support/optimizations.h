/* The optimizations that LANEWISE_DISABLE can switch off. None of them changes a result. */
#pragma once

#include <assert.h>

/* The build copies each name and sentence into lanewise.conf(5). */
#define LW_OPTIMIZATIONS(X) \
    X(SEPARATE_ARGUMENTS, "separate-arguments", "Assumes no aliasing between arguments that do not overlap.") \
    X(INLINE_SMALL_CALLS, "inline-small-calls", "Inlines small functions even if they are marked noinline.") \
    X(LOOP_LANES, "loop-lanes", "Runs the independent rounds of a work-item's own loop in lanes at width 1.") \
    X(SPLIT_TERMS, "split-terms", "Computes the terms of an ordered sum ahead, so that they may run in lanes.") \
    X(REJOIN_COMPONENTS, "rejoin-components", "Does to a whole vector what is done to each component in turn.") \
    X(OWN_VECTORS, "own-vectors", "Lays the work-items' own vectors side by side instead of taking them apart.") \
    X(MERGE_GROUPS, "merge-groups", "Runs small or narrow work-groups side by side in lanes.") \
    X(SPREAD_LOOPS, "spread-loops", "Gives each element of a grid-stride loop a work-item of its own.") \
    X(UNCOARSEN, "uncoarsen", "Makes work-items of the independent rounds of a kernel's outer loops.") \
    X(UNFLATTEN, "unflatten", "Makes two dimensions of an id that a kernel divides into a row and a column.") \
    X(THREAD_FLAGS, "thread-flags", "Goes straight to where a flag that has just been set would lead.") \
    X(COUNT_LOOPS, "count-loops", \
      "Counts the rounds of a loop that includes its end, or that a group takes in turns.") \
    X(BLOCK_LOOPS, "block-loops", "Runs a long loop in stretches, so that the rows of a tile share the cache.") \
    X(PACK_OPERANDS, "pack-operands", \
      "Copies what the rows of a tile load in a stretch, once, into the order of the lanes.") \
    X(UNROLL_BLOCKS, "unroll-blocks", "Gives a block that is clipped to the end of an array a loop of fixed length.") \
    X(SIMPLIFY, "simplify", "Runs LLVM's scalar passes before vectorizing.") \
    X(ATOMIC_UPDATES, "atomic-updates", "Runs a compare-and-exchange loop as one update, without retries.") \
    X(FUSE_UPDATES, "fuse-updates", "Updates a bin of local memory lane by lane, without a gather and a scatter.") \
    X(SHARE_TABLES, "share-tables", "Shares a private table that is only read.") \
    X(FAST_DIVISION, "fast-division", "Divides in 32 bits, as doubles or not at all, where that is exact.") \
    X(UNSWITCH_LOOPS, "unswitch-loops", "Tests before a loop what is the same in all its rounds.") \
    X(DROP_GUARDS, "drop-guards", "Tests before a loop that all its rounds stay below a bound.") \
    X(MERGE_ARMS, "merge-arms", "Selects the operands where both arms of a branch on data do the same.") \
    X(SPLIT_CHOICES, "split-choices", "Makes two masked accesses of one through a choice of two arrays.") \
    X(PICK_ELEMENTS, "pick-elements", "Indexes small arrays, and neighbours in local memory, within registers.") \
    X(SHORTEN_ROUND_TRIPS, "shorten-round-trips", "Rounds in place a number that is converted to a long and back.") \
    X(JOIN_IDS, "join-ids", "Finds the global id in a sum of the group's first id and the local one.") \
    X(FREE_TILES, "free-tiles", "Cuts the range into tiles of any size if groups do not cooperate.") \
    X(UNROLL_BARRIER_LOOPS, "unroll-barrier-loops", "Unrolls loops with barriers whose counter doubles or halves.") \
    X(UNROLL_ROW_LOOPS, "unroll-row-loops", "Unrolls loops along a work-item's own row.") \
    X(UNROLL_CHAINS, "unroll-chains", "Unrolls long sums in scalar code, so that one overlaps with the next.") \
    X(INTERLEAVE_PRIVATE, "interleave-private", "Interleaves the private arrays of work-items.") \
    X(INDEX_POINTERS, "index-pointers", "Turns addresses into a base and a 32-bit index.") \
    X(SPLIT_ROUNDS, "split-rounds", "Runs a loop over elements round by round, so that each round may speculate.") \
    X(SHARE_INDUCTIONS, "share-inductions", "Shares loop counters across barriers within a group.") \
    X(REMATERIALIZE, "rematerialize", "Recomputes cheap values after a barrier instead of saving them.") \
    X(OUTLINE_LOOPS, "outline-loops", "Runs as scalar code the loops in which lanes do not pay.") \
    X(UNMASK_LOOPS, "unmask-loops", "Runs a grid-stride loop without masks for as long as all lanes stay in it.") \
    X(REDUCE_PRESSURE, "reduce-pressure", "Reorders blocks that would spill registers.") \
    X(LANE_DIMENSION, "lane-dimension", "Lays lanes along the cheapest dimension, and not always the first.") \
    X(TRANSPOSE_ROWS, "transpose-rows", "Moves what the rows of a pack have side by side as one piece for each lane.") \
    X(TALL_TILES, "tall-tiles", "Runs a transposition in tiles that are one vector wide.") \
    X(LIMIT_REGIONS, "limit-regions", "Skips the work-items that have nothing to do between two barriers.") \
    X(UNIFORM_REGIONS, "uniform-regions", "Runs once what a whole group does alike between two barriers.") \
    X(SPANS, "spans", "Runs several vectors of a row at once.") \
    X(ROWS, "rows", "Runs several rows at once.") \
    X(SPECULATE, "speculate", "Guesses that work-items are not at an edge, and checks the guess.") \
    X(WHOLE_GROUPS, "whole-groups", "Guesses that all have come to a barrier that some work-items may miss.") \
    X(SCALAR_EDGES, "scalar-edges", "Runs edges one work-item at a time where that is cheaper.") \
    X(NARROW_EDGES, "narrow-edges", "Tries single vectors where a larger pack has met an edge.") \
    X(WIDE_EDGES, "wide-edges", "Runs edges in several masked vectors at once.") \
    X(INTERLEAVED_GROUPS, "interleaved-groups", "Moves neighbouring fields as whole vectors.") \
    X(PATTERNS, "patterns", "Shuffles lanes that lie at constant but uneven distances.") \
    X(TEST_STRIDES, "test-strides", "Tests at run time whether a gather or scatter is contiguous.") \
    X(STREAM, "stream", "Stores large outputs past the caches.") \
    X(COMBINE_ATOMICS, "combine-atomics", "Makes one atomic of those that all lanes aim at one address.") \
    X(CLEAN_UP, "clean-up", "Runs LLVM's passes after vectorizing.") \
    X(PROMOTE_MASKS, "promote-masks", "Keeps masks in 32-bit lanes below AVX-512.") \
    X(NARROW_GATHERS, "narrow-gathers", "Gives gather instructions 32-bit indices.") \
    X(CONTEST, "contest", "Times vectors against width 1 where the gain is in doubt.") \
    X(CHOOSE_WIDTH, "choose-width", "Keeps width 1 where lanes gain too little, or work-items are few.") \
    X(VECTORIZE_LOOPS, "vectorize-loops", "Vectorizes a single work-item's loops at width 1.") \
    X(STEP_POINTERS, "step-pointers", "Steps pointers through loops instead of computing each from its index.") \
    X(KEEP_SELECTS, "keep-selects", "Keeps choices that depend on data from becoming branches.") \
    X(COALESCE_SLOTS, "coalesce-slots", "Lets a variable's values share one place across barriers.") \
    X(FEWER_LANES, "fewer-lanes", "Halves the lanes for 64-bit values, or doubles them to hide latency in calls.") \
    X(TURN_BACK, "turn-back", "Begins a launch at the end of the range where the last one finished.") \
    X(WHOLE_ROWS, "whole-rows", "Leaves out the code for the ends of rows if the range has none.") \
    X(PEEL_RANGE_LOOPS, "peel-range-loops", "Takes the first round out of a loop that steps by the global size.")

#define LW_OPTIMIZATION_ID(id, name, effect) LW_OPT_##id,
enum lw_optimization { LW_OPTIMIZATIONS(LW_OPTIMIZATION_ID) LW_OPT_COUNT };

/* A bit for each. Messages hold one, and are aligned only to words. */
typedef unsigned __int128 lw_optimization_set __attribute__((aligned(8)));
static_assert(LW_OPT_COUNT < 8 * sizeof(lw_optimization_set), "a set, and one bit beyond it, must fit");

static inline lw_optimization_set lw_set_of(unsigned optimization)
{
    return (lw_optimization_set)1 << optimization;
}

extern const char *const lw_optimization_names[LW_OPT_COUNT];

/* Reads names with commas between them into a set of bits. Returns NULL, or which names are unknown; the
 * others hold then, and if there are none the set stays as it was. */
const char *lw_parse_optimizations(const char *text, lw_optimization_set *set);
