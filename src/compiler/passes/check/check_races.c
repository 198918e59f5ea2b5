/* For `lanewise check --races`: tells the runtime of each access that may be part of a race, and of what orders
 * work-items apart from barriers. */
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/check/checker.h"

enum { DEEPEST = 6 }; /* of the expressions that are looked into */

static bool only_reads_from(LLVMValueRef user, LLVMValueRef pointer)
{
    return LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) ||
           (LLVMIsAMemCpyInst(user) && LLVMGetOperand(user, 0) != pointer);
}

static bool has_other_source(const struct lw_map *family, LLVMValueRef choice)
{
    for (unsigned i = 0; i < lw_operand_count(choice); i++)
        if (lw_is_pointer(LLVMTypeOf(LLVMGetOperand(choice, i))) && !lw_map_get(family, LLVMGetOperand(choice, i)))
            return true;
    return false;
}

/* Adds all pointers into an argument to the set, if nothing is written through any. An image's pixels belong to it. */
static void add_if_only_read(struct lw_unit *unit, unsigned index, struct lw_map *only_read)
{
    bool is_image = unit->job->kernel->arguments[index].kind == LW_ARGUMENT_IMAGE;
    struct lw_list pointers = {0};
    struct lw_map family = {0};
    lw_list_add(unit->pool, &pointers, LLVMGetParam(unit->kernel, index));
    lw_map_mark(unit->pool, &family, pointers.items[0]);
    lw_each(LLVMValueRef, pointer, &pointers)
        lw_each_use(use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            bool belongs =
                lw_is_pointer(LLVMTypeOf(user)) && (lw_is_derived(user) || (is_image && LLVMIsALoadInst(user)));
            if (!belongs && !only_reads_from(user, pointer))
                return;
            if (belongs && lw_map_mark(unit->pool, &family, user))
                lw_list_add(unit->pool, &pointers, user);
        }
    lw_each(LLVMValueRef, pointer, &pointers)
        if (lw_is_derived(pointer) && has_other_source(&family, pointer))
            return;
    lw_each(LLVMValueRef, pointer, &pointers)
        lw_map_mark(unit->pool, only_read, pointer);
}

static bool is_same_value(LLVMValueRef a, LLVMValueRef b, unsigned depth)
{
    if (a == b)
        return true;
    if (depth == DEEPEST || lw_opcode(a) != lw_opcode(b) || !LLVMIsAInstruction(a) || LLVMIsAPHINode(a) ||
        LLVMGetNumOperands(a) != LLVMGetNumOperands(b))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(a); i++)
        if (!is_same_value(LLVMGetOperand(a, (unsigned)i), LLVMGetOperand(b, (unsigned)i), depth + 1))
            return false;
    return true;
}

static bool is_compared(LLVMValueRef value, unsigned depth)
{
    lw_each_use(use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACmpInst(user) || LLVMIsAAtomicCmpXchgInst(user) ||
            (depth < DEEPEST && lw_pointer_index(user) < 0 && is_compared(user, depth + 1)))
            return true;
    }
    return false;
}

static LLVMValueRef without_casts(LLVMValueRef pointer)
{
    while (lw_opcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

/* OpenCL 1.x has no atomic load, so loops of compare-and-exchange begin with a plain one, and so does
 * `if (x > *most) atomic_max(most, x)`. */
static bool is_peek(const struct lw_access_at *access, const struct lw_list *later_atomics)
{
    if (!later_atomics || !LLVMIsALoadInst(access->instruction))
        return false;
    lw_each(LLVMValueRef, pointer, later_atomics)
        if (is_same_value(pointer, without_casts(lw_checked_pointer(access)), 0))
            return is_compared(access->instruction, 0);
    return false;
}

static bool is_unshared(struct lw_unit *unit, LLVMValueRef pointer, LLVMValueRef base)
{
    enum lw_primitive primitive = lw_primitive_of(unit, base);
    return lw_space_of(pointer) == LW_SPACE_PRIVATE || LLVMIsAAllocaInst(base) || primitive == LW_LAUNCH ||
           primitive == LW_GROUP_SCRATCH || lw_space_of(pointer) == LW_SPACE_CONSTANT;
}

void lw_classify_accesses(struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    struct lw_map only_read = {0}, atomics_of = {0};
    if (checker->function == unit->kernel && unit->flags & LW_CODE_DISTINCT_BUFFERS)
        for (unsigned i = 0; i < unit->job->kernel->argument_count; i++)
            if (lw_is_pointer(LLVMTypeOf(LLVMGetParam(unit->kernel, i))))
                add_if_only_read(unit, i, &only_read);
    lw_each(LLVMValueRef, instruction, &checker->instructions)
        checker->has_fences |= LLVMIsAFenceInst(instruction) != NULL;

    struct lw_list accesses = checker->accesses;
    for (struct lw_access_at *access; (access = lw_list_pop(&accesses));) {
        int64_t offset;
        LLVMValueRef pointer = lw_checked_pointer(access), base = lw_base_of(unit, pointer, &offset);
        struct lw_list *atomics = lw_map_get(&atomics_of, base);
        access->is_quiet = lw_map_get(&only_read, pointer) || is_unshared(unit, pointer, base);
        access->is_peek = is_peek(access, atomics);
        if (access->kind != LW_ACCESS_ATOMIC || LLVMIsALoadInst(access->instruction))
            continue;
        if (!atomics)
            lw_map_set(unit->pool, &atomics_of, base, atomics = LW_NEW(unit->pool, struct lw_list, 1));
        lw_list_add(unit->pool, atomics, without_casts(pointer));
    }
}

/* OpenCL 1.x polls a flag in global memory with a volatile read, and raises it with a fence and a volatile write. In
 * local memory, volatile is the mark of code that counts on a GPU's lockstep, which is a race here. */
static bool is_flag(const struct lw_checker *checker, const struct lw_access_at *access)
{
    LLVMValueRef at = access->instruction;
    return (LLVMIsALoadInst(at) || (LLVMIsAStoreInst(at) && checker->has_fences)) && LLVMGetVolatile(at) &&
           lw_space_of(without_casts(lw_checked_pointer(access))) == LW_SPACE_GLOBAL;
}

static LLVMValueRef build_value(const struct lw_checker *checker, const struct lw_access_at *access)
{
    struct lw_unit *unit = checker->unit;
    LLVMValueRef at = access->instruction;
    if (access->kind != LW_ACCESS_WRITE)
        return lw_int(unit->i64, 0);
    if (LLVMIsAStoreInst(at) && lw_size_of(unit, lw_access_type(at)) <= LW_SLOT_BYTES) {
        lw_store(unit, LLVMGetOperand(at, 0), lw_build_slot(checker, 0), 8);
        return lw_build_address(unit, lw_build_slot(checker, 0));
    }
    if (LLVMIsAMemCpyInst(at))
        return lw_build_address(unit, LLVMGetOperand(at, 1));
    lw_build_after(unit, at);
    return lw_build_address(unit, lw_checked_pointer(access));
}

static void watch(const struct lw_checker *checker, const struct lw_access_at *access)
{
    struct lw_unit *unit = checker->unit;
    LLVMValueRef at = access->instruction, pointer = lw_checked_pointer(access);
    bool synchronizes = access->kind == LW_ACCESS_ATOMIC || is_flag(checker, access);
    bool writes = access->kind != LW_ACCESS_READ && !LLVMIsALoadInst(at), is_used = LLVMGetFirstUse(at);
    unsigned traits = (writes ? LW_TOUCH_WRITES : 0) | (synchronizes || access->is_peek ? LW_TOUCH_ATOMIC : 0) |
                      (synchronizes && writes ? LW_TOUCH_RELEASES : 0);
    const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, pointer);
    LLVMValueRef memory = lw_build_memory_kind(checker, pointer, at), value = build_value(checker, access);
    LLVMValueRef address = lw_build_address(unit, pointer);
    LLVMValueRef facts[] = {lw_check_site(unit, at, access->kind),
                            bounds ? bounds->object : LLVMConstNull(unit->pointer),
                            bounds ? bounds->offset : address,
                            address,
                            LLVMBuildZExt(unit->builder, access->bytes, unit->i64, ""),
                            value,
                            memory,
                            lw_int(unit->i32, traits)};
    lw_check_call(unit, offsetof(struct lw_checks, touch), unit->nothing, facts, LW_COUNT(facts), true);
    if (synchronizes && is_used) {
        lw_build_after(unit, at);
        lw_check_call(unit, offsetof(struct lw_checks, acquire), unit->nothing, &memory, 1, true);
    }
}

void lw_check_races(const struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    lw_each(const struct lw_access_at *, access, &checker->accesses)
        if (!access->is_quiet)
            watch(checker, access);
    lw_each(LLVMValueRef, call, &checker->instructions) {
        enum lw_primitive primitive = lw_primitive_of(unit, call);
        if (primitive != LW_LANE_BARRIER && primitive != LW_SHUFFLE && primitive != LW_BALLOT)
            continue;
        lw_build_before(unit, call);
        lw_check_call(unit, offsetof(struct lw_checks, meet), unit->nothing, NULL, 0, true);
    }
}
