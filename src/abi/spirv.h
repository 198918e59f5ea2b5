/* The little that the driver must know of a SPIR-V module before the compiler reads it. */
#pragma once

#include "abi/wire.h"

enum { LW_SPIRV_HEADER_WORDS = 5, LW_SPIRV_FAULT_SIZE = 128 };

/* Whether these bytes are whole instructions of a SPIR-V module for this device, in either byte order. */
bool lw_check_spirv(struct lw_bytes module, char fault[LW_SPIRV_FAULT_SIZE]);
/* The byte size of the specialization constant with this SpecId (1 for a boolean), or 0 if there is none. */
size_t lw_spirv_constant_size(struct lw_bytes module, uint32_t id);
/* The word at `index`, in the host's byte order, or 0 past the end. */
uint32_t lw_spirv_word(struct lw_bytes module, size_t index);
