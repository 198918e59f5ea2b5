/* Moves a butterfly (analysis/pattern.h) as whole vectors and a permutation, which is its own inverse.
 *
 *     a[id ^ partner]
 * becomes
 *     permute(a[(first ^ partner) & -lanes ...],  lane ^ partner)
 *
 * With all lanes on, it touches just their elements. Under a mask it writes back what idle lanes have read, so there
 * it is used only for scratch memory, which no other thread sees. */
#include "compiler/analysis/address.h"
#include "compiler/analysis/pattern.h"
#include "compiler/vectorize/widen.h"

/* LLVM finds the permute instruction in these. */
static LLVMValueRef permute(struct lw_widener *w, LLVMValueRef vector, LLVMValueRef partner)
{
    struct lw_unit *unit = w->unit;
    LLVMValueRef within = LLVMBuildAnd(w->builder, partner, lw_int(unit->i32, w->lanes - 1), "");
    LLVMValueRef sources =
        LLVMBuildXor(w->builder, lw_splat(unit, within, w->lanes), lw_ramp(unit->i32, w->lanes, 0, 1), "");
    /* Without this, LLVM would compute each lane's source by itself. */
    sources = lw_conceal(unit, sources);
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(vector));
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        LLVMValueRef source = LLVMBuildExtractElement(w->builder, sources, lw_int(unit->i64, lane), "");
        result = lw_set_lane(w, result, lane, LLVMBuildExtractElement(w->builder, vector, source, ""));
    }
    return result;
}

static LLVMValueRef run_address(struct lw_widener *w, LLVMValueRef access, const struct lw_butterfly *butterfly,
                                unsigned part)
{
    struct lw_address address = lw_address_of(w->unit, access);
    LLVMValueRef index = LLVMBuildXor(w->builder, lw_lane_of(w, butterfly->id, part, 0),
                                      lw_scalar(w, butterfly->partner, part / w->spans), "");
    index = LLVMBuildAnd(w->builder, index, lw_int(w->unit->i32, -(int64_t)w->lanes), "");
    if (butterfly->addend)
        index = LLVMBuildAdd(w->builder, index, lw_scalar(w, butterfly->addend, part / w->spans), "");
    LLVMValueRef root = lw_scalar(w, LLVMGetOperand(address.base, 0), 0);
    return lw_offset(w->unit, lw_element_at(w->unit, lw_access_type(access), root, index), address.offset);
}

void lw_widen_butterfly(struct lw_widener *w, LLVMValueRef access, const struct lw_butterfly *butterfly)
{
    lw_apply(w->unit, LW_OPT_PATTERNS);
    LLVMTypeRef type = lw_wide_type(w, lw_access_type(access)), words = lw_wide_type(w, w->unit->i32);
    LLVMValueRef *forms = lw_new_forms(w, access);
    for (unsigned part = 0; part < lw_distinct_parts(w, access); part++) {
        LLVMValueRef at = run_address(w, access, butterfly, part);
        LLVMValueRef partner = lw_scalar(w, butterfly->partner, part / w->spans);
        if (LLVMIsALoadInst(access)) {
            forms[part] = permute(w, lw_load(w->unit, type, at, 1), partner);
            continue;
        }
        LLVMValueRef value = permute(w, lw_vector(w, LLVMGetOperand(access, 0), part), partner);
        if (w->masks) {
            LLVMValueRef mask = permute(w, LLVMBuildSExt(w->builder, w->masks[part], words, ""), partner);
            value = lw_blend(w, LLVMBuildIsNotNull(w->builder, mask, ""), value, lw_load(w->unit, type, at, 1));
        }
        lw_store(w->unit, value, at, 1);
    }
    lw_share_rows(w, access, forms);
}
