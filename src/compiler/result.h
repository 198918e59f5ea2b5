/* A reply while it is being made. */
#pragma once

#include "abi/message.h"

struct lw_result {
    enum lw_status status;
    enum lw_product product;
    struct lw_buffer log, output, explanation, info, dependencies;
};

/* Marks `message` as failed if any part of the result is. */
void lw_result_encode(const struct lw_result *result, struct lw_buffer *message);
void lw_result_free(struct lw_result *result);

/* Adds a line "error: ..." and returns false. */
bool lw_reject(struct lw_buffer *log, const char *format, ...) LW_PRINTF(2, 3);
