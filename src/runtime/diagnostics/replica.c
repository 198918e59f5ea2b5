#include "runtime/diagnostics/replica.h"

#include "runtime/diagnostics/reach.h"
#include "runtime/diagnostics/watch.h"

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

/* The span that holds the address or ends at it, among the originals or among the copies. */
static struct lw_span *span_at(const struct lw_replica *replica, uintptr_t address, bool is_copy)
{
    size_t low = 0, high = replica->span_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const struct lw_span *span = &replica->spans[middle];
        uintptr_t start = (uintptr_t)(is_copy ? span->copy : span->start);
        if (address - start <= span->size)
            return &replica->spans[middle];
        if (address < start)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static void merge_spans(struct lw_replica *replica, size_t count)
{
    struct lw_span *spans = replica->spans;
    qsort(spans, count, sizeof *spans, lowest_first);
    for (size_t i = 0; i < count; i++) {
        struct lw_span *last = replica->span_count ? &spans[replica->span_count - 1] : NULL;
        size_t gap = last ? (uintptr_t)spans[i].start - (uintptr_t)last->start : 0;
        if (last && gap <= last->size) {
            last->size = LW_MAX(last->size, gap + spans[i].size);
            last->is_indirect &= spans[i].is_indirect;
        } else {
            spans[replica->span_count++] = spans[i];
        }
    }
}

/* `reached` has the blocks that pointers lead to, if the launch follows any. */
static bool find_spans(struct lw_replica *replica, const struct lw_kernel_run *run,
                       const struct lw_saved_launch *reached)
{
    uint32_t argument_count = run->routine->info->argument_count;
    uint32_t inherited = run->origin ? run->origin->routine->info->argument_count : 0;
    struct lw_span *spans = replica->spans =
        calloc(argument_count + 1 + (size_t)inherited + reached->block_count, sizeof *spans);
    if (!spans)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < argument_count; i++) {
        const struct lw_binding *binding = &run->bindings[i];
        if (binding->address)
            spans[count++] =
                (struct lw_span){.start = binding->address, .size = binding->memory ? binding->memory->size : 0};
    }
    for (uint32_t i = 0; i < inherited; i++) {
        cl_mem memory = run->origin->bindings[i].memory;
        if (memory)
            spans[count++] = (struct lw_span){memory->data, memory->size, true, NULL};
    }
    if (run->launch.variables)
        spans[count++] = (struct lw_span){.start = run->launch.variables, .size = run->module->info.variable_bytes};
    for (uint32_t i = 0; i < reached->block_count; i++)
        spans[count++] =
            (struct lw_span){(const void *)reached->blocks[i].address, reached->blocks[i].size, true, NULL};
    merge_spans(replica, count);
    return true;
}

static size_t room_for(const struct lw_span *span)
{
    return LW_ROUND_UP(span->size, LW_ALIGNMENT) + MARGIN;
}

/* For a replica that has only its spans. */
static bool make_room(struct lw_replica *replica, const struct lw_kernel_info *info)
{
    size_t bytes = MARGIN;
    for (size_t i = 0; i < replica->span_count; i++)
        bytes += room_for(&replica->spans[i]);
    replica->images = calloc(info->argument_count + 1, sizeof(struct lw_image));
    replica->arguments = aligned_alloc(LW_ALIGNMENT, LW_ROUND_UP((size_t)info->argument_bytes + 1, LW_ALIGNMENT));
    if (!replica->images || !replica->arguments || !(replica->storage = aligned_alloc(LW_ALIGNMENT, bytes)))
        return false;
    size_t offset = MARGIN;
    for (struct lw_span *span = replica->spans; span < replica->spans + replica->span_count; span++) {
        span->copy = replica->storage + offset + (uintptr_t)span->start % LW_ALIGNMENT;
        offset += room_for(span);
    }
    return true;
}

bool lw_replicate(struct lw_replica *replica, const struct lw_kernel_run *run, struct lw_buffer *reason)
{
    *replica = (struct lw_replica){0};
    struct lw_saved_launch reached = {0};
    bool is_known = !lw_uses_svm(run) || (lw_find_blocks(run, &reached, reason) && reason->size == 0);
    bool has_room = is_known && find_spans(replica, run, &reached) && make_room(replica, run->routine->info);
    free(reached.blocks);
    if (is_known && !has_room)
        lw_buffer_printf(reason, "there is no memory for the copies");
    for (size_t i = 0; has_room && i < replica->span_count; i++)
        memcpy(replica->spans[i].copy, replica->spans[i].start, replica->spans[i].size);
    return has_room;
}

bool lw_replica_assign(struct lw_replica *replica, const struct lw_replica *model, const struct lw_kernel_run *run)
{
    if (!replica->storage) {
        lw_replica_free(replica);
        *replica = (struct lw_replica){.spans = calloc(model->span_count + 1, sizeof *model->spans),
                                       .span_count = model->span_count};
        if (!replica->spans)
            return false;
        memcpy(replica->spans, model->spans, model->span_count * sizeof *model->spans);
        if (!make_room(replica, run->routine->info))
            return false;
    }
    for (size_t i = 0; i < model->span_count; i++)
        memcpy(replica->spans[i].copy, model->spans[i].copy, model->spans[i].size);
    return true;
}

void *lw_replica_address(const struct lw_replica *replica, uintptr_t address)
{
    const struct lw_span *span = span_at(replica, address, false);
    return span ? span->copy + (address - (uintptr_t)span->start) : NULL;
}

/* Every aligned word that lies in a span is taken for a pointer. */
static void move_pointers(const struct lw_replica *replica, unsigned char *bytes, size_t size, bool from_copy)
{
    for (size_t at = -(uintptr_t)bytes % sizeof(void *); at + sizeof(void *) <= size; at += sizeof(void *)) {
        uintptr_t word;
        memcpy(&word, bytes + at, sizeof word);
        const struct lw_span *span = span_at(replica, word, from_copy);
        if (!span)
            continue;
        uintptr_t shift = (uintptr_t)span->copy - (uintptr_t)span->start;
        word = from_copy ? word - shift : word + shift;
        memcpy(bytes + at, &word, sizeof word);
    }
}

static void redirect_argument(struct lw_replica *replica, const struct lw_kernel_run *run, uint32_t index)
{
    const struct lw_argument *argument = &run->routine->info->arguments[index];
    const struct lw_binding *binding = &run->bindings[index];
    if (argument->kind == LW_ARGUMENT_VALUE && lw_uses_svm(run))
        move_pointers(replica, (unsigned char *)replica->arguments + argument->offset, argument->size, false);
    if (!binding->address)
        return;
    void *pointer = lw_replica_address(replica, (uintptr_t)binding->address);
    if (argument->kind == LW_ARGUMENT_IMAGE) {
        replica->images[index] = binding->memory->image;
        replica->images[index].data = pointer;
        pointer = &replica->images[index];
    }
    memcpy(replica->arguments + argument->offset, &pointer, sizeof pointer);
}

void lw_replica_enter(struct lw_replica *replica, const struct lw_kernel_run *run)
{
    memcpy(replica->arguments, run->launch.arguments, run->routine->info->argument_bytes);
    for (uint32_t i = 0; i < run->routine->info->argument_count; i++)
        redirect_argument(replica, run, i);
    size_t count = lw_uses_svm(run) || run->origin ? replica->span_count : 0;
    for (size_t i = 0; i < count; i++)
        move_pointers(replica, replica->spans[i].copy, replica->spans[i].size, false);
}

/* Any kernel may have stored a pointer. */
void lw_replica_leave(struct lw_replica *replica)
{
    for (size_t i = 0; i < replica->span_count; i++)
        move_pointers(replica, replica->spans[i].copy, replica->spans[i].size, true);
}

void lw_replica_free(struct lw_replica *replica)
{
    free(replica->spans);
    free(replica->storage);
    free(replica->arguments);
    free(replica->images);
}
