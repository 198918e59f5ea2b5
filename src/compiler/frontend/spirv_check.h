/* The translator drops in silence what it has no words for. This lets through only what is honoured, what is a mere
 * hint, and what becomes a call or a type that is refused later if a kernel reaches it. */
#pragma once

#include "abi/message.h"

/* `module` must have passed lw_spirv_fault. Returns false with the name in `log`, which also gets a note for each
 * capability and extension that the device does not report. */
bool lw_check_spirv(struct lw_bytes module, struct lw_buffer *log);
