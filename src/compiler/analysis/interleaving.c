/* Gathers the accesses to neighbouring fields into groups, each of which is made at one place in its block.
 *
 *     x = p[3 * id]; q[id] = 0; y = p[3 * id + 1];
 * becomes
 *     (x, y) = fields 0 and 1 of p[3 * id]; q[id] = 0;
 *
 * An access moves only past those that cannot overlap it, and a pointer of unknown origin may overlap anything. It
 * never passes an atomic, a fence or a call that could touch its memory, and a volatile access has fences, so other
 * threads and the host cannot tell. A load may take in the bytes between two fields, which lie in one object; a
 * store leaves those of a buffer alone, since they may be another thread's. */
#include "compiler/analysis/interleaving.h"

#include "abi/launch.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/speculation.h"
#include "compiler/analysis/tables.h"

#include <stdlib.h>

enum { MOST_OPEN = 32, MOST_PASSED = 256 }; /* groups that may still grow, and accesses that one may be moved past */

enum { FEWEST_LANES = 4 }; /* the side of the squares of words that are transposed */

struct candidate {
    struct lw_interleaved group;
    struct lw_list passed; /* the other accesses since its first member */
    bool is_load, is_closed;
};

unsigned lw_field_of(const struct lw_unit *unit, const struct lw_interleaved *group, LLVMValueRef member)
{
    return (unsigned)((lw_address_of(unit, member).offset - group->lowest) / group->size);
}

static int64_t stride_of(const struct lw_shapes *shapes, LLVMValueRef access)
{
    return lw_shape_of(shapes, lw_pointer_of(access)).stride;
}

bool lw_is_crosswise(const struct lw_shapes *shapes, LLVMValueRef access)
{
    int64_t size = (int64_t)lw_size_of(shapes->unit, lw_access_type(access));
    return shapes->across && !LLVMGetVolatile(access) && lw_is_full(shapes, lw_block_of(shapes->graph, access)) &&
           lw_shape_of(shapes->across, lw_pointer_of(access)).stride == size &&
           lw_likely_stride(shapes, access) != size;
}

static bool may_be_member(const struct lw_shapes *shapes, LLVMValueRef access)
{
    if (!lw_is_plain_access(shapes->unit, access) || LLVMGetVolatile(access) || lw_table_permutes(shapes, access) ||
        lw_is_crosswise(shapes, access) || !lw_is_enabled(shapes->unit, LW_OPT_INTERLEAVED_GROUPS))
        return false;
    struct lw_shape pointer = lw_shape_of(shapes, lw_pointer_of(access));
    return pointer.varying || llabs(pointer.stride) > (int64_t)lw_size_of(shapes->unit, lw_access_type(access));
}

static bool overlaps_any(struct lw_unit *unit, const struct lw_list *accesses, LLVMValueRef access)
{
    lw_each(LLVMValueRef, other, accesses)
        if (lw_may_overlap(unit, other, access))
            return true;
    return false;
}

static bool join(const struct lw_shapes *shapes, struct candidate *candidate, LLVMValueRef access)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_interleaved *group = &candidate->group;
    struct lw_address address = lw_address_of(unit, access);
    if (candidate->is_load != (lw_opcode(access) == LLVMLoad) || address.base != group->base ||
        (int64_t)lw_size_of(unit, lw_access_type(access)) != group->size ||
        (address.offset - group->lowest) % group->size)
        return false;
    int64_t lowest = LW_MIN(group->lowest, address.offset), stride = llabs(stride_of(shapes, access));
    int64_t bytes = LW_MAX(group->lowest + group->length * group->size, address.offset + group->size) - lowest;
    if (bytes > LW_MAX_FIELDS * group->size || (stride && bytes > stride) ||
        overlaps_any(unit, candidate->is_load ? &candidate->passed : &group->members, access))
        return false;
    group->lowest = lowest;
    group->length = (unsigned)(bytes / group->size);
    lw_list_add(unit->pool, &group->members, access);
    return true;
}

/* A later load must not move up past a store to it, nor an earlier store down past any access to it. */
static void pass(struct lw_unit *unit, struct candidate *candidate, LLVMValueRef other)
{
    if (candidate->is_load && !lw_may_write_memory(other))
        return;
    if (!lw_is_plain_access(unit, other) || candidate->passed.count == MOST_PASSED ||
        (!candidate->is_load && overlaps_any(unit, &candidate->group.members, other)))
        candidate->is_closed = true;
    lw_list_add(unit->pool, &candidate->passed, other);
}

/* The x, y and z of a float4 can be read with its w, since an object's size is a multiple of its alignment. */
static void pad(const struct lw_unit *unit, struct lw_interleaved *group)
{
    lw_each(LLVMValueRef, member, &group->members)
        if (group->size == 4 && group->length % 4 == 3 && LLVMGetAlignment(member) >= 16 &&
            lw_field_of(unit, group, member) % 4 == 0)
            group->length++;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Whatever lies between two fields that are accessed belongs to the same object, and may be read. A run that would
 * reach past the last field is moved back or shortened. */
struct lw_cover lw_cover_group(const struct lw_shapes *shapes, const struct lw_interleaved *group, unsigned span)
{
    unsigned lanes = shapes->pack.lanes, count = 0;
    int64_t wanted[LW_MAX_FIELDS * LW_MAX_LANES];
    bool is_load = lw_opcode(group->members.items[0]) == LLVMLoad;
    for (unsigned lane = 0; lane < lanes; lane++)
        for (unsigned field = 0; field < group->length; field++)
            if (group->is_used[field] || (is_load && field == group->length - 1))
                wanted[count++] = group->places[span * lanes + lane] + field;
    qsort(wanted, count, sizeof *wanted, compare_places);

    struct lw_cover cover = {0};
    for (unsigned i = 0; i < count && cover.count++ < LW_MAX_RUNS;) {
        int64_t start = wanted[i], room = wanted[count - 1] + 1 - (is_load ? wanted[0] : start);
        if (!is_load && !group->is_scratch)
            for (unsigned next = i, end = 0; next < count && wanted[next] <= start + end; next++)
                room = end = (unsigned)(wanted[next] + 1 - start);
        unsigned length = 1U << (63 - __builtin_clzll((uint64_t)LW_MIN(room, lanes)));
        start = LW_MIN(start, wanted[count - 1] + 1 - length);
        cover.starts[cover.count - 1] = start;
        cover.lengths[cover.count - 1] = length;
        while (i < count && wanted[i] < start + length)
            i++;
    }
    return cover;
}

static const int64_t *find_places(const struct lw_shapes *shapes, const struct lw_interleaved *group)
{
    struct lw_unit *unit = shapes->unit;
    int64_t stride = stride_of(shapes, group->members.items[0]), scale = 0;
    const struct lw_pattern *pattern = NULL;
    if (!stride && lw_is_indexed(unit, group->base) && lw_is_uniform(shapes, LLVMGetOperand(group->base, 0))) {
        pattern = lw_pattern_of(shapes, LLVMGetOperand(group->base, 1));
        scale = (int64_t)lw_size_of(unit, LLVMGetGEPSourceElementType(group->base));
    }
    if (!pattern && (!stride || llabs(stride) > LW_INDEX_SLACK))
        return NULL;
    unsigned length = shapes->pack.lanes * shapes->pack.spans;
    int64_t *places = LW_NEW(unit->pool, int64_t, length);
    for (unsigned i = 0; i < length; i++) {
        int64_t bytes = pattern ? scale * (int32_t)(pattern->offsets[i] - pattern->offsets[0]) : stride * i;
        if (bytes % group->size || (pattern && llabs(bytes) > LW_INDEX_SLACK))
            return NULL;
        places[i] = bytes / group->size;
    }
    return places;
}

static bool has_near_places(const struct lw_shapes *shapes, const struct lw_interleaved *group)
{
    unsigned length = shapes->pack.lanes * shapes->pack.spans;
    for (unsigned i = 0; i < length; i++)
        for (unsigned j = 0; j < i; j++) {
            int64_t distance = llabs(group->places[i] - group->places[j]);
            /* Of two lanes that store to one place, the one that is on must win, which a shuffle cannot know. */
            if ((distance + group->length) * group->size > LW_SCRATCH_MARGIN / 2 ||
                (distance < group->length && lw_opcode(group->members.items[0]) == LLVMStore))
                return false;
        }
    return true;
}

/* Shuffles of bytes take several instructions, and what is computed from bytes is mostly wider anyway. */
static unsigned word_of(const struct lw_shapes *shapes, const struct candidate *candidate)
{
    const struct lw_interleaved *group = &candidate->group;
    int64_t stride = stride_of(shapes, group->members.items[0]);
    bool is_word = group->size < 4 && (stride == 2 || stride == 4 || stride == 8) && shapes->pack.lanes > 1;
    return is_word && (candidate->is_load || group->members.count * group->size == stride) ? (unsigned)stride : 0;
}

static void accept(const struct lw_shapes *shapes, struct candidate *candidate, struct lw_map *group_of)
{
    struct lw_interleaved *group = &candidate->group;
    unsigned count = group->members.count;
    if (candidate->is_load)
        pad(shapes->unit, group);
    lw_each(LLVMValueRef, member, &group->members)
        group->is_used[lw_field_of(shapes->unit, group, member)] = true;
    group->places = find_places(shapes, group);
    if (!group->places && count == 1)
        return;
    group->is_scratch =
        group->places && lw_is_scratch(shapes->unit, group->members.items[0]) && has_near_places(shapes, group);
    group->is_dense = group->places != NULL;
    /* More runs than this would take longer than a piece for each lane. */
    unsigned most = LW_MAX(shapes->pack.lanes / 2, group->length);
    for (unsigned span = 0; span < shapes->pack.spans && group->is_dense; span++)
        group->is_dense = lw_cover_group(shapes, group, span).count <= most;
    group->is_scratch &= group->is_dense;
    group->word = word_of(shapes, candidate);
    lw_each(LLVMValueRef, member, &group->members)
        lw_map_set(shapes->unit->pool, group_of, member, group);
}

/* The store joins a group, and its earlier members move down to it: past the first member of any later loads. */
static void pass_again(struct lw_unit *unit, const struct lw_list *candidates, const struct candidate *stores)
{
    for (unsigned i = candidates->count; candidates->items[--i] != stores;) {
        struct candidate *loads = candidates->items[i];
        lw_each(LLVMValueRef, store, &stores->group.members)
            if (loads->is_load && !loads->is_closed && !lw_list_has(&loads->passed, store))
                pass(unit, loads, store);
    }
}

static LLVMValueRef made_at(const struct lw_map *group_of, LLVMValueRef access)
{
    const struct lw_interleaved *group = lw_map_get(group_of, access);
    return !group ? access : group->members.items[LLVMIsALoadInst(access) ? 0 : group->members.count - 1];
}

static bool keeps_order(struct lw_unit *unit, const struct lw_block *block, const struct lw_map *group_of)
{
    struct lw_list accesses = {0};
    lw_each_instruction(later, block->ref) {
        if (!lw_is_plain_access(unit, later))
            continue;
        for (unsigned i = accesses.count - LW_MIN(accesses.count, MOST_PASSED); i < accesses.count; i++) {
            LLVMValueRef earlier = accesses.items[i];
            if ((LLVMIsAStoreInst(earlier) || LLVMIsAStoreInst(later)) &&
                !lw_comes_before(made_at(group_of, earlier), made_at(group_of, later)) &&
                lw_may_overlap(unit, earlier, later))
                return false;
        }
        lw_list_add(unit->pool, &accesses, later);
    }
    return true;
}

void lw_find_interleaved(const struct lw_shapes *shapes, const struct lw_block *block, struct lw_map *group_of)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_list candidates = {0};
    if (shapes->pack.lanes > 1 && shapes->pack.lanes < FEWEST_LANES)
        return;
    lw_each_instruction(access, block->ref) {
        if (!lw_may_read_memory(access) && !lw_may_write_memory(access))
            continue;
        bool wants_group = may_be_member(shapes, access);
        for (unsigned i = candidates.count - LW_MIN(candidates.count, MOST_OPEN); i < candidates.count; i++) {
            struct candidate *candidate = candidates.items[i];
            if (wants_group && !candidate->is_closed && join(shapes, candidate, access)) {
                wants_group = false;
                if (!candidate->is_load)
                    pass_again(unit, &candidates, candidate);
            } else if (!candidate->is_closed) {
                pass(unit, candidate, access);
            }
        }
        if (!wants_group)
            continue;
        struct candidate *candidate = LW_NEW(unit->pool, struct candidate, 1);
        struct lw_address address = lw_address_of(unit, access);
        candidate->is_load = lw_opcode(access) == LLVMLoad;
        candidate->group = (struct lw_interleaved){.base = address.base,
                                                   .lowest = address.offset,
                                                   .size = (int64_t)lw_size_of(unit, lw_access_type(access)),
                                                   .length = 1};
        lw_list_add(unit->pool, &candidate->group.members, access);
        lw_list_add(unit->pool, &candidates, candidate);
    }
    lw_each(struct candidate *, candidate, &candidates)
        accept(shapes, candidate, group_of);
    lw_assert(unit, keeps_order(unit, block, group_of), "accesses that may overlap keep their order");
}
