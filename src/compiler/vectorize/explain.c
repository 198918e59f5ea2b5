/* Tells `lanewise compile --explain` and `profile` what is slow in the wide code, by line. */
#include "abi/diagnostics/explanation.h"
#include "compiler/analysis/agreement.h"
#include "compiler/analysis/cost.h"
#include "compiler/ir/calls.h"
#include "compiler/vectorize/vectorize.h"
#include "compiler/vectorize/widen.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Keeps an operation apart from the lines that only run under a condition. */
static const double LEAST_CYCLES = 0.001;
enum { MOST_STEPS = 16 };

/* What LLVM has hoisted or merged has no line, and goes by its first user's. A built-in function goes by its call's. */
static LLVMMetadataRef place_of(struct lw_widener *w, LLVMValueRef instruction)
{
    for (int steps = 0; steps < MOST_STEPS && !LLVMGetDebugLocLine(instruction) && LLVMGetFirstUse(instruction);
         steps++)
        instruction = LLVMGetUser(LLVMGetFirstUse(instruction));
    const struct lw_callee *callee = lw_find_callee(w->unit, w->shapes->graph->function);
    return LLVMGetDebugLocLine(instruction) || !callee ? LLVMInstructionGetDebugLoc(instruction) : callee->origin;
}

struct lw_remark lw_remark_on(LLVMMetadataRef place)
{
    LLVMMetadataRef file = place ? LLVMDIScopeGetFile(LLVMDILocationGetScope(place)) : NULL;
    unsigned length = 0;
    const char *name = file ? LLVMDIFileGetFilename(file, &length) : "";
    return (struct lw_remark){.line = place ? LLVMDILocationGetLine(place) : 0, .file = {name, length}};
}

static void remark(struct lw_widener *w, LLVMValueRef instruction, const char *kind, double cycles)
{
    struct lw_remark on = lw_remark_on(place_of(w, instruction));
    lw_put_remark(w->unit->job->explanation, (struct lw_remark){on.line, kind, cycles, on.file});
}

static void mark_lines(struct lw_widener *w, LLVMBasicBlockRef block, const char *kind)
{
    unsigned last = 0;
    lw_each_instruction(instruction, block) {
        unsigned line = LLVMGetDebugLocLine(instruction);
        if (line && line != last)
            remark(w, instruction, kind, 0);
        last = line ? line : last;
    }
}

/* What the instruction costs a work-item in all. */
static double share_of(struct lw_widener *w, LLVMValueRef instruction)
{
    return lw_cycles_of(w->shapes, &w->groups, instruction) *
           lw_frequency_of(w->shapes, lw_block_of(w->shapes->graph, instruction)) / (w->parts * w->lanes);
}

/* A loop with several exits is charged at the first, with the time that lanes wait for each other in it. */
static double cycles_of(struct lw_widener *w, LLVMValueRef instruction)
{
    if (!LLVMIsATerminatorInst(instruction))
        return share_of(w, instruction);
    double cycles = 0;
    if (lw_map_mark(w->unit->pool, &w->frame->explained, w->block->loop->ref))
        lw_each_block_in(block, w->shapes->graph, w->block->loop)
            lw_each_instruction(value, block->ref)
                cycles += share_of(w, value);
    return cycles * lw_idle_share(w->shapes, w->block->loop);
}

void lw_explain(struct lw_widener *w, LLVMValueRef instruction, const char *kind)
{
    if (!w->site->explains || !lw_map_mark(w->unit->pool, &w->frame->explained, instruction))
        return;
    w->frame->gathers += strcmp(kind, "gather") == 0 || strcmp(kind, "scatter") == 0;
    if (!w->unit->job->explanation)
        return;
    double cycles = cycles_of(w, instruction);
    remark(w, instruction, kind, LW_MAX(cycles, LEAST_CYCLES));
    if (lw_defined_callee(instruction))
        lw_each_block(block, lw_defined_callee(instruction))
            mark_lines(w, block, kind);
}

void lw_explain_block(struct lw_widener *w)
{
    if (!w->unit->job->explanation || !w->site->explains)
        return;
    if (!w->block->is_rare && w->shapes->flows[w->block->index].waiting.count)
        mark_lines(w, w->block->ref, "divergence");
    /* A function with a wide form counts its own blocks. */
    double cycles = 0;
    lw_each_instruction(value, w->block->ref)
        cycles += lw_find_callee(w->unit, lw_callee(value)) ? 0 : share_of(w, value);
    if (lw_map_mark(w->unit->pool, &w->frame->explained, (void *)w->block))
        lw_put_remark(w->unit->job->explanation, (struct lw_remark){.kind = LW_ALL_WORK, .number = cycles});
}
