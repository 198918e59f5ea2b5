#include "compiler/ir/formula.h"

#include "abi/launch.h"
#include "compiler/ir/llvm_extra.h"
#include "compiler/ir/primitive.h"
#include "support/macros.h"

enum { MOST_STEPS = 300 };

/* Types and constants belong to the context, which all copies of a module share. */
struct lw_formula {
    LLVMOpcode opcode; /* 0 for a constant, an argument or a size */
    LLVMValueRef constant;
    unsigned argument, dimension;
    unsigned unit_of_range; /* nonzero for the size of the range in that dimension, over this */
    bool may_trap;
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

struct reading {
    struct lw_unit *unit;
    bool knows_range;
    struct lw_map read;
};

static bool is_range(const struct reading *reading, LLVMValueRef value)
{
    enum lw_primitive primitive = lw_primitive_of(reading->unit, value);
    return reading->knows_range &&
           (primitive == LW_GLOBAL_SIZE || (primitive == LW_GROUP_COUNT && reading->unit->local_size[0]));
}

static const struct lw_formula *read(struct reading *reading, LLVMValueRef value)
{
    struct lw_unit *unit = reading->unit;
    struct lw_formula *formula = lw_map_get(&reading->read, value);
    if (formula)
        return formula;
    int64_t offset = 0;
    LLVMValueRef argument = LLVMIsAArgument(value), whole = struct_around(unit, value, &offset);
    bool is_leaf = argument || LLVMIsAConstantInt(value) || is_range(reading, value);
    if (reading->read.count > MOST_STEPS ||
        !(is_leaf || whole || is_step(value) || (reading->knows_range && lw_is_division(value))))
        return NULL;
    formula = LW_NEW(unit->pool, struct lw_formula, 1);
    *formula = (struct lw_formula){.opcode = is_leaf ? 0 : lw_opcode(value),
                                   .constant = LLVMIsAConstantInt(value),
                                   .argument = argument ? lw_parameter_index(argument) : 0,
                                   .offset = offset,
                                   .type = LLVMTypeOf(value),
                                   .order = LLVMIsAICmpInst(value) ? LLVMGetICmpPredicate(value) : LLVMIntEQ,
                                   .intrinsic = intrinsic_of(value),
                                   .may_trap = lw_is_division(value)};
    if (is_range(reading, value)) {
        formula->dimension = lw_primitive_number(value);
        formula->unit_of_range =
            lw_primitive_of(unit, value) == LW_GROUP_COUNT ? unit->local_size[formula->dimension] : 1;
    }
    lw_map_set(unit->pool, &reading->read, value, formula);
    for (unsigned i = 0; formula->opcode && i < lw_operand_count(value); i++)
        if (!(formula->operands[i] = read(reading, whole ? whole : LLVMGetOperand(value, i))))
            return NULL;
    return formula;
}

const struct lw_formula *lw_formula_of(struct lw_unit *unit, LLVMValueRef value)
{
    return read(&(struct reading){.unit = unit}, value);
}

const struct lw_formula *lw_launch_formula_of(struct lw_unit *unit, LLVMValueRef value)
{
    return read(&(struct reading){.unit = unit, .knows_range = true}, value);
}

/* The arguments come from one of these, or else are the kernel's own. */
struct building {
    struct lw_unit *unit;
    const LLVMValueRef *arguments;
    LLVMValueRef launch;
    struct lw_map built;
};

static LLVMValueRef build_leaf(const struct building *building, const struct lw_formula *formula)
{
    struct lw_unit *unit = building->unit;
    if (formula->constant)
        return formula->constant;
    if (!building->launch)
        return building->arguments ? building->arguments[formula->argument]
                                   : LLVMGetParam(unit->kernel, formula->argument);
    if (formula->unit_of_range) {
        size_t offset = offsetof(struct lw_launch, global_size) + formula->dimension * sizeof(uint64_t);
        LLVMValueRef size = lw_load(unit, unit->i64, lw_offset(unit, building->launch, (int64_t)offset), 1);
        size = LLVMBuildUDiv(unit->builder, size, lw_int(unit->i64, formula->unit_of_range), "");
        return LLVMBuildTrunc(unit->builder, size, formula->type, "");
    }
    LLVMValueRef block =
        lw_load(unit, unit->pointer, lw_offset(unit, building->launch, offsetof(struct lw_launch, arguments)), 1);
    LLVMValueRef at = lw_offset(unit, block, unit->job->kernel->arguments[formula->argument].offset);
    if (is_struct(unit, formula->argument, formula->type))
        return LLVMBuildPointerCast(unit->builder, at, formula->type, "");
    return lw_load(unit, formula->type, at, 1);
}

static LLVMValueRef build_step(struct lw_unit *unit, const struct lw_formula *formula, const LLVMValueRef *in)
{
    if (formula->may_trap)
        return lw_build_division(unit, formula->opcode, in[0], LLVMBuildFreeze(unit->builder, in[1], ""));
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

static LLVMValueRef build(struct building *building, const struct lw_formula *formula)
{
    LLVMValueRef value = lw_map_get(&building->built, formula), in[LW_COUNT(formula->operands)] = {0};
    if (value)
        return value;
    for (size_t i = 0; i < LW_COUNT(in) && formula->operands[i]; i++)
        in[i] = build(building, formula->operands[i]);
    value = formula->opcode ? build_step(building->unit, formula, in) : build_leaf(building, formula);
    lw_map_set(building->unit->pool, &building->built, formula, value);
    return value;
}

LLVMValueRef lw_build_formula(struct lw_unit *unit, const struct lw_formula *formula, const LLVMValueRef *arguments)
{
    return build(&(struct building){.unit = unit, .arguments = arguments}, formula);
}

LLVMValueRef lw_build_formula_at(struct lw_unit *unit, const struct lw_formula *formula, LLVMValueRef launch)
{
    return build(&(struct building){.unit = unit, .launch = launch}, formula);
}
