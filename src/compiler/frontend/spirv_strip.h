/* Takes from a SPIR-V module what is newer than the translator's version 15 and changes no result, and makes imports of
 * its built-in variables, for spirv_ids.h. */
#pragma once

#include "abi/wire.h"

/* The number of the BuiltIn follows. */
#define LW_SPIRV_ID_PREFIX "lw.built_in."

/* `module` must have passed lw_spirv_fault. The result is SPIR-V 1.4 at most, in the host's byte order. */
bool lw_strip_spirv(struct lw_bytes module, struct lw_buffer *result, struct lw_buffer *log);

/* Appends the decoration that makes `id` an import of this name. */
void lw_put_spirv_import(struct lw_buffer *module, uint32_t id, const char *name);
