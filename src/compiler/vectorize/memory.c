/* Widens each access as analysis/access.h has classified it, and does those that are scalar or contiguous.
 *
 *     if (c) x[id] = v;
 * becomes
 *     masked_store(&x[first id], v, c);
 *
 * Idle lanes write no global memory, so no other thread's store is undone, and read only from a page that a lane beside
 * them reads. Scratch memory is one thread's, and has margins, so there they may write back what they have read.
 *
 * A tested stride is compared in every lane that is on, and so assumes nothing. Streaming stores may be overtaken by
 * later ones until the fence at the end of the tiles, so they are only for kernels that can tell no other thread or
 * the host that they have written: those without atomic or volatile accesses. */
#include "abi/launch.h"
#include "compiler/analysis/address.h"
#include "compiler/analysis/speculation.h"
#include "compiler/vectorize/widen.h"

#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    PAGE = 4096,
    SHORTEST_STREAMED = 16, /* bytes: no shorter vector can be stored past the caches */
    DEEPEST = 4,            /* of the terms of an index that are extended one by one */
};

/* Of a value with a pattern, which is all binary operations on values that do not vary. `known` is memory. */
static LLVMValueRef in_first_lane(struct lw_widener *w, struct lw_map *known, LLVMValueRef value, unsigned row)
{
    if (!lw_varies(w, value))
        return lw_scalar(w, value, row);
    if (!lw_map_get(known, value)) {
        lw_apply(w->unit, LW_OPT_PATTERNS);
        LLVMOpcode opcode = lw_opcode(value) == LLVMOr && LLVMGetIsDisjoint(value) ? LLVMAdd : lw_opcode(value);
        LLVMValueRef a = in_first_lane(w, known, LLVMGetOperand(value, 0), row);
        LLVMValueRef b = in_first_lane(w, known, LLVMGetOperand(value, 1), row);
        lw_map_set(w->unit->pool, known, value, LLVMBuildBinOp(w->builder, opcode, a, b, ""));
    }
    return lw_map_get(known, value);
}

/* The index in 64 bits. Where the first lane makes the access, its sums did not overflow, and extending their terms
 * lets LLVM fold the constants into the address and step pointers through loops. */
static LLVMValueRef extended(struct lw_widener *w, LLVMValueRef index, unsigned row, unsigned depth)
{
    LLVMOpcode opcode = lw_opcode(index);
    bool is_exact =
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) && LLVMGetNSW(index);
    bool is_scalar_of_pack = !lw_varies(w, index) && !lw_is_uniform(w->shapes, index);
    if (!is_exact || w->masks || depth > DEEPEST || !is_scalar_of_pack)
        return LLVMBuildSExt(w->builder, in_first_lane(w, &(struct lw_map){0}, index, row), w->unit->i64, "");
    LLVMValueRef a = extended(w, LLVMGetOperand(index, 0), row, depth + 1);
    return LLVMBuildBinOp(w->builder, opcode, a, extended(w, LLVMGetOperand(index, 1), row, depth + 1), "");
}

int64_t lw_stride_of(const struct lw_widener *w, LLVMValueRef access)
{
    if (w->tested)
        return w->tested->stride;
    return lw_shape_of(w->shapes, lw_pointer_of(access)).stride;
}

LLVMValueRef lw_row_address(struct lw_widener *w, LLVMValueRef access, unsigned row)
{
    struct lw_address address = lw_address_of(w->unit, access);
    LLVMValueRef base = address.base;
    if (w->tested)
        return lw_offset(w->unit, w->tested->bases[row], address.offset);
    if (!lw_is_indexed(w->unit, base))
        return lw_offset(w->unit, lw_scalar(w, base, row), address.offset);
    base = lw_element_at(w->unit, LLVMGetGEPSourceElementType(base), lw_scalar(w, LLVMGetOperand(base, 0), row),
                         extended(w, LLVMGetOperand(base, 1), row, 0));
    return lw_offset(w->unit, base, address.offset);
}

/* A row with no lane on may have any address, so it gets one in the margin of private memory. */
static LLVMValueRef harmless_if_idle(struct lw_widener *w, LLVMValueRef access, unsigned row)
{
    LLVMValueRef address = lw_row_address(w, access, row);
    LLVMValueRef harmless = lw_offset(w->unit, w->frame->private_memory, -LW_SCRATCH_MARGIN / 2);
    harmless = LLVMBuildPointerCast(w->builder, harmless, LLVMTypeOf(address), "");
    return LLVMBuildSelect(w->builder, lw_any_on(w, &w->masks[(size_t)row * w->spans], w->spans), address, harmless,
                           "");
}

LLVMValueRef lw_scratch_address(struct lw_widener *w, LLVMValueRef access, unsigned row)
{
    return w->masks && w->rows > 1 ? harmless_if_idle(w, access, row) : lw_row_address(w, access, row);
}

static void access_by_row(struct lw_widener *w, LLVMValueRef access)
{
    bool may_be_idle = w->masks && lw_shape_of(w->shapes, access).by_row;
    LLVMValueRef *forms = lw_new_forms(w, access);
    for (unsigned row = 0; row < lw_distinct_parts(w, access); row++) {
        LLVMValueRef operands[2] = {lw_scalar(w, LLVMGetOperand(access, 0), row)};
        operands[lw_pointer_index(access)] =
            may_be_idle ? harmless_if_idle(w, access, row) : lw_row_address(w, access, row);
        forms[row] = lw_copy_with(w, access, operands);
        if (may_be_idle)
            lw_drop_promises(forms[row]);
    }
    lw_share_rows(w, access, forms);
}

static LLVMValueRef in_memory_order(struct lw_widener *w, LLVMValueRef vector, int64_t stride)
{
    int picks[LW_MAX_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
        picks[lane] = (int)(w->lanes - 1 - lane);
    return stride > 0 ? vector : lw_shuffle(w->unit, vector, NULL, picks, w->lanes);
}

enum masking {
    UNMASKED,
    STREAMED, /* unmasked, and past the caches */
    BLENDED,  /* idle lanes read the memory beside; a store, which must be to scratch memory, writes it back */
    BY_HARDWARE,
};

static LLVMValueRef access_vector(struct lw_widener *w, LLVMValueRef access, LLVMValueRef at, unsigned part,
                                  enum masking masking)
{
    int64_t stride = lw_stride_of(w, access);
    LLVMTypeRef type = lw_wide_type(w, lw_access_type(access));
    unsigned alignment = (unsigned)LW_MIN(LLVMGetAlignment(access), lw_size_of(w->unit, lw_access_type(access)));
    LLVMValueRef mask = masking > STREAMED ? in_memory_order(w, w->masks[part], stride) : NULL, result;
    at = lw_offset(w->unit, at, stride * (part % w->spans * w->lanes + (stride > 0 ? 0 : w->lanes - 1)));
    if (lw_opcode(access) == LLVMLoad) {
        if (masking == BY_HARDWARE)
            return in_memory_order(w, lw_build_masked_load(w->builder, type, at, alignment, lw_spread(w, mask, type)),
                                   stride);
        result = lw_load(w->unit, type, at, alignment);
        LLVMSetVolatile(result, LLVMGetVolatile(access));
        return in_memory_order(w, result, stride);
    }
    LLVMValueRef value = in_memory_order(w, lw_vector(w, LLVMGetOperand(access, 0), part), stride);
    if (masking == BY_HARDWARE)
        return lw_build_masked_store(w->builder, value, at, alignment, lw_spread(w, mask, type));
    if (masking == BLENDED) {
        /* Volatile, or LLVM would make this a masked store again, which some CPUs are slow at. */
        LLVMValueRef old = lw_load(w->unit, type, at, alignment);
        LLVMSetVolatile(old, true);
        value = lw_blend(w, mask, value, old);
    }
    result = lw_store(w->unit, value, at,
                      masking == STREAMED ? (unsigned)LW_MIN(lw_size_of(w->unit, type), CACHE_LINE) : alignment);
    if (masking == STREAMED)
        lw_mark(w->unit, result, "nontemporal", (LLVMValueRef[]){lw_int(w->unit->i32, 1)}, 1);
    LLVMSetVolatile(result, LLVMGetVolatile(access));
    return result;
}

static void access_vectors(struct lw_widener *w, LLVMValueRef access, enum masking masking)
{
    LLVMValueRef *forms = lw_new_forms(w, access), row_address = NULL;
    for (unsigned part = 0; part < lw_distinct_parts(w, access); part++) {
        if (part % w->spans == 0)
            row_address = (masking == BLENDED ? lw_scratch_address : lw_row_address)(w, access, part / w->spans);
        forms[part] = access_vector(w, access, row_address, part, masking);
    }
    lw_share_rows(w, access, forms);
}

/* Whole cache lines of a large output need not be read before they are written. */
static bool may_stream(const struct lw_widener *w, LLVMValueRef access)
{
    int64_t stride = lw_stride_of(w, access);
    bool fills_lines = w->shapes->pack.speculative && stride * w->lanes >= SHORTEST_STREAMED &&
                       stride * w->lanes * w->spans >= CACHE_LINE;
    return w->unit->flags & LW_CODE_STREAMS && fills_lines &&
           lw_is_output(w->unit, w->shapes->graph->function, access) && lw_apply(w->unit, LW_OPT_STREAM);
}

static void access_unmasked(struct lw_widener *w, LLVMValueRef access)
{
    if (!may_stream(w, access)) {
        access_vectors(w, access, UNMASKED);
        return;
    }
    LLVMValueRef bits = lw_int(w->unit->i64, 0);
    for (unsigned row = 0; row < w->rows; row++)
        bits = LLVMBuildOr(w->builder, LLVMBuildPtrToInt(w->builder, lw_row_address(w, access, row), w->unit->i64, ""),
                           bits, "");
    bits = LLVMBuildAnd(w->builder, bits, lw_int(w->unit->i64, CACHE_LINE - 1), "");
    struct lw_versions versions = lw_if_fast(w, LLVMBuildIsNull(w->builder, bits, ""), false);
    access_vectors(w, access, STREAMED);
    lw_else_slow(w, &versions, NULL, 0);
    access_vectors(w, access, UNMASKED);
    lw_end_versions(w, &versions);
    w->frame->has_streamed = true;
}

/* Whether each row lies within one page. A lane that is on shows that the page can be read. */
static LLVMValueRef stays_in_pages(struct lw_widener *w, LLVMValueRef access)
{
    LLVMTypeRef i64 = w->unit->i64;
    int64_t stride = lw_stride_of(w, access), length = llabs(stride) * w->lanes * w->spans;
    LLVMValueRef changes = lw_int(i64, 0);
    for (unsigned row = 0; row * w->spans < lw_distinct_parts(w, access); row++) {
        LLVMValueRef low = LLVMBuildPtrToInt(w->builder, lw_scratch_address(w, access, row), i64, "");
        low = LLVMBuildAdd(w->builder, low, lw_int(i64, stride > 0 ? 0 : -stride - length), "");
        LLVMValueRef high = LLVMBuildAdd(w->builder, low, lw_int(i64, length - 1), "");
        changes = LLVMBuildOr(w->builder, changes, LLVMBuildXor(w->builder, low, high, ""), "");
    }
    return LLVMBuildICmp(w->builder, LLVMIntULT, changes, lw_int(i64, PAGE), "");
}

/* AVX has a masked load, but in virtual machines that qemu emulates its idle lanes fault. */
static void load_without_mask_instruction(struct lw_widener *w, LLVMValueRef load)
{
    struct lw_versions versions =
        lw_if_fast(w, LLVMBuildOr(w->builder, stays_in_pages(w, load), lw_all_on(w), ""), false);
    access_vectors(w, load, BLENDED);
    lw_else_slow(w, &versions, (void *[]){load}, 1);
    lw_lane_by_lane(w, load);
    lw_end_versions(w, &versions);
}

static void access_exactly(struct lw_widener *w, LLVMValueRef access)
{
    struct lw_versions versions = lw_if_fast(w, lw_all_on(w), true);
    access_vectors(w, access, UNMASKED);
    lw_else_slow(w, &versions, (void *[]){access}, 1);
    if (w->unit->target->abilities & LW_HAS_MASKED_STORE && lw_size_of(w->unit, lw_access_type(access)) >= 4 &&
        !lw_is_vector(lw_access_type(access)) && !LLVMGetVolatile(access))
        access_vectors(w, access, BY_HARDWARE);
    else
        lw_lane_by_lane(w, access);
    lw_end_versions(w, &versions);
}

static void access_contiguous(struct lw_widener *w, LLVMValueRef access)
{
    /* A row of the work-items' own vectors may be longer than the margins. */
    bool is_short = !lw_is_vector(lw_access_type(access));
    if (!w->masks)
        access_unmasked(w, access);
    else if (w->unit->target->abilities & LW_HAS_MASK_REGISTERS && !LLVMGetVolatile(access))
        access_vectors(w, access, BY_HARDWARE);
    else if (is_short && lw_is_scratch(w->unit, access))
        access_vectors(w, access, BLENDED);
    else if (is_short && lw_opcode(access) == LLVMLoad && !LLVMGetVolatile(access))
        load_without_mask_instruction(w, access);
    else
        access_exactly(w, access);
}

LLVMValueRef lw_test_stride(struct lw_widener *w, LLVMValueRef access, struct lw_tested *tested)
{
    LLVMValueRef base = lw_address_of(w->unit, access).base, index = LLVMGetOperand(base, 1);
    LLVMTypeRef element = LLVMGetGEPSourceElementType(base);
    int64_t step = tested->stride / (int64_t)lw_size_of(w->unit, element);
    LLVMValueRef strays[LW_MAX_PARTS], first = NULL;
    unsigned parts = w->masks ? w->parts : lw_distinct_parts(w, index);
    for (unsigned part = 0; part < parts; part++) {
        LLVMValueRef indices = LLVMBuildFreeze(w->builder, lw_vector(w, index, part), "");
        if (part % w->spans == 0) {
            first = LLVMBuildExtractElement(w->builder, indices, lw_int(w->unit->i64, 0), "");
            for (unsigned row = part / w->spans; row < w->rows; row++)
                tested->bases[row] = lw_element_at(w->unit, element, lw_scalar(w, LLVMGetOperand(base, 0), 0), first);
        }
        LLVMValueRef steps = lw_ramp(w->unit->i32, w->lanes, step * (part % w->spans) * w->lanes, step);
        LLVMValueRef wanted = LLVMBuildAdd(w->builder, lw_splat(w->unit, first, w->lanes), steps, "");
        strays[part] = LLVMBuildICmp(w->builder, LLVMIntNE, indices, wanted, "");
        strays[part] = w->masks ? LLVMBuildAnd(w->builder, strays[part], w->masks[part], "") : strays[part];
    }
    return LLVMBuildNot(w->builder, lw_any_on(w, strays, parts), "");
}

static void access_anywhere(struct lw_widener *w, LLVMValueRef access)
{
    (lw_opcode(access) == LLVMLoad ? lw_gather : lw_scatter)(w, access);
}

static void access_tested(struct lw_widener *w, LLVMValueRef access, int64_t size)
{
    struct lw_tested tested = {.stride = size};
    lw_apply(w->unit, LW_OPT_TEST_STRIDES);
    struct lw_versions versions = lw_if_fast(w, lw_test_stride(w, access, &tested), false);
    w->tested = &tested;
    access_contiguous(w, access);
    w->tested = NULL;
    lw_else_slow(w, &versions, (void *[]){access}, 1);
    access_anywhere(w, access);
    lw_end_versions(w, &versions);
}

void lw_widen_access(struct lw_widener *w, LLVMValueRef access)
{
    struct lw_access_plan how = lw_classify_access(w->shapes, &w->groups, access);
    if (lw_slow_access_name(how.kind, access))
        lw_explain(w, access, lw_slow_access_name(how.kind, access));
    switch (how.kind) {
    case LW_ONE_ADDRESS:
        access_by_row(w, access);
        break;
    case LW_CONTIGUOUS:
        access_contiguous(w, access);
        break;
    case LW_LIKELY_RUN:
        access_tested(w, access, how.size);
        break;
    case LW_BUTTERFLY:
        lw_widen_butterfly(w, access, &how.butterfly);
        break;
    case LW_DENSE_GROUP:
    case LW_SPARSE_GROUP:
        lw_widen_interleaved(w, access, how.group);
        break;
    case LW_CROSSWISE:
        lw_widen_crosswise(w, access);
        break;
    case LW_SCATTERED:
        if (lw_stride_by_ones(w->shapes, access) == how.size)
            access_tested(w, access, how.size);
        else
            access_anywhere(w, access);
        break;
    case LW_SHARED_ATOMIC:
        lw_widen_shared_atomic(w, access);
        break;
    case LW_EACH_LANE:
        lw_widen_each_lane(w, access);
    }
}
