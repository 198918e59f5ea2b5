/* What the libFuzzer targets share. */
#pragma once

#include "abi/wire.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whether encoding what was decoded gave the same bytes again. Frees `encoded`. */
static inline bool is_round_trip(struct lw_bytes original, struct lw_buffer *encoded)
{
    bool same = encoded->size == original.size && memcmp(lw_buffer_text(encoded), original.data, original.size) == 0;
    lw_buffer_free(encoded);
    return same;
}
