/* For `lanewise check`: lets an access happen only within the object that its pointer was derived from. Otherwise the
 * work-item tells the runtime and ends. A pointer of unknown origin may touch any memory that the launch has. */
#include "abi/check.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/bounds.h"
#include "compiler/passes/check/checks.h"
#include "compiler/passes/passes.h"

/* The arguments of lw_checks.refuse that differ between accesses. */
enum { SITE, OBJECT, OFFSET, BYTES, SIZE, FACT_COUNT };

struct access {
    LLVMValueRef instruction, bytes;
    unsigned operand; /* that holds the pointer */
    enum lw_access kind;
};

struct checker {
    struct lw_unit *unit;
    struct lw_pointer_bounds *bounds;
    const struct lw_map *own_counts;  /* from a kept function to how many parameters it had before */
    LLVMValueRef function, has_ended; /* a flag in memory, by which a kept function ends the work-item */
    LLVMBasicBlockRef refusal;        /* NULL until an access needs it */
    LLVMValueRef phis[FACT_COUNT];
};

static void add_access(struct lw_unit *unit, struct lw_list *list, struct access access)
{
    struct access *kept = LW_NEW(unit->pool, struct access, 1);
    *kept = access;
    lw_list_add(unit->pool, list, kept);
}

static struct lw_list find_accesses(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list list = {0}, all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, at, &all) {
        bool copies = lw_is_intrinsic(at, "llvm.memcpy") || lw_is_intrinsic(at, "llvm.memmove");
        if (copies || lw_is_intrinsic(at, "llvm.memset"))
            add_access(unit, &list, (struct access){at, LLVMGetOperand(at, 2), 0, LW_ACCESS_WRITE});
        if (copies)
            add_access(unit, &list, (struct access){at, LLVMGetOperand(at, 2), 1, LW_ACCESS_READ});
        if (lw_pointer_index(at) < 0)
            continue;
        LLVMValueRef bytes = lw_int(unit->i64, (int64_t)lw_size_of(unit, lw_access_type(at)));
        enum lw_access kind = lw_is_atomic(at)      ? LW_ACCESS_ATOMIC
                              : LLVMIsALoadInst(at) ? LW_ACCESS_READ
                                                    : LW_ACCESS_WRITE;
        add_access(unit, &list, (struct access){at, bytes, (unsigned)lw_pointer_index(at), kind});
    }
    return list;
}

/* SROA deletes an access that it sees to be outside its variable. Adding a zero that it cannot see keeps it. */
static void hide_constant_overruns(struct lw_unit *unit, LLVMValueRef function)
{
    struct lw_list accesses = find_accesses(unit, function);
    lw_each(struct access *, access, &accesses) {
        int64_t offset, bytes;
        LLVMValueRef pointer = LLVMGetOperand(access->instruction, access->operand);
        LLVMValueRef base = lw_base_of(unit, pointer, &offset);
        if (!LLVMIsAAllocaInst(base) || offset == INT64_MIN || !lw_constant(access->bytes, &bytes) ||
            (offset >= 0 && offset <= (int64_t)LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(base)) - bytes))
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

static LLVMValueRef build_is_known_memory(const struct checker *checker, unsigned space,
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

static void build_return(const struct checker *checker)
{
    struct lw_unit *unit = checker->unit;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(checker->function));
    LLVMBuildRet(unit->builder, type == unit->nothing ? NULL : LLVMConstNull(type));
}

static void build_refusal(struct checker *checker, const LLVMValueRef facts[FACT_COUNT])
{
    struct lw_unit *unit = checker->unit;
    checker->refusal = lw_new_block(unit, "refusal");
    LLVMPositionBuilderAtEnd(unit->builder, checker->refusal);
    for (int i = 0; i < FACT_COUNT; i++)
        checker->phis[i] = LLVMBuildPhi(unit->builder, LLVMTypeOf(facts[i]), "");
    lw_check_call(unit, offsetof(struct lw_checks, refuse), unit->nothing, checker->phis, FACT_COUNT, true);
    lw_store(unit, lw_int(unit->i32, 1), checker->has_ended, 4);
    build_return(checker);
}

static void check(struct checker *checker, const struct access *access)
{
    struct lw_unit *unit = checker->unit;
    LLVMValueRef pointer = LLVMGetOperand(access->instruction, access->operand), facts[FACT_COUNT];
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
    if (!checker->refusal)
        build_refusal(checker, facts);
    LLVMBasicBlockRef from = lw_guard(unit, access->instruction, allowed, checker->refusal);
    for (int i = 0; i < FACT_COUNT; i++)
        LLVMAddIncoming(checker->phis[i], &facts[i], &from, 1);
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
static void check_call(const struct checker *checker, LLVMValueRef call, LLVMBasicBlockRef *end)
{
    struct lw_unit *unit = checker->unit;
    unsigned own = (unsigned)(uintptr_t)lw_map_get(checker->own_counts, lw_callee(call)), next = own;
    for (unsigned i = 0; i < own; i++) {
        if (!lw_is_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
            continue;
        const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, LLVMGetOperand(call, i));
        bounds = bounds ? bounds : lw_boundless(checker->bounds);
        LLVMSetOperand(call, next++, bounds->object);
        LLVMSetOperand(call, next++, bounds->offset);
        LLVMSetOperand(call, next++, bounds->size);
    }
    LLVMSetOperand(call, next, checker->has_ended);
    LLVMValueRef after = LLVMGetNextInstruction(call);
    lw_build_after(unit, call);
    LLVMValueRef goes_on = LLVMBuildIsNull(unit->builder, lw_load(unit, unit->i32, checker->has_ended, 4), "");
    if (!*end) {
        LLVMPositionBuilderAtEnd(unit->builder, *end = lw_new_block(unit, "ended"));
        build_return(checker);
    }
    lw_guard(unit, after, goes_on, *end);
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

static void check_function(struct lw_unit *unit, LLVMValueRef function, struct lw_map *own_counts)
{
    unsigned own = function == unit->kernel ? 0 : LLVMCountParams(function);
    if (function != unit->kernel)
        lw_map_set(unit->pool, own_counts, function = extend(unit, function), (void *)(uintptr_t)own);
    lw_transform(unit, function, "instsimplify");
    hide_constant_overruns(unit, function);
    lw_transform(unit, function, "sroa");
    gather_variables(unit, function);
    const struct lw_graph *graph = lw_normalized_graph(unit, function);
    struct lw_list accesses = find_accesses(unit, function), all = lw_instructions(unit, function);
    struct checker checker = {
        .unit = unit, .function = function, .own_counts = own_counts, .bounds = lw_track_bounds(unit, graph, own)};
    if (function == unit->kernel) {
        lw_build_at_entry(unit, function);
        checker.has_ended = lw_variable(unit, unit->i32);
        lw_store(unit, lw_int(unit->i32, 0), checker.has_ended, 4);
    } else {
        checker.has_ended = LLVMGetLastParam(function);
    }
    /* Last first: splitting a block costs as much as what follows the split. */
    for (const struct access *access; (access = lw_list_pop(&accesses));)
        check(&checker, access);
    LLVMBasicBlockRef end = NULL;
    for (LLVMValueRef call; (call = lw_list_pop(&all));)
        if (lw_defined_callee(call))
            check_call(&checker, call, &end);
}

void lw_check_bounds(struct lw_unit *unit)
{
    if (!(unit->flags & LW_CODE_CHECKED))
        return;
    struct lw_list functions = lw_callees_first(unit);
    struct lw_map own_counts = {0};
    lw_each(LLVMValueRef, function, &functions)
        check_function(unit, function, &own_counts);
}
