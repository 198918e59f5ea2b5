#include "compiler/analysis/inlining.h"

#include "compiler/analysis/waits.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/module.h"
#include "compiler/ir/primitive.h"

/* In instructions. */
enum {
    COMFORTABLE_SIZE = 12000, /* takes about a second to compile in lanes */
    CHECKED_SIZE = 400000,    /* checks that see a pointer's whole way are the most exact */
    LARGEST_LIMIT = 4096,     /* beside a function of this size a call costs nothing */
    SMALLEST_LIMIT = 64,      /* and this is about what a call costs, with its spills */
    SPRAWLING_SIZE = 20000,
    SPRAWLING_FUNCTION = 2000, /* stays even if it is called once, since LLVM's time grows faster than a function */
    LONG_BLOCK = 40,           /* on average, in code that is arithmetic rather than decisions */
    FORMAT_CASES = 32,         /* of an image function, of which a known format and sampler leave one */
};
/* Of the smallest code that calls can give. */
static const double TOLERATED_GROWTH = 1.5;
static const uint64_t SATURATION = (uint64_t)1 << 40;

struct summary {
    uint64_t own_size, own_blocks, size, blocks; /* the latter with what is inlined into it */
    struct lw_list calls;                        /* the summary of each call's callee */
    unsigned uses;
    bool needs_kernel; /* it, or what it calls, works together with other work-items */
    bool is_generic;   /* a library function that constant arguments cut down, or one of a type that has no wide form */
    bool asks_constant, asks_format, is_worker, is_marked, stays;
};

static bool has_flat_type(const struct lw_unit *unit, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool is_flat = type == unit->nothing || lw_is_element(type) || lw_is_vector(type);
    for (LLVMValueRef at = LLVMGetFirstParam(function); at; at = LLVMGetNextParam(at))
        is_flat &= lw_is_element(LLVMTypeOf(at)) || lw_is_vector(LLVMTypeOf(at));
    return is_flat;
}

static void note(struct lw_unit *unit, const struct lw_map *summaries, struct summary *summary, LLVMValueRef value)
{
    LLVMValueRef callee = lw_callee(value);
    enum lw_primitive primitive = lw_primitive_of(unit, value);
    struct summary *inner = callee ? lw_map_get(summaries, callee) : NULL;
    summary->own_size += !lw_is_intrinsic(value, "llvm.lifetime");
    summary->asks_format |= primitive == LW_FORMAT_OF;
    bool works_anywhere = lw_is_on_registers(primitive) || primitive == LW_FORMAT_OF || primitive == LW_UNSET;
    summary->needs_kernel |= primitive && !lw_is_context(primitive) && !works_anywhere;
    summary->asks_constant |= callee && strcmp(lw_symbol_of(callee), "lw_is_constant") == 0;
    if (!inner)
        return;
    inner->uses++;
    lw_list_add(unit->pool, &summary->calls, inner);
    summary->needs_kernel |= inner->needs_kernel;
    summary->asks_constant |= inner->asks_constant && inner->is_worker;
}

static struct summary *summarize(struct lw_unit *unit, const struct lw_map *summaries, LLVMValueRef function)
{
    struct summary *summary = LW_NEW(unit->pool, struct summary, 1);
    summary->is_worker = strncmp(lw_symbol_of(function), "lw_", strlen("lw_")) == 0 ||
                         lw_has_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    summary->is_marked = lw_attribute_is_true(function, LW_KEPT_ATTRIBUTE);
    summary->own_blocks = LLVMCountBasicBlocks(function) - 1;
    lw_each_block(block, function)
        lw_each_instruction(value, block)
            note(unit, summaries, summary, value);
    summary->is_generic = summary->is_worker || summary->asks_constant || !has_flat_type(unit, function);
    return summary;
}

/* Keeps the functions larger than `limit` that are called more than once, and all larger than `single_limit`. Returns
 * the sums. */
static struct summary try_limits(const struct lw_list *summaries, uint64_t limit, uint64_t single_limit)
{
    struct summary total = {0};
    lw_each(struct summary *, summary, summaries) {
        summary->size = summary->own_size;
        summary->blocks = summary->own_blocks;
        lw_each(struct summary *, inner, &summary->calls) {
            summary->size = LW_MIN(summary->size + (inner->stays ? 0 : inner->size), SATURATION);
            summary->blocks = LW_MIN(summary->blocks + (inner->stays ? 0 : inner->blocks), SATURATION);
        }
        if (summary->asks_format) {
            summary->size /= FORMAT_CASES;
            summary->blocks = 0;
        }
        bool may_stay = summary->uses && !summary->needs_kernel && !summary->is_generic;
        summary->stays = may_stay && (summary->is_marked || summary->size > (summary->uses > 1 ? limit : single_limit));
        if (summary->stays || !summary->uses) {
            total.size += summary->size;
            total.blocks += summary->blocks;
        }
    }
    return total;
}

struct lw_inlining lw_plan_inlining(struct lw_unit *unit)
{
    struct lw_inlining inlining = {0};
    struct lw_list functions = lw_callees_first(unit), summaries = {0};
    struct lw_map orderings = {0};
    lw_each(LLVMValueRef, function, &functions) {
        struct summary *summary = summarize(unit, &inlining.summaries, function);
        /* Only the kernel itself can pause. */
        summary->needs_kernel |= function != unit->kernel && lw_has_waits(unit, &orderings, function);
        lw_map_set(unit->pool, &inlining.summaries, function, summary);
        lw_list_add(unit->pool, &summaries, summary);
    }
    struct summary least = try_limits(&summaries, SMALLEST_LIMIT, UINT64_MAX);
    inlining.is_sprawling = least.size > SPRAWLING_SIZE && least.size < LONG_BLOCK * least.blocks;
    uint64_t budget = LW_MAX(unit->flags & LW_CODE_CHECKED && !inlining.is_sprawling ? CHECKED_SIZE : COMFORTABLE_SIZE,
                             (uint64_t)(TOLERATED_GROWTH * (double)least.size));
    uint64_t single_limit = inlining.is_sprawling ? SPRAWLING_FUNCTION : UINT64_MAX;
    inlining.size = try_limits(&summaries, UINT64_MAX, single_limit).size;
    for (uint64_t limit = LARGEST_LIMIT; inlining.size > budget && limit >= SMALLEST_LIMIT; limit /= 2)
        inlining.size = try_limits(&summaries, limit, single_limit).size;
    return inlining;
}

bool lw_stays_a_call(const struct lw_inlining *inlining, LLVMValueRef function)
{
    return ((const struct summary *)lw_map_get(&inlining->summaries, function))->stays;
}

bool lw_asks_for_format(const struct lw_inlining *inlining, LLVMValueRef function)
{
    return ((const struct summary *)lw_map_get(&inlining->summaries, function))->asks_format;
}
