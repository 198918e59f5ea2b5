/* Which source line each instruction of a kernel's shared object comes from. */
#pragma once

#include "abi/wire.h"

/* Adds the remarks of abi/diagnostics/explanation.h on addresses. */
void lw_explain_addresses(struct lw_bytes shared_object, struct lw_buffer *explanation);
