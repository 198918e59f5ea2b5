/* What a running kernel calls for device-side enqueue: the functions of struct lw_launch. */
#pragma once

#include "abi/launch.h"

int64_t lw_enqueue_child(const struct lw_launch *launch, int64_t queue, int64_t block, const void *literal,
                         uint32_t literal_bytes, const struct lw_ndrange *range, uint32_t local_count,
                         const uint64_t *local_bytes, uint32_t wait_count, const int64_t *wait_list,
                         int32_t wants_event);
int64_t lw_answer_kernel(const struct lw_launch *launch, uint32_t question, int64_t handle, int64_t number,
                         void *pointer);

/* As lw_enqueue_kernel takes it. */
struct lw_launch lw_range_of(const struct lw_ndrange *range);
