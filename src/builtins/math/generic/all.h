/* Every function that is written once for both float and double. */
#pragma once

#include "builtins/math/generic/basic.h"
#include "builtins/math/generic/common.h"
#include "builtins/math/generic/exponential.h"
#include "builtins/math/generic/geometric.h"
#include "builtins/math/generic/hyperbolic.h"
#include "builtins/math/generic/inverse_trigonometric.h"
#include "builtins/math/generic/logarithm.h"
#include "builtins/math/generic/parts.h"
#include "builtins/math/generic/power.h"
#include "builtins/math/generic/remainder.h"
#include "builtins/math/generic/root.h"
#include "builtins/math/generic/rounding.h"
#include "builtins/math/generic/special.h"
#include "builtins/math/generic/trigonometric.h"
