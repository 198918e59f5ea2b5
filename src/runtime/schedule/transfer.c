#include "runtime/schedule/transfer.h"

#include "abi/diagnostics/profile.h"
#include "runtime/objects/error.h"

#include <string.h>

/* Threads share the box's bytes, counted without the gaps, in blocks. */
enum { BLOCK_BYTES = 4096, BYTES_PER_NANOSECOND = 16, NANOSECONDS_PER_ROW = 4 };

struct transfer {
    struct lw_command command;
    struct lw_place to, from; /* their memory objects are retained; a fill has no `from` */
    struct lw_box box;
    bool one_byte_pattern;
    unsigned char pattern[LW_MAX_PATTERN_BYTES]; /* repeated to its end */
};

static unsigned char *row_start(const struct lw_place *place, size_t row, size_t slice)
{
    return place->start + slice * place->slice_pitch + row * place->row_pitch;
}

static size_t volume(struct lw_box box)
{
    return box.width * box.rows * box.slices;
}

static void fill(const struct transfer *transfer, unsigned char *to, size_t size)
{
    if (transfer->one_byte_pattern) {
        memset(to, transfer->pattern[0], size);
        return;
    }
    unsigned char pattern[LW_MAX_PATTERN_BYTES];
    memcpy(pattern, transfer->pattern, sizeof pattern);
    for (; size >= sizeof pattern; size -= sizeof pattern, to += sizeof pattern)
        memcpy(to, pattern, sizeof pattern);
    memcpy(to, pattern, size);
}

static void move_blocks(void *data, uint64_t first, uint64_t end)
{
    const struct transfer *transfer = data;
    struct lw_box box = transfer->box;
    size_t done = first * BLOCK_BYTES, goal = LW_MIN(end * BLOCK_BYTES, volume(box));
    size_t column = done % box.width, row = done / box.width % box.rows, slice = done / box.width / box.rows;
    while (done < goal) {
        size_t size = LW_MIN(box.width - column, goal - done);
        unsigned char *to = row_start(&transfer->to, row, slice) + column;
        /* Reading an object into its own host memory is allowed. */
        if (transfer->from.start)
            memmove(to, row_start(&transfer->from, row, slice) + column, size);
        else
            fill(transfer, to, size);
        done += size;
        column = 0;
        if (++row == box.rows) {
            row = 0;
            slice++;
        }
    }
}

static cl_int run(struct lw_command *command)
{
    struct transfer *transfer = (struct transfer *)command;
    uint64_t blocks = LW_DIVIDE_UP(volume(transfer->box), BLOCK_BYTES), start = lw_profile_time();
    lw_workers_share(
        &command->task,
        &(struct lw_loop){.run = move_blocks, .data = transfer, .count = blocks, .nanoseconds = command->nanoseconds});
    lw_profile_add(LW_COPYING, start, volume(transfer->box));
    return CL_SUCCESS;
}

static void clear(struct lw_command *command)
{
    struct transfer *transfer = (struct transfer *)command;
    lw_release(transfer->to.memory);
    lw_release(transfer->from.memory);
}

static bool may_use(const struct lw_command *command, struct lw_svm_extent memory)
{
    const struct transfer *transfer = (const struct transfer *)command;
    return lw_extent_holds(memory, transfer->to.start) || lw_extent_holds(memory, transfer->from.start);
}

static bool is_dense(struct lw_place place, struct lw_box box)
{
    return !place.start || ((box.rows == 1 || place.row_pitch == box.width) &&
                            (box.slices == 1 || place.slice_pitch == box.width * box.rows));
}

static struct transfer *transfer_new(cl_command_queue queue, cl_command_type type, struct lw_place to,
                                     struct lw_place from, struct lw_box box)
{
    struct transfer *transfer = lw_command_new(sizeof *transfer, queue, type);
    if (!transfer)
        return NULL;
    if (is_dense(to, box) && is_dense(from, box))
        box = (struct lw_box){volume(box), 1, 1};
    lw_retain(to.memory);
    lw_retain(from.memory);
    transfer->to = to;
    transfer->from = from;
    transfer->box = box;
    transfer->command.run = run;
    transfer->command.clear = clear;
    transfer->command.may_use = may_use;
    transfer->command.nanoseconds = volume(box) / BYTES_PER_NANOSECOND + box.rows * box.slices * NANOSECONDS_PER_ROW;
    return transfer;
}

cl_int lw_enqueue_copy(const struct lw_order *order, cl_command_type type, struct lw_place to, struct lw_place from,
                       struct lw_box box)
{
    struct transfer *transfer = transfer_new(order->queue, type, to, from, box);
    return transfer ? lw_enqueue(order, &transfer->command) : lw_out_of_memory();
}

cl_int lw_enqueue_fill(const struct lw_order *order, cl_command_type type, struct lw_place to, struct lw_box box,
                       const void *pattern, size_t pattern_size)
{
    struct transfer *transfer = transfer_new(order->queue, type, to, (struct lw_place){0}, box);
    if (!transfer)
        return lw_out_of_memory();
    for (size_t at = 0; at < sizeof transfer->pattern; at += pattern_size)
        memcpy(transfer->pattern + at, pattern, pattern_size);
    transfer->one_byte_pattern = memcmp(transfer->pattern, transfer->pattern + 1, sizeof transfer->pattern - 1) == 0;
    return lw_enqueue(order, &transfer->command);
}

static uintptr_t row_address(const struct lw_place *place, struct lw_box box, size_t row)
{
    return (uintptr_t)row_start(place, row % box.rows, row / box.rows);
}

/* The rows of each box ascend, so they are compared as in a merge. */
bool lw_places_overlap(struct lw_place a, struct lw_place b, struct lw_box box)
{
    size_t rows = box.rows * box.slices;
    if (row_address(&a, box, rows - 1) + box.width <= (uintptr_t)b.start ||
        row_address(&b, box, rows - 1) + box.width <= (uintptr_t)a.start)
        return false;
    for (size_t a_row = 0, b_row = 0; a_row < rows && b_row < rows;) {
        uintptr_t a_start = row_address(&a, box, a_row), b_start = row_address(&b, box, b_row);
        if (a_start + box.width <= b_start)
            a_row++;
        else if (b_start + box.width <= a_start)
            b_row++;
        else
            return true;
    }
    return false;
}

void lw_copy_now(struct lw_place to, struct lw_place from, struct lw_box box)
{
    uint64_t start = lw_profile_time();
    move_blocks(&(struct transfer){.to = to, .from = from, .box = box}, 0, LW_DIVIDE_UP(volume(box), BLOCK_BYTES));
    lw_profile_add(LW_COPYING, start, volume(box));
}
