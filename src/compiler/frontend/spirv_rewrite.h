/* Prepares a SPIR-V module for the translator. Its version 15, the newest that some distributions have, stops at
 * several valid instructions, so these are put in other words. */
#pragma once

#include "abi/message.h"

/* `module` must have passed lw_spirv_fault. The result has the host's byte order, and `constants` as the defaults of
 * its specialization constants. Returns false with the reason in `log`. */
bool lw_rewrite_spirv(struct lw_bytes module, const struct lw_constant *constants, size_t constant_count,
                      struct lw_buffer *result, struct lw_buffer *log);
