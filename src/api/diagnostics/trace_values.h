/* The arguments of an API call as text. */
#pragma once

#include "support/buffer.h"

#include <stdint.h>

/* Every parameter and result in OpenCL is an integer or a pointer. Above a narrow integer's bits, the word holds
 * anything. */
union lw_word {
    uint64_t wide;
    uint32_t narrow;
    int32_t code;
    void *pointer;
};

/* Upper-case kinds are outputs, to be shown after a call that succeeded. Some kinds look at neighbouring arguments, so
 * `word` points into the row of them all; `count` is the latest cl_uint before it. */
void lw_show_value(struct lw_buffer *text, char kind, const union lw_word *word, uint32_t count);
