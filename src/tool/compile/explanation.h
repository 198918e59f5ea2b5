/* What the compiler says of a kernel's code. */
#pragma once

#include "abi/message.h"

#include <json.h>
#include <stdio.h>

/* An object with "name", "width" and, if `explains`, "operations": the slow ones, by file, line and kind. */
json_object *lw_describe_kernel(const char *name, const struct lw_reply *reply, bool explains);
void lw_print_kernel(FILE *out, json_object *kernel);
