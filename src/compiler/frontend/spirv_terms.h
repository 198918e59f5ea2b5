/* What becomes of SPIR-V's capabilities, execution modes and decorations. What is in no table is refused. */
#pragma once

#include <stdint.h>

enum lw_spirv_verdict { LW_SPIRV_REFUSED, LW_SPIRV_ACCEPTED };

struct lw_spirv_term {
    uint32_t number;
    enum lw_spirv_verdict verdict;
    const char *name;
};

/* Each ends with a term whose name is NULL. The capabilities are those beyond abi/features.h. */
extern const struct lw_spirv_term lw_spirv_other_capabilities[], lw_spirv_modes[], lw_spirv_decorations[];
