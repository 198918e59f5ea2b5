#include "compiler/analysis/records.h"

#include "abi/launch.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/pattern.h"

#include <stdlib.h>

enum { MOST_OPEN = 32, MOST_PASSED = 256 }; /* records that may still grow, and accesses that one may be moved past */

struct candidate {
    struct lw_record record;
    struct lw_list passed; /* the other accesses since its first member */
    bool is_load, is_closed;
};

unsigned lw_field_of(const struct lw_unit *unit, const struct lw_record *record, LLVMValueRef member)
{
    return (unsigned)((lw_address_of(unit, member).offset - record->lowest) / record->size);
}

static int64_t stride_of(const struct lw_shapes *shapes, LLVMValueRef access)
{
    return lw_shape_of(shapes, LLVMGetOperand(access, (unsigned)lw_pointer_index(access))).stride;
}

static bool may_be_member(const struct lw_shapes *shapes, LLVMValueRef access)
{
    if (!lw_is_plain_access(shapes->unit, access) || LLVMGetVolatile(access))
        return false;
    struct lw_shape pointer = lw_shape_of(shapes, LLVMGetOperand(access, (unsigned)lw_pointer_index(access)));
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
    struct lw_record *record = &candidate->record;
    struct lw_address address = lw_address_of(unit, access);
    if (candidate->is_load != (lw_opcode(access) == LLVMLoad) || address.base != record->base ||
        (int64_t)lw_size_of(unit, lw_access_type(access)) != record->size ||
        (address.offset - record->lowest) % record->size)
        return false;
    int64_t lowest = LW_MIN(record->lowest, address.offset), stride = llabs(stride_of(shapes, access));
    int64_t bytes = LW_MAX(record->lowest + record->length * record->size, address.offset + record->size) - lowest;
    if (bytes > LW_MAX_FIELDS * record->size || (stride && bytes > stride) ||
        overlaps_any(unit, candidate->is_load ? &candidate->passed : &record->members, access))
        return false;
    record->lowest = lowest;
    record->length = (unsigned)(bytes / record->size);
    lw_list_add(unit->pool, &record->members, access);
    return true;
}

/* A later load must not move up past a store to it, nor an earlier store down past any access to it. */
static void pass(struct lw_unit *unit, struct candidate *candidate, LLVMValueRef other)
{
    if (candidate->is_load && !lw_may_write_memory(other))
        return;
    if (!lw_is_plain_access(unit, other) || candidate->passed.count == MOST_PASSED ||
        (!candidate->is_load && overlaps_any(unit, &candidate->record.members, other)))
        candidate->is_closed = true;
    lw_list_add(unit->pool, &candidate->passed, other);
}

/* The x, y and z of a float4 can be read with its w, since an object's size is a multiple of its alignment. */
static void pad(const struct lw_unit *unit, struct lw_record *record)
{
    lw_each(LLVMValueRef, member, &record->members)
        if (record->size == 4 && record->length % 4 == 3 && LLVMGetAlignment(member) >= 16 &&
            lw_field_of(unit, record, member) % 4 == 0)
            record->length++;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* Whatever lies between two fields that are accessed belongs to the same object, and may be read. A run that would
 * reach past the last field is moved back or shortened. */
struct lw_cover lw_cover_record(const struct lw_shapes *shapes, const struct lw_record *record, unsigned span)
{
    unsigned lanes = shapes->pack.lanes, count = 0;
    int64_t wanted[LW_MAX_FIELDS * LW_MAX_LANES];
    bool is_load = lw_opcode(record->members.items[0]) == LLVMLoad;
    for (unsigned lane = 0; lane < lanes; lane++)
        for (unsigned field = 0; field < record->length; field++)
            if (record->is_used[field] || (is_load && field == record->length - 1))
                wanted[count++] = record->places[span * lanes + lane] + field;
    qsort(wanted, count, sizeof *wanted, compare_places);

    struct lw_cover cover = {0};
    for (unsigned i = 0; i < count && cover.count++ < LW_MAX_RUNS;) {
        int64_t start = wanted[i], room = wanted[count - 1] + 1 - (is_load ? wanted[0] : start);
        if (!is_load && !record->is_scratch)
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

static const int64_t *find_places(const struct lw_shapes *shapes, const struct lw_record *record)
{
    struct lw_unit *unit = shapes->unit;
    int64_t stride = stride_of(shapes, record->members.items[0]), scale = 0;
    const struct lw_pattern *pattern = NULL;
    if (!stride && lw_is_indexed(unit, record->base) && lw_is_uniform(shapes, LLVMGetOperand(record->base, 0))) {
        pattern = lw_pattern_of(shapes, LLVMGetOperand(record->base, 1));
        scale = (int64_t)lw_size_of(unit, LLVMGetGEPSourceElementType(record->base));
    }
    if (!pattern && (!stride || llabs(stride) > LW_INDEX_SLACK))
        return NULL;
    unsigned length = shapes->pack.lanes * shapes->pack.spans;
    int64_t *places = LW_NEW(unit->pool, int64_t, length);
    for (unsigned i = 0; i < length; i++) {
        int64_t bytes = pattern ? scale * (int32_t)(pattern->offsets[i] - pattern->offsets[0]) : stride * i;
        if (bytes % record->size || (pattern && llabs(bytes) > LW_INDEX_SLACK))
            return NULL;
        places[i] = bytes / record->size;
    }
    return places;
}

static bool has_near_places(const struct lw_shapes *shapes, const struct lw_record *record)
{
    unsigned length = shapes->pack.lanes * shapes->pack.spans;
    for (unsigned i = 0; i < length; i++)
        for (unsigned j = 0; j < i; j++) {
            int64_t distance = llabs(record->places[i] - record->places[j]);
            /* Of two lanes that store to one place, the one that is on must win, which a shuffle cannot know. */
            if ((distance + record->length) * record->size > LW_SCRATCH_MARGIN / 2 ||
                (distance < record->length && lw_opcode(record->members.items[0]) == LLVMStore))
                return false;
        }
    return true;
}

static void accept(const struct lw_shapes *shapes, struct candidate *candidate, struct lw_map *record_of)
{
    struct lw_record *record = &candidate->record;
    unsigned count = record->members.count;
    if (candidate->is_load)
        pad(shapes->unit, record);
    lw_each(LLVMValueRef, member, &record->members)
        record->is_used[lw_field_of(shapes->unit, record, member)] = true;
    record->places = find_places(shapes, record);
    if (!record->places && count == 1)
        return;
    record->is_scratch =
        record->places && lw_is_scratch(shapes->unit, record->members.items[0]) && has_near_places(shapes, record);
    record->is_dense = record->places != NULL;
    /* More runs than this would take longer than a piece for each lane. */
    unsigned most = LW_MAX(shapes->pack.lanes / 2, record->length);
    for (unsigned span = 0; span < shapes->pack.spans && record->is_dense; span++)
        record->is_dense = lw_cover_record(shapes, record, span).count <= most;
    record->is_scratch &= record->is_dense;
    lw_each(LLVMValueRef, member, &record->members)
        lw_map_set(shapes->unit->pool, record_of, member, record);
}

/* The store joins a record, and its earlier members move down to it: past the first member of any later loads. */
static void pass_again(struct lw_unit *unit, const struct lw_list *candidates, const struct candidate *stores)
{
    for (unsigned i = candidates->count; candidates->items[--i] != stores;) {
        struct candidate *loads = candidates->items[i];
        lw_each(LLVMValueRef, store, &stores->record.members)
            if (loads->is_load && !loads->is_closed && !lw_list_has(&loads->passed, store))
                pass(unit, loads, store);
    }
}

static LLVMValueRef made_at(const struct lw_map *record_of, LLVMValueRef access)
{
    const struct lw_record *record = lw_map_get(record_of, access);
    return !record ? access : record->members.items[LLVMIsALoadInst(access) ? 0 : record->members.count - 1];
}

static bool keeps_order(struct lw_unit *unit, const struct lw_block *block, const struct lw_map *record_of)
{
    struct lw_list accesses = {0};
    lw_each_instruction(later, block->ref) {
        if (!lw_is_plain_access(unit, later))
            continue;
        for (unsigned i = accesses.count - LW_MIN(accesses.count, MOST_PASSED); i < accesses.count; i++) {
            LLVMValueRef earlier = accesses.items[i];
            if ((LLVMIsAStoreInst(earlier) || LLVMIsAStoreInst(later)) &&
                !lw_comes_before(made_at(record_of, earlier), made_at(record_of, later)) &&
                lw_may_overlap(unit, earlier, later))
                return false;
        }
        lw_list_add(unit->pool, &accesses, later);
    }
    return true;
}

void lw_find_records(const struct lw_shapes *shapes, const struct lw_block *block, struct lw_map *record_of)
{
    struct lw_unit *unit = shapes->unit;
    struct lw_list candidates = {0};
    lw_each_instruction(access, block->ref) {
        if (!lw_may_read_memory(access) && !lw_may_write_memory(access))
            continue;
        bool wants_record = may_be_member(shapes, access);
        for (unsigned i = candidates.count - LW_MIN(candidates.count, MOST_OPEN); i < candidates.count; i++) {
            struct candidate *candidate = candidates.items[i];
            if (wants_record && !candidate->is_closed && join(shapes, candidate, access)) {
                wants_record = false;
                if (!candidate->is_load)
                    pass_again(unit, &candidates, candidate);
            } else if (!candidate->is_closed) {
                pass(unit, candidate, access);
            }
        }
        if (!wants_record)
            continue;
        struct candidate *candidate = LW_NEW(unit->pool, struct candidate, 1);
        struct lw_address address = lw_address_of(unit, access);
        candidate->is_load = lw_opcode(access) == LLVMLoad;
        candidate->record = (struct lw_record){.base = address.base,
                                               .lowest = address.offset,
                                               .size = (int64_t)lw_size_of(unit, lw_access_type(access)),
                                               .length = 1};
        lw_list_add(unit->pool, &candidate->record.members, access);
        lw_list_add(unit->pool, &candidates, candidate);
    }
    lw_each(struct candidate *, candidate, &candidates)
        accept(shapes, candidate, record_of);
    lw_assert(unit, keeps_order(unit, block, record_of), "accesses that may overlap keep their order");
}
