#include "compiler/analysis/exchanges.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"
#include "compiler/ir/types.h"

enum { DEEPEST = 4 };          /* of the && and || in one condition */
enum member { SEEN, SUCCESS }; /* of the pair that a cmpxchg gives */

LLVMValueRef lw_bits_of(LLVMValueRef value)
{
    while (lw_opcode(value) == LLVMBitCast || lw_opcode(value) == LLVMFreeze)
        value = LLVMGetOperand(value, 0);
    return value;
}

static const struct operation {
    const char *intrinsic;
    LLVMOpcode opcode;
    LLVMAtomicRMWBinOp atomic;
    bool commutes;
} operations[] = {
    {NULL, LLVMFAdd, LLVMAtomicRMWBinOpFAdd, true},        {NULL, LLVMFSub, LLVMAtomicRMWBinOpFSub, false},
    {NULL, LLVMAdd, LLVMAtomicRMWBinOpAdd, true},          {NULL, LLVMSub, LLVMAtomicRMWBinOpSub, false},
    {NULL, LLVMAnd, LLVMAtomicRMWBinOpAnd, true},          {NULL, LLVMOr, LLVMAtomicRMWBinOpOr, true},
    {NULL, LLVMXor, LLVMAtomicRMWBinOpXor, true},          {"llvm.smin", LLVMCall, LLVMAtomicRMWBinOpMin, true},
    {"llvm.smax", LLVMCall, LLVMAtomicRMWBinOpMax, true},  {"llvm.umin", LLVMCall, LLVMAtomicRMWBinOpUMin, true},
    {"llvm.umax", LLVMCall, LLVMAtomicRMWBinOpUMax, true},
};

LLVMValueRef lw_updating_operand(LLVMValueRef value, LLVMValueRef old, LLVMAtomicRMWBinOp *operation)
{
    unsigned bits = lw_is_vector(LLVMTypeOf(value)) ? 0 : lw_lane_bits(LLVMTypeOf(value));
    if (bits < (lw_is_integer(LLVMTypeOf(value)) ? 8 : 32) || bits > 64 || bits & (bits - 1))
        return NULL;
    for (const struct operation *row = operations; row < operations + LW_COUNT(operations); row++) {
        bool is_it = lw_opcode(value) == row->opcode && (!row->intrinsic || lw_is_intrinsic(value, row->intrinsic));
        for (unsigned i = 0; is_it && i <= row->commutes; i++)
            if (lw_bits_of(LLVMGetOperand(value, i)) == old) {
                *operation = row->atomic;
                return LLVMGetOperand(value, !i);
            }
    }
    return NULL;
}

static LLVMValueRef exchange_behind(LLVMValueRef value, enum member member)
{
    value = lw_bits_of(value);
    bool is_member = lw_opcode(value) == LLVMExtractValue && LLVMGetIndices(value)[0] == member;
    return is_member ? LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(value, 0)) : NULL;
}

/* The exchange that has failed if `condition == answer`, or NULL. */
static LLVMValueRef failed_exchange(LLVMValueRef condition, bool answer, unsigned depth)
{
    LLVMValueRef parts[2];
    if (depth < DEEPEST && lw_opcode(condition) == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(condition, 1)))
        return failed_exchange(LLVMGetOperand(condition, 0), !answer, depth + 1);
    if (depth < DEEPEST && lw_split_condition(condition, answer, parts)) {
        LLVMValueRef first = failed_exchange(parts[0], answer, depth + 1);
        return first ? first : failed_exchange(parts[1], answer, depth + 1);
    }
    if (!LLVMIsACmpInst(condition))
        return answer ? NULL : exchange_behind(condition, SUCCESS);
    bool is_integer = LLVMIsAICmpInst(condition);
    bool says_equal =
        is_integer ? LLVMGetICmpPredicate(condition) == LLVMIntEQ : LLVMGetFCmpPredicate(condition) == LLVMRealOEQ;
    bool says_unequal =
        is_integer ? LLVMGetICmpPredicate(condition) == LLVMIntNE : LLVMGetFCmpPredicate(condition) == LLVMRealUNE;
    for (unsigned i = 0; i < 2 && (answer ? says_unequal : says_equal); i++) {
        LLVMValueRef exchange = exchange_behind(LLVMGetOperand(condition, i), SEEN);
        if (exchange && lw_bits_of(LLVMGetOperand(exchange, 1)) == lw_bits_of(LLVMGetOperand(condition, !i)))
            return exchange;
    }
    return NULL;
}

/* What a component of a vector that the loop carries is set to for the next round; any other value itself. */
static LLVMValueRef next_component(const struct lw_block *header, LLVMValueRef value)
{
    LLVMValueRef phi = LLVMIsAExtractElementInst(value) ? LLVMIsAPHINode(LLVMGetOperand(value, 0)) : NULL;
    LLVMValueRef next =
        phi && LLVMGetInstructionParent(phi) == header->ref ? lw_incoming(phi, header->latch->ref) : NULL;
    bool sets_it = next && LLVMIsAInsertElementInst(next) && LLVMIsAConstantInt(LLVMGetOperand(value, 1)) &&
                   LLVMGetOperand(next, 2) == LLVMGetOperand(value, 1);
    return sets_it ? LLVMGetOperand(next, 1) : value;
}

/* Whether the value is what this round, or the one before, has read at the exchange's address. */
static bool is_fresh(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef exchange,
                     LLVMValueRef value, unsigned depth)
{
    value = lw_bits_of(next_component(header, lw_bits_of(value)));
    const struct lw_block *block = lw_block_of(graph, value);
    if (!lw_in_loop(block, header) || depth > DEEPEST)
        return false;
    if (LLVMIsAPHINode(value) && block == header)
        return is_fresh(graph, header, exchange, lw_incoming(value, header->latch->ref), depth + 1);
    /* C11's exchange leaves `expected` as it is where it succeeds. */
    if (LLVMIsASelectInst(value) && exchange_behind(LLVMGetOperand(value, 0), SUCCESS) == exchange)
        return is_fresh(graph, header, exchange, LLVMGetOperand(value, 2), depth + 1);
    if (LLVMIsALoadInst(value))
        return LLVMGetOperand(value, 0) == LLVMGetOperand(exchange, 0);
    return exchange_behind(value, SEEN) == exchange;
}

LLVMValueRef lw_retried_exchange(const struct lw_graph *graph, const struct lw_block *header)
{
    for (const struct lw_block *block = header->latch; block != header;) {
        block = block->dominator;
        if (!lw_leaves_loop(block, header))
            continue;
        LLVMValueRef exchange = failed_exchange(lw_condition(block), lw_in_loop(block->successors[0], header), 0);
        if (exchange && lw_is_invariant(graph, header, LLVMGetOperand(exchange, 0)) &&
            is_fresh(graph, header, exchange, LLVMGetOperand(exchange, 1), 0))
            return exchange;
    }
    return NULL;
}

bool lw_leaves_on_success_only(const struct lw_block *block, const struct lw_block *header, LLVMValueRef exchange)
{
    /* With one step left, a negation can be looked through, but no && or ||. */
    LLVMValueRef condition = lw_condition(block);
    unsigned depth = DEEPEST - (lw_opcode(condition) == LLVMXor);
    return failed_exchange(condition, lw_in_loop(block->successors[0], header), depth) == exchange;
}

bool lw_only_updates(struct lw_unit *unit, const struct lw_graph *graph, const struct lw_block *header,
                     LLVMValueRef exchange)
{
    struct lw_list all = lw_instructions_in(unit, graph, header);
    lw_each(LLVMValueRef, value, &all) {
        if (value == exchange || LLVMIsAFenceInst(value) || (!lw_may_read_memory(value) && !lw_may_write_memory(value)))
            continue;
        if (!LLVMIsALoadInst(value))
            return false;
        bool is_own = lw_pointer_of(value) == lw_pointer_of(exchange) &&
                      lw_size_of(unit, LLVMTypeOf(value)) == lw_size_of(unit, lw_access_type(exchange));
        LLVMValueRef root = lw_address_of(unit, value).root;
        bool is_apart = LLVMIsAAllocaInst(root) || !lw_may_share_object(unit, root, lw_address_of(unit, exchange).root);
        if (!is_own && (lw_may_write_memory(value) || !is_apart))
            return false;
    }
    return true;
}

LLVMValueRef lw_first_exchange(LLVMValueRef function)
{
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            if (LLVMIsAAtomicCmpXchgInst(value))
                return value;
    return NULL;
}
