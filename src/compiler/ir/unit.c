#include "compiler/ir/unit.h"

#include <stdarg.h>

unsigned lw_width(const struct lw_unit *unit)
{
    return unit->scalar_reason ? 1 : unit->lanes;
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
    unit->applied |= (uint64_t)lw_is_enabled(unit, optimization) << optimization;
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
