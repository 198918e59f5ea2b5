/* Every read, write, copy and fill moves a box of bytes: slices of rows. */
#pragma once

#include "runtime/schedule/command.h"
#include "runtime/schedule/moving.h"

/* Both retain the memory objects until they are done. The order must have been checked. */
cl_int lw_enqueue_copy(const struct lw_order *order, cl_command_type type, struct lw_place to, struct lw_place from,
                       struct lw_box box);
/* The pattern's size is a power of two that divides the width. */
cl_int lw_enqueue_fill(const struct lw_order *order, cl_command_type type, struct lw_place to, struct lw_box box,
                       const void *pattern, size_t pattern_size);

/* Whether two boxes of the same shape share a byte. Rows must not overlap within either. */
bool lw_places_overlap(struct lw_place a, struct lw_place b, struct lw_box box);

/* Copies into a memory object, outside any queue. */
void lw_copy_now(struct lw_place to, struct lw_place from, struct lw_box box);
