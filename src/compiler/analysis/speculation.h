/* The strides that values have in all packs but those at an edge of some range. */
#pragma once

#include "compiler/analysis/divergence.h"
#include "compiler/analysis/stride.h"

/* Whether a mask is only compared with something, as in `if (id & stride)`: then it picks high bits. */
bool lw_is_bit_test(LLVMValueRef value);
/* The operand from `first` on that has a stride; of two, the one that rises. */
LLVMValueRef lw_strided_operand(const struct lw_shapes *shapes, LLVMValueRef value, unsigned first);

/* As lw_trace_stride, from lane to lane. */
int64_t lw_trace_lane_stride(const struct lw_shapes *shapes, LLVMValueRef value);
/* The stride in bytes that an access through a varying indexed pointer has in most vectors, or 0. Only a hint. */
int64_t lw_likely_stride(const struct lw_shapes *shapes, LLVMValueRef access);
/* The same if the arguments that multiply the id are 1, as the increments of a BLAS routine mostly are. It is 0 too
 * where another id or a counter is not multiplied, and so is the one that walks through memory. */
int64_t lw_stride_by_ones(const struct lw_shapes *shapes, LLVMValueRef access);
