/* A new buffer has no pages yet, and the kernel that first writes it would spend most of its time waiting for them.
 * While the application prepares, a worker that would be idle asks for them. */
#pragma once

#include "runtime/objects/memory.h"

/* For a buffer that nobody else knows yet. Does nothing where it would not pay, or cannot be afforded. */
void lw_prefault(cl_mem buffer);
