/* What the compiler says of a kernel's code. */
#pragma once

#include "abi/message.h"

#include <json.h>
#include <stdio.h>

/* An object with "name" and "width". Unless `notes` is NULL it has those too, its "short_name" and "cycles", the slow
 * "operations", costliest first, and the "reason" for a width of 1. */
json_object *lw_describe_kernel(const char *name, const struct lw_reply *reply, json_object *notes);
void lw_print_kernel(FILE *out, json_object *kernel);
