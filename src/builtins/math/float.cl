/* The math, common and geometric functions for float. */
#define REAL float
#define WORD int
#define PER_TYPE(for_float, for_double) (for_float)

#include "builtins/math/float_coefficients.h"
#include "builtins/math/generic/all.h"

#include "builtins/math/float_fma.h"
#include "builtins/math/float_native.h"
