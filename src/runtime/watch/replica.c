#include "runtime/watch/replica.h"

#include "runtime/watch/watch.h"

#include <stdlib.h>
#include <string.h>

/* Around each copy, so that a kernel whose small overrun goes unpunished in its buffers can be verified too. */
enum { MARGIN = 8 * LW_ALIGNMENT };

static int lowest_first(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct lw_span *)left)->start;
    uintptr_t b = (uintptr_t)((const struct lw_span *)right)->start;
    return (a > b) - (a < b);
}

static void find_spans(struct lw_replica *replica, const struct lw_kernel_run *run)
{
    struct lw_span *spans = replica->spans;
    size_t count = 0;
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++)
        if (run->bindings[i].memory)
            spans[count++] = (struct lw_span){run->bindings[i].memory->data, run->bindings[i].memory->size, NULL};
    if (run->launch.variables)
        spans[count++] = (struct lw_span){run->launch.variables, run->module->info.variable_bytes, NULL};
    qsort(spans, count, sizeof *spans, lowest_first);

    for (size_t i = 0; i < count; i++) {
        struct lw_span *last = replica->span_count ? &spans[replica->span_count - 1] : NULL;
        size_t gap = last ? (uintptr_t)spans[i].start - (uintptr_t)last->start : 0;
        if (last && gap <= last->size)
            last->size = LW_MAX(last->size, gap + spans[i].size);
        else
            spans[replica->span_count++] = spans[i];
    }
}

static size_t room_for(const struct lw_span *span)
{
    return LW_ROUND_UP(span->size, LW_ALIGNMENT) + MARGIN;
}

static bool copy_spans(struct lw_replica *replica)
{
    size_t bytes = MARGIN;
    for (size_t i = 0; i < replica->span_count; i++)
        bytes += room_for(&replica->spans[i]);
    replica->storage = aligned_alloc(LW_ALIGNMENT, bytes);
    size_t offset = MARGIN;
    for (struct lw_span *span = replica->spans; replica->storage && span < replica->spans + replica->span_count;
         span++) {
        span->copy = memcpy(replica->storage + offset + (uintptr_t)span->start % LW_ALIGNMENT, span->start, span->size);
        offset += room_for(span);
    }
    return replica->storage;
}

void *lw_replica_address(const struct lw_replica *replica, uintptr_t address)
{
    for (const struct lw_span *span = replica->spans; span < replica->spans + replica->span_count; span++)
        if (address - (uintptr_t)span->start <= span->size)
            return span->copy + (address - (uintptr_t)span->start);
    return NULL;
}

static void redirect_arguments(struct lw_replica *replica, const struct lw_kernel_run *run)
{
    const struct lw_kernel_info *info = run->routine->info;
    memcpy(replica->arguments, run->launch.arguments, info->argument_bytes);
    for (uint32_t i = 0; i < info->argument_count; i++) {
        cl_mem memory = run->bindings[i].memory;
        if (!memory)
            continue;
        void *pointer = lw_replica_address(replica, (uintptr_t)memory->data);
        if (info->arguments[i].kind == LW_ARGUMENT_IMAGE) {
            replica->images[i] = memory->image;
            replica->images[i].data = pointer;
            pointer = &replica->images[i];
        }
        memcpy(replica->arguments + info->arguments[i].offset, &pointer, sizeof pointer);
    }
}

bool lw_replicate(struct lw_replica *replica, const struct lw_kernel_run *run)
{
    const struct lw_kernel_info *info = run->routine->info;
    *replica = (struct lw_replica){
        .spans = calloc(info->argument_count + 1, sizeof(struct lw_span)),
        .images = calloc(info->argument_count + 1, sizeof(struct lw_image)),
        .arguments = aligned_alloc(LW_ALIGNMENT, LW_ROUND_UP((size_t)info->argument_bytes + 1, LW_ALIGNMENT)),
    };
    if (!replica->spans || !replica->images || !replica->arguments)
        return false;
    find_spans(replica, run);
    if (!copy_spans(replica))
        return false;
    redirect_arguments(replica, run);
    return true;
}

void lw_replica_free(struct lw_replica *replica)
{
    free(replica->spans);
    free(replica->storage);
    free(replica->arguments);
    free(replica->images);
}
