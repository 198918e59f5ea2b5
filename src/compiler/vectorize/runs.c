/* Moves groups that lie close together, at known distances, as runs of memory: whole vectors, and shuffles between
 * them and the fields. */
#include "compiler/vectorize/interleaved.h"

/* A shuffle of any number of vectors, which names only those that it takes from. */
static LLVMValueRef pick_from(struct lw_widener *w, const LLVMValueRef *vectors, const int *sources, unsigned count)
{
    LLVMValueRef used[LW_MAX_LANES];
    int picks[LW_MAX_LANES];
    unsigned used_count = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned at = 0;
        picks[i] = -1;
        if (sources[i] < 0)
            continue;
        LLVMValueRef vector = vectors[(unsigned)sources[i] / w->lanes];
        while (at < used_count && used[at] != vector)
            at++;
        used[at] = vector;
        used_count = LW_MAX(used_count, at + 1);
        picks[i] = (int)(at * w->lanes + (unsigned)sources[i] % w->lanes);
    }
    return lw_shuffle(w->unit, lw_concatenate(w->unit, used, used_count), NULL, picks, count);
}

static LLVMValueRef address_of(const struct lw_mover *mover, int64_t element)
{
    return lw_offset(mover->w->unit, mover->row_address, mover->start + element * mover->group->size);
}

void lw_read_runs(struct lw_mover *mover)
{
    struct lw_widener *w = mover->w;
    const struct lw_interleaved *group = mover->group;
    const int64_t *places = group->places + (size_t)(mover->part % w->spans) * w->lanes;
    struct lw_cover cover = lw_cover_group(w->shapes, group, mover->part % w->spans);
    LLVMValueRef vectors[LW_MAX_RUNS];
    for (unsigned i = 0; i < cover.count; i++) {
        vectors[i] =
            lw_load(w->unit, LLVMVectorType(mover->element, cover.lengths[i]), address_of(mover, cover.starts[i]), 1);
        int picks[LW_MAX_LANES];
        for (unsigned lane = 0; lane < w->lanes; lane++)
            picks[lane] = lane < cover.lengths[i] ? (int)lane : -1;
        vectors[i] = lw_shuffle(w->unit, vectors[i], NULL, picks, w->lanes);
    }
    for (unsigned field = 0; field < group->length; field++) {
        int sources[LW_MAX_LANES];
        for (unsigned lane = 0; group->is_used[field] && lane < w->lanes; lane++) {
            unsigned run = 0;
            while (places[lane] + field >= cover.starts[run] + cover.lengths[run])
                run++;
            sources[lane] = (int)(run * w->lanes + places[lane] + field - cover.starts[run]);
        }
        mover->fields[field] = group->is_used[field] ? pick_from(w, vectors, sources, w->lanes) : NULL;
    }
}

/* Which field of which lane belongs at each element of the run, or -1. Returns whether all have one. */
static bool find_sources(const struct lw_mover *mover, int64_t start, unsigned length, int *sources)
{
    const struct lw_widener *w = mover->w;
    const int64_t *places = mover->group->places + (size_t)(mover->part % w->spans) * w->lanes;
    bool is_whole = true;
    for (unsigned i = 0; i < length; i++) {
        sources[i] = -1;
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            int64_t field = start + i - places[lane];
            if (field >= 0 && field < mover->group->length && mover->group->is_used[field])
                sources[i] = (int)(field * w->lanes + lane);
        }
        is_whole &= sources[i] >= 0;
    }
    return is_whole;
}

/* Runs have gaps, or idle lanes, only in scratch memory, where what is there can be written back. */
void lw_write_runs(struct lw_mover *mover)
{
    struct lw_widener *w = mover->w;
    struct lw_cover cover = lw_cover_group(w->shapes, mover->group, mover->part % w->spans);
    for (unsigned run = 0; run < cover.count; run++) {
        int sources[LW_MAX_LANES];
        unsigned length = cover.lengths[run];
        bool is_whole = find_sources(mover, cover.starts[run], length, sources);
        LLVMValueRef at = address_of(mover, cover.starts[run]), value = pick_from(w, mover->fields, sources, length);
        if (!is_whole || w->masks) {
            for (unsigned i = 0; i < length; i++)
                sources[i] = sources[i] < 0 ? (int)w->lanes : sources[i] % (int)w->lanes;
            LLVMValueRef mask = lw_mask(w, mover->part);
            mask = lw_shuffle(w->unit, mask, LLVMConstNull(LLVMTypeOf(mask)), sources, length);
            value = LLVMBuildSelect(w->builder, mask, value, lw_load(w->unit, LLVMTypeOf(value), at, 1), "");
        }
        lw_store(w->unit, value, at, 1);
    }
}
