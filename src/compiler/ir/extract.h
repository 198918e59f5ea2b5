/* Moves blocks into a function of their own, which takes and returns values: LLVM's extractor would pass results
 * through memory, which lanes cannot share. */
#pragma once

#include "compiler/ir/ir.h"

/* The first block must be the only way in, have no phis and one predecessor, which branches only there. The last must
 * be the only way out, by a plain branch, and its phis must be all that is used outside. Returns the call, which stands
 * at the end of that predecessor and gives those phis as a struct. */
LLVMValueRef lw_extract_blocks(struct lw_unit *unit, const struct lw_list *blocks, const char *name);
