#include "compiler/ir/formula.h"

#include "compiler/ir/ir.h"
#include "compiler/ir/llvm_extra.h"
#include "support/macros.h"

enum { MOST_STEPS = 200 };

/* Types and constants belong to the context, which all copies of a module share. */
struct lw_formula {
    LLVMOpcode opcode; /* 0 for a constant or an argument */
    LLVMValueRef constant;
    unsigned argument;
    int64_t offset; /* of a load, in its operand */
    LLVMTypeRef type;
    LLVMIntPredicate order;
    const char *intrinsic;
    const struct lw_formula *operands[3];
};

static const char *intrinsic_of(LLVMValueRef value)
{
    static const char *const names[] = {"llvm.smin", "llvm.smax",     "llvm.umin",    "llvm.umax",
                                        "llvm.abs",  "llvm.sadd.sat", "llvm.uadd.sat"};
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (lw_is_intrinsic(value, names[i]))
            return names[i];
    return NULL;
}

static bool is_step(LLVMValueRef value)
{
    return (LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
            LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value) || LLVMIsAExtractElementInst(value) ||
            intrinsic_of(value)) &&
           lw_is_pure(value);
}

static bool is_struct(const struct lw_unit *unit, unsigned argument, LLVMTypeRef type)
{
    return unit->job->kernel->arguments[argument].kind == LW_ARGUMENT_VALUE && lw_is_pointer(type);
}

/* The struct argument of which the value is a member, or NULL. The kernel writes only to its copy of that. */
static LLVMValueRef struct_around(const struct lw_unit *unit, LLVMValueRef value, int64_t *offset)
{
    LLVMValueRef pointer = LLVMIsALoadInst(value) && lw_is_plain_access(unit, value) ? lw_pointer_of(value) : NULL;
    if (pointer && LLVMIsAGetElementPtrInst(pointer) && LLVMGetGEPSourceElementType(pointer) == unit->i8 &&
        lw_operand_count(pointer) == 2 && lw_constant(LLVMGetOperand(pointer, 1), offset))
        pointer = LLVMGetOperand(pointer, 0);
    if (!pointer || !LLVMIsAArgument(pointer) || !is_struct(unit, lw_parameter_index(pointer), LLVMTypeOf(pointer)))
        return NULL;
    uint64_t size = unit->job->kernel->arguments[lw_parameter_index(pointer)].size;
    return (uint64_t)*offset < size && lw_size_of(unit, LLVMTypeOf(value)) <= size - (uint64_t)*offset ? pointer : NULL;
}

static const struct lw_formula *read(struct lw_unit *unit, LLVMValueRef value, unsigned *steps)
{
    int64_t offset = 0;
    LLVMValueRef argument = LLVMIsAArgument(value), whole = struct_around(unit, value, &offset);
    if (++*steps > MOST_STEPS || !(argument || whole || LLVMIsAConstantInt(value) || is_step(value)))
        return NULL;
    struct lw_formula *formula = LW_NEW(unit->pool, struct lw_formula, 1);
    *formula = (struct lw_formula){.opcode = lw_opcode(value),
                                   .constant = LLVMIsAConstantInt(value),
                                   .argument = argument ? lw_parameter_index(argument) : 0,
                                   .offset = offset,
                                   .type = LLVMTypeOf(value),
                                   .order = LLVMIsAICmpInst(value) ? LLVMGetICmpPredicate(value) : LLVMIntEQ,
                                   .intrinsic = intrinsic_of(value)};
    for (unsigned i = 0; formula->opcode && i < lw_operand_count(value); i++)
        if (!(formula->operands[i] = read(unit, whole ? whole : LLVMGetOperand(value, i), steps)))
            return NULL;
    return formula;
}

const struct lw_formula *lw_formula_of(struct lw_unit *unit, LLVMValueRef value)
{
    return read(unit, value, &(unsigned){0});
}

LLVMValueRef lw_build_formula(struct lw_unit *unit, const struct lw_formula *formula, const LLVMValueRef *arguments)
{
    if (formula->constant)
        return formula->constant;
    if (!formula->opcode)
        return arguments ? arguments[formula->argument] : LLVMGetParam(unit->kernel, formula->argument);
    LLVMValueRef in[LW_COUNT(formula->operands)] = {0};
    for (size_t i = 0; i < LW_COUNT(in) && formula->operands[i]; i++)
        in[i] = lw_build_formula(unit, formula->operands[i], arguments);
    switch (formula->opcode) {
    case LLVMCall:
        return lw_intrinsic2(unit, formula->intrinsic, in[0], in[1]);
    case LLVMICmp:
        return LLVMBuildICmp(unit->builder, formula->order, in[0], in[1], "");
    case LLVMSelect:
        return LLVMBuildSelect(unit->builder, in[0], in[1], in[2], "");
    case LLVMExtractElement:
        return LLVMBuildExtractElement(unit->builder, in[0], in[1], "");
    case LLVMLoad:
        return lw_load(unit, formula->type, lw_offset(unit, in[0], formula->offset), 1);
    case LLVMFreeze:
        return LLVMBuildFreeze(unit->builder, in[0], "");
    default:
        return in[1] ? LLVMBuildBinOp(unit->builder, formula->opcode, in[0], in[1], "")
                     : LLVMBuildCast(unit->builder, formula->opcode, in[0], formula->type, "");
    }
}

static void load_arguments(struct lw_unit *unit, const struct lw_formula *formula, LLVMValueRef block,
                           LLVMValueRef *arguments)
{
    if (!formula->opcode && !formula->constant) {
        LLVMValueRef at = lw_offset(unit, block, unit->job->kernel->arguments[formula->argument].offset);
        arguments[formula->argument] = is_struct(unit, formula->argument, formula->type)
                                           ? LLVMBuildPointerCast(unit->builder, at, formula->type, "")
                                       : lw_is_pointer(formula->type) ? LLVMConstNull(formula->type)
                                                                      : lw_load(unit, formula->type, at, 1);
    }
    for (size_t i = 0; i < LW_COUNT(formula->operands) && formula->operands[i]; i++)
        load_arguments(unit, formula->operands[i], block, arguments);
}

LLVMValueRef lw_build_formula_at(struct lw_unit *unit, const struct lw_formula *formula, LLVMValueRef block)
{
    LLVMValueRef *arguments = LW_NEW(unit->pool, LLVMValueRef, unit->job->kernel->argument_count);
    load_arguments(unit, formula, block, arguments);
    return lw_build_formula(unit, formula, arguments);
}
