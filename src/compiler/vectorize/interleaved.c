/* Reads and writes interleaved groups. Those that are not moved as runs are moved up to 16 or 32 bytes a lane, and
 * transposed.
 *
 *     x = p[id].x; y = p[id].y;
 * becomes
 *     (x, y) = transpose(p[first], p[first + 1], ...)
 *
 * analysis/interleaving.c says why the members may be made together. Unless all lanes are on, or the memory is
 * scratch, stores are made one by one, so that an idle lane undoes no other thread's. */
#include "compiler/vectorize/interleaved.h"

#include "compiler/analysis/address.h"

/* Of words or double words, in 16 bytes. */
static unsigned square_side(const struct lw_mover *mover)
{
    return mover->group->size == 8 ? 2 : 4;
}

/* Interleaves the low or high halves of each 16 bytes of two vectors, `group` elements at a time: x86's unpack. */
static LLVMValueRef unpack(const struct lw_mover *mover, LLVMValueRef a, LLVMValueRef b, unsigned group, bool high)
{
    unsigned lanes = mover->w->lanes, block = square_side(mover);
    int picks[LW_MAX_LANES];
    for (unsigned i = 0; i < lanes; i++) {
        unsigned at = i % block, source = at / group / 2 * group + at % group + (high ? block / 2 : 0);
        picks[i] = (int)(i - at + source + (at / group % 2 ? lanes : 0));
    }
    return lw_shuffle(mover->w->unit, a, b, picks, lanes);
}

/* Transposes each square of 4 words, or of 2 double words, that the vectors hold side by side. */
static void transpose(const struct lw_mover *mover, const LLVMValueRef *in, LLVMValueRef *out)
{
    for (unsigned high = 0; high < 2; high++) {
        LLVMValueRef front = unpack(mover, in[0], in[1], 1, high);
        if (mover->group->size == 8) {
            out[high] = front;
            continue;
        }
        LLVMValueRef back = unpack(mover, in[2], in[3], 1, high);
        out[2 * (size_t)high] = unpack(mover, front, back, 2, false);
        out[2 * (size_t)high + 1] = unpack(mover, front, back, 2, true);
    }
}

/* The pieces of every `block`th lane lie in one row. These are the 16 bytes from field `first` on of each. */
static LLVMValueRef cut_row(const struct lw_mover *mover, LLVMValueRef pieces, unsigned length, unsigned first)
{
    unsigned block = square_side(mover);
    int picks[LW_MAX_LANES];
    for (unsigned i = 0; i < mover->w->lanes; i++)
        picks[i] = first + i % block < length ? (int)(i / block * length + first + i % block) : -1;
    return lw_shuffle(mover->w->unit, pieces, NULL, picks, mover->w->lanes);
}

/* These two move `count` fields from `first` on, which are 8, 16 or 32 bytes, for each lane. */
static void load_block(struct lw_mover *mover, struct lw_places *places, unsigned first, unsigned count)
{
    struct lw_widener *w = mover->w;
    unsigned block = square_side(mover), squares = w->lanes / block, length = LW_MAX(count, block);
    LLVMValueRef joined[4] = {0}, rows[4] = {0}, columns[4] = {0}, pieces[LW_MAX_LANES];
    for (unsigned i = 0; i < block; i++) {
        for (unsigned square = 0; square < squares; square++) {
            LLVMValueRef at =
                lw_offset(w->unit, lw_place_of_lane(w, places, square * block + i), first * mover->group->size);
            pieces[square] = lw_load(w->unit, LLVMVectorType(mover->element, count), at, 1);
            if (count < block)
                pieces[square] = lw_shuffle(w->unit, pieces[square], NULL, (const int[]){0, 1, -1, -1}, block);
        }
        joined[i] = lw_concatenate(w->unit, pieces, squares);
    }
    for (unsigned done = 0; done < count; done += block) {
        for (unsigned i = 0; i < block; i++)
            rows[i] = cut_row(mover, joined[i], length, done);
        transpose(mover, rows, columns);
        for (unsigned i = 0; i < LW_MIN(count, block); i++)
            mover->fields[first + done + i] = columns[i];
    }
}

static void store_block(struct lw_mover *mover, struct lw_places *places, unsigned first, unsigned count)
{
    struct lw_widener *w = mover->w;
    unsigned block = square_side(mover);
    LLVMValueRef rows[2][4] = {0}, columns[4] = {0};
    for (unsigned done = 0; done < count; done += block) {
        for (unsigned i = 0; i < block; i++)
            columns[i] = mover->fields[first + done + i % count];
        transpose(mover, columns, rows[done / block]);
    }
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        int picks[LW_MAX_FIELDS];
        for (unsigned i = 0; i < count; i++)
            picks[i] = (int)(i / block * w->lanes + lane / block * block + i % block);
        LLVMValueRef at = lw_offset(w->unit, lw_place_of_lane(w, places, lane), first * mover->group->size);
        lw_store(w->unit, lw_shuffle(w->unit, rows[0][lane % block], rows[1][lane % block], picks, count), at, 1);
    }
}

/* Moves `count` fields from `first` on as one scalar for each lane. */
static void move_word(struct lw_mover *mover, struct lw_places *places, unsigned first, unsigned count)
{
    struct lw_widener *w = mover->w;
    struct lw_unit *unit = w->unit;
    bool is_load = lw_opcode(mover->leader) == LLVMLoad;
    LLVMTypeRef word =
        count > 1 ? LLVMIntTypeInContext(unit->context, 8 * count * (unsigned)mover->group->size) : mover->element;
    LLVMValueRef vector = is_load     ? LLVMConstNull(lw_wide_type(w, word))
                          : count > 1 ? lw_join_fields(mover, word, first, count)
                                      : mover->fields[first];
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef at = lw_offset(unit, lw_place_of_lane(w, places, lane), first * mover->group->size);
        if (is_load)
            vector = lw_set_lane(w, vector, lane, lw_load(unit, word, at, 1));
        else
            lw_store(unit, LLVMBuildExtractElement(w->builder, vector, lw_int(unit->i64, lane), ""), at, 1);
    }
    if (is_load && count > 1)
        lw_split_fields(mover, vector, first, count);
    else if (is_load)
        mover->fields[first] = vector;
}

/* How many fields from `first` on to move as one piece. Loads may take unused fields between used ones. */
static unsigned piece_length(const struct lw_mover *mover, unsigned first)
{
    bool is_load = lw_opcode(mover->leader) == LLVMLoad;
    /* Half a register is inserted as cheaply as a quarter. */
    unsigned bytes = mover->group->size < 4 ? 4 : LW_MAX(mover->w->unit->target->register_bytes / 2, 16);
    for (unsigned count = bytes / (unsigned)mover->group->size; count > 1; count /= 2) {
        unsigned used = 0;
        for (unsigned i = first; i < first + count && i < mover->group->length; i++)
            used += mover->group->is_used[i];
        if (first + count <= mover->group->length &&
            (is_load ? used > (count * mover->group->size > 16 ? count / 2 : 1) : used == count))
            return count;
    }
    return 1;
}

static struct lw_places find_places(const struct lw_mover *mover)
{
    struct lw_widener *w = mover->w;
    if (!mover->row_address)
        return lw_find_places(w, mover->leader, mover->part, mover->start);
    LLVMValueRef indices[LW_MAX_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
        indices[lane] = lw_int(w->unit->i64, mover->group->places[mover->part % w->spans * w->lanes + lane]);
    return (struct lw_places){lw_offset(w->unit, mover->row_address, mover->start), mover->element,
                              LLVMConstVector(indices, w->lanes), NULL};
}

static void move_by_lane(struct lw_mover *mover)
{
    const struct lw_interleaved *group = mover->group;
    struct lw_places places = find_places(mover);
    for (unsigned field = 0, count; field < group->length; field += count) {
        count = mover->group->is_used[field] ? piece_length(mover, field) : 1;
        if (count > 1 && group->size >= 4)
            (lw_opcode(mover->leader) == LLVMLoad ? load_block : store_block)(mover, &places, field, count);
        else if (mover->group->is_used[field])
            move_word(mover, &places, field, count);
    }
}

/* Squares of 16 bytes take fewer shuffles than a run, unless the CPU can permute across two whole registers. */
static bool prefers_run(const struct lw_mover *mover)
{
    const struct lw_interleaved *group = mover->group;
    int64_t bytes = group->length * group->size;
    if (!group->is_dense || !mover->row_address)
        return false;
    if (group->size < 4 || bytes % 16 || mover->w->masks)
        return true;
    return mover->w->unit->target->abilities & LW_HAS_WIDE_PERMUTE && group->length <= 4;
}

static void move(struct lw_widener *w, const struct lw_interleaved *group, LLVMValueRef leader)
{
    struct lw_unit *unit = w->unit;
    bool is_load = lw_opcode(leader) == LLVMLoad;
    struct lw_mover mover = {.w = w, .group = group, .leader = leader, .element = lw_access_type(leader)};
    mover.start = group->lowest - lw_address_of(unit, leader).offset;
    unsigned parts = 0;
    lw_each(LLVMValueRef, member, &group->members) {
        parts = LW_MAX(parts, lw_distinct_parts(w, member));
        lw_new_forms(w, member);
    }
    for (; mover.part < parts; mover.part++) {
        if (group->places && (!w->masks || group->is_scratch) && mover.part % w->spans == 0)
            mover.row_address = lw_scratch_address(w, leader, mover.part / w->spans);
        for (unsigned i = 0; !is_load && i < group->members.count; i++)
            mover.fields[lw_field_of(unit, group, group->members.items[i])] =
                lw_reinterpret(unit, lw_vector(w, LLVMGetOperand(group->members.items[i], 0), mover.part),
                               lw_wide_type(w, mover.element));
        if (group->word && !w->masks)
            (is_load ? lw_read_words : lw_write_words)(&mover);
        else if (!prefers_run(&mover))
            move_by_lane(&mover);
        else
            (is_load ? lw_read_runs : lw_write_runs)(&mover);
        for (unsigned i = 0; is_load && i < group->members.count; i++) {
            LLVMValueRef member = group->members.items[i], *forms = lw_map_get(&w->forms, member);
            forms[mover.part] = lw_reinterpret(unit, mover.fields[lw_field_of(unit, group, member)],
                                               lw_wide_type(w, LLVMTypeOf(member)));
        }
    }
    lw_each(LLVMValueRef, member, &group->members)
        lw_share_rows(w, member, lw_map_get(&w->forms, member));
}

void lw_widen_crosswise(struct lw_widener *w, LLVMValueRef access)
{
    struct lw_interleaved rows = {.size = (int64_t)lw_size_of(w->unit, lw_access_type(access)), .length = w->rows};
    struct lw_mover mover = {.w = w, .group = &rows, .leader = access, .element = lw_access_type(access)};
    LLVMValueRef *forms = lw_new_forms(w, access);
    lw_apply(w->unit, LW_OPT_TRANSPOSE_ROWS);
    for (; mover.part < w->spans; mover.part++) {
        for (unsigned row = 0; row < w->rows; row++) {
            rows.is_used[row] = true;
            if (LLVMIsAStoreInst(access))
                mover.fields[row] = lw_vector(w, LLVMGetOperand(access, 0), row * w->spans + mover.part);
        }
        move_by_lane(&mover);
        for (unsigned row = 0; LLVMIsALoadInst(access) && row < w->rows; row++)
            forms[row * w->spans + mover.part] = mover.fields[row];
    }
}

void lw_widen_interleaved(struct lw_widener *w, LLVMValueRef access, const struct lw_interleaved *group)
{
    bool is_load = lw_opcode(access) == LLVMLoad;
    lw_apply(w->unit, LW_OPT_INTERLEAVED_GROUPS);
    if (access != group->members.items[is_load ? 0 : group->members.count - 1])
        return;
    if (!w->masks || group->is_scratch || (is_load && !group->places)) {
        move(w, group, access);
        return;
    }
    struct lw_versions versions = lw_if_fast(w, lw_all_on(w), true);
    move(w, group, access);
    lw_else_slow(w, &versions, group->members.items, group->members.count);
    if (is_load)
        move(w, group, access);
    else
        lw_each(LLVMValueRef, member, &group->members)
            (lw_has_masked_scatter(w, member) ? lw_scatter : lw_lane_by_lane)(w, member);
    lw_end_versions(w, &versions);
}
