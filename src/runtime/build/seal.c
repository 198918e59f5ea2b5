#include "runtime/build/seal.h"

#include <string.h>
#include <xxhash.h>

void lw_seal(struct lw_buffer *buffer)
{
    lw_put_u64(buffer, XXH3_64bits(buffer->data, buffer->size));
}

bool lw_unseal(struct lw_bytes sealed, struct lw_bytes label, struct lw_bytes *contents)
{
    uint64_t checksum;
    if (sealed.size < label.size + sizeof checksum || memcmp(sealed.data, label.data, label.size) != 0)
        return false;
    size_t end = sealed.size - sizeof checksum;
    memcpy(&checksum, sealed.data + end, sizeof checksum);
    *contents = (struct lw_bytes){sealed.data + label.size, end - label.size};
    return checksum == XXH3_64bits(sealed.data, end);
}
