/* Inlines what the kernel calls, from the top down so that constant arguments prune each copy. Only a kernel that
 * would grow too large keeps calls, of big functions that need no primitive; those run lane by lane. */
#include "abi/image.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <stddef.h>
#include <string.h>

enum { COMFORTABLE_SIZE = 400000, LARGEST_SIZE = 4000000, SMALL_FUNCTION = 1000 }; /* in instructions */

struct summary {
    uint64_t size;    /* with all calls inlined that will be */
    bool must_inline; /* it is, or calls, one of the library's workers or a primitive */
    bool asks_format, stays;
};

struct inliner {
    struct lw_unit *unit;
    struct lw_map summaries;
    bool is_sparing;
    struct lw_list calls;
};

static const struct summary *summarize(struct inliner *inliner, LLVMValueRef function)
{
    struct summary *summary = lw_map_get(&inliner->summaries, function);
    if (summary)
        return summary;
    summary = LW_NEW(inliner->unit->pool, struct summary, 1);
    lw_map_set(inliner->unit->pool, &inliner->summaries, function, summary);
    size_t length;
    summary->must_inline = strncmp(LLVMGetValueName2(function, &length), "lw_", 3) == 0;
    lw_each_block(block, function)
        lw_each_instruction(instruction, block) {
            LLVMValueRef callee = lw_callee(instruction);
            enum lw_primitive primitive = lw_primitive_of(inliner->unit, instruction);
            const struct summary *inner = callee && !LLVMIsDeclaration(callee) ? summarize(inliner, callee) : NULL;
            summary->size = LW_MIN(summary->size + (inner && !inner->stays ? inner->size : 1), 2 * LARGEST_SIZE);
            summary->must_inline |= primitive || (inner && inner->must_inline);
            summary->asks_format |= primitive == LW_FORMAT_OF;
        }
    /* A known format and sampler prune all but one case of an image function. */
    if (summary->asks_format)
        summary->size /= 32;
    LLVMUseRef use = LLVMGetFirstUse(function);
    summary->stays =
        inliner->is_sparing && !summary->must_inline && summary->size > SMALL_FUNCTION && use && LLVMGetNextUse(use);
    return summary;
}

static LLVMValueRef image_format(struct lw_unit *unit, LLVMValueRef call)
{
    const struct lw_specialization *known = unit->job->specialization;
    LLVMValueRef image = LLVMGetOperand(call, 0);
    for (unsigned i = 0; i < known->fact_count; i++)
        if (image == LLVMGetParam(unit->kernel, (unsigned)known->facts[i].argument))
            return lw_int(unit->i32, (int64_t)known->facts[i].value);
    lw_build_before(unit, call);
    return lw_load(unit, unit->i32, lw_offset(unit, image, offsetof(struct lw_image, format)), 4);
}

static void found(void *context, LLVMValueRef call)
{
    struct inliner *inliner = context;
    lw_list_add(inliner->unit->pool, &inliner->calls, call);
}

/* Returns whether it put off a call that asks for an image's format. */
static bool inline_into(struct inliner *inliner, LLVMValueRef function, bool images_too)
{
    struct lw_unit *unit = inliner->unit;
    bool put_off = false;
    inliner->calls = lw_instructions(unit, function);
    /* Last call first: splitting a block costs as much as what follows the call. */
    for (LLVMValueRef call; (call = lw_list_pop(&inliner->calls));) {
        LLVMValueRef callee = lw_callee(call);
        if (!callee || LLVMIsDeclaration(callee) || summarize(inliner, callee)->stays)
            continue;
        if (summarize(inliner, callee)->asks_format && !images_too) {
            put_off = true;
            continue;
        }
        unsigned older = inliner->calls.count;
        lw_inline_call(call, found, inliner);
        for (unsigned i = inliner->calls.count; i-- > older;) {
            LLVMValueRef inner = inliner->calls.items[i];
            if (lw_primitive_of(unit, inner) == LW_FORMAT_OF) {
                lw_replace(inner, image_format(unit, inner));
                inliner->calls.items[i] = inliner->calls.items[inliner->calls.count - 1];
                inliner->calls.count--;
            }
        }
    }
    return put_off;
}

static bool has_variables(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMIsAAllocaInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

void lw_inline_calls(struct lw_unit *unit)
{
    /* The checks must see every access, in the kernel itself and before SROA deletes those that are out of bounds. */
    bool is_checked = unit->flags & LW_CODE_CHECKED;
    const char *promote = is_checked ? "mem2reg" : "sroa";
    lw_each_function(function, unit->module)
        if (has_variables(function)) {
            /* For each variable, SROA visits all blocks after it. A piece takes along those that live only there. */
            if (lw_has_many_blocks(function) && !(unit->flags & (LW_CODE_UNOPTIMIZED | LW_CODE_CHECKED)))
                lw_optimize_in_pieces(unit, function, "sroa");
            lw_transform(unit, function, promote);
        }

    struct inliner inliner = {.unit = unit};
    if (summarize(&inliner, unit->kernel)->size > COMFORTABLE_SIZE && !is_checked)
        inliner = (struct inliner){.unit = unit, .is_sparing = true};
    if (summarize(&inliner, unit->kernel)->size > LARGEST_SIZE) {
        lw_refuse(unit, "it has more than %d instructions once its calls are inlined", LARGEST_SIZE);
        return;
    }
    if (inline_into(&inliner, unit->kernel, false)) {
        lw_transform(unit, unit->kernel, is_checked ? "mem2reg,instsimplify" : "sroa,instsimplify");
        inline_into(&inliner, unit->kernel, true);
    }
    lw_remove_dead_functions(unit->module, unit->kernel);
    lw_each_function(function, unit->module)
        if (!LLVMIsDeclaration(function) && summarize(&inliner, function)->stays)
            inline_into(&inliner, function, true);
    lw_remove_dead_functions(unit->module, unit->kernel);
    lw_transform(unit, unit->kernel, is_checked ? "lower-expect,mem2reg" : "lower-expect,sroa");
}
