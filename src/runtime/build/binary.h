/* Program binaries. Applications keep them, so every version that was ever written must stay readable. */
#pragma once

#include "abi/message.h"

struct lw_binary {
    enum lw_product product; /* an object, a library or an executable */
    struct lw_bytes info;    /* for lw_program_info_decode */
    struct lw_bytes bitcode;
};

/* `out` must be empty. The binary names this build's LLVM as the oldest that can read it. */
void lw_binary_encode(const struct lw_binary *binary, struct lw_buffer *out);
/* Returns NULL, or why these bytes are no binary. `binary` points into them. */
const char *lw_binary_decode(struct lw_bytes bytes, struct lw_binary *binary);
