#include "compiler/passes/check/bounds.h"

#include "abi/diagnostics/check.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/checks.h"

struct lw_pointer_bounds {
    struct lw_unit *unit;
    LLVMValueRef function;
    struct lw_map bounds_of;
    struct lw_map lost; /* a set: the pointers of unknown origin */
    struct lw_bounds boundless;
};

/* Of instructions and of constant expressions alike. */
static LLVMOpcode operation_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : lw_opcode(value);
}

static bool is_step(LLVMValueRef value)
{
    LLVMOpcode opcode = operation_of(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast || opcode == LLVMFreeze;
}

/* Returns the constant part of what a step adds to its pointer. `*variable` gets the rest, if there is any: built where
 * the builder is if `builds`, and else just some index. */
static uint64_t step_size(struct lw_unit *unit, LLVMValueRef step, bool builds, LLVMValueRef *variable)
{
    uint64_t constant = 0;
    LLVMTypeRef type = operation_of(step) == LLVMGetElementPtr ? LLVMGetGEPSourceElementType(step) : NULL;
    for (int i = 1; type && i < LLVMGetNumOperands(step); i++) {
        LLVMValueRef index = LLVMGetOperand(step, (unsigned)i);
        int64_t number = 0;
        bool is_constant = lw_constant(index, &number);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            constant += LLVMOffsetOfElement(unit->layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        uint64_t stride = LLVMABISizeOfType(unit->layout, type);
        constant += (uint64_t)number * stride;
        if (!is_constant && builds) {
            index = LLVMBuildIntCast2(unit->builder, index, unit->i64, true, "");
            index = LLVMBuildMul(unit->builder, index, lw_int(unit->i64, (int64_t)stride), "");
            index = *variable ? LLVMBuildAdd(unit->builder, *variable, index, "") : index;
        }
        *variable = is_constant ? *variable : index;
    }
    return constant;
}

LLVMValueRef lw_base_of(struct lw_unit *unit, LLVMValueRef pointer, int64_t *offset)
{
    uint64_t sum = 0;
    LLVMValueRef variable = NULL;
    for (; is_step(pointer); pointer = LLVMGetOperand(pointer, 0))
        sum += step_size(unit, pointer, false, &variable);
    *offset = variable ? INT64_MIN : (int64_t)sum;
    return pointer;
}

static int argument_index(const struct lw_unit *unit, LLVMValueRef value)
{
    for (unsigned i = 0; LLVMIsAArgument(value) && i < unit->job->kernel->argument_count; i++)
        if (LLVMGetParam(unit->kernel, i) == value)
            return (int)i;
    return LW_NO_ARGUMENT;
}

/* The driver's own structures, in which the built-in library finds pointers. */
enum holder { HELD_BY_USER, HELD_BY_LAUNCH, HELD_BY_IMAGE };

static enum holder holder_of(struct lw_unit *unit, LLVMValueRef load)
{
    int64_t offset;
    LLVMValueRef base = lw_base_of(unit, LLVMGetOperand(load, 0), &offset);
    int argument = argument_index(unit, base);
    if (argument != LW_NO_ARGUMENT && unit->job->kernel->arguments[argument].kind == LW_ARGUMENT_IMAGE)
        return HELD_BY_IMAGE;
    return lw_primitive_of(unit, base) == LW_LAUNCH ? HELD_BY_LAUNCH : HELD_BY_USER;
}

bool lw_is_derived(LLVMValueRef value)
{
    return is_step(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static bool has_unknown_origin(struct lw_unit *unit, LLVMValueRef value)
{
    if (LLVMIsALoadInst(value))
        return holder_of(unit, value) == HELD_BY_USER;
    if (is_step(value))
        return !lw_is_pointer(LLVMTypeOf(LLVMGetOperand(value, 0)));
    return !lw_is_derived(value) && !LLVMIsAAllocaInst(value) && !lw_primitive_of(unit, value);
}

static void find_lost_pointers(struct lw_pointer_bounds *all, LLVMValueRef function)
{
    struct lw_unit *unit = all->unit;
    struct lw_list lost = {0};
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            if (lw_is_pointer(LLVMTypeOf(value)) && has_unknown_origin(unit, value))
                lw_list_add(unit->pool, &lost, value);
    lw_each(LLVMValueRef, pointer, &lost) {
        if (!lw_map_mark(unit->pool, &all->lost, pointer))
            continue;
        lw_each_use(use, pointer)
            if (lw_is_derived(LLVMGetUser(use)))
                lw_list_add(unit->pool, &lost, LLVMGetUser(use));
    }
}

static struct lw_bounds sized(struct lw_unit *unit, LLVMValueRef object, uint64_t size)
{
    return (struct lw_bounds){object, lw_int(unit->i64, 0), lw_int(unit->i64, (int64_t)size)};
}

static struct lw_bounds from_launch(const struct lw_pointer_bounds *all, LLVMValueRef object, unsigned index)
{
    struct lw_unit *unit = all->unit;
    lw_build_at_entry(unit, all->function);
    LLVMValueRef extents = lw_check_member(unit, offsetof(struct lw_checks, extents));
    LLVMValueRef extent = lw_offset(unit, extents, (int64_t)(index * sizeof(struct lw_extent)));
    LLVMValueRef offset = lw_load(unit, unit->i64, lw_offset(unit, extent, offsetof(struct lw_extent, offset)), 8);
    return (struct lw_bounds){object, offset,
                              lw_load(unit, unit->i64, lw_offset(unit, extent, offsetof(struct lw_extent, size)), 8)};
}

static struct lw_bounds of_variable(struct lw_unit *unit, LLVMValueRef variable, LLVMTypeRef type)
{
    return sized(unit, lw_variable_record(unit, variable), LLVMABISizeOfType(unit->layout, type));
}

static struct lw_bounds of_root(struct lw_pointer_bounds *all, LLVMValueRef root)
{
    struct lw_unit *unit = all->unit;
    const struct lw_kernel_info *kernel = unit->job->kernel;
    int index = argument_index(unit, root);
    enum lw_argument_kind kind = index == LW_NO_ARGUMENT ? LW_ARGUMENT_VALUE : kernel->arguments[index].kind;
    if (kind == LW_ARGUMENT_GLOBAL || kind == LW_ARGUMENT_CONSTANT || kind == LW_ARGUMENT_LOCAL) {
        unsigned memory = LLVMGetPointerAddressSpace(LLVMTypeOf(root));
        return from_launch(all, lw_check_record(unit, memory, index, kernel->arguments[index].name), (unsigned)index);
    }
    if (LLVMIsALoadInst(root) && holder_of(unit, root) == HELD_BY_LAUNCH)
        return from_launch(all, lw_check_record(unit, LW_MEMORY_GLOBAL, LW_NO_ARGUMENT, "the program's variables"),
                           kernel->argument_count);
    if (LLVMIsAAllocaInst(root))
        return of_variable(unit, root, LLVMGetAllocatedType(root));
    if (LLVMIsAGlobalVariable(root))
        return of_variable(unit, root, LLVMGlobalGetValueType(root));
    return LLVMIsAConstant(root) ? sized(unit, all->boundless.object, 0) : all->boundless;
}

static struct lw_bounds after_step(struct lw_pointer_bounds *all, LLVMValueRef step)
{
    struct lw_unit *unit = all->unit;
    struct lw_bounds bounds = *lw_bounds_of(all, LLVMGetOperand(step, 0));
    LLVMValueRef variable = NULL;
    if (LLVMIsAInstruction(step))
        lw_build_before(unit, step);
    uint64_t constant = step_size(unit, step, true, &variable);
    if (constant)
        bounds.offset = LLVMBuildAdd(unit->builder, bounds.offset, lw_int(unit->i64, (int64_t)constant), "");
    if (variable)
        bounds.offset = LLVMBuildAdd(unit->builder, bounds.offset, variable, "");
    return bounds;
}

static struct lw_bounds after_select(struct lw_pointer_bounds *all, LLVMValueRef select)
{
    const struct lw_bounds *a = lw_bounds_of(all, LLVMGetOperand(select, 1));
    const struct lw_bounds *b = lw_bounds_of(all, LLVMGetOperand(select, 2));
    LLVMBuilderRef builder = all->unit->builder;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    lw_build_before(all->unit, select);
    return (struct lw_bounds){LLVMBuildSelect(builder, condition, a->object, b->object, ""),
                              LLVMBuildSelect(builder, condition, a->offset, b->offset, ""),
                              LLVMBuildSelect(builder, condition, a->size, b->size, "")};
}

static struct lw_bounds empty_phis(struct lw_unit *unit, LLVMValueRef phi)
{
    lw_build_before(unit, phi);
    return (struct lw_bounds){LLVMBuildPhi(unit->builder, unit->pointer, ""),
                              LLVMBuildPhi(unit->builder, unit->i64, ""), LLVMBuildPhi(unit->builder, unit->i64, "")};
}

const struct lw_bounds *lw_bounds_of(struct lw_pointer_bounds *all, LLVMValueRef pointer)
{
    struct lw_bounds *bounds = lw_map_get(&all->bounds_of, pointer);
    if (bounds || lw_map_get(&all->lost, pointer))
        return bounds;
    bounds = LW_NEW(all->unit->pool, struct lw_bounds, 1);
    *bounds = is_step(pointer)             ? after_step(all, pointer)
              : LLVMIsASelectInst(pointer) ? after_select(all, pointer)
              : LLVMIsAPHINode(pointer)    ? empty_phis(all->unit, pointer)
                                           : of_root(all, pointer);
    lw_map_set(all->unit->pool, &all->bounds_of, pointer, bounds);
    return bounds;
}

static void connect_phis(struct lw_pointer_bounds *all, LLVMValueRef phi)
{
    const struct lw_bounds *phis = lw_bounds_of(all, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct lw_bounds incoming = *lw_bounds_of(all, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(phis->object, &incoming.object, &from, 1);
        LLVMAddIncoming(phis->offset, &incoming.offset, &from, 1);
        LLVMAddIncoming(phis->size, &incoming.size, &from, 1);
    }
}

const struct lw_bounds *lw_boundless(const struct lw_pointer_bounds *all)
{
    return &all->boundless;
}

static void take_given_bounds(struct lw_pointer_bounds *all, unsigned first_added)
{
    for (unsigned i = 0, next = first_added; i < first_added; i++) {
        if (!lw_is_pointer(LLVMTypeOf(LLVMGetParam(all->function, i))))
            continue;
        struct lw_bounds *bounds = LW_NEW(all->unit->pool, struct lw_bounds, 1);
        bounds->object = LLVMGetParam(all->function, next++);
        bounds->offset = LLVMGetParam(all->function, next++);
        bounds->size = LLVMGetParam(all->function, next++);
        lw_map_set(all->unit->pool, &all->bounds_of, LLVMGetParam(all->function, i), bounds);
    }
}

/* In the graph's order each pointer comes after those that it is derived from, so nothing recurses deeply. */
struct lw_pointer_bounds *lw_track_bounds(struct lw_unit *unit, const struct lw_graph *graph, unsigned first_added)
{
    struct lw_pointer_bounds *all = LW_NEW(unit->pool, struct lw_pointer_bounds, 1);
    all->unit = unit;
    all->boundless = (struct lw_bounds){lw_check_record(unit, LW_MEMORY_NONE, LW_NO_ARGUMENT, "a pointer"),
                                        lw_int(unit->i64, (int64_t)LW_BOUNDLESS.offset),
                                        lw_int(unit->i64, (int64_t)LW_BOUNDLESS.size)};
    all->function = graph->function;
    take_given_bounds(all, first_added);
    find_lost_pointers(all, graph->function);
    struct lw_list derived = {0};
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(value, block->ref)
            if (lw_is_pointer(LLVMTypeOf(value)) && lw_is_derived(value) && !lw_map_get(&all->lost, value))
                lw_list_add(unit->pool, &derived, value);
    lw_each(LLVMValueRef, pointer, &derived)
        lw_bounds_of(all, pointer);
    lw_each(LLVMValueRef, pointer, &derived)
        if (LLVMIsAPHINode(pointer))
            connect_phis(all, pointer);
    return all;
}
