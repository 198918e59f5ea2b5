#include "cpu/variant.h"

#include <stddef.h>
#include <strings.h>

#define SSE2 "+sse2"
#define SSSE3 SSE2 ",+sse3,+ssse3"
#define SSE42 SSSE3 ",+sse4.1,+sse4.2,+popcnt"
#define AVX SSE42 ",+avx"
#define AVX2 AVX ",+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+movbe"
#define AVX512 AVX2 ",+avx512f,+avx512dq,+avx512cd,+avx512bw,+avx512vl,+evex512"

const struct lw_variant lw_variants[LW_VARIANT_COUNT] = {
    {"sse2", SSE2, "sse2", LW_SSE2, 4, 16},     {"ssse3", SSSE3, "sse2", LW_SSSE3, 4, 16},
    {"sse4.2", SSE42, "sse4", LW_SSE42, 4, 16}, {"avx", AVX, "avx", LW_AVX, 8, 16},
    {"avx2", AVX2, "avx2", LW_AVX2, 8, 16},     {"avx512", AVX512, "avx512f", LW_AVX512, 16, 32},
};

const struct lw_variant *lw_variant_named(const char *name)
{
    for (int id = 0; id < LW_VARIANT_COUNT; id++)
        if (strcasecmp(name, lw_variants[id].name) == 0)
            return &lw_variants[id];
    return NULL;
}
