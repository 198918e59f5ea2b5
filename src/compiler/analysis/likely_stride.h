/* The stride that a varying index has in most vectors, such as a clamped or wrapped id. Only a hint. */
#pragma once

#include "compiler/analysis/shape.h"

/* In bytes, for an access through an indexed pointer; 0 if there is none. */
int64_t lw_likely_stride(const struct lw_shapes *shapes, LLVMValueRef access);
