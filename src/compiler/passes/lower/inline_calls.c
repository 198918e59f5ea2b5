/* Inlines the calls that analysis/inlining.c does not keep, from the top down so that constant arguments prune each
 * copy. The functions that stay get no attributes that say how they are called, and copy their own structs. */
#include "abi/image.h"
#include "compiler/analysis/inlining.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/primitive.h"
#include "compiler/passes/passes.h"

#include <stddef.h>
#include <string.h>

enum { LARGEST_SIZE = 4000000 }; /* instructions */

struct inliner {
    struct lw_unit *unit;
    struct lw_inlining plan;
    struct lw_list calls;
    struct lw_map format_of; /* from an image parameter to its format, or to itself if that is not known */
};

/* A kept function's image has the format on which all its calls agree. Those calls must be in their final places. */
static LLVMValueRef known_format(struct inliner *inliner, LLVMValueRef image)
{
    LLVMValueRef format = lw_map_get(&inliner->format_of, image);
    if (format || !LLVMIsAArgument(image))
        return LLVMIsAConstantInt(format);
    unsigned index = lw_parameter_index(image);
    lw_each_use(use, LLVMGetParamParent(image)) {
        LLVMValueRef given = known_format(inliner, LLVMGetOperand(LLVMGetUser(use), index));
        format = given && (!format || format == given) ? given : image;
    }
    lw_map_set(inliner->unit->pool, &inliner->format_of, image, format ? format : image);
    return LLVMIsAConstantInt(format);
}

static LLVMValueRef image_format(struct inliner *inliner, LLVMValueRef call)
{
    struct lw_unit *unit = inliner->unit;
    LLVMValueRef image = LLVMGetOperand(call, 0), format = known_format(inliner, image);
    lw_build_before(unit, call);
    return format ? format : lw_load(unit, unit->i32, lw_offset(unit, image, offsetof(struct lw_image, format)), 4);
}

static void found(void *context, LLVMValueRef call)
{
    struct inliner *inliner = context;
    lw_list_add(inliner->unit->pool, &inliner->calls, call);
}

/* The library marks the image workers, whose second argument is the format. All its cases are too many to repeat. */
static bool stays(const struct inliner *inliner, LLVMValueRef call)
{
    if (lw_has_attribute(lw_callee(call), LLVMAttributeFunctionIndex, "noinline") && lw_operand_count(call) > 1)
        return !LLVMIsAConstant(LLVMGetOperand(call, 1));
    return lw_stays_a_call(&inliner->plan, lw_callee(call));
}

/* Returns whether it put off a call that asks for an image's format. */
static bool inline_some(struct inliner *inliner, LLVMValueRef function, bool images_too)
{
    struct lw_unit *unit = inliner->unit;
    bool put_off = false;
    struct lw_list all = lw_instructions(unit, function);
    lw_each(LLVMValueRef, call, &all)
        if (lw_primitive_of(unit, call) == LW_FORMAT_OF)
            lw_replace(call, image_format(inliner, call));
        else if (lw_defined_callee(call))
            found(inliner, call);
    /* Last call first: splitting a block costs as much as what follows the call. */
    for (LLVMValueRef call; (call = lw_list_pop(&inliner->calls));) {
        if (!lw_defined_callee(call) || stays(inliner, call))
            continue;
        if (lw_asks_for_format(&inliner->plan, lw_callee(call)) && !images_too) {
            put_off = true;
            continue;
        }
        unsigned older = inliner->calls.count;
        lw_inline_call(call, found, inliner);
        for (unsigned i = inliner->calls.count; i-- > older;) {
            LLVMValueRef inner = inliner->calls.items[i];
            if (lw_primitive_of(unit, inner) == LW_FORMAT_OF) {
                lw_replace(inner, image_format(inliner, inner));
                inliner->calls.items[i] = inliner->calls.items[--inliner->calls.count];
            }
        }
    }
    return put_off;
}

static bool has_variables(LLVMValueRef function)
{
    return LLVMIsAAllocaInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

/* The checks must see every access before SROA deletes those that are out of bounds. */
static const char *promotion(const struct lw_unit *unit)
{
    return unit->flags & LW_CODE_CHECKED ? "mem2reg" : "sroa";
}

static void inline_into(struct inliner *inliner, LLVMValueRef function)
{
    struct lw_unit *unit = inliner->unit;
    if (inline_some(inliner, function, false)) {
        lw_transform(unit, function, promotion(unit));
        lw_transform(unit, function, "instsimplify");
        inline_some(inliner, function, true);
    }
    lw_transform(unit, function, "lower-expect");
    lw_transform(unit, function, promotion(unit));
}

static void copy_structs(struct lw_unit *unit, LLVMValueRef function)
{
    unsigned kind = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(function, i + 1, kind);
        if (!copied)
            continue;
        lw_build_at_entry(unit, function);
        LLVMValueRef copy = LLVMBuildAlloca(unit->builder, LLVMGetTypeAttributeValue(copied), "");
        unsigned natural = LLVMGetAlignment(copy);
        LLVMSetAlignment(copy, lw_copy_alignment(function, i, copy));
        LLVMReplaceAllUsesWith(LLVMGetParam(function, i), copy);
        LLVMBuildMemCpy(unit->builder, copy, natural, LLVMGetParam(function, i), natural,
                        lw_int(unit->i64, (int64_t)lw_variable_size(unit, copy)));
    }
}

void lw_inline_calls(struct lw_unit *unit)
{
    struct lw_list functions = lw_callees_first(unit), kept = {0};
    lw_each(LLVMValueRef, function, &functions)
        if (has_variables(function)) {
            /* For each variable, SROA visits all blocks after it. A piece takes along those that live only there. */
            if (lw_has_many_blocks(function) && !(unit->flags & (LW_CODE_UNOPTIMIZED | LW_CODE_CHECKED)))
                lw_optimize_in_pieces(unit, function, "sroa");
            lw_transform(unit, function, promotion(unit));
        }
    struct inliner inliner = {.unit = unit, .plan = lw_plan_inlining(unit)};
    if (inliner.plan.size > LARGEST_SIZE) {
        lw_refuse(unit, "it has more than %d instructions once the calls that cannot stay are inlined", LARGEST_SIZE);
        return;
    }
    unit->is_sprawling = inliner.plan.is_sprawling;
    const struct lw_specialization *known = unit->job->specialization;
    for (unsigned i = 0; i < known->fact_count; i++)
        lw_map_set(unit->pool, &inliner.format_of, LLVMGetParam(unit->kernel, (unsigned)known->facts[i].argument),
                   lw_int(unit->i32, (int64_t)known->facts[i].value));
    /* Callers first, so that a function that is still called then stays. */
    for (LLVMValueRef function; (function = lw_list_pop(&functions));) {
        if (function != unit->kernel && !LLVMGetFirstUse(function)) {
            LLVMDeleteFunction(function);
            continue;
        }
        if (function != unit->kernel) {
            copy_structs(unit, function);
            lw_list_add(unit->pool, &kept, function);
        }
        inline_into(&inliner, function);
    }
    lw_each(LLVMValueRef, function, &kept)
        lw_add_parameters(unit, function, &(struct lw_list){0});
}
