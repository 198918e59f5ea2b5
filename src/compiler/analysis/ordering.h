/* The instructions by which a work-item may synchronize with others, or with the host. */
#pragma once

#include "compiler/ir/ir.h"

enum lw_ordering {
    LW_ORDERS = 1 << 0, /* a fence, or an atomic or volatile access to memory that others can see */
    LW_POLLS = 1 << 1,  /* such an access that reads */
    LW_FENCES = 1 << 2, /* a fence that the program has asked for */
};

/* A set of enum lw_ordering. A call has those of all that its function does; `callees` remembers them. */
unsigned lw_ordering_of(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef instruction);
unsigned lw_ordering_in(struct lw_unit *unit, struct lw_map *callees, LLVMValueRef function);

/* A fence for the compiler alone, which lw_ordering_of tells from the program's by its weaker order. */
void lw_build_ordering_fence(struct lw_unit *unit);
