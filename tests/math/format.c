#include "math/format.h"

#include <CL/cl_half.h>
#include <math.h>

const struct format half_format = {"half", 2, 11, 15};
const struct format float_format = {"float", 4, 24, 127};
const struct format double_format = {"double", 8, 53, 1023};

static long double ulp_of(const struct format *format, long double value)
{
    int exponent = ilogbl(value);
    exponent = exponent < 1 - format->bias ? 1 - format->bias : exponent > format->bias ? format->bias : exponent;
    return ldexpl(1, exponent + 1 - format->digits);
}

long double round_to(const struct format *format, long double value)
{
    long double ulp = ulp_of(format, value), rounded = rintl(value / ulp) * ulp;
    return fabsl(rounded) >= ldexpl(2, format->bias) ? copysignl(INFINITY, value) : rounded;
}

/* Khronos's function shifts the sign into that of an int, which is undefined. */
static float from_half(cl_half bits)
{
    float magnitude = cl_half_to_float(bits & 0x7fff);
    return bits & 0x8000 ? -magnitude : magnitude;
}

long double load(const struct format *format, const void *array, size_t index)
{
    if (format == &half_format)
        return from_half(((const cl_half *)array)[index]);
    return format == &float_format ? ((const float *)array)[index] : ((const double *)array)[index];
}

void store(const struct format *format, void *array, size_t index, long double value)
{
    if (format == &half_format)
        ((cl_half *)array)[index] = cl_half_from_float((float)value, CL_HALF_RTE);
    else if (format == &float_format)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = (double)value;
}

/* Infinity counts as the number after the largest. */
static long double bounded(const struct format *format, long double value)
{
    long double bound = ldexpl(2, format->bias);
    return fabsl(value) > bound ? copysignl(bound, value) : value;
}

long double error_in_ulps(const struct format *format, long double got, long double exact)
{
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(exact) || ((exact == 0 || isinf(exact)) && got != exact))
        return INFINITY;
    return fabsl(bounded(format, got) - bounded(format, exact)) / ulp_of(format, exact);
}
