/* Linked with the compiler, this plants a fault in the optimization that $FAULTY names: wherever that has changed a
 * kernel, each product of floats becomes a sum. The linker sends the pipeline's call of its last pass here. */
#include "compiler/ir/ir.h"

#include <stdlib.h>

void __real_lw_export_code(struct lw_unit *unit);
void __wrap_lw_export_code(struct lw_unit *unit);

static void spoil(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, product, &all) {
        if (lw_opcode(product) != LLVMFMul)
            continue;
        lw_build_before(unit, product);
        lw_replace(product, LLVMBuildFAdd(unit->builder, LLVMGetOperand(product, 0), LLVMGetOperand(product, 1), ""));
    }
}

void __wrap_lw_export_code(struct lw_unit *unit)
{
    const char *name = getenv("FAULTY");
    lw_optimization_set faulty = 0;
    if (name && !lw_parse_optimizations(name, &faulty) && unit->applied & faulty)
        lw_each_function(function, unit->module)
            spoil(unit, function);
    __real_lw_export_code(unit);
}
