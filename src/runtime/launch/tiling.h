/* How a range is cut into groups and tiles, and what it will cost. */
#pragma once

#include "runtime/build/code.h"
#include "runtime/objects/device.h"

static inline uint64_t lw_volume(const uint64_t size[3])
{
    return size[0] * size[1] * size[2];
}

/* CL_KERNEL_WORK_GROUP_SIZE. */
uint64_t lw_largest_group(const struct lw_kernel_info *kernel);

/* Sets the local size, which divides the global size unless the kernel requires another. */
void lw_choose_local_size(struct lw_launch *range, const struct lw_kernel_info *kernel, cl_device_id device);
/* What the code's tiles would have to cover. Returns false if it has spread a loop in a way that does not suit. */
bool lw_find_extent(const struct lw_launch *range, const struct lw_code *code, uint64_t extent[3]);
void lw_set_extent(struct lw_launch *range, const struct lw_code *code);
/* Whether it may run a part of a launch that has the extent of some other code. */
bool lw_shares_extent(const struct lw_launch *range, const struct lw_code *code);
/* False too if the code is groupless and waits, and no tiles of bearable size hold whole groups in their order. */
bool lw_suits_range(const struct lw_launch *range, const struct lw_code *code);
/* Sets the extent, the tiles and the group count of a range that has a local size. */
void lw_choose_tiles(struct lw_launch *range, const struct lw_code *code, cl_device_id device, uint64_t nanoseconds);

/* The time for one thread, or LW_UNKNOWN_COST. Where the code has no item_cost, it follows from the pace of its last
 * runs, whatever their arguments were. That is only where the scheduler starts from. */
uint64_t lw_guess_nanoseconds(const struct lw_loaded_code *loaded, const struct lw_launch *range);
void lw_remember_run(struct lw_loaded_code *loaded, const struct lw_launch *range, uint64_t nanoseconds);

/* Whether the launch that begins now should take its tiles from the end. */
bool lw_runs_backwards(const struct lw_code *code, const struct lw_kernel_info *kernel);
