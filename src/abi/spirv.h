/* The little that must be known of a SPIR-V module before it is translated. */
#pragma once

#include "abi/wire.h"

/* NULL, or why these bytes are no SPIR-V module for this device. Either byte order is accepted. */
const char *lw_spirv_fault(struct lw_bytes module);
/* The byte size of the specialization constant with this SpecId (1 for a boolean), or 0 if there is none. */
size_t lw_spirv_constant_size(struct lw_bytes module, uint32_t id);
/* The word at `index`, in the host's byte order, or 0 past the end. */
uint32_t lw_spirv_word(struct lw_bytes module, size_t index);
