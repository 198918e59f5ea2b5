#include "runtime/launch/layout.h"

#include "runtime/launch/scratch.h"
#include "runtime/launch/tiling.h"
#include "runtime/pool/workers.h"

#include <string.h>

enum { QUICK_TILES_PER_THREAD = 256, LONGEST_QUICK_TILE = 16 };

/* The code's own comes first, then each local argument. */
static void place_local_memory(struct lw_kernel_run *run, const struct lw_code *code)
{
    const struct lw_kernel_info *info = run->routine->info;
    run->launch.local_bytes = code->local_bytes;
    for (uint32_t i = 0; i < info->argument_count; i++) {
        if (info->arguments[i].kind != LW_ARGUMENT_LOCAL)
            continue;
        uint64_t offset = LW_ROUND_UP(run->launch.local_bytes, LW_ALIGNMENT);
        memcpy((char *)run->launch.arguments + info->arguments[i].offset, &offset, sizeof offset);
        run->launch.local_bytes = offset + run->bindings[i].local_bytes + code->local_alignment;
    }
}

/* A tile that has begun in quick code must end in it, so those are small. If the kernel knows of groups, its tuned code
 * may need them as tiles; its quick code is groupless only at width 1, where any tile is a multiple of the step. */
void lw_lay_out(struct lw_kernel_run *run, const struct lw_code *code)
{
    cl_device_id device = run->command.event.queue->device;
    run->batch = code->merged_groups;
    place_local_memory(run, code);
    lw_choose_tiles(&run->launch, code, device, code->item_cost ? run->command.nanoseconds : LW_UNKNOWN_COST);
    if (!code->tier.is_quick || !code->groupless)
        return;
    if (run->routine->info->uses & LW_USES_GROUPS && !code->count_elements) {
        run->launch = lw_refine(&run->launch, run->launch.local_size);
        return;
    }
    uint64_t size[3] = {code->step[0], code->step[1], code->step[2]};
    uint64_t share = lw_volume(run->launch.extent) / device->compute_units / QUICK_TILES_PER_THREAD;
    while (2 * size[0] <= LW_MIN(share, LONGEST_QUICK_TILE))
        size[0] *= 2;
    run->launch = lw_refine(&run->launch, size);
}

void lw_plan_launch(struct lw_kernel_run *run, struct lw_loaded_code *loaded)
{
    run->loaded = loaded;
    lw_set_extent(&run->launch, loaded->code);
    run->command.nanoseconds = lw_guess_nanoseconds(loaded, &run->launch);
    run->command.is_guess = !loaded->code->item_cost || loaded->code->waits;
    lw_lay_out(run, loaded->code);
}

bool lw_tiles_suit(const struct lw_launch *launch, const struct lw_code *layout, const struct lw_code *code)
{
    if (code->groupless != layout->groupless || code->waits > layout->waits || code->has_leader > layout->has_leader ||
        code->merged_groups > layout->merged_groups || code->local_bytes > layout->local_bytes ||
        (code->groupless && code->item_bytes > layout->item_bytes) || !lw_shares_extent(launch, code))
        return false;
    for (int d = 0; d < 3; d++) {
        uint64_t tile = launch->tile_size[d];
        if (code->groupless ? tile % code->step[d] && tile < launch->extent[d] : tile != launch->local_size[d])
            return false;
    }
    return true;
}

/* Steps are powers of two. */
struct lw_code lw_merge_layouts(const struct lw_code *first, const struct lw_code *second)
{
    struct lw_code both = *first;
    if (first->groupless != second->groupless)
        return both;
    for (int d = 0; d < 3; d++)
        both.step[d] = LW_MAX(first->step[d], second->step[d]);
    both.long_dimension = first->width > 1 ? first->long_dimension : second->long_dimension;
    both.merged_groups = LW_MAX(first->merged_groups, second->merged_groups);
    both.local_bytes = LW_MAX(first->local_bytes, second->local_bytes);
    both.item_bytes = LW_MAX(first->item_bytes, second->item_bytes);
    return both;
}

struct lw_launch lw_refine(const struct lw_launch *launch, const uint64_t size[3])
{
    struct lw_launch fine = *launch;
    for (int d = 0; d < 3; d++) {
        fine.tile_size[d] = size[d];
        fine.tile_count[d] = LW_DIVIDE_UP(launch->extent[d], size[d]);
    }
    return fine;
}

/* The fine tiles from `low` up to `high` in each dimension. */
struct box {
    uint64_t low[3], high[3];
};

static struct box box_of(const struct lw_launch *launch, uint64_t tile, const struct lw_launch *fine)
{
    struct box box;
    for (int d = 0; d < 3; tile /= launch->tile_count[d++]) {
        uint64_t start = tile % launch->tile_count[d] * launch->tile_size[d];
        box.low[d] = start / fine->tile_size[d];
        box.high[d] = LW_MIN(LW_DIVIDE_UP(start + launch->tile_size[d], fine->tile_size[d]), fine->tile_count[d]);
    }
    return box;
}

static uint64_t start_of_row(const struct lw_launch *launch, uint64_t y, uint64_t z)
{
    return (z * launch->tile_count[1] + y) * launch->tile_count[0];
}

uint64_t lw_corner_of(const struct lw_launch *launch, uint64_t tile, const struct lw_launch *fine)
{
    struct box box = box_of(launch, tile, fine);
    return start_of_row(fine, box.low[1], box.low[2]) + box.low[0];
}

bool lw_run_rest_of(const struct lw_code *code, const struct lw_launch *launch, uint64_t tile,
                    const struct lw_launch *fine, uint64_t least)
{
    struct box box = box_of(launch, tile, fine);
    for (uint64_t z = box.low[2]; z < box.high[2]; z++)
        for (uint64_t y = box.low[1]; y < box.high[1]; y++) {
            uint64_t row = start_of_row(fine, y, z), first = LW_MAX(row + box.low[0], least), end = row + box.high[0];
            if (first < end && !lw_run_with_scratch(code, fine, first, end))
                return false;
        }
    return true;
}
