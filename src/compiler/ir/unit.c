#include "compiler/ir/unit.h"

#include <stdarg.h>

void lw_open_unit(struct lw_unit *unit, LLVMModuleRef module, LLVMTargetDataRef layout, struct lw_pool *pool)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    unit->pool = pool;
    unit->context = context;
    unit->module = module;
    unit->layout = layout;
    unit->builder = LLVMCreateBuilderInContext(context);
    unit->i1 = LLVMInt1TypeInContext(context);
    unit->i8 = LLVMInt8TypeInContext(context);
    unit->i32 = LLVMInt32TypeInContext(context);
    unit->i64 = LLVMInt64TypeInContext(context);
    unit->f32 = LLVMFloatTypeInContext(context);
    unit->f64 = LLVMDoubleTypeInContext(context);
    unit->pointer = LLVMPointerTypeInContext(context, LW_SPACE_PRIVATE);
    unit->nothing = LLVMVoidTypeInContext(context);
}

unsigned lw_width(const struct lw_unit *unit)
{
    return unit->scalar_reason ? 1 : unit->lanes;
}

bool lw_is_refined(const struct lw_unit *unit)
{
    return unit->fine.axis_count || unit->fine.row_length;
}

uint64_t lw_group_items(const struct lw_unit *unit)
{
    const uint32_t *size = unit->local_size;
    return size[0] ? (uint64_t)size[0] * size[1] * size[2] : LW_LARGEST_GROUP;
}

bool lw_is_enabled(const struct lw_unit *unit, enum lw_optimization optimization)
{
    return !(unit->job->specialization->disabled >> optimization & 1);
}

bool lw_apply(struct lw_unit *unit, enum lw_optimization optimization)
{
    unit->applied |= lw_is_enabled(unit, optimization) ? lw_set_of(optimization) : 0;
    return lw_is_enabled(unit, optimization);
}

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
