/* The floating-point types of OpenCL C, seen from long double. */
#pragma once

#include <stddef.h>

struct format {
    const char *name;
    size_t size;
    int digits;
    int bias; /* also the largest exponent */
};

extern const struct format half_format, float_format, double_format;

/* The nearest number of the format. */
long double round_to(const struct format *format, long double value);
long double load(const struct format *format, const void *array, size_t index);
/* The value must be a number of the format. */
void store(const struct format *format, void *array, size_t index, long double value);
/* Infinite if a NaN, a zero, an infinity or the sign is not matched. */
long double error_in_ulps(const struct format *format, long double got, long double exact);
