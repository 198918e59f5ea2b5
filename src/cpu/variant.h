/* The instruction sets that kernels are compiled for. Each one includes those before it. */
#pragma once

#include <stdbool.h>

enum lw_variant_id { LW_SSE2, LW_SSSE3, LW_SSE42, LW_AVX, LW_AVX2, LW_AVX512, LW_VARIANT_COUNT };

struct lw_variant {
    const char *name;
    enum lw_variant_id id;
    unsigned lanes; /* 32-bit values in a register, and work-items in a sub-group */
};

extern const struct lw_variant lw_variants[LW_VARIANT_COUNT];

/* NULL for an unknown name. Letter case does not matter. */
const struct lw_variant *lw_variant_named(const char *name);
