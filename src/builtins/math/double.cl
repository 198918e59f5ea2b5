/* The math, common and geometric functions for double. */
#define REAL double
#define WORD long
#define PER_TYPE(for_float, for_double) (for_double)

#include "builtins/math/double_coefficients.h"
#include "builtins/math/generic/all.h"

#include "builtins/math/double_fma.h"
