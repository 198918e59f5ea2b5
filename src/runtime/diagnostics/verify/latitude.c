#include "runtime/diagnostics/verify/latitude.h"

#include "runtime/launch/family.h"
#include "runtime/objects/pipe.h"

#include <string.h>

/* The pointers that a child has captured are moved into the copy. An image's lead to its record, which has no copy. */
const char *lw_why_not_copied(const struct lw_kernel_run *run)
{
    if (!run->origin)
        return NULL;
    for (uint32_t i = 0; i < run->origin->routine->info->argument_count; i++)
        if (run->origin->routine->info->arguments[i].kind == LW_ARGUMENT_IMAGE || run->origin->bindings[i].is_svm)
            return "it may have captured an image or shared virtual memory, which cannot be copied";
    return NULL;
}

static cl_mem pipe_at(const struct lw_kernel_run *run, uint32_t index)
{
    cl_mem memory = run->bindings[index].memory;
    return memory && memory->type == CL_MEM_OBJECT_PIPE ? memory : NULL;
}

void lw_settle_pipes(const struct lw_kernel_run *run, struct lw_replica *expected)
{
    const struct lw_kernel_run *holder = run->origin ? run->origin : run;
    for (uint32_t i = 0; i < holder->routine->info->argument_count; i++) {
        cl_mem pipe = pipe_at(holder, i);
        void *copy = pipe ? lw_replica_address(expected, (uintptr_t)pipe->data) : NULL;
        if (copy && lw_pipe_hash(copy) == lw_pipe_hash(pipe->data))
            memcpy(copy, pipe->data, pipe->size);
    }
}

const char *lw_why_not_compared(const struct lw_kernel_run *run)
{
    const struct lw_kernel_run *holder = run->origin ? run->origin : run;
    const struct lw_kernel_info *info = holder->routine->info;
    for (uint32_t i = 0; i < info->argument_count && run->routine->info->uses & LW_USES_PIPES; i++)
        if (pipe_at(holder, i) &&
            (info->arguments[i].access == CL_KERNEL_ARG_ACCESS_READ_ONLY || lw_pipe_is_full(pipe_at(holder, i)->data)))
            return "its result depends on the order in which work-items reach a pipe";
    const struct lw_member *member = run->launch.member;
    if (member && (member->has_seen_events || member->family->refusal))
        return "its result depends on events or on a failed enqueue, which the reference does not repeat";
    return NULL;
}
