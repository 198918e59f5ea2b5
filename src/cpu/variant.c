#include "cpu/variant.h"

#include <stddef.h>
#include <strings.h>

const struct lw_variant lw_variants[LW_VARIANT_COUNT] = {
    {"sse2", LW_SSE2, 4}, {"ssse3", LW_SSSE3, 4}, {"sse4.2", LW_SSE42, 4},
    {"avx", LW_AVX, 8},   {"avx2", LW_AVX2, 8},   {"avx512", LW_AVX512, 16},
};

const struct lw_variant *lw_variant_named(const char *name)
{
    for (int id = 0; id < LW_VARIANT_COUNT; id++)
        if (strcasecmp(name, lw_variants[id].name) == 0)
            return &lw_variants[id];
    return NULL;
}
