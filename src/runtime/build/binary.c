#include "runtime/build/binary.h"

#include "runtime/build/seal.h"

#include <string.h>

static const struct label {
    char magic[8];
    uint32_t version;
} label = {{'L', 'A', 'N', 'E', 'W', 'I', 'S', 'E'}, 1};

void lw_binary_encode(const struct lw_binary *binary, struct lw_buffer *out)
{
    lw_buffer_append(out, &label, sizeof label);
    lw_put_u32(out, binary->product);
    lw_put_bytes(out, binary->info);
    lw_put_bytes(out, binary->bitcode);
    lw_seal(out);
}

const char *lw_binary_decode(struct lw_bytes bytes, struct lw_binary *binary)
{
    if (bytes.size < sizeof label || memcmp(bytes.data, label.magic, sizeof label.magic) != 0)
        return "it was not made by Lanewise";
    if (memcmp(bytes.data, &label, sizeof label) != 0)
        return "its format is unknown to this release of Lanewise";
    struct lw_reader reader = {0};
    if (!lw_unseal(bytes, (struct lw_bytes){(const char *)&label, sizeof label}, &reader.rest))
        return "it is damaged or cut short";
    binary->product = lw_get_below(&reader, LW_PRODUCT_EXECUTABLE + 1);
    binary->info = lw_get_bytes(&reader);
    binary->bitcode = lw_get_bytes(&reader);
    return lw_read_whole(&reader) ? NULL : "its parts do not add up";
}
