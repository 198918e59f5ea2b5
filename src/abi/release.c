#include "abi/release.h"

const uint32_t lw_llvm_major = LW_LLVM_MAJOR, lw_sleef_major = LW_SLEEF_MAJOR;
const char lw_sleef_soname[] = LW_SLEEF_SONAME;
const char lw_driver_version[] = LW_DRIVER_VERSION;
