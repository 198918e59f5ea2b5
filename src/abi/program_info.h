/* A struct lw_program_info as bytes. Program binaries hold these, so the layout must stay readable. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/wire.h"

void lw_program_info_encode(const struct lw_program_info *info, struct lw_buffer *buffer);
/* Returns false, and leaves `info` empty, for damaged bytes or lack of memory. After success, every argument has the
 * size of its kind and lies within its kernel's argument block. */
bool lw_program_info_decode(struct lw_bytes bytes, struct lw_program_info *info);
void lw_kernel_info_free(struct lw_kernel_info *kernel);
/* Leaves `info` empty. */
void lw_program_info_free(struct lw_program_info *info);
