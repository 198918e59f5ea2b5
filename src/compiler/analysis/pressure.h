/* The vector registers that a block needs, in all the parts of a pack. */
#pragma once

#include "compiler/analysis/divergence.h"

enum { LW_SPARE_REGISTERS = 2 }; /* for constants, what the lanes share, and the operands of the instruction at hand */

/* For one vector of values of this type. */
unsigned lw_registers_for(const struct lw_shapes *shapes, LLVMTypeRef type);
/* Values that only pass through, or that come from outside the loop, are left out: a spill costs those little. */
unsigned lw_pressure(const struct lw_shapes *shapes, const struct lw_block *block);
/* The registers' worth of operands that were last touched too long ago to be still in one. */
double lw_spills(const struct lw_shapes *shapes, const struct lw_block *block);
