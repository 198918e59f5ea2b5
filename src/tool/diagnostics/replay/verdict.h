/* Compares what a replay has left in memory with what the application got. */
#pragma once

#include "tool/diagnostics/replay/memory.h"

#include <json.h>

/* `after` has the contents of each block. Gives the outcome a "result" of "same", "rounding" or "different", and the
 * worst difference. A `tolerance` above 0 takes the place of verify's rule for floating-point numbers. */
void lw_judge(const struct lw_placed_memory *memory, const struct lw_buffer *after, double tolerance,
              json_object *outcome);
