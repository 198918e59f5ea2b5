/* For `lanewise check --uninitialized`. Right programs copy unset bytes all the time: padding, half-filled vectors,
 * the unused edge of a tile. So a read is no finding yet. The value's shadow follows it through arithmetic, calls and
 * memory, and the runtime hears of it once it decides a branch or an address, or leaves the kernel. */
#include "compiler/ir/calls.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/checker.h"
#include "compiler/passes/check/marks.h"
#include "compiler/passes/check/shadows.h"

struct use {
    LLVMValueRef instruction, located, is_unset, origin;
    enum lw_unset_use kind;
};

struct tracker {
    struct lw_checker *checker;
    struct lw_unit *unit;
    struct lw_map tainted;   /* a set: the values that may have a mask */
    struct lw_map shadow_of; /* to a struct lw_shadow_value */
    struct lw_map printed;   /* a set: the variables that hold printf's values */
    struct lw_list uses;
    LLVMValueRef located;      /* the last instruction that had a line */
    LLVMValueRef line_reading; /* that line's part of an origin, once it has one */
};

static const struct lw_shadow_value set = {0};

static struct lw_shadow_value shadow_of(const struct tracker *tracker, LLVMValueRef value)
{
    const struct lw_shadow_value *shadow = lw_map_get(&tracker->shadow_of, value);
    return shadow ? *shadow : set;
}

/* With zeros in the place of NULL. */
static struct lw_shadow_value whole_shadow_of(const struct tracker *tracker, LLVMValueRef value)
{
    struct lw_shadow_value shadow = shadow_of(tracker, value);
    LLVMTypeRef type = lw_mask_type(tracker->unit, LLVMTypeOf(value));
    return shadow.mask ? shadow : (struct lw_shadow_value){LLVMConstNull(type), lw_int(tracker->unit->i64, 0)};
}

static void give_shadow(struct tracker *tracker, LLVMValueRef value, struct lw_shadow_value shadow)
{
    if (!shadow.mask || LLVMIsNull(shadow.mask))
        return;
    struct lw_shadow_value *kept = LW_NEW(tracker->unit->pool, struct lw_shadow_value, 1);
    *kept = shadow;
    lw_map_set(tracker->unit->pool, &tracker->shadow_of, value, kept);
}

static LLVMValueRef new_origin(const struct tracker *tracker, LLVMValueRef record, unsigned shift)
{
    struct lw_list *origins = &tracker->checker->origins;
    lw_list_add(tracker->unit->pool, origins, record);
    return lw_int(tracker->unit->i64, (int64_t)origins->count << shift);
}

/* Makes the line at hand the one that first read the value, unless another has been. */
static struct lw_shadow_value read_here(struct tracker *tracker, struct lw_shadow_value shadow)
{
    struct lw_unit *unit = tracker->unit;
    if (!shadow.mask)
        return shadow;
    if (!tracker->line_reading)
        tracker->line_reading =
            new_origin(tracker, lw_check_site(unit, tracker->located, LW_ACCESS_READ), LW_ORIGIN_SITE_SHIFT);
    LLVMValueRef least_read = lw_int(unit->i64, (int64_t)1 << LW_ORIGIN_SITE_SHIFT);
    LLVMValueRef is_first = LLVMBuildICmp(unit->builder, LLVMIntULT, shadow.origin, least_read, "");
    LLVMValueRef stamped = LLVMBuildOr(unit->builder, shadow.origin, tracker->line_reading, "");
    return (struct lw_shadow_value){shadow.mask, LLVMBuildSelect(unit->builder, is_first, stamped, shadow.origin, "")};
}

/* `condition` may be NULL. */
static void add_use(struct tracker *tracker, LLVMValueRef instruction, unsigned operand, enum lw_unset_use kind,
                    LLVMValueRef condition)
{
    struct lw_unit *unit = tracker->unit;
    struct lw_shadow_value shadow = shadow_of(tracker, LLVMGetOperand(instruction, operand));
    if (!shadow.mask || (condition && LLVMIsNull(condition)))
        return;
    lw_build_before(unit, instruction);
    LLVMValueRef is_unset = lw_build_any(unit, shadow.mask);
    struct use *use = LW_NEW(unit->pool, struct use, 1);
    *use =
        (struct use){instruction, tracker->located,
                     condition ? LLVMBuildAnd(unit->builder, is_unset, condition, "") : is_unset, shadow.origin, kind};
    lw_list_add(unit->pool, &tracker->uses, use);
}

static void build_use(struct lw_checker *checker, const struct use *use)
{
    struct lw_unit *unit = checker->unit;
    if (!checker->origins_table)
        checker->origins_table = LLVMAddGlobal(unit->module, unit->i64, "");
    lw_build_if(unit, use->instruction, use->is_unset);
    LLVMValueRef facts[] = {lw_check_site(unit, use->located, use->kind), checker->origins_table, use->origin};
    lw_check_call(unit, offsetof(struct lw_checks, use_unset), unit->nothing, facts, LW_COUNT(facts), true);
}

static bool fits_a_slot(const struct lw_unit *unit, LLVMTypeRef type)
{
    return (lw_is_element(type) || lw_is_vector(type)) && lw_size_of(unit, type) <= LW_SLOT_BYTES;
}

static void put_mask(const struct tracker *tracker, unsigned slot, LLVMValueRef mask)
{
    struct lw_unit *unit = tracker->unit;
    mask = LLVMTypeOf(mask) == unit->i1 ? LLVMBuildZExt(unit->builder, mask, unit->i8, "") : mask;
    lw_store(unit, mask, lw_build_slot(tracker->checker, slot), 8);
}

static LLVMValueRef take_mask(const struct tracker *tracker, unsigned slot, LLVMTypeRef value_type)
{
    struct lw_unit *unit = tracker->unit;
    LLVMTypeRef type = lw_mask_type(unit, value_type);
    LLVMValueRef mask = lw_load(unit, type == unit->i1 ? unit->i8 : type, lw_build_slot(tracker->checker, slot), 8);
    return LLVMBuildTrunc(unit->builder, mask, type, "");
}

static void send(const struct tracker *tracker, unsigned slot, LLVMValueRef value)
{
    struct lw_unit *unit = tracker->unit;
    if (!fits_a_slot(unit, LLVMTypeOf(value)))
        return;
    struct lw_shadow_value shadow = whole_shadow_of(tracker, value);
    put_mask(tracker, slot, shadow.mask);
    lw_store(unit, shadow.origin, lw_offset(unit, lw_build_slot(tracker->checker, slot), LW_SLOT_BYTES), 8);
}

static void receive(struct tracker *tracker, unsigned slot, LLVMValueRef value)
{
    struct lw_unit *unit = tracker->unit;
    if (!fits_a_slot(unit, LLVMTypeOf(value)))
        return;
    LLVMValueRef origin = lw_offset(unit, lw_build_slot(tracker->checker, slot), LW_SLOT_BYTES);
    origin = lw_load(unit, unit->i64, origin, 8);
    give_shadow(tracker, value, (struct lw_shadow_value){take_mask(tracker, slot, LLVMTypeOf(value)), origin});
}

static bool may_have_shadow(LLVMValueRef pointer)
{
    return lw_space_of(pointer) != LW_SPACE_GLOBAL && lw_space_of(pointer) != LW_SPACE_CONSTANT;
}

static LLVMValueRef build_lies_in(const struct tracker *tracker, LLVMValueRef memory, enum lw_memory_kind kind)
{
    return LLVMBuildICmp(tracker->unit->builder, LLVMIntEQ, memory, lw_int(tracker->unit->i32, kind), "");
}

static LLVMValueRef build_has_shadow(const struct tracker *tracker, LLVMValueRef memory)
{
    LLVMValueRef is_private = build_lies_in(tracker, memory, LW_MEMORY_PRIVATE);
    return LLVMBuildOr(tracker->unit->builder, is_private, build_lies_in(tracker, memory, LW_MEMORY_LOCAL), "");
}

static LLVMValueRef or_zero(struct lw_unit *unit, LLVMValueRef condition, LLVMValueRef value)
{
    return LLVMBuildSelect(unit->builder, condition, value, LLVMConstNull(LLVMTypeOf(value)), "");
}

static struct lw_shadow_value load_shadow(const struct tracker *tracker, LLVMValueRef pointer, LLVMTypeRef type)
{
    struct lw_unit *unit = tracker->unit;
    if (!fits_a_slot(unit, type))
        return set;
    LLVMValueRef facts[] = {lw_build_address(unit, pointer), lw_int(unit->i64, (int64_t)lw_size_of(unit, type)),
                            lw_build_slot(tracker->checker, 0)};
    LLVMValueRef origin =
        lw_check_call(unit, offsetof(struct lw_checks, load_shadow), unit->i64, facts, LW_COUNT(facts), false);
    return (struct lw_shadow_value){take_mask(tracker, 0, type), origin};
}

/* `shadow` is that of a byte. */
static void fill_shadow(struct lw_unit *unit, LLVMValueRef pointer, LLVMValueRef bytes, struct lw_shadow_value shadow)
{
    LLVMValueRef facts[] = {lw_build_address(unit, pointer), LLVMBuildZExt(unit->builder, bytes, unit->i64, ""),
                            shadow.mask ? LLVMBuildZExt(unit->builder, shadow.mask, unit->i32, "")
                                        : lw_int(unit->i32, 0),
                            shadow.mask ? shadow.origin : lw_int(unit->i64, 0)};
    lw_check_call(unit, offsetof(struct lw_checks, fill_shadow), unit->nothing, facts, LW_COUNT(facts), false);
}

static void store_shadow(const struct tracker *tracker, LLVMValueRef pointer, LLVMTypeRef type,
                         struct lw_shadow_value shadow, LLVMValueRef memory)
{
    struct lw_unit *unit = tracker->unit;
    LLVMValueRef bytes = lw_int(unit->i64, (int64_t)lw_size_of(unit, type));
    if (!shadow.mask || !fits_a_slot(unit, type)) {
        fill_shadow(unit, pointer, bytes, set);
        return;
    }
    put_mask(tracker, 0, or_zero(unit, build_has_shadow(tracker, memory), shadow.mask));
    LLVMValueRef facts[] = {lw_build_address(unit, pointer), bytes, lw_build_slot(tracker->checker, 0), shadow.origin};
    lw_check_call(unit, offsetof(struct lw_checks, store_shadow), unit->nothing, facts, LW_COUNT(facts), false);
}

/* An access that SROA has made is a piece of a struct's copy. To set one component, Clang reads the whole vector. */
static void visit_access(struct tracker *tracker, LLVMValueRef access)
{
    struct lw_unit *unit = tracker->unit;
    unsigned last = lw_operand_count(access) - 1, given = LLVMIsAStoreInst(access) ? 0 : last;
    LLVMValueRef pointer = LLVMGetOperand(access, (unsigned)lw_pointer_index(access));
    LLVMValueRef memory = lw_build_memory_kind(tracker->checker, pointer, access);
    LLVMTypeRef type = lw_access_type(access);
    bool is_own = lw_is_from_source(unit, access);
    add_use(tracker, access, (unsigned)lw_pointer_index(access), LW_USE_ADDRESS, NULL);
    if (is_own && !LLVMIsALoadInst(access))
        add_use(tracker, access, given, LW_USE_STORE, build_lies_in(tracker, memory, LW_MEMORY_GLOBAL));
    int64_t offset;
    if (LLVMIsAStoreInst(access) && lw_map_get(&tracker->printed, lw_base_of(unit, pointer, &offset)))
        add_use(tracker, access, given, LW_USE_PRINT, NULL);
    if (!may_have_shadow(pointer))
        return;

    lw_build_after(unit, access);
    struct lw_shadow_value old = LLVMIsAStoreInst(access) ? set : load_shadow(tracker, pointer, type);
    old = is_own && !lw_is_vector(type) ? read_here(tracker, old) : old;
    if (old.mask && LLVMIsAAtomicCmpXchgInst(access))
        give_shadow(tracker, access, (struct lw_shadow_value){lw_build_any(unit, old.mask), old.origin});
    else
        give_shadow(tracker, access, old);
    if (LLVMIsALoadInst(access))
        return;
    bool replaces = LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg;
    struct lw_shadow_value stored = shadow_of(tracker, LLVMGetOperand(access, given));
    store_shadow(tracker, pointer, type, lw_join_shadows(unit, replaces ? set : old, stored), memory);
}

static void visit_fill_or_copy(struct tracker *tracker, LLVMValueRef call)
{
    struct lw_unit *unit = tracker->unit;
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1), bytes = LLVMGetOperand(call, 2);
    for (unsigned i = 0; i < 3; i++)
        if (i != 1 || !LLVMIsAMemSetInst(call))
            add_use(tracker, call, i, LW_USE_ADDRESS, NULL);
    if (!may_have_shadow(to))
        return;
    LLVMValueRef has_shadow = build_has_shadow(tracker, lw_build_memory_kind(tracker->checker, to, call));
    lw_build_after(unit, call);
    if (LLVMIsAMemSetInst(call)) {
        struct lw_shadow_value byte = whole_shadow_of(tracker, from);
        fill_shadow(unit, to, bytes, (struct lw_shadow_value){or_zero(unit, has_shadow, byte.mask), byte.origin});
        return;
    }
    LLVMValueRef facts[] = {lw_build_address(unit, to), LLVMBuildZExt(unit->builder, bytes, unit->i64, ""),
                            may_have_shadow(from) ? or_zero(unit, has_shadow, lw_build_address(unit, from))
                                                  : lw_int(unit->i64, 0)};
    lw_check_call(unit, offsetof(struct lw_checks, copy_shadow), unit->nothing, facts, LW_COUNT(facts), false);
}

static void visit_call(struct tracker *tracker, LLVMValueRef call)
{
    lw_build_before(tracker->unit, call);
    for (unsigned i = 0; i < lw_own_parameters(tracker->checker, lw_callee(call)); i++)
        send(tracker, i, LLVMGetOperand(call, i));
    lw_build_after(tracker->unit, call);
    receive(tracker, 0, call);
}

/* What only moves a value, or a piece of it, does not yet count as reading it. */
static bool reads(struct lw_unit *unit, LLVMValueRef operation)
{
    if (LLVMIsABinaryOperator(operation))
        return lw_is_from_source(unit, operation);
    return LLVMIsACmpInst(operation) || LLVMIsACallInst(operation);
}

static void visit_operation(struct tracker *tracker, LLVMValueRef operation)
{
    struct lw_unit *unit = tracker->unit;
    struct lw_shadow_value *operands = LW_NEW(unit->pool, struct lw_shadow_value, lw_operand_count(operation) + 1);
    bool has_mask = false;
    for (unsigned i = 0; i < lw_operand_count(operation); i++) {
        operands[i] = shadow_of(tracker, LLVMGetOperand(operation, i));
        has_mask |= operands[i].mask != NULL;
    }
    if (!has_mask)
        return;
    lw_build_before(unit, operation);
    struct lw_shadow_value shadow = lw_propagate_shadow(unit, operation, operands);
    give_shadow(tracker, operation, reads(unit, operation) ? read_here(tracker, shadow) : shadow);
}

static void visit_phi(struct tracker *tracker, LLVMValueRef phi)
{
    struct lw_unit *unit = tracker->unit;
    lw_build_before(unit, phi);
    LLVMValueRef mask = LLVMBuildPhi(unit->builder, lw_mask_type(unit, LLVMTypeOf(phi)), "");
    give_shadow(tracker, phi, (struct lw_shadow_value){mask, LLVMBuildPhi(unit->builder, unit->i64, "")});
}

static void connect_phi(const struct tracker *tracker, LLVMValueRef phi)
{
    struct lw_shadow_value phis = shadow_of(tracker, phi);
    for (unsigned i = 0; phis.mask && i < LLVMCountIncoming(phi); i++) {
        struct lw_shadow_value incoming = whole_shadow_of(tracker, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(phis.mask, &incoming.mask, &from, 1);
        LLVMAddIncoming(phis.origin, &incoming.origin, &from, 1);
    }
}

static void visit(struct tracker *tracker, LLVMValueRef at)
{
    struct lw_unit *unit = tracker->unit;
    if (lw_pointer_index(at) >= 0) {
        visit_access(tracker, at);
    } else if (LLVMIsAMemIntrinsic(at)) {
        visit_fill_or_copy(tracker, at);
    } else if (lw_born_object(unit, at)) {
        LLVMValueRef origin = new_origin(tracker, lw_born_object(unit, at), 0);
        give_shadow(tracker, at, (struct lw_shadow_value){lw_int(unit->i8, -1), origin});
    } else if (lw_defined_callee(at)) {
        visit_call(tracker, at);
    } else if (LLVMIsAReturnInst(at) && lw_operand_count(at)) {
        lw_build_before(unit, at);
        send(tracker, 0, LLVMGetOperand(at, 0));
    } else if (LLVMIsATerminatorInst(at) && LLVMGetNumSuccessors(at) == 2) {
        add_use(tracker, at, 0, LW_USE_BRANCH, NULL);
    } else if (lw_primitive_of(unit, at) == LW_BALLOT) {
        add_use(tracker, at, 0, LW_USE_VOTE, NULL);
    } else if (lw_map_get(&tracker->tainted, at) && LLVMTypeOf(at) != unit->nothing) {
        (LLVMIsAPHINode(at) ? visit_phi : visit_operation)(tracker, at);
    }
}

static void find_tainted(struct tracker *tracker)
{
    struct lw_unit *unit = tracker->unit;
    const struct lw_checker *checker = tracker->checker;
    struct lw_list tainted = {0};
    for (unsigned i = 0; i < lw_own_parameters(checker, checker->function); i++)
        lw_list_add(unit->pool, &tainted, LLVMGetParam(checker->function, i));
    lw_each(LLVMValueRef, at, &checker->instructions)
        if (lw_pointer_index(at) >= 0 ? may_have_shadow(LLVMGetOperand(at, (unsigned)lw_pointer_index(at)))
                                      : lw_born_object(unit, at) || lw_defined_callee(at))
            lw_list_add(unit->pool, &tainted, at);
    lw_each(LLVMValueRef, value, &tainted) {
        if (!lw_map_mark(unit->pool, &tracker->tainted, value))
            continue;
        lw_each_use(use, value)
            if (lw_pointer_index(LLVMGetUser(use)) < 0)
                lw_list_add(unit->pool, &tainted, LLVMGetUser(use));
    }
}

/* Nothing else is called through a pointer. */
static void find_printed(struct tracker *tracker)
{
    lw_each(LLVMValueRef, call, &tracker->checker->instructions)
        if (LLVMIsACallInst(call) && !lw_callee(call) && lw_operand_count(call))
            lw_map_mark(tracker->unit->pool, &tracker->printed, LLVMGetOperand(call, lw_operand_count(call) - 1));
}

/* A group's first work-item runs first. */
static void unset_local_object(const struct tracker *tracker, LLVMValueRef pointer, LLVMValueRef start)
{
    struct lw_unit *unit = tracker->unit;
    if (!lw_is_pointer(LLVMTypeOf(pointer)) || lw_space_of(pointer) != LW_SPACE_LOCAL || !LLVMGetFirstUse(pointer))
        return;
    const struct lw_bounds *bounds = lw_bounds_of(tracker->checker->bounds, pointer);
    lw_build_before(unit, start);
    LLVMValueRef is_first = LLVMBuildIsNull(unit->builder, lw_query(unit, LW_LOCAL_LINEAR_ID, 0), "");
    fill_shadow(unit, pointer, or_zero(unit, is_first, bounds->size),
                (struct lw_shadow_value){lw_int(unit->i8, -1), new_origin(tracker, bounds->object, 0)});
}

static void begin(struct tracker *tracker)
{
    struct lw_unit *unit = tracker->unit;
    const struct lw_checker *checker = tracker->checker;
    LLVMValueRef *start = (LLVMValueRef *)checker->instructions.items;
    while (LLVMIsAAllocaInst(*start))
        start++;
    tracker->located = *start;
    lw_build_before(unit, *start);
    for (unsigned i = 0; i < lw_own_parameters(checker, checker->function); i++)
        receive(tracker, i, LLVMGetParam(checker->function, i));
    if (checker->function != unit->kernel)
        return;
    for (unsigned i = 0; i < unit->job->kernel->argument_count; i++)
        unset_local_object(tracker, LLVMGetParam(unit->kernel, i), *start);
    lw_each_global(variable, unit->module)
        unset_local_object(tracker, variable, *start);
}

static void locate(struct tracker *tracker, LLVMValueRef instruction)
{
    unsigned line = LLVMGetDebugLocLine(instruction), length;
    if (!line)
        return;
    if (line != LLVMGetDebugLocLine(tracker->located) ||
        LLVMGetDebugLocFilename(instruction, &length) != LLVMGetDebugLocFilename(tracker->located, &length))
        tracker->line_reading = NULL;
    tracker->located = instruction;
}

void lw_check_unset(struct lw_checker *checker)
{
    struct tracker tracker = {.checker = checker, .unit = checker->unit};
    find_tainted(&tracker);
    find_printed(&tracker);
    begin(&tracker);
    lw_each(LLVMValueRef, instruction, &checker->instructions) {
        locate(&tracker, instruction);
        visit(&tracker, instruction);
    }
    lw_each(LLVMValueRef, phi, &checker->instructions)
        if (LLVMIsAPHINode(phi))
            connect_phi(&tracker, phi);
    /* Last first: splitting a block costs as much as what follows the split. */
    for (const struct use *use; (use = lw_list_pop(&tracker.uses));)
        build_use(checker, use);
}

void lw_finish_unset(const struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    lw_remove_births(unit);
    if (!checker->origins_table)
        return;
    unsigned count = checker->origins.count + 1;
    LLVMValueRef *records = LW_NEW(unit->pool, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        records[i] = i ? checker->origins.items[i - 1] : LLVMConstNull(unit->pointer);
    LLVMValueRef members[] = {lw_int(unit->i64, count), LLVMConstArray2(unit->pointer, records, count)};
    LLVMReplaceAllUsesWith(checker->origins_table, lw_check_constant(unit, members, LW_COUNT(members)));
    LLVMDeleteGlobal(checker->origins_table);
}
