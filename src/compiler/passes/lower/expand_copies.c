/* Turns memcpy, memmove and memset into loads and stores, which vectorize and keep private arrays interleaved. Copies
 * of unknown length, and long ones between shared memories, stay calls. Drops the intrinsics that are only hints. */
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <string.h>

enum { MOST_UNROLLED = 32 };  /* pieces */
enum { FURTHEST_STORE = 16 }; /* instructions before a copy, of a store that may still be on its way */

struct copy {
    LLVMValueRef to, from; /* `from` is a byte for memset */
    LLVMTypeRef piece;
    bool is_fill;
};

static unsigned alignment_of(LLVMValueRef call, unsigned argument)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, argument + 1, kind);
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

static LLVMValueRef read_piece(struct lw_unit *unit, const struct copy *copy, LLVMValueRef index)
{
    if (copy->is_fill)
        return LLVMBuildMul(unit->builder, LLVMBuildZExt(unit->builder, copy->from, copy->piece, ""),
                            lw_int(copy->piece, 0x01010101), "");
    return lw_load(unit, copy->piece, lw_element_at(unit, copy->piece, copy->from, index),
                   (unsigned)lw_size_of(unit, copy->piece));
}

static void write_piece(struct lw_unit *unit, const struct copy *copy, LLVMValueRef index, LLVMValueRef value)
{
    lw_store(unit, value, lw_element_at(unit, copy->piece, copy->to, index), (unsigned)lw_size_of(unit, copy->piece));
}

static void copy_unrolled(struct lw_unit *unit, const struct copy *copy, int64_t count)
{
    LLVMValueRef pieces[MOST_UNROLLED];
    for (int64_t i = 0; i < count; i++)
        pieces[i] = read_piece(unit, copy, lw_int(unit->i64, i));
    for (int64_t i = 0; i < count; i++)
        write_piece(unit, copy, lw_int(unit->i64, i), pieces[i]);
}

static void copy_in_loop(struct lw_unit *unit, const struct copy *copy, int64_t count, LLVMValueRef call)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call), after = lw_split_block(call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(unit->builder, before);
    struct lw_counted_loop loop = lw_begin_loop(unit, lw_int(unit->i64, 0));
    write_piece(unit, copy, loop.index, read_piece(unit, copy, loop.index));
    lw_end_loop(unit, loop, 1, lw_int(unit->i64, count));
    LLVMBuildBr(unit->builder, after);
}

static bool is_private(LLVMValueRef value)
{
    if (lw_opcode(value) == LLVMAddrSpaceCast)
        value = LLVMGetOperand(value, 0);
    return lw_is_pointer(LLVMTypeOf(value)) && LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == LW_SPACE_PRIVATE;
}

/* A load that spans several recent stores stalls. Pieces of their size let LLVM pass the values on instead. */
static uint64_t largest_piece(struct lw_unit *unit, LLVMValueRef call, LLVMValueRef from)
{
    LLVMValueRef at = call;
    for (int i = 0; i < FURTHEST_STORE && (at = LLVMGetPreviousInstruction(at)); i++)
        if (LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == from && lw_is_plain_access(unit, at))
            return LW_MAX(lw_size_of(unit, lw_access_type(at)), 4);
    return 4;
}

static void expand(struct lw_unit *unit, LLVMValueRef call)
{
    struct copy copy = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), NULL, lw_is_intrinsic(call, "llvm.memset")};
    int64_t length;
    if (!lw_constant(LLVMGetOperand(call, 2), &length) || length < 0)
        return;
    uint64_t sizes = (uint64_t)length | alignment_of(call, 0);
    sizes |= copy.is_fill || is_private(copy.from) || is_private(copy.to) ? 4 : largest_piece(unit, call, copy.from);
    sizes |= copy.is_fill ? 0 : alignment_of(call, 1);
    int64_t size = (int64_t)(sizes & -sizes), count = length / size;
    copy.piece = LLVMIntTypeInContext(unit->context, 8 * (unsigned)size);

    lw_build_before(unit, call);
    if (count <= MOST_UNROLLED)
        copy_unrolled(unit, &copy, count);
    else if (!lw_is_intrinsic(call, "llvm.memmove") && (is_private(copy.to) || is_private(copy.from)))
        copy_in_loop(unit, &copy, count, call);
    else
        return;
    LLVMInstructionEraseFromParent(call);
}

static bool is_hint(LLVMValueRef call)
{
    /* A trap would end the application; the work-item ends at the `unreachable` after it. */
    static const char *const hints[] = {"llvm.lifetime", "llvm.assume", "llvm.experimental.noalias.scope.decl",
                                        "llvm.prefetch", "llvm.trap",   "llvm.debugtrap",
                                        "llvm.dbg"};
    for (size_t i = 0; i < LW_COUNT(hints); i++)
        if (lw_is_intrinsic(call, hints[i]))
            return true;
    return false;
}

static void expand_in(struct lw_unit *unit, LLVMValueRef function)
{
    bool is_widened = function == unit->kernel || lw_find_callee(unit, function);
    struct lw_list all = lw_instructions(unit, function);
    for (LLVMValueRef call; (call = lw_list_pop(&all));)
        if (is_hint(call) && (is_widened || !lw_is_intrinsic(call, "llvm.lifetime")))
            LLVMInstructionEraseFromParent(call);
        else if (is_widened && LLVMIsAMemIntrinsic(call) && lw_primitive_of(unit, LLVMGetOperand(call, 1)) != LW_UNSET)
            expand(unit, call);
    if (!is_widened)
        lw_return_instead_of_trapping(unit, function);
}

void lw_expand_copies(struct lw_unit *unit)
{
    struct lw_list functions = lw_definitions(unit);
    lw_each(LLVMValueRef, function, &functions)
        expand_in(unit, function);
}
