/* Cuts a range into groups and tiles, guesses its time, and chooses the end from which its tiles are taken.
 *
 * Launches take their tiles from the front and from the back alternately (turn-back), so that each begins with the data
 * that the one before has left in the caches. That assumes that the kernel cannot tell the order of its tiles. */
#include "runtime/launch/tiling.h"

#include "abi/sub_group_size.h"
#include "runtime/pool/workers.h"
#include "support/optimizations.h"
#include "support/settings.h"

#include <string.h>

enum {
    GROUP_PRIVATE_BYTES = 8 << 20,        /* the most that a group's work-items should need together */
    MOST_GROUP_PRIVATE_BYTES = 256 << 20, /* and the most that they may */
    CHOSEN_GROUP_ITEMS = 1024,
    TILE_ITEMS = 4096,
    PACKED_GROWTH = 4,     /* of tiles, since each packs its operands anew */
    ROWS_GROWTH = 4,       /* of those that would else hold too few rows of a flat range */
    TILES_PER_THREAD = 16, /* so that threads end at about the same time */
    TINY_NANOSECONDS = 2000,
    CYCLES_PER_NANOSECOND = 3,
    PICOSECONDS_PER_NANOSECOND = 1000,
    STEEPEST_FALL = 4,
};

/* Only work-items that wait for each other need their private memory all at once. */
static uint64_t items_within(const struct lw_kernel_info *kernel, uint64_t bytes)
{
    uint64_t items = LW_MAX_GROUP_SIZE;
    while (items > 1 && kernel->private_bytes > bytes / items)
        items /= 2;
    return kernel->uses & (LW_USES_GROUPS | LW_USES_SUB_GROUPS | LW_USES_ATOMICS) ? items : LW_MAX_GROUP_SIZE;
}

uint64_t lw_largest_group(const struct lw_kernel_info *kernel)
{
    const uint32_t *required = kernel->required_size;
    if (required[0])
        return LW_MIN((uint64_t)required[0] * required[1] * required[2], LW_MAX_GROUP_SIZE);
    return items_within(kernel, MOST_GROUP_PRIVATE_BYTES);
}

/* The largest divisor of `number` that is a multiple of `step` and at most `limit`, or 0. */
static uint64_t largest_divisor(uint64_t number, uint64_t step, uint64_t limit)
{
    uint64_t divisor = number % step ? 0 : LW_MIN(number, limit) / step * step;
    while (divisor && number % divisor)
        divisor -= step;
    return divisor;
}

/* Rather fewer groups than rows that leave most lanes idle. */
static uint64_t choose_row(uint64_t length, uint64_t wanted, uint64_t most, unsigned lanes)
{
    uint64_t row = largest_divisor(length, LW_ROW_MULTIPLE, wanted);
    if (!row)
        row = largest_divisor(length, lanes, wanted);
    if (!row)
        row = largest_divisor(length, 1, wanted);
    if (row < lanes)
        row = largest_divisor(length, 1, most);
    return LW_MAX(row, 1);
}

static uint64_t items_to_share(const uint64_t size[3], cl_device_id device)
{
    return lw_volume(size) / ((uint64_t)device->compute_units * TILES_PER_THREAD);
}

void lw_choose_local_size(struct lw_launch *range, const struct lw_kernel_info *kernel, cl_device_id device)
{
    uint64_t *local = range->local_size;
    if (kernel->required_size[0]) {
        for (int d = 0; d < 3; d++)
            local[d] = kernel->required_size[d];
        return;
    }
    if (lw_sub_group_count(kernel)) {
        local[0] = (uint64_t)lw_sub_group_count(kernel) * lw_sub_group_size(kernel, device->lanes);
        local[1] = local[2] = 1;
        return;
    }
    uint64_t most = LW_MIN(items_within(kernel, GROUP_PRIVATE_BYTES), CHOSEN_GROUP_ITEMS);
    uint64_t wanted = LW_MIN(LW_MAX(items_to_share(range->global_size, device), LW_ROW_MULTIPLE), most);
    local[0] = choose_row(range->global_size[0], wanted, most, device->lanes);
    for (int d = 1; d < 3; d++) {
        wanted /= local[d - 1];
        uint64_t divisor = largest_divisor(range->global_size[d], 1, wanted);
        local[d] = LW_MAX(divisor, 1);
    }
}

/* A work-item may wait for any other of its group, so then a tile holds whole groups. */
static uint64_t least_tile(const struct lw_launch *range, const struct lw_code *code, int dimension, uint64_t unit)
{
    uint64_t step = LW_MAX(code->step[dimension], 1),
             length = code->waits ? LW_MAX(range->local_size[dimension], 1) : unit;
    while (length % step)
        length *= 2;
    return length;
}

/* A group may also wait for an earlier one. Boxes keep the order of groups only if those lie in one line. */
static bool are_groups_in_line(const struct lw_launch *range)
{
    unsigned dimensions = 0;
    for (int d = 0; d < 3; d++)
        dimensions += range->local_size[d] && range->global_size[d] > range->local_size[d];
    return dimensions <= 1;
}

bool lw_find_extent(const struct lw_launch *range, const struct lw_code *code, uint64_t extent[3])
{
    memcpy(extent, range->global_size, sizeof range->global_size);
    if (!code->count_elements)
        return true;
    code->count_elements(range, extent);
    uint64_t all = 1;
    for (int d = 0; d < 3; d++)
        if (extent[d] > code->spread.longest || __builtin_mul_overflow(all, extent[d], &all))
            return false;
    return all >= code->spread.fewest;
}

void lw_set_extent(struct lw_launch *range, const struct lw_code *code)
{
    lw_find_extent(range, code, range->extent);
    range->spread_kinds = code->spread.kinds;
}

bool lw_shares_extent(const struct lw_launch *range, const struct lw_code *code)
{
    uint64_t extent[3];
    return code->spread.kinds == range->spread_kinds && lw_find_extent(range, code, extent) &&
           memcmp(extent, range->extent, sizeof extent) == 0;
}

bool lw_suits_range(const struct lw_launch *range, const struct lw_code *code)
{
    if (!code->groupless || !code->waits)
        return lw_find_extent(range, code, (uint64_t[3]){0});
    uint64_t items = 1;
    for (int d = 0; d < 3; d++)
        items *= LW_MIN(least_tile(range, code, d, 1), range->global_size[d]);
    return are_groups_in_line(range) && items <= TILE_ITEMS;
}

/* Groupless code has local memory only for packed operands. */
static uint64_t growth_of(const struct lw_code *code)
{
    return code->local_bytes ? PACKED_GROWTH : 1;
}

/* The work-items of as many whole rows of a flat range as the code wants, or as are within `most`; or 1. */
static uint64_t whole_rows(const struct lw_launch *range, const struct lw_code *code, uint64_t most)
{
    uint64_t length = code->rows.in_tile ? code->row_length(range) : 0;
    for (uint64_t rows = code->rows.in_tile; rows; rows /= 2)
        if (rows * length / code->rows.fused <= most)
            return LW_MAX(rows * length / code->rows.fused, 1);
    return 1;
}

/* Grows one step to about `wanted` work-items, along the lanes first. */
static void choose_free_tiles(struct lw_launch *range, const struct lw_code *code, uint64_t wanted, uint64_t largest)
{
    uint64_t *tile = range->tile_size;
    if (lw_volume(range->extent) <= wanted) {
        memcpy(tile, range->extent, sizeof range->tile_size);
        return;
    }
    for (int d = 0; d < 3; d++)
        tile[d] = LW_MIN(least_tile(range, code, d, d ? 1 : whole_rows(range, code, largest)), range->extent[d]);
    for (uint64_t i = 0; i < 3 && lw_volume(tile) < wanted; i++) {
        uint64_t d = i == 0 ? code->long_dimension : i - (i <= code->long_dimension);
        tile[d] = LW_MIN(
            tile[d] * LW_MIN(LW_DIVIDE_UP(wanted, lw_volume(tile)), growth_of(code) * TILE_ITEMS / lw_volume(tile)),
            range->extent[d]);
    }
}

static uint64_t count_of(uint64_t whole, uint64_t part)
{
    if (part == 1 || part >= whole)
        return part == 1 ? whole : 1;
    return (whole - 1) / part + 1;
}

void lw_choose_tiles(struct lw_launch *range, const struct lw_code *code, cl_device_id device, uint64_t nanoseconds)
{
    lw_set_extent(range, code);
    if (code->groupless) {
        uint64_t wanted = nanoseconds <= TINY_NANOSECONDS ? TILE_ITEMS : items_to_share(range->extent, device);
        uint64_t most = code->item_bytes ? GROUP_PRIVATE_BYTES / code->item_bytes : UINT64_MAX;
        choose_free_tiles(range, code, LW_MIN(growth_of(code) * LW_MIN(wanted, TILE_ITEMS), most),
                          LW_MIN(ROWS_GROWTH * wanted, most));
    }
    for (int d = 0; d < 3; d++) {
        if (!code->groupless)
            range->tile_size[d] = range->local_size[d];
        range->group_count[d] = count_of(range->global_size[d], range->local_size[d]);
        range->tile_count[d] = count_of(range->extent[d], range->tile_size[d]);
    }
}

uint64_t lw_guess_nanoseconds(const struct lw_loaded_code *loaded, const struct lw_launch *range)
{
    uint64_t cycles, cost = loaded->code->item_cost;
    if (cost) {
        /* Rows shorter than a vector leave lanes idle. */
        const uint64_t *size = range->extent;
        uint64_t row = loaded->code->groupless ? size[0] : range->local_size[0];
        uint64_t vectors = lw_volume(size) / LW_MIN(row, 16) + 1;
        return __builtin_mul_overflow(vectors, cost, &cycles) ? LW_UNKNOWN_COST : cycles / CYCLES_PER_NANOSECOND;
    }
    uint64_t pace = atomic_load_explicit(&loaded->pace, memory_order_relaxed), picoseconds;
    if (!pace || __builtin_mul_overflow(pace, lw_volume(range->extent), &picoseconds))
        return LW_UNKNOWN_COST;
    return picoseconds / PICOSECONDS_PER_NANOSECOND;
}

/* A long run that was guessed short loses more than the reverse, so the pace rises at once and falls in steps. */
void lw_remember_run(struct lw_loaded_code *loaded, const struct lw_launch *range, uint64_t nanoseconds)
{
    uint64_t pace = nanoseconds * PICOSECONDS_PER_NANOSECOND / lw_volume(range->extent) + 1;
    uint64_t least = atomic_load_explicit(&loaded->pace, memory_order_relaxed) / STEEPEST_FALL;
    atomic_store_explicit(&loaded->pace, LW_MAX(pace, least), memory_order_relaxed);
}

/* Programs count on an order of their groups, which nothing promises them, only if they know of groups, use atomics
 * or print. */
bool lw_runs_backwards(const struct lw_code *code, const struct lw_kernel_info *kernel)
{
    static atomic_bool ended_at_back;
    bool may_reverse =
        code->groupless && !code->waits && !kernel->uses && !(lw_settings()->disable >> LW_OPT_TURN_BACK & 1);
    bool reverses = may_reverse && atomic_load_explicit(&ended_at_back, memory_order_relaxed);
    atomic_store_explicit(&ended_at_back, !reverses, memory_order_relaxed);
    return reverses;
}
