/* Two ways to do the same thing, chosen at run time. */
#include "compiler/widen/widen.h"

struct lw_fork lw_if_fast(struct lw_widener *w, LLVMValueRef condition, bool all_on)
{
    LLVMBasicBlockRef fast = lw_new_block(w->unit, "fast");
    struct lw_fork fork = {.slow = lw_new_block(w->unit, "slow"),
                           .join = lw_new_block(w->unit, "join"),
                           .masks = w->masks,
                           .all_on = w->all_on};
    LLVMBuildCondBr(w->builder, condition, fast, fork.slow);
    LLVMPositionBuilderAtEnd(w->builder, fast);
    if (all_on)
        w->masks = NULL;
    return fork;
}

void lw_else_slow(struct lw_widener *w, struct lw_fork *fork, void *const *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(values[i]) != w->unit->nothing) {
            lw_list_add(w->unit->pool, &fork->values, values[i]);
            lw_list_add(w->unit->pool, &fork->fast_forms, lw_map_get(&w->forms, values[i]));
        }
    fork->fast_end = LLVMGetInsertBlock(w->builder);
    LLVMBuildBr(w->builder, fork->join);
    LLVMPositionBuilderAtEnd(w->builder, fork->slow);
    w->masks = fork->masks;
    w->all_on = fork->all_on;
}

void lw_end_fork(struct lw_widener *w, const struct lw_fork *fork)
{
    LLVMBasicBlockRef ends[] = {fork->fast_end, LLVMGetInsertBlock(w->builder)};
    LLVMBuildBr(w->builder, fork->join);
    LLVMPositionBuilderAtEnd(w->builder, fork->join);
    w->all_on = fork->all_on;
    for (unsigned i = 0; i < fork->values.count; i++) {
        LLVMValueRef value = fork->values.items[i], *fast = fork->fast_forms.items[i];
        LLVMValueRef *slow = lw_map_get(&w->forms, value), *forms = lw_new_forms(w, value);
        for (unsigned part = 0; part < lw_distinct_parts(w, value); part++) {
            forms[part] = LLVMBuildPhi(w->builder, LLVMTypeOf(fast[part]), "");
            LLVMAddIncoming(forms[part], (LLVMValueRef[]){fast[part], slow[part]}, ends, 2);
        }
        lw_share_rows(w, value, forms);
    }
}
