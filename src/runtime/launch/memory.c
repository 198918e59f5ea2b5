#include "runtime/launch/memory.h"

#include "runtime/launch/tiling.h"
#include "runtime/pool/layout.h"

enum {
    /* A launch that has a work-item for every so many bytes is taken to touch them all. */
    DENSE_BYTES_PER_ITEM = 64,
    /* With more, the buffer may hold several planes. Where there are nodes, only the work-items can then tell which
     * pages are theirs, by touching them first. */
    ONE_PLANE_BYTES_PER_ITEM = 16,
    /* With many planes, all threads would fault on each page at once. A wrong guess about so much costs little. */
    PLANES_BYTES_PER_ITEM = 4096,
    LARGEST_WITH_PLANES = 256 << 20,
    SHORTEST_WITH_PLANES = 10000, /* nanoseconds */
    /* A shorter one cannot touch many pages. */
    SHORTEST_NEEDING_MUCH = 50000,
};

static bool has_one_node(const struct lw_team *team)
{
    const struct lw_unit_layout *layout = lw_unit_layout();
    return !layout || lw_count_domains(layout->units + team->units.first, team->units.count, LW_NODE) == 1;
}

static enum lw_need need_of(const struct lw_kernel_run *run, const struct lw_storage *storage)
{
    if (!storage->is_unfetched)
        return LW_NEEDS_LITTLE;
    uint64_t items = lw_volume(run->launch.extent);
    if (storage->size / DENSE_BYTES_PER_ITEM <= items)
        return storage->size / ONE_PLANE_BYTES_PER_ITEM <= items || has_one_node(run->command.task.team)
                   ? LW_NEEDS_ALL
                   : LW_MAY_NEED_MUCH;
    bool has_planes = storage->size / PLANES_BYTES_PER_ITEM <= items && storage->size <= LARGEST_WITH_PLANES;
    if (has_planes && run->command.nanoseconds >= SHORTEST_WITH_PLANES && has_one_node(run->command.task.team))
        return LW_NEEDS_ALL;
    return run->command.nanoseconds < SHORTEST_NEEDING_MUCH ? LW_NEEDS_LITTLE : LW_MAY_NEED_MUCH;
}

/* A kernel that is given a sub-buffer may stray into the rest of the buffer. */
void lw_prepare_memory(const struct lw_kernel_run *run)
{
    bool is_long = run->command.nanoseconds >= SHORTEST_NEEDING_MUCH;
    for (const struct lw_binding *binding = run->bindings; binding < run->bindings + run->binding_count; binding++) {
        struct lw_storage *storage = binding->memory              ? lw_storage_of(binding->memory)
                                     : binding->is_svm && is_long ? lw_svm_storage(binding->address)
                                                                  : NULL;
        if (storage)
            lw_storage_prepare_all(storage, &run->command.task, need_of(run, storage));
    }
}
