/* Arguments that are likely to find faults. */
#pragma once

#include "math/evaluate.h"

/* Every pair of special values, then seeded random ones, in a shuffled order. The fixture owns them. */
const struct arguments *make_inputs(const struct format *format, size_t count);
