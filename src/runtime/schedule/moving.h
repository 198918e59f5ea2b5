/* Copies and fills a box of bytes, slices of rows, on the threads of a task. */
#pragma once

#include "runtime/objects/memory.h"

enum { LW_MAX_PATTERN_BYTES = 128 };

struct lw_box {
    size_t width, rows, slices; /* the width is in bytes */
};

/* Where a box lies. */
struct lw_place {
    unsigned char *start;
    size_t row_pitch, slice_pitch;
    cl_mem memory; /* that holds it, or NULL */
};

/* From the box's first byte to its last. */
static inline size_t lw_span(struct lw_place place, struct lw_box box)
{
    return (box.slices - 1) * place.slice_pitch + (box.rows - 1) * place.row_pitch + box.width;
}

struct lw_move {
    struct lw_place to, from; /* a fill has no `from` */
    struct lw_box box;
    bool one_byte_pattern;
    unsigned char pattern[LW_MAX_PATTERN_BYTES]; /* repeated to its end */
};

/* Joins the rows that have no gap between them. Returns the time for one thread. */
uint64_t lw_plan_move(struct lw_move *move);
void lw_run_move(const struct lw_task *task, const struct lw_move *move, uint64_t nanoseconds);
