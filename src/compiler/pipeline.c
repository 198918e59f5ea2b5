#include "compiler/pipeline.h"

#include "compiler/passes/passes.h"

#include <llvm-c/Analysis.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct pass {
    const char *name;
    void (*run)(struct lw_unit *unit);
} passes[] = {
    {"retarget", lw_retarget},
    {"define-values", lw_define_values},
    {"initialize-variables", lw_initialize_variables},
    {"bind-arguments", lw_bind_arguments},
    {"inline-calls", lw_inline_calls},
    {"separate-arguments", lw_separate_arguments},
    {"check-bounds", lw_check_bounds},
    {"check-barriers", lw_check_barriers},
    {"bind-launch", lw_bind_launch},
    {"settle-constants", lw_settle_constants},
    {"simplify", lw_simplify},
    {"find-waits", lw_find_waits},
    {"arrange-work-items", lw_arrange_work_items},
    {"keep-packed", lw_keep_packed},
    {"unroll-steps", lw_unroll_steps},
    {"expand-copies", lw_expand_copies},
    {"scalarize", lw_scalarize},
    {"unroll-walks", lw_unroll_walks},
    {"place-local", lw_place_local},
    {"place-private", lw_place_private},
    {"index-pointers", lw_index_pointers},
    {"share-inductions", lw_share_inductions},
    {"split-barriers", lw_split_barriers},
    {"isolate-loops", lw_isolate_loops},
    {"relieve-registers", lw_relieve_registers},
    {"build-entry", lw_build_entry},
    {"polish", lw_polish},
    {"spread-masks", lw_spread_masks},
    {"narrow-gathers", lw_narrow_gathers},
    {"relax-alignment", lw_relax_alignment},
    {"export-code", lw_export_code},
};

void lw_refuse(struct lw_unit *unit, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lw_buffer_printf(unit->job->log, "error: kernel %s cannot be compiled: ", unit->job->kernel->name);
    lw_buffer_vprintf(unit->job->log, format, values);
    lw_buffer_printf(unit->job->log, "\n");
    va_end(values);
    unit->refused = true;
}

void lw_report_broken(struct lw_unit *unit, const char *invariant)
{
    if (!unit->refused)
        lw_refuse(unit, "the compiler has broken its rule that %s", invariant);
}

static void dump(struct lw_unit *unit, const char *folder, const struct pass *pass)
{
    struct lw_buffer path = {0};
    char *message = NULL;
    lw_buffer_printf(&path, "%s/%s.%02d-%s.ll", folder, unit->job->kernel->name, (int)(pass - passes), pass->name);
    if (LLVMPrintModuleToFile(unit->module, lw_buffer_text(&path), &message))
        lw_refuse(unit, "after %s: %s", pass->name, message);
    LLVMDisposeMessage(message);
    lw_buffer_free(&path);
}

static void verify(struct lw_unit *unit, const struct pass *pass)
{
    char *message = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        lw_refuse(unit, "after %s: %s", pass->name, message);
    LLVMDisposeMessage(message);
}

static struct lw_unit make_unit(const struct lw_job *job, struct lw_pool *pool)
{
    const struct lw_specialization *known = job->specialization;
    LLVMContextRef context = LLVMGetModuleContext(job->module);
    struct lw_unit unit = {.job = job,
                           .variant = &lw_variants[known->variant],
                           .pool = pool,
                           .context = context,
                           .module = job->module,
                           .layout = LLVMCreateTargetDataLayout(job->machine),
                           .builder = LLVMCreateBuilderInContext(context),
                           .i1 = LLVMInt1TypeInContext(context),
                           .i8 = LLVMInt8TypeInContext(context),
                           .i32 = LLVMInt32TypeInContext(context),
                           .i64 = LLVMInt64TypeInContext(context),
                           .f32 = LLVMFloatTypeInContext(context),
                           .f64 = LLVMDoubleTypeInContext(context),
                           .pointer = LLVMPointerTypeInContext(context, LW_SPACE_PRIVATE),
                           .nothing = LLVMVoidTypeInContext(context),
                           .kernel = LLVMGetNamedFunction(job->module, job->kernel->name),
                           .flags = known->flags | (known->flags & LW_CODE_UNOPTIMIZED ? LW_CODE_PLAIN : 0)};
    memcpy(unit.local_size, known->local_size, sizeof unit.local_size);
    bool is_scalar =
        unit.flags & LW_CODE_SCALAR || (unit.flags & LW_CODE_PLAIN && !(job->kernel->uses & LW_USES_SUB_GROUPS));
    unit.lanes = is_scalar ? 1 : unit.variant->lanes;
    return unit;
}

bool lw_run_pipeline(const struct lw_job *job)
{
    struct lw_pool pool = {0};
    struct lw_unit unit = make_unit(job, &pool);
    const char *folder = getenv("LANEWISE_DUMP_PASSES");
    unit.asserts = folder || getenv("LANEWISE_ASSERT");
    for (size_t i = 0; i < LW_COUNT(passes) && !unit.refused; i++) {
        passes[i].run(&unit);
        if (folder)
            dump(&unit, folder, &passes[i]);
        if (unit.asserts && !unit.refused)
            verify(&unit, &passes[i]);
    }
    LLVMDisposeBuilder(unit.builder);
    LLVMDisposeTargetData(unit.layout);
    lw_pool_free(&pool);
    return !unit.refused;
}
