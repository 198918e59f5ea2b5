/* What becomes of SPIR-V's capabilities, execution modes and decorations. What is in no table is refused. */
#pragma once

#include <stdint.h>

/* A hint changes no result, and the translator does not get to see it. */
enum lw_spirv_verdict { LW_SPIRV_REFUSED, LW_SPIRV_ACCEPTED, LW_SPIRV_HINT };

struct lw_spirv_term {
    uint32_t number;
    enum lw_spirv_verdict verdict;
    const char *name;
};

/* Each ends with a term whose name is NULL. The capabilities are those beyond abi/features.h. */
extern const struct lw_spirv_term lw_spirv_other_capabilities[], lw_spirv_modes[], lw_spirv_decorations[];

/* The last one if the number is unknown. */
const struct lw_spirv_term *lw_find_spirv_term(const struct lw_spirv_term *terms, uint32_t number);
