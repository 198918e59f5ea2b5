/* Decides which functions stay calls, so that a kernel's code follows the size of its source and not of its call tree.
 * The width plays no part: what is inlined decides which numbers are constants, and with that the last bit of a pow. */
#pragma once

#include "compiler/ir/ir.h"

struct lw_inlining {
    struct lw_map summaries;
    uint64_t size;     /* in instructions, of the kernel and the functions that stay, once the others are inlined */
    bool is_sprawling; /* it is large and mostly branches: lanes would cost much to compile, and seldom run together */
};

struct lw_inlining lw_plan_inlining(struct lw_unit *unit);
bool lw_stays_a_call(const struct lw_inlining *inlining, LLVMValueRef function);
bool lw_asks_for_format(const struct lw_inlining *inlining, LLVMValueRef function);
