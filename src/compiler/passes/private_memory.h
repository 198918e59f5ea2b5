/* The layout of private memory, in which the work-items' copies of a value lie side by side. */
#pragma once

#include "compiler/ir/ir.h"

/* Room for a value of each work-item. Returns its offset for LW_PRIVATE_AT. */
unsigned lw_reserve_private(struct lw_unit *unit, uint64_t size, unsigned alignment);
LLVMValueRef lw_build_private_start(struct lw_unit *unit, unsigned offset);
/* Where the work-item at hand has element `element`, or NULL for 0, of such an array. */
LLVMValueRef lw_build_private_address(struct lw_unit *unit, unsigned offset, uint64_t size, LLVMValueRef element);
