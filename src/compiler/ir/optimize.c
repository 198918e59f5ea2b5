#include "compiler/ir/optimize.h"

#include "compiler/ir/divide.h"
#include "compiler/ir/unsigned_casts.h"

#include <string.h>

/* Past these, passes whose time grows with the square of a function take longer than all others together. */
enum { MOST_BLOCKS = 3000, MOST_INSTRUCTIONS = 100000, LONGEST_BLOCK = 15000 };

void lw_transform(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    lw_assert(unit, !(unit->form & (LW_NARROW | LW_FINAL)) || !strstr(passes, "instcombine"),
              "instcombine does not undo what a pass has prepared");
    const char *slp = strstr(passes, "slp-vectorizer");
    lw_assert(unit, !slp || slp == passes, "the SLP vectorizer comes first, while unsigned casts are veiled");
    if (slp)
        lw_veil_unsigned_casts(function);
    lw_run_passes(function, unit->job->machine, passes);
    if (slp)
        lw_unveil_unsigned_casts(function);
}

void lw_optimize(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    if (!(unit->flags & LW_CODE_UNOPTIMIZED))
        lw_transform(unit, function, passes);
}

bool lw_has_many_blocks(LLVMValueRef function)
{
    return LLVMCountBasicBlocks(function) > MOST_BLOCKS;
}

bool lw_is_huge(LLVMValueRef function)
{
    return lw_has_many_blocks(function) || lw_count_instructions(function) > MOST_INSTRUCTIONS ||
           lw_longest_block(function) > LONGEST_BLOCK;
}

struct pieces {
    struct lw_pool *pool;
    struct lw_list list;
};

static void add_piece(void *context, LLVMValueRef piece)
{
    struct pieces *pieces = context;
    lw_list_add(pieces->pool, &pieces->list, piece);
}

struct lw_list lw_divide_function(struct lw_unit *unit, LLVMValueRef function)
{
    struct pieces pieces = {.pool = unit->pool};
    lw_divide(function, add_piece, &pieces);
    return pieces.list;
}

void lw_optimize_in_pieces(struct lw_unit *unit, LLVMValueRef function, const char *passes)
{
    struct lw_list pieces = lw_divide_function(unit, function);
    lw_optimize(unit, function, passes);
    for (LLVMValueRef piece; (piece = lw_list_pop(&pieces));) {
        lw_optimize(unit, piece, passes);
        while (LLVMGetFirstUse(piece))
            lw_inline_call(LLVMGetUser(LLVMGetFirstUse(piece)), NULL, NULL);
        LLVMDeleteFunction(piece);
    }
}

void lw_return_instead_of_trapping(struct lw_unit *unit, LLVMValueRef function)
{
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef value = result == unit->nothing ? NULL
                         : result == unit->i32   ? lw_int(result, LW_KERNEL_END)
                                                 : LLVMConstNull(result);
    lw_each_block(block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (lw_opcode(last) != LLVMUnreachable)
            continue;
        lw_build_before(unit, last);
        LLVMBuildRet(unit->builder, value);
        LLVMInstructionEraseFromParent(last);
    }
}

void lw_normalize(struct lw_unit *unit, LLVMValueRef function)
{
    lw_lower_switches(function, unit->job->machine);
    lw_return_instead_of_trapping(unit, function);
    lw_merge_returns(function);
    lw_transform(unit, function, "fix-irreducible,loop-simplify,lcssa");
    lw_split_back_edges(function);
}
