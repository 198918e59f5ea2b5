/* Words for why a helper has failed. */
#pragma once

#include "support/buffer.h"

/* Appends such as "died without an answer (signal 11, Segmentation fault)". `status` is from waitpid and `complaints`
 * a file with what it has printed; either may be -1. */
void lw_describe_death(int status, int complaints, struct lw_buffer *text);

/* Appends a note for each limit on memory that a helper inherits. Returns whether there is one. */
bool lw_describe_memory_limits(struct lw_buffer *log);
