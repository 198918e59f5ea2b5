/* Khronos's llvm-spirv, without which there is no SPIR-V and no OpenCL 3.1. */
#pragma once

#include "abi/release.h"

#include <limits.h>
#include <stdbool.h>

/* Our LLVM reads the bitcode of every earlier version, and of no later one. */
#define LW_OLDEST_TRANSLATOR 15
#define LW_NEWEST_TRANSLATOR lw_llvm_major

struct lw_translator {
    char path[PATH_MAX];
    unsigned version; /* of its LLVM; 0 if nothing tells */
};

/* The one that the settings name, or the newest that fits; NULL if there is none. Only the first call searches. */
const struct lw_translator *lw_translator(void);

/* Whether `path` is a program, of whatever version. It is not run. */
bool lw_identify_translator(const char *path, struct lw_translator *translator);
