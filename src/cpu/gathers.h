/* Races the gather instruction against the scalar loads that would replace it. */
#pragma once

#include "cpu/tuning.h"
#include "cpu/variant.h"

/* The instruction's time over that of the loads, found in a few milliseconds; 0 for a variant that has no gathers.
 * The CPU must be able to run `variant`. */
double lw_time_gathers(const struct lw_variant *variant);

/* What that ratio means. An `earlier` verdict stands unless the ratio clearly contradicts it: a change has every
 * kernel compiled again. */
enum lw_gathers lw_judge_gathers(double ratio, enum lw_gathers earlier);
