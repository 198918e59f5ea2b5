/* The ELF linker as a function. */
#pragma once

#include "support/buffer.h"

/* `arguments` are those of ld.lld, the program's name first. Its messages go to `log`. */
bool lw_run_lld(const char *const *arguments, size_t count, struct lw_buffer *log);
