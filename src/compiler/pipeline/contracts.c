#include "compiler/pipeline/contracts.h"

#include "compiler/ir/primitive.h"

static bool is_defined(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    (void)unit, (void)function;
    LLVMOpcode opcode = lw_opcode(value);
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)
        return !LLVMGetNSW(value) && !LLVMGetNUW(value);
    return opcode != LLVMFPToUI && (!LLVMCanValueUseFastMathFlags(value) || !LLVMGetFastMathFlags(value));
}

static bool is_inlined(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    return function == unit->kernel || lw_primitive_of(unit, value) != LW_BARRIER;
}

static bool is_scalarized(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    return function != unit->kernel || lw_width(unit) == 1 || unit->keeps_vectors || !LLVMIsABinaryOperator(value) ||
           !lw_is_vector(LLVMTypeOf(value));
}

static bool is_placed(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    return function != unit->kernel || !LLVMIsAAllocaInst(value);
}

static bool is_split(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    return !lw_is_stop(lw_primitive_of(unit, value)) || !lw_list_has(&unit->regions, function);
}

static bool is_wide(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value)
{
    (void)function;
    return !lw_primitive_of(unit, value);
}

static const struct contract {
    enum lw_ir_form form;
    bool is_state; /* the unit holds more of it than the IR shows, so a pass must have given it */
    bool (*holds_for)(struct lw_unit *unit, LLVMValueRef function, LLVMValueRef value);
    const char *rule;
} contracts[] = {
    {LW_DEFINED, false, is_defined, "no operation yields poison (define-values)"},
    {LW_INLINED, false, is_inlined, "only the kernel has barriers (inline-calls)"},
    {LW_ARRANGED, true, NULL, "the work-item loops are chosen (arrange-work-items)"},
    {LW_SCALARIZED, false, is_scalarized, "no arithmetic has a vector type (scalarize)"},
    {LW_PLACED, false, is_placed, "the kernel has no variables (place-private)"},
    {LW_SPLIT, true, is_split, "there are regions without barriers (split-barriers)"},
    {LW_ORIENTED, true, NULL, "the lanes have a dimension (choose-lanes)"},
    {LW_PLANNED, true, NULL, "the regions have packs (plan-packs)"},
    {LW_FRAMED, true, NULL, "there is an entry function (build-entry)"},
    {LW_WIDE, true, is_wide, "no primitives remain (widen)"},
};

static bool holds(struct lw_unit *unit, const struct contract *contract)
{
    if (contract->is_state && !(unit->form & contract->form))
        return false;
    lw_each_function(function, unit->module)
        lw_each_block(block, function)
            lw_each_instruction(value, block)
                if (contract->holds_for && !contract->holds_for(unit, function, value))
                    return false;
    return true;
}

const char *lw_find_broken_form(struct lw_unit *unit, unsigned forms)
{
    for (size_t i = 0; i < LW_COUNT(contracts); i++)
        if (forms & contracts[i].form && !holds(unit, &contracts[i]))
            return contracts[i].rule;
    return NULL;
}
