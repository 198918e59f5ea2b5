/* For `lanewise check`: lets an access happen only within the object that its pointer was derived from. Otherwise the
 * work-item tells the runtime and ends. A pointer of unknown origin may touch any memory that the launch has. */
#include "abi/diagnostics/check.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/checker.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/passes.h"

/* The arguments of lw_checks.refuse that differ between accesses. */
enum { SITE, OBJECT, OFFSET, BYTES, SIZE, FACT_COUNT };

struct refusal {
    LLVMBasicBlockRef block; /* NULL until an access needs it */
    LLVMValueRef phis[FACT_COUNT];
};

static bool is_faulty(const struct lw_unit *unit, const struct lw_access_at *access, LLVMValueRef variable,
                      int64_t offset)
{
    int64_t bytes, size = (int64_t)LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(variable));
    if (unit->flags & LW_CODE_NOTES && offset % access->alignment)
        return true;
    return lw_constant(access->bytes, &bytes) && (offset < 0 || offset > size - bytes);
}

/* SROA deletes an access that it sees to be outside its variable, and makes shifts of a misaligned one. Adding a zero
 * that it cannot see keeps them. */
void lw_hide_constant_faults(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list all = lw_instructions(unit, function), accesses = lw_find_accesses(unit, &all);
    lw_each(struct lw_access_at *, access, &accesses) {
        int64_t offset;
        LLVMValueRef pointer = lw_checked_pointer(access), base = lw_base_of(unit, pointer, &offset);
        if (!LLVMIsAAllocaInst(base) || offset == INT64_MIN || !is_faulty(unit, access, base, offset))
            continue;
        lw_build_before(unit, access->instruction);
        LLVMValueRef dimensions = lw_call_primitive(unit, LW_WORK_DIM, unit->i64, NULL, 0);
        LLVMValueRef zero = LLVMBuildLShr(unit->builder, dimensions, lw_int(unit->i64, 2), "");
        LLVMSetOperand(access->instruction, access->operand, lw_element_at(unit, unit->i8, pointer, zero));
    }
}

static LLVMValueRef build_fits(struct lw_unit *unit, const LLVMValueRef facts[FACT_COUNT])
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef room = LLVMBuildSub(builder, facts[SIZE], facts[OFFSET], "");
    return LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULE, facts[OFFSET], facts[SIZE], ""),
                        LLVMBuildICmp(builder, LLVMIntULE, facts[BYTES], room, ""), "");
}

static LLVMValueRef build_is_known_memory(const struct lw_checker *checker, unsigned space,
                                          const LLVMValueRef facts[FACT_COUNT])
{
    struct lw_unit *unit = checker->unit;
    /* A kept function does not know where local memory and its callers' variables lie. */
    if (checker->function != unit->kernel && space != LW_SPACE_GLOBAL && space != LW_SPACE_CONSTANT)
        return lw_int(unit->i1, -1);
    LLVMValueRef address = facts[OFFSET], found = lw_int(unit->i32, 0);
    bool is_generic = space > LW_SPACE_LOCAL;
    if (is_generic || space == LW_SPACE_GLOBAL || space == LW_SPACE_CONSTANT)
        found = lw_check_call(unit, offsetof(struct lw_checks, may_touch), unit->i32,
                              (LLVMValueRef[]){address, facts[BYTES]}, 2, false);
    if (is_generic || space == LW_SPACE_LOCAL)
        found = LLVMBuildOr(unit->builder, found, lw_call_primitive(unit, LW_IS_LOCAL, unit->i32, &address, 1), "");
    if (is_generic || space == LW_SPACE_PRIVATE)
        found = LLVMBuildOr(unit->builder, found, lw_call_primitive(unit, LW_IS_PRIVATE, unit->i32, &address, 1), "");
    return LLVMBuildIsNotNull(unit->builder, found, "");
}

static void build_return(const struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(checker->function));
    LLVMBuildRet(unit->builder, type == unit->nothing ? NULL : LLVMConstNull(type));
}

static void build_refusal(const struct lw_checker *checker, struct refusal *refusal,
                          const LLVMValueRef facts[FACT_COUNT])
{
    struct lw_unit *unit = checker->unit;
    refusal->block = lw_new_block(unit, "refusal");
    LLVMPositionBuilderAtEnd(unit->builder, refusal->block);
    for (int i = 0; i < FACT_COUNT; i++)
        refusal->phis[i] = LLVMBuildPhi(unit->builder, LLVMTypeOf(facts[i]), "");
    lw_check_call(unit, offsetof(struct lw_checks, refuse), unit->nothing, refusal->phis, FACT_COUNT, true);
    lw_store(unit, lw_int(unit->i32, 1), checker->mailbox, 4);
    build_return(checker);
}

static void check(const struct lw_checker *checker, struct refusal *refusal, const struct lw_access_at *access)
{
    struct lw_unit *unit = checker->unit;
    LLVMValueRef pointer = lw_checked_pointer(access), facts[FACT_COUNT];
    const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, pointer);
    lw_build_before(unit, access->instruction);
    facts[OBJECT] = bounds ? bounds->object : LLVMConstNull(unit->pointer);
    facts[OFFSET] = bounds ? bounds->offset : LLVMBuildPtrToInt(unit->builder, pointer, unit->i64, "");
    facts[BYTES] = LLVMBuildZExt(unit->builder, access->bytes, unit->i64, "");
    facts[SIZE] = bounds ? bounds->size : lw_int(unit->i64, 0);
    LLVMValueRef allowed = bounds
                               ? build_fits(unit, facts)
                               : build_is_known_memory(checker, LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)), facts);
    allowed = LLVMBuildOr(unit->builder, allowed, LLVMBuildIsNull(unit->builder, facts[BYTES], ""), "");
    if (allowed == lw_int(unit->i1, -1))
        return;

    facts[SITE] = lw_check_site(unit, access->instruction, access->kind);
    if (!refusal->block)
        build_refusal(checker, refusal, facts);
    LLVMBasicBlockRef from = lw_run_only_if(unit, access->instruction, allowed, refusal->block);
    for (int i = 0; i < FACT_COUNT; i++)
        LLVMAddIncoming(refusal->phis[i], &facts[i], &from, 1);
}

/* Variables must stay in the entry block, which the first check may split. */
static void gather_variables(struct lw_unit *unit, LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    struct lw_list all = lw_instructions(unit, function);
    bool passed = false;
    lw_each(LLVMValueRef, instruction, &all) {
        passed |= instruction == first;
        if (passed && LLVMIsAAllocaInst(instruction))
            lw_move_before(instruction, first);
    }
}

/* Fills the parameters that extend() has added. A pointer of unknown origin goes unchecked in the callee. */
static void check_call(const struct lw_checker *checker, LLVMValueRef call, LLVMBasicBlockRef *end)
{
    struct lw_unit *unit = checker->unit;
    unsigned own = lw_own_parameters(checker, lw_callee(call)), next = own;
    for (unsigned i = 0; i < own; i++) {
        if (!lw_is_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
            continue;
        const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, LLVMGetOperand(call, i));
        bounds = bounds ? bounds : lw_boundless(checker->bounds);
        LLVMSetOperand(call, next++, bounds->object);
        LLVMSetOperand(call, next++, bounds->offset);
        LLVMSetOperand(call, next++, bounds->size);
    }
    LLVMSetOperand(call, next, checker->mailbox);
    LLVMValueRef after = LLVMGetNextInstruction(call);
    lw_build_after(unit, call);
    LLVMValueRef goes_on = LLVMBuildIsNull(unit->builder, lw_load(unit, unit->i32, checker->mailbox, 4), "");
    if (!*end) {
        LLVMPositionBuilderAtEnd(unit->builder, *end = lw_new_block(unit, "ended"));
        build_return(checker);
    }
    lw_run_only_if(unit, after, goes_on, *end);
}

static LLVMValueRef extend(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list types = {0};
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        for (unsigned i = 0; i < 3 && lw_is_pointer(LLVMTypeOf(parameter)); i++)
            lw_list_add(unit->pool, &types, i ? unit->i64 : unit->pointer);
    lw_list_add(unit->pool, &types, unit->pointer);
    return lw_add_parameters(unit, function, &types);
}

static struct lw_list instructions_in_order(struct lw_unit *unit, const struct lw_graph *graph)
{
    struct lw_list all = {0};
    lw_each(struct lw_block *, block, &graph->blocks)
        lw_each_instruction(instruction, block->ref)
            lw_list_add(unit->pool, &all, instruction);
    return all;
}

static void open_function(struct lw_checker *checker, LLVMValueRef function)
{
    struct lw_unit *unit = checker->unit;
    unsigned own = function == unit->kernel ? 0 : LLVMCountParams(function);
    if (function != unit->kernel)
        lw_map_set(unit->pool, &checker->own_counts, function = extend(unit, function), (void *)(uintptr_t)own);
    lw_transform(unit, function, "instsimplify");
    lw_hide_constant_faults(unit, function);
    lw_transform(unit, function, "sroa");
    gather_variables(unit, function);
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    checker->function = function;
    checker->most_parameters = LW_MAX(checker->most_parameters, own);
    checker->instructions = instructions_in_order(unit, graph);
    checker->accesses = lw_find_accesses(unit, &checker->instructions);
    if (unit->flags & LW_CODE_RACES)
        lw_classify_accesses(checker);
    checker->bounds = lw_track_bounds(unit, graph, own);
    checker->mailbox = function == unit->kernel ? lw_build_mailbox(checker) : LLVMGetLastParam(function);
}

/* An unset address is reported before it is refused, and an access that is refused is no race. */
static void check_function(struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    if (unit->flags & LW_CODE_UNSET)
        lw_check_unset(checker);
    /* Last first: splitting a block costs as much as what follows the split. */
    struct refusal refusal = {0};
    struct lw_list accesses = checker->accesses, calls = checker->instructions;
    for (const struct lw_access_at *access; (access = lw_list_pop(&accesses));)
        check(checker, &refusal, access);
    LLVMBasicBlockRef end = NULL;
    for (LLVMValueRef call; (call = lw_list_pop(&calls));)
        if (lw_defined_callee(call))
            check_call(checker, call, &end);
    if (unit->flags & LW_CODE_RACES)
        lw_check_races(checker);
    if (unit->flags & LW_CODE_NOTES)
        lw_check_tolerated(checker);
}

void lw_check_bounds(struct lw_unit *unit)
{
    if (!(unit->flags & LW_CODE_CHECKED))
        return;
    struct lw_list functions = lw_callees_first(unit);
    struct lw_checker checker = {.unit = unit};
    lw_each(LLVMValueRef, function, &functions) {
        open_function(&checker, function);
        check_function(&checker);
    }
    if (unit->flags & LW_CODE_UNSET)
        lw_finish_unset(&checker);
}
