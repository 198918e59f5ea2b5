/* The two results of llvm.frexp, for library/lower_math.c. */
#include "builtins/builtin.h"

#define PARTS(real) \
    LW_BUILTIN real lw_fraction(real x) \
    { \
        int exponent; \
        return frexp(x, &exponent); \
    } \
    LW_BUILTIN int lw_exponent(real x) \
    { \
        int exponent; \
        frexp(x, &exponent); \
        return exponent; \
    }

PARTS(float)
PARTS(double)
