#include "compiler/analysis/sums.h"

#include "compiler/analysis/address.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/stride.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

enum { NEAR_FACTOR = 16, DEEPEST = 64 };

/* How a value depends on the ids. Only a hint. */
enum origin {
    NEAR = 1 << 0, /* neighbouring work-items have neighbouring values */
    FAR = 1 << 1,  /* they have unrelated ones */
    OF_GROUP = 1 << 2,
    WRITES = 1 << 3, /* of a function: it has a side effect */
};

bool lw_is_marked(const struct lw_unit *unit, LLVMValueRef instruction, const char *mark)
{
    return LLVMHasMetadata(instruction) &&
           LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(unit->context, mark, (unsigned)strlen(mark)));
}

static unsigned effects_of(struct lw_sum_search *search, LLVMValueRef value);

static unsigned effects_in(struct lw_sum_search *search, LLVMValueRef function)
{
    unsigned *known = lw_map_get(&search->effects, function);
    if (known)
        return *known;
    lw_map_set(search->unit->pool, &search->effects, function, known = LW_NEW(search->unit->pool, unsigned, 1));
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            *known |= effects_of(search, value);
    return *known;
}

/* The ids that an instruction asks for, and whether it writes. */
static unsigned effects_of(struct lw_sum_search *search, LLVMValueRef value)
{
    enum lw_primitive primitive = lw_primitive_of(search->unit, value);
    if (primitive == LW_GLOBAL_ID || primitive == LW_LOCAL_ID || primitive == LW_LOCAL_LINEAR_ID)
        return NEAR;
    if (primitive == LW_GROUP_ID)
        return OF_GROUP;
    if (lw_defined_callee(value))
        return effects_in(search, lw_callee(value));
    return lw_may_write_memory(value) && !lw_is_intrinsic(value, "llvm.lifetime") ? WRITES : 0;
}

static unsigned origin_of(struct lw_sum_search *search, LLVMValueRef value, unsigned depth);

static unsigned origin_of_parameter(struct lw_sum_search *search, LLVMValueRef parameter, unsigned depth)
{
    unsigned index = lw_parameter_index(parameter), origin = 0;
    lw_each_use(use, LLVMGetParamParent(parameter))
        if (lw_callee(LLVMGetUser(use)) == LLVMGetParamParent(parameter))
            origin |= origin_of(search, LLVMGetOperand(LLVMGetUser(use), index), depth + 1);
    return origin;
}

static bool scatters(LLVMValueRef value)
{
    struct lw_stride_rule rule = lw_stride_rule_of(value);
    if (lw_opcode(value) == LLVMMul || lw_opcode(value) == LLVMShl)
        return rule.motion != LW_LINEAR || rule.factors[0] + rule.factors[1] >= NEAR_FACTOR;
    return LLVMIsALoadInst(value);
}

static unsigned origin_of(struct lw_sum_search *search, LLVMValueRef value, unsigned depth)
{
    unsigned *origin = lw_map_get(&search->origins, value);
    if (origin || depth > DEEPEST || (!LLVMIsAInstruction(value) && !LLVMIsAArgument(value)))
        return origin ? *origin : 0;
    lw_map_set(search->unit->pool, &search->origins, value, origin = LW_NEW(search->unit->pool, unsigned, 1));
    if (LLVMIsAArgument(value))
        return *origin = origin_of_parameter(search, value, depth);
    *origin = effects_of(search, value) & ~(unsigned)WRITES;
    for (unsigned i = 0; i < lw_operand_count(value); i++)
        *origin |= origin_of(search, LLVMGetOperand(value, i), depth + 1);
    if (*origin & NEAR && scatters(value))
        *origin ^= NEAR | (*origin & FAR ? 0 : FAR);
    return *origin;
}

/* Where a group has one work-item, or its work-items cannot tell each other apart, all that it has is its own. */
static unsigned kinship_of(struct lw_sum_search *search, LLVMValueRef value)
{
    const uint32_t *size = search->unit->job->kernel->required_size;
    if (size[0] * size[1] * size[2] == 1 || !(effects_in(search, search->unit->kernel) & NEAR))
        return FAR;
    return origin_of(search, value, 0) & (NEAR | FAR);
}

/* In a loop that writes nothing, this also holds of loads. */
static bool is_fixed(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value, unsigned *visits)
{
    if (!lw_in_loop(lw_block_of(graph, value), header))
        return true;
    bool holds = ++*visits <= DEEPEST && !LLVMIsAPHINode(value);
    for (unsigned i = 0; holds && i < lw_operand_count(value); i++)
        holds = is_fixed(graph, header, LLVMGetOperand(value, i), visits);
    return holds;
}

static bool find_counter(struct lw_sum_search *search, const struct lw_graph *graph, struct lw_sum_loop *loop)
{
    const struct lw_block *header = loop->header;
    if (header->successor_count != 2 || lw_in_loop(header->successors[1], header))
        return false;
    LLVMValueRef test = LLVMIsAICmpInst(lw_condition(header));
    LLVMIntPredicate order = test ? LLVMGetICmpPredicate(test) : LLVMIntEQ;
    if (order != LLVMIntSLT && order != LLVMIntULT && order != LLVMIntSLE && order != LLVMIntULE && order != LLVMIntNE)
        return false;
    loop->counter = LLVMGetOperand(test, 0);
    loop->extension = lw_opcode(loop->counter);
    if (loop->extension == LLVMSExt || loop->extension == LLVMZExt)
        loop->counter = LLVMGetOperand(loop->counter, 0);
    else
        loop->extension = LLVMBitCast;
    loop->end = LLVMGetOperand(test, 1);
    loop->is_signed = order >= LLVMIntSGT;
    LLVMValueRef step = lw_block_of(graph, loop->counter) == header && LLVMIsAPHINode(loop->counter)
                            ? lw_incoming(loop->counter, header->latch->ref)
                            : NULL;
    return step && lw_opcode(step) == LLVMAdd && LLVMGetOperand(step, 0) == loop->counter &&
           LLVMGetOperand(step, 1) == lw_int(LLVMTypeOf(step), 1) && lw_size_of(search->unit, LLVMTypeOf(step)) >= 4 &&
           is_fixed(graph, header, loop->end, &(unsigned){0});
}

/* The operands through which a sum may pass, as a set of bits. */
static unsigned ways_through(LLVMValueRef value)
{
    LLVMOpcode opcode = lw_opcode(value);
    const char *name = lw_callee(value) ? lw_symbol_of(lw_callee(value)) : "";
    if (opcode == LLVMFAdd || opcode == LLVMFSub)
        return opcode == LLVMFAdd ? 3 : 1;
    return lw_is_intrinsic(value, "llvm.fma") || !strcmp(name, "_Z3madfff") || !strcmp(name, "_Z3madddd") ||
                   !strcmp(name, "_Z3fmafff") || !strcmp(name, "_Z3fmaddd")
               ? 4
               : 0;
}

/* All that the phi reaches in the loop must add something else to it, or choose among such sums. */
static bool add_sum(struct lw_unit *unit, const struct lw_graph *graph, struct lw_sum_loop *loop, LLVMValueRef phi)
{
    struct lw_list chain = {0}, links = {0};
    struct lw_map is_part = {0};
    lw_list_add(unit->pool, &chain, phi);
    lw_map_mark(unit->pool, &is_part, phi);
    lw_each(LLVMValueRef, value, &chain)
        lw_each_use(use, value)
            if (lw_in_loop(lw_block_of(graph, LLVMGetUser(use)), loop->header) &&
                lw_map_mark(unit->pool, &is_part, LLVMGetUser(use)))
                lw_list_add(unit->pool, &chain, LLVMGetUser(use));
    lw_each(LLVMValueRef, value, &chain) {
        unsigned inputs = 0, count = lw_operand_count(value);
        for (unsigned i = 0; i < LW_MIN(count, 31); i++)
            inputs |= (lw_map_get(&is_part, LLVMGetOperand(value, i)) != NULL) << i;
        bool is_choice =
            LLVMIsAPHINode(value) ? count < 31 && inputs + 1 == 1U << count : LLVMIsASelectInst(value) && inputs == 6;
        if (value == phi ? !inputs : !is_choice && (inputs & (inputs - 1) || !(inputs & ways_through(value))))
            return false;
        if (value != phi && !is_choice)
            lw_list_add(unit->pool, &links, value);
    }
    lw_list_add(unit->pool, &loop->sums, phi);
    lw_each(LLVMValueRef, link, &links) {
        lw_list_add(unit->pool, &loop->links, link);
        loop->may_reorder &= lw_is_marked(unit, link, LW_MAY_REORDER);
    }
    return true;
}

static bool is_looked_up(const struct lw_graph *graph, const struct lw_block *header, LLVMValueRef value,
                         unsigned *visits)
{
    if (!lw_in_loop(lw_block_of(graph, value), header) || LLVMIsAPHINode(value) || ++*visits > DEEPEST)
        return false;
    bool is = LLVMIsALoadInst(value);
    for (unsigned i = 0; !is && i < lw_operand_count(value); i++)
        is = is_looked_up(graph, header, LLVMGetOperand(value, i), visits);
    return is;
}

static void classify_loads(struct lw_sum_search *search, const struct lw_graph *graph, struct lw_sum_loop *loop,
                           const struct lw_list *all)
{
    const struct lw_block *header = loop->header;
    bool has_row = false;
    lw_each(LLVMValueRef, load, all) {
        LLVMValueRef pointer = LLVMIsALoadInst(load) ? lw_pointer_of(load) : NULL;
        if (!pointer || is_fixed(graph, header, pointer, &(unsigned){0}))
            continue;
        int64_t stride = lw_stride_in_loop(search->unit, graph, header, pointer);
        unsigned kinship = kinship_of(search, pointer);
        if (stride == LW_NO_STRIDE ? !is_looked_up(graph, header, pointer, &(unsigned){0}) : kinship & NEAR)
            return;
        loop->looks_up |= stride == LW_NO_STRIDE;
        has_row |= kinship && stride == (int64_t)lw_size_of(search->unit, LLVMTypeOf(load));
    }
    loop->walks_own_rows = has_row;
}

bool lw_find_sum_loop(struct lw_sum_search *search, const struct lw_graph *graph, const struct lw_block *header,
                      struct lw_sum_loop *loop)
{
    struct lw_unit *unit = search->unit;
    *loop = (struct lw_sum_loop){.header = header, .may_reorder = true};
    lw_each_block_in(block, graph, header)
        if (block->loop != header || (block != header && lw_leaves_loop(block, header)))
            return false;
    struct lw_list all = lw_instructions_in(unit, graph, header);
    lw_each(LLVMValueRef, value, &all)
        if (effects_of(search, value) & WRITES)
            return false;
    if (!find_counter(search, graph, loop))
        return false;
    lw_each_phi(phi, header->ref)
        if (LLVMTypeOf(phi) == unit->f32 || LLVMTypeOf(phi) == unit->f64)
            add_sum(unit, graph, loop, phi);
    loop->is_uneven = kinship_of(search, loop->end) == FAR;
    classify_loads(search, graph, loop, &all);
    return loop->links.count;
}
