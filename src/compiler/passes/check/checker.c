#include "compiler/passes/check/checker.h"

#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

enum { FIRST_SLOT = 8, SLOT_STRIDE = LW_SLOT_BYTES + sizeof(uint64_t) };

static void add_access(struct lw_unit *unit, struct lw_list *list, LLVMValueRef instruction, LLVMValueRef bytes,
                       unsigned operand, enum lw_access kind)
{
    struct lw_access_at *access = LW_NEW(unit->pool, struct lw_access_at, 1);
    *access = (struct lw_access_at){.instruction = instruction, .bytes = bytes, .operand = operand, .kind = kind};
    if (LLVMIsACallInst(instruction)) {
        LLVMAttributeRef promise = LLVMGetCallSiteEnumAttribute(
            instruction, operand + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
        access->alignment = promise ? (unsigned)LLVMGetEnumAttributeValue(promise) : 1;
    } else {
        access->alignment = LLVMGetAlignment(instruction);
    }
    lw_list_add(unit->pool, list, access);
}

struct lw_list lw_find_accesses(struct lw_unit *unit, const struct lw_list *instructions)
{
    struct lw_list list = {0};
    lw_each(LLVMValueRef, at, instructions) {
        bool copies = lw_is_intrinsic(at, "llvm.memcpy") || lw_is_intrinsic(at, "llvm.memmove");
        if (copies || lw_is_intrinsic(at, "llvm.memset"))
            add_access(unit, &list, at, LLVMGetOperand(at, 2), 0, LW_ACCESS_WRITE);
        if (copies)
            add_access(unit, &list, at, LLVMGetOperand(at, 2), 1, LW_ACCESS_READ);
        if (lw_pointer_index(at) < 0)
            continue;
        LLVMValueRef bytes = lw_int(unit->i64, (int64_t)lw_size_of(unit, lw_access_type(at)));
        enum lw_access kind = lw_is_atomic(at)      ? LW_ACCESS_ATOMIC
                              : LLVMIsALoadInst(at) ? LW_ACCESS_READ
                                                    : LW_ACCESS_WRITE;
        add_access(unit, &list, at, bytes, (unsigned)lw_pointer_index(at), kind);
    }
    return list;
}

LLVMValueRef lw_checked_pointer(const struct lw_access_at *access)
{
    return LLVMGetOperand(access->instruction, access->operand);
}

unsigned lw_own_parameters(const struct lw_checker *checker, LLVMValueRef function)
{
    return (unsigned)(uintptr_t)lw_map_get(&checker->own_counts, function);
}

LLVMValueRef lw_build_mailbox(const struct lw_checker *checker)
{
    struct lw_unit *unit = checker->unit;
    unsigned slots = unit->flags & LW_CODE_UNSET ? LW_MAX(checker->most_parameters, 1) : 1;
    bool has_slots = unit->flags & (LW_CODE_UNSET | LW_CODE_RACES);
    lw_build_at_entry(unit, checker->function);
    LLVMValueRef mailbox = lw_variable(
        unit, has_slots ? LLVMArrayType2(unit->i64, (FIRST_SLOT + slots * SLOT_STRIDE) / sizeof(uint64_t)) : unit->i32);
    lw_store(unit, lw_int(unit->i32, 0), mailbox, 4);
    return mailbox;
}

LLVMValueRef lw_build_slot(const struct lw_checker *checker, unsigned index)
{
    return lw_offset(checker->unit, checker->mailbox, FIRST_SLOT + (int64_t)index * SLOT_STRIDE);
}

LLVMValueRef lw_build_address(struct lw_unit *unit, LLVMValueRef pointer)
{
    return LLVMBuildPtrToInt(unit->builder, pointer, unit->i64, "");
}

static LLVMValueRef unless_it_lies_in(struct lw_unit *unit, enum lw_primitive test, LLVMValueRef address,
                                      enum lw_memory_kind kind, LLVMValueRef otherwise)
{
    LLVMValueRef is_inside =
        LLVMBuildIsNotNull(unit->builder, lw_call_primitive(unit, test, unit->i32, &address, 1), "");
    return LLVMBuildSelect(unit->builder, is_inside, lw_int(unit->i32, kind), otherwise, "");
}

LLVMValueRef lw_build_memory_kind(const struct lw_checker *checker, LLVMValueRef pointer, LLVMValueRef before)
{
    struct lw_unit *unit = checker->unit;
    if (lw_space_of(pointer) <= LW_SPACE_LOCAL) {
        lw_build_before(unit, before);
        return lw_int(unit->i32, lw_space_of(pointer));
    }
    const struct lw_bounds *bounds = lw_bounds_of(checker->bounds, pointer);
    lw_build_before(unit, before);
    if (bounds)
        return lw_load(unit, unit->i32, lw_offset(unit, bounds->object, offsetof(struct lw_check_object, memory)), 4);
    /* A kept function does not know where local memory and its callers' variables lie. */
    if (checker->function != unit->kernel)
        return lw_int(unit->i32, LW_MEMORY_NONE);
    LLVMValueRef address = lw_build_address(unit, pointer);
    LLVMValueRef kind =
        unless_it_lies_in(unit, LW_IS_LOCAL, address, LW_MEMORY_LOCAL, lw_int(unit->i32, LW_MEMORY_GLOBAL));
    return unless_it_lies_in(unit, LW_IS_PRIVATE, address, LW_MEMORY_PRIVATE, kind);
}
