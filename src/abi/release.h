/* What this build was made with. Driver and compiler must agree on it. */
#pragma once

#include <stdint.h>

extern const uint32_t lw_llvm_major, lw_sleef_major;
extern const char lw_sleef_soname[];

/* Such as "1.1.0+llvm22". */
extern const char lw_driver_version[];
