/* The compiled library, as the compiler holds it. */
#pragma once

#include <stddef.h>

extern const char lw_builtin_bitcode[];
extern const size_t lw_builtin_bitcode_size;
/* The names of its public functions, each with a newline on either side. */
extern const char lw_builtin_symbols[];
