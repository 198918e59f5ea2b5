/* fma for float, also where the processor has none. */
#pragma once

#include "builtins/math/exact_sum.h"
#include "builtins/math/generic/real.h"

/* The product is exact in double. Rounding the sum twice goes wrong only if the first lands halfway between floats. */
LW_HELPER float emulate_fma(float x, float y, float z)
{
    double product = (double)x * (double)y, sum = product + (double)z;
    float result = (float)sum;
    bool halfway = (uint)as_ulong(sum) << 3 == 1U << 31;
    bool subnormal = within(fabs(result), TRUE_MIN, FLT_MIN);
    if (RARE(halfway | subnormal))
        result = (float)add_to_odd(product, (double)z);
    return result;
}

LW_BUILTIN float fma(float x, float y, float z)
{
    return lw_has_fma() ? __builtin_elementwise_fma(x, y, z) : emulate_fma(x, y, z);
}
