/* Sums a profile up by kernel and by line. */
#pragma once

#include "tool/diagnostics/profile/codes.h"

/* An array of the kernels that were launched, slowest first, each with its lines, hottest first. */
json_object *lw_sum_up_kernels(const struct lw_codes *codes, const struct lw_profile *profile);
