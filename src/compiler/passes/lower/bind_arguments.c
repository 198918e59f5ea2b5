/* Tells LLVM what is known about the kernel's arguments: samplers, the fields of images, and that structs are copies.
 */
#include "abi/image.h"
#include "compiler/passes/passes.h"

static void copy_struct(struct lw_unit *unit, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(unit->kernel, index);
    unsigned size = unit->job->kernel->arguments[index].size, offset = unit->job->kernel->arguments[index].offset;
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", 5);
    LLVMTypeRef type = LLVMGetTypeAttributeValue(LLVMGetEnumAttributeAtIndex(unit->kernel, index + 1, kind));
    unsigned alignment = 1U << __builtin_ctz(offset | size | 128);

    lw_build_at_entry(unit, unit->kernel);
    LLVMValueRef copy = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(copy, LW_MAX(alignment, lw_copy_alignment(unit->kernel, index, copy)));
    LLVMReplaceAllUsesWith(parameter, copy);
    LLVMBuildMemCpy(unit->builder, copy, alignment, parameter, alignment, lw_int(unit->i64, size));
    lw_remove_attribute(unit->kernel, index + 1, "byval");
    lw_add_attribute(unit, unit->kernel, index + 1, "noalias", 0);
    lw_add_attribute(unit, unit->kernel, index + 1, "readonly", 0);
    lw_add_attribute(unit, unit->kernel, index + 1, "dereferenceable", size);
}

static void bind_sampler(struct lw_unit *unit, const struct lw_fact *fact)
{
    LLVMValueRef parameter = LLVMGetParam(unit->kernel, (unsigned)fact->argument);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    enum lw_argument_kind kind = unit->job->kernel->arguments[fact->argument].kind;
    if (kind == LW_ARGUMENT_SAMPLER)
        LLVMReplaceAllUsesWith(parameter, LLVMConstIntToPtr(lw_int(unit->i64, (int64_t)fact->value), type));
}

void lw_bind_arguments(struct lw_unit *unit)
{
    const struct lw_specialization *known = unit->job->specialization;
    for (unsigned i = 0; i < known->fact_count; i++)
        bind_sampler(unit, &known->facts[i]);

    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++) {
        if (lw_has_attribute(unit->kernel, i + 1, "byval"))
            copy_struct(unit, i);
        if (unit->job->kernel->arguments[i].kind == LW_ARGUMENT_IMAGE) {
            lw_add_attribute(unit, unit->kernel, i + 1, "noalias", 0);
            lw_add_attribute(unit, unit->kernel, i + 1, "readonly", 0);
            lw_add_attribute(unit, unit->kernel, i + 1, "dereferenceable", sizeof(struct lw_image));
            lw_add_attribute(unit, unit->kernel, i + 1, "align", _Alignof(struct lw_image));
        }
    }
}
