/* An indexed pointer is root[index] with a 32-bit index, into an object so small that the indices of the work-items
 * that use it cannot lie on both sides of a wrap. So an index with a stride gives a pointer with one. */
#pragma once

#include "compiler/ir/ir.h"

enum { LW_INDEX_SLACK = 1 << 22 }; /* bytes by which a constant, and again the lanes of a pack, may shift an index */

LLVMValueRef lw_build_indexed(struct lw_unit *unit, LLVMValueRef root, uint64_t scale, LLVMValueRef index);
bool lw_is_indexed(const struct lw_unit *unit, LLVMValueRef pointer);
