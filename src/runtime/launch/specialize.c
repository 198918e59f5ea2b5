#include "runtime/launch/specialize.h"

#include "abi/diagnostics/watcher.h"
#include "cpu/host.h"
#include "runtime/build/ahead.h"
#include "runtime/launch/as_gpu.h"
#include "runtime/launch/tiling.h"
#include "runtime/objects/svm.h"
#include "runtime/schedule/queue.h"
#include "support/optimizations.h"

#include <string.h>

/* A kernel that is launched with more local sizes than this gets code that takes any. */
enum { MOST_LOCAL_SIZES = 8 };
enum { MERGED_GROUPS_PER_THREAD = 2, MOST_MERGED_LOCAL_BYTES = 32 << 10 };
enum { SMALLEST_STREAM = 8 << 20, CORE_CACHE = 1 << 20 }; /* bytes */
enum { SMALL_LAUNCH_ITEMS = 1 << 13, SMALL_LAUNCH_BYTES = 1 << 20, MANY_TILES = 256 /* for each thread */ };
enum { TALL_TILE_ROWS = 32, TALL_TILE_ITEMS = 1 << 14 /* for each thread */ };
enum { LIKELY_ROW = 256 };
enum { LARGE_COUNT = 1 << 16, LARGE_TILE_BYTES = 1 << 20 };

static uint64_t end_of_ids(const struct lw_launch *range)
{
    uint64_t end = 0;
    for (int d = 0; d < 3; d++)
        end = LW_MAX(end, range->global_offset[d] + range->global_size[d]);
    return end;
}

/* A flat range may yet have rows: see lw_code.rows. */
static uint64_t likely_rows(const uint64_t size[3])
{
    return size[1] > 1 ? size[1] : size[0] / LIKELY_ROW;
}

static uint32_t rows_hint(const uint64_t size[3], cl_device_id device)
{
    bool has_many =
        likely_rows(size) >= TALL_TILE_ROWS && lw_volume(size) >= (uint64_t)TALL_TILE_ITEMS * device->compute_units;
    return has_many ? LW_CODE_MANY_ROWS : 0;
}

static uint32_t short_dimensions(const struct lw_launch *range)
{
    uint32_t flags = 0;
    for (int d = 0; d < 3; d++)
        if (range->global_size[d] < LW_SHORT_LIMIT)
            flags |= LW_CODE_SHORT_X << d;
    /* A range that is short in all shares the code of rows. */
    return flags == (LW_CODE_SHORT_X | LW_CODE_SHORT_Y | LW_CODE_SHORT_Z) ? flags & ~LW_CODE_SHORT_X : flags;
}

/* The object that an argument points into. It has no start if there is none, or if the driver does not know it. */
static struct lw_svm_extent object_of(const struct lw_binding *binding)
{
    if (binding->memory)
        return (struct lw_svm_extent){binding->memory->data, binding->memory->size};
    return binding->is_svm ? lw_svm_find(binding->address) : (struct lw_svm_extent){0};
}

struct footprint {
    uint64_t bytes, large_arrays;
};

static void add_object(struct footprint *footprint, struct lw_svm_extent object)
{
    footprint->bytes += object.size;
    footprint->large_arrays += object.size > CORE_CACHE;
}

static struct footprint footprint_of(cl_kernel kernel)
{
    struct footprint footprint = {0};
    for (uint32_t i = 0; i < kernel->routine->info->argument_count; i++)
        add_object(&footprint, object_of(&kernel->bindings[i]));
    return footprint;
}

static uint64_t bit_of(uint32_t argument)
{
    return argument < 64 ? 1ULL << argument : 0;
}

/* Takes it, and the earlier ones that it overlaps, out of the set. Returns whether there are any. */
static bool overlaps_earlier(cl_kernel kernel, uint32_t index, struct lw_svm_extent object, uint64_t *lone)
{
    bool overlaps = false;
    for (uint32_t i = 0; i < index; i++) {
        const struct lw_binding *earlier = &kernel->bindings[i];
        /* Two allocations are the same or apart, which saves looking the earlier one up. */
        bool needs_size = earlier->memory || (earlier->is_svm && kernel->bindings[index].memory);
        if (lw_extent_holds(object, earlier->address) ||
            (needs_size && lw_extent_holds(object_of(earlier), object.start))) {
            *lone &= ~(bit_of(i) | bit_of(index));
            overlaps = true;
        }
    }
    return overlaps;
}

static uint32_t memory_hints(struct footprint footprint, const uint64_t size[3])
{
    bool streams =
        lw_volume(size) >= SMALLEST_STREAM / 64 && footprint.bytes > LW_MAX(lw_host()->cache_size, SMALLEST_STREAM);
    return (streams ? LW_CODE_STREAMS : 0) |
           (footprint.large_arrays >= 2 && likely_rows(size) >= LW_ROW_MULTIPLE ? LW_CODE_LARGE_ARRAYS : 0);
}

static void describe_memory(struct lw_specialization *specialization, cl_kernel kernel, const struct lw_launch *range)
{
    uint32_t flags = LW_CODE_SMALL_BUFFERS | LW_CODE_DISTINCT_BUFFERS;
    uint64_t lone = UINT64_MAX;
    struct footprint footprint = {0};
    for (uint32_t i = 0; i < kernel->routine->info->argument_count; i++) {
        struct lw_svm_extent object = object_of(&kernel->bindings[i]);
        add_object(&footprint, object);
        if (!object.start && kernel->bindings[i].is_svm)
            lone = flags = 0;
        if (object.size >= LW_SMALL_LIMIT)
            flags &= ~LW_CODE_SMALL_BUFFERS;
        if (object.start && lone && overlaps_earlier(kernel, i, object, &lone))
            flags &= ~LW_CODE_DISTINCT_BUFFERS;
    }
    specialization->flags |= flags | memory_hints(footprint, range->global_size);
    specialization->lone_arguments = flags & LW_CODE_DISTINCT_BUFFERS ? 0 : lone;
}

static void add_facts(struct lw_specialization *specialization, cl_kernel kernel)
{
    const struct lw_kernel_info *info = kernel->routine->info;
    for (uint32_t i = 0; i < info->argument_count && specialization->fact_count < LW_MAX_FACTS; i++) {
        struct lw_fact fact = {.argument = i};
        if (info->arguments[i].kind == LW_ARGUMENT_IMAGE)
            fact.value = kernel->bindings[i].memory->image.format;
        else if (info->arguments[i].kind == LW_ARGUMENT_SAMPLER)
            memcpy(&fact.value, kernel->arguments + info->arguments[i].offset, sizeof fact.value);
        else
            continue;
        specialization->facts[specialization->fact_count++] = fact;
    }
}

static bool is_among(const uint32_t *size, const uint32_t *const *sizes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (memcmp(size, sizes[i], 3 * sizeof *size) == 0)
            return true;
    return false;
}

static bool deserves_own_code(const struct lw_routine *routine, const uint32_t size[3])
{
    const uint32_t *known[MOST_LOCAL_SIZES];
    size_t count = 0;
    for (const struct lw_loaded_code *loaded = routine->codes; loaded; loaded = loaded->next) {
        const uint32_t *bound = loaded->specialization.local_size;
        if (is_among(size, &bound, 1))
            return true;
        if (bound[0] && count < MOST_LOCAL_SIZES && !is_among(bound, known, count))
            known[count++] = bound;
    }
    return count < MOST_LOCAL_SIZES;
}

static void bind_local_size(struct lw_specialization *specialization, const struct lw_routine *routine,
                            const struct lw_launch *range)
{
    uint32_t size[3];
    for (int d = 0; d < 3; d++) {
        if (range->global_size[d] % range->local_size[d])
            return;
        size[d] = (uint32_t)range->local_size[d];
    }
    if (deserves_own_code(routine, size))
        memcpy(specialization->local_size, size, sizeof size);
}

/* Whether the groups would do for all threads if they were merged into rows of this length. */
static bool fill_rows_of(uint64_t length, cl_kernel kernel, cl_device_id device, const struct lw_launch *range)
{
    const uint64_t *local = range->local_size;
    uint64_t least = (uint64_t)MERGED_GROUPS_PER_THREAD * device->compute_units * length * local[1] * local[2];
    return local[0] < length && range->global_size[0] >= length && lw_volume(range->global_size) >= least &&
           lw_kernel_local_bytes(kernel) <= MOST_MERGED_LOCAL_BYTES / LW_ROW_MULTIPLE * lw_volume(local);
}

static uint32_t group_hint(cl_kernel kernel, cl_device_id device, const struct lw_launch *range)
{
    if (fill_rows_of(LW_ROW_MULTIPLE, kernel, device, range))
        return LW_CODE_MANY_GROUPS;
    return fill_rows_of(device->lanes, kernel, device, range) ? LW_CODE_SOME_GROUPS : 0;
}

void lw_specialize_range(struct lw_specialization *specialization, const struct lw_routine *routine,
                         cl_device_id device, const struct lw_launch *range)
{
    memset(specialization, 0, offsetof(struct lw_specialization, facts));
    specialization->variant = device->variant->id;
    specialization->tuning = lw_host()->tuning;
    specialization->gathers = lw_host()->gathers;
    if (lw_volume(range->global_size) <= (uint64_t)LW_FEW_LIMIT * device->compute_units)
        specialization->flags |= LW_CODE_FEW_ITEMS;
    if (lw_volume(range->global_size) <= (uint64_t)LW_SCARCE_LIMIT * device->compute_units)
        specialization->flags |= LW_CODE_SCARCE_ITEMS;
    if (range->global_size[0] % LW_ROW_MULTIPLE == 0)
        specialization->flags |= LW_CODE_WHOLE_ROWS;
    if (device->lanes == 1)
        specialization->flags |= LW_CODE_SCALAR;
    if (lw_needs_warps(routine->info, device))
        specialization->flags |= LW_CODE_WARPS;
    if (lw_watch_mode == LW_WATCH_CHECK)
        specialization->flags |= LW_CODE_CHECKED | LW_CODE_PLAIN | lw_watch_checks.flags;
    if (!(range->global_offset[0] | range->global_offset[1] | range->global_offset[2]))
        specialization->flags |= LW_CODE_NO_OFFSET;
    if (end_of_ids(range) > LW_LARGE_RANGE)
        specialization->flags |= LW_CODE_LARGE_RANGE;
    if (end_of_ids(range) < LW_SMALL_LIMIT)
        specialization->flags |= LW_CODE_SMALL_RANGE;
    if ((routine->info->uses & LW_USES_GROUPS) && range->local_size[0])
        bind_local_size(specialization, routine, range);
    specialization->flags |= short_dimensions(range) | rows_hint(range->global_size, device);
}

void lw_specialize(struct lw_specialization *specialization, cl_kernel kernel, cl_device_id device,
                   const struct lw_launch *range)
{
    lw_specialize_range(specialization, kernel->routine, device, range);
    describe_memory(specialization, kernel, range);
    if (specialization->local_size[0])
        specialization->flags |= group_hint(kernel, device, range);
    add_facts(specialization, kernel);
}

/* 0 unless it is an integer. */
static int64_t count_in(cl_kernel kernel, uint32_t index)
{
    const struct lw_argument *argument = &kernel->routine->info->arguments[index];
    int64_t number = 0;
    if (argument->kind != LW_ARGUMENT_VALUE || argument->size > sizeof number || strstr(argument->type_name, "float") ||
        strstr(argument->type_name, "double"))
        return 0;
    memcpy(&number, kernel->arguments + argument->offset, argument->size);
    return argument->size == sizeof(int32_t) ? (int32_t)number : number;
}

static lw_optimization_set unsuited_optimizations(const struct lw_launch *range, cl_device_id device,
                                                  const struct lw_code *code)
{
    if (!lw_suits_range(range, code))
        return lw_set_of(code->count_elements ? LW_OPT_SPREAD_LOOPS : LW_OPT_FREE_TILES);
    uint64_t length = code->row_length ? code->row_length(range) : 0;
    bool has_few_rows = range->extent[0] * code->rows.fused < length * code->rows.in_pack * device->compute_units;
    if (code->row_length && (length < code->rows.shortest || has_few_rows))
        return lw_set_of(code->rows.in_tile ? LW_OPT_UNFLATTEN : LW_OPT_UNCOARSEN);
    return 0;
}

bool lw_revise(struct lw_specialization *specialization, cl_kernel kernel, cl_device_id device, struct lw_launch *range,
               const struct lw_code *code)
{
    range->arguments = kernel->arguments;
    lw_set_extent(range, code);
    lw_optimization_set unsuited = unsuited_optimizations(range, device, code) & ~specialization->disabled;
    uint32_t hints = 0;
    if (code->count_elements && !(unsuited >> LW_OPT_SPREAD_LOOPS & 1))
        hints = memory_hints(footprint_of(kernel), range->extent) | rows_hint(range->extent, device);
    hints &= ~(specialization->flags | code->ignored_flags);
    specialization->disabled |= unsuited;
    specialization->flags |= hints;
    return unsuited || hints;
}

/* What has begun in quick code must end in it. If that is a large part of the launch, it must not look long. */
static bool may_have_long_tiles(cl_kernel kernel, cl_device_id device, const struct lw_launch *range)
{
    const struct lw_kernel_info *info = kernel->routine->info;
    uint64_t tile = info->uses & (LW_USES_GROUPS | LW_USES_SUB_GROUPS) ? lw_volume(range->local_size) : 1;
    uint64_t tiles = LW_DIVIDE_UP(lw_volume(range->global_size), tile);
    if (tiles >= (uint64_t)MANY_TILES * device->compute_units)
        return false;
    for (uint32_t i = 0; i < info->argument_count; i++)
        if (count_in(kernel, i) >= LARGE_COUNT)
            return true;
    return footprint_of(kernel).bytes / tiles > LARGE_TILE_BYTES;
}

/* A program that times its kernels, as a benchmark or an autotuner does, would be misled by quick code. */
uint32_t lw_first_tier_flags(cl_kernel kernel, cl_command_queue queue, const struct lw_launch *range)
{
    if (queue->flags & CL_QUEUE_PROFILING_ENABLE || may_have_long_tiles(kernel, queue->device, range))
        return 0;
    /* The few kernels of a small program are soon tuned, and its second run then has nothing left to do. */
    bool is_small = lw_has_many_kernels() && lw_volume(range->global_size) <= SMALL_LAUNCH_ITEMS &&
                    footprint_of(kernel).bytes <= SMALL_LAUNCH_BYTES;
    return LW_CODE_MAY_BE_QUICK | (is_small ? LW_CODE_SMALL_LAUNCH : 0);
}
