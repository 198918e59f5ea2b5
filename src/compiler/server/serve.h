/* One request, from its inputs to its result. */
#pragma once

#include "compiler/result.h"

/* `result` must be empty. This changes the current directory. */
void lw_serve(const struct lw_request *request, struct lw_result *result);
