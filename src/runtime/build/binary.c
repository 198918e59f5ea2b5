#include "runtime/build/binary.h"

#include "abi/release.h"
#include "runtime/build/seal.h"

#include <stdio.h>
#include <string.h>

/* Version 1 does not name its LLVM. */
enum { OLDEST_VERSION = 1, VERSION = 3, LLVM_OF_VERSION_1 = 19 };

static const struct label {
    char magic[8];
    uint32_t version;
} own_label = {{'L', 'A', 'N', 'E', 'W', 'I', 'S', 'E'}, VERSION};

void lw_binary_encode(const struct lw_binary *binary, struct lw_buffer *out)
{
    lw_buffer_append(out, &own_label, sizeof own_label);
    lw_put_u32(out, lw_llvm_major);
    lw_put_u32(out, binary->product);
    lw_put_bytes(out, binary->info);
    lw_put_bytes(out, binary->bitcode);
    lw_seal(out);
}

static const char *too_new(uint32_t llvm)
{
    static _Thread_local char reason[128];
    snprintf(reason, sizeof reason,
             "it was made with LLVM %u, and this Lanewise has LLVM %u; build it again from source", llvm,
             lw_llvm_major);
    return reason;
}

const char *lw_binary_decode(struct lw_bytes bytes, struct lw_binary *binary)
{
    struct label label;
    if (bytes.size < sizeof label || memcmp(bytes.data, own_label.magic, sizeof label.magic) != 0)
        return "it was not made by Lanewise";
    memcpy(&label, bytes.data, sizeof label);
    if (label.version < OLDEST_VERSION || label.version > VERSION)
        return "its format is unknown to this release of Lanewise";
    struct lw_reader reader = {0};
    if (!lw_unseal(bytes, (struct lw_bytes){(const char *)&label, sizeof label}, &reader.rest))
        return "it is damaged or cut short";
    uint32_t llvm = label.version == 1 ? LLVM_OF_VERSION_1 : lw_get_u32(&reader);
    if (llvm > lw_llvm_major)
        return too_new(llvm);
    binary->product = lw_get_below(&reader, LW_PRODUCT_EXECUTABLE + 1);
    binary->info = lw_get_bytes(&reader);
    binary->bitcode = lw_get_bytes(&reader);
    return lw_read_whole(&reader) ? NULL : "its parts do not add up";
}
