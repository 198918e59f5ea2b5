/* Loads that permutes can make from a few registers: see vectorize/permutes.c. */
#pragma once

#include "compiler/analysis/divergence.h"

enum { LW_MOST_PERMUTES = 4 }; /* for one vector; with their selects, twice as many take as long as a gather */

unsigned lw_registers_a_permute(const struct lw_unit *unit);
/* The load's own elements in one step of its index; 0 if that is no whole number, or the pack has no permutes. */
int64_t lw_permutable_step(const struct lw_shapes *shapes, LLVMValueRef load);
/* The permutes that a vector takes, if the access reads a small constant table; else 0. */
unsigned lw_table_permutes(const struct lw_shapes *shapes, LLVMValueRef access);
