/* Two ways to do the same thing, chosen at run time. */
#include "compiler/vectorize/widen.h"

struct lw_versions lw_if_fast(struct lw_widener *w, LLVMValueRef condition, bool all_on)
{
    LLVMBasicBlockRef fast = lw_new_block(w->unit, "fast");
    struct lw_versions versions = {.slow = lw_new_block(w->unit, "slow"),
                                   .join = lw_new_block(w->unit, "join"),
                                   .masks = w->masks,
                                   .all_on = w->all_on};
    LLVMBuildCondBr(w->builder, condition, fast, versions.slow);
    LLVMPositionBuilderAtEnd(w->builder, fast);
    if (all_on)
        w->masks = NULL;
    return versions;
}

void lw_else_slow(struct lw_widener *w, struct lw_versions *versions, void *const *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(values[i]) != w->unit->nothing) {
            lw_list_add(w->unit->pool, &versions->values, values[i]);
            lw_list_add(w->unit->pool, &versions->fast_forms, lw_map_get(&w->forms, values[i]));
        }
    versions->fast_end = LLVMGetInsertBlock(w->builder);
    LLVMBuildBr(w->builder, versions->join);
    LLVMPositionBuilderAtEnd(w->builder, versions->slow);
    w->masks = versions->masks;
    w->all_on = versions->all_on;
}

void lw_end_versions(struct lw_widener *w, const struct lw_versions *versions)
{
    LLVMBasicBlockRef ends[] = {versions->fast_end, LLVMGetInsertBlock(w->builder)};
    LLVMBuildBr(w->builder, versions->join);
    LLVMPositionBuilderAtEnd(w->builder, versions->join);
    w->all_on = versions->all_on;
    for (unsigned i = 0; i < versions->values.count; i++) {
        LLVMValueRef value = versions->values.items[i], *fast = versions->fast_forms.items[i];
        LLVMValueRef *slow = lw_map_get(&w->forms, value), *forms = lw_new_forms(w, value);
        for (unsigned part = 0; part < lw_distinct_parts(w, value); part++) {
            forms[part] = LLVMBuildPhi(w->builder, LLVMTypeOf(fast[part]), "");
            LLVMAddIncoming(forms[part], (LLVMValueRef[]){fast[part], slow[part]}, ends, 2);
        }
        lw_share_rows(w, value, forms);
    }
}
