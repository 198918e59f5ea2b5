/* Moves records of bytes or shorts as one integer for each lane, and takes the fields out with shifts.
 *
 *     r = p[4 * id]; g = p[4 * id + 1];
 * becomes
 *     word = ((uint *)p)[id]; r = word & 255; g = word >> 8 & 255;
 *
 * It reads nothing before the first lane's first field or past the last lane's last, and writes only whole records. */
#include "compiler/vectorize/interleaved.h"

static LLVMTypeRef integers(const struct lw_mover *mover, int64_t bytes)
{
    return lw_wide_type(mover->w, LLVMIntTypeInContext(mover->w->unit->context, 8 * (unsigned)bytes));
}

LLVMValueRef lw_join_fields(const struct lw_mover *mover, LLVMTypeRef word, unsigned first, unsigned count)
{
    struct lw_widener *w = mover->w;
    LLVMTypeRef type = lw_wide_type(w, word);
    LLVMValueRef words = LLVMConstNull(type);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef field = lw_reinterpret(w->unit, mover->fields[first + i], integers(mover, mover->group->size));
        field = LLVMBuildShl(w->builder, LLVMBuildZExt(w->builder, field, type, ""),
                             lw_int(type, 8 * mover->group->size * i), "");
        words = LLVMBuildOr(w->builder, words, field, "");
    }
    return words;
}

void lw_split_fields(struct lw_mover *mover, LLVMValueRef words, unsigned first, unsigned count)
{
    struct lw_widener *w = mover->w;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef field =
            LLVMBuildLShr(w->builder, words, lw_int(LLVMTypeOf(words), 8 * mover->group->size * i), "");
        field = LLVMBuildTrunc(w->builder, field, integers(mover, mover->group->size), "");
        mover->fields[first + i] = lw_reinterpret(w->unit, field, lw_wide_type(w, mover->element));
    }
}

static LLVMValueRef place_of_part(const struct lw_mover *mover)
{
    const struct lw_widener *w = mover->w;
    return lw_offset(w->unit, mover->row_address,
                     mover->start + (int64_t)(mover->part % w->spans * w->lanes * mover->group->word));
}

/* The end of the row's last record may lie outside the object, so the lanes before it are read a little early. */
void lw_read_words(struct lw_mover *mover)
{
    struct lw_widener *w = mover->w;
    const struct lw_interleaved *group = mover->group;
    LLVMTypeRef type = integers(mover, group->word), half = LLVMVectorType(LLVMGetElementType(type), w->lanes / 2);
    int64_t gap = mover->part % w->spans == w->spans - 1 ? group->word - group->length * group->size : 0;
    LLVMValueRef at = place_of_part(mover);
    if (!gap) {
        lw_split_fields(mover, lw_load(w->unit, type, at, 1), 0, group->length);
        return;
    }
    LLVMValueRef late = lw_load(w->unit, half, lw_offset(w->unit, at, w->lanes / 2 * group->word - gap), 1);
    LLVMValueRef halves[] = {lw_load(w->unit, half, at, 1), LLVMBuildLShr(w->builder, late, lw_int(half, 8 * gap), "")};
    lw_split_fields(mover, lw_concatenate(w->unit, halves, 2), 0, group->length);
}

void lw_write_words(struct lw_mover *mover)
{
    LLVMTypeRef word = LLVMGetElementType(integers(mover, mover->group->word));
    lw_store(mover->w->unit, lw_join_fields(mover, word, 0, mover->group->length), place_of_part(mover), 1);
}
