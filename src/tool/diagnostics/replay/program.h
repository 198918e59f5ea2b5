/* Follows a recipe. */
#pragma once

#include "runtime/diagnostics/capture/recipe.h"
#include "tool/diagnostics/replay/device.h"

#include <stdio.h>

/* NULL, with the device's failure. */
cl_program lw_rebuild(struct lw_replay_device *device, const struct lw_steps *steps);

/* Prints the options, sources and headers. */
void lw_print_steps(FILE *out, const struct lw_steps *steps);
