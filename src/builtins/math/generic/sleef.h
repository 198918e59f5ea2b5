/* What is left to SLEEF. Floats go through its double functions, as some of those for float miss OpenCL's limits. */
#pragma once

#include "builtins/primitives.h"

LW_PURE double lw_sleef_cbrt_u10(double x);
LW_PURE double lw_sleef_cos_u35(double x);
LW_PURE double lw_sleef_lgamma_u10(double x);
LW_PURE double lw_sleef_pow_u10(double x, double y);
LW_PURE double lw_sleef_sin_u35(double x);
LW_PURE double lw_sleef_tan_u35(double x);
LW_PURE double lw_sleef_tgamma_u10(double x);
