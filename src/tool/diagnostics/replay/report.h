/* What `lanewise replay` says. */
#pragma once

#include <json.h>
#include <stdbool.h>

/* Adds the outcome to its kernel's totals. Returns whether it is the kernel's first with this result. */
bool lw_count_outcome(json_object *kernels, json_object *outcome);
/* Says nothing of a launch that agrees. */
void lw_print_outcome(json_object *outcome);
void lw_print_totals(json_object *report);
