#include "runtime/schedule/transfer.h"

#include "runtime/objects/context.h"
#include "runtime/objects/error.h"

#include <string.h>

struct transfer {
    struct lw_command command;
    struct lw_move move; /* its memory objects are retained */
};

static cl_int run(struct lw_command *command)
{
    lw_run_move(&command->task, &((struct transfer *)command)->move, command->nanoseconds);
    return CL_SUCCESS;
}

static void clear(struct lw_command *command)
{
    struct lw_move *move = &((struct transfer *)command)->move;
    lw_release(move->to.memory);
    lw_release(move->from.memory);
}

static bool may_use(const struct lw_command *command, struct lw_svm_extent memory)
{
    const struct lw_move *move = &((const struct transfer *)command)->move;
    return lw_extent_holds(memory, move->to.start) || lw_extent_holds(memory, move->from.start);
}

static struct transfer *transfer_new(cl_command_queue queue, cl_command_type type, struct lw_place to,
                                     struct lw_place from, struct lw_box box)
{
    struct transfer *transfer = lw_command_new(sizeof *transfer, queue, type);
    if (!transfer)
        return NULL;
    lw_retain(to.memory);
    lw_retain(from.memory);
    transfer->move.to = to;
    transfer->move.from = from;
    transfer->move.box = box;
    transfer->command.run = run;
    transfer->command.clear = clear;
    transfer->command.may_use = may_use;
    transfer->command.nanoseconds = lw_plan_move(&transfer->move);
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
    unsigned char *repeated = memcpy(transfer->move.pattern, pattern, pattern_size);
    for (size_t size = pattern_size; size < LW_MAX_PATTERN_BYTES; size *= 2)
        memcpy(repeated + size, repeated, size);
    transfer->move.one_byte_pattern = memcmp(repeated, repeated + 1, LW_MAX_PATTERN_BYTES - 1) == 0;
    return lw_enqueue(order, &transfer->command);
}

static uintptr_t row_address(const struct lw_place *place, struct lw_box box, size_t row)
{
    return (uintptr_t)place->start + row / box.rows * place->slice_pitch + row % box.rows * place->row_pitch;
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
    struct lw_move move = {.to = to, .from = from, .box = box};
    uint64_t nanoseconds = lw_plan_move(&move);
    lw_run_move(&(struct lw_task){.team = lw_context_team(to.memory->object.context)}, &move, nanoseconds);
}
