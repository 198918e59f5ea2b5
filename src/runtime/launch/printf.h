/* OpenCL C's printf. */
#pragma once

#include "abi/launch.h"
#include "support/buffer.h"

/* The largest field width and precision. */
enum { LW_MAX_PRINTF_FIELD = 1 << 16 };

/* Takes the values as lw_launch.print does. Returns false if the format is wrong or does not suit them. */
bool lw_format_values(struct lw_buffer *out, const char *format, const uint8_t *sizes, const void *values);

/* This is lw_launch.print. Each call's text reaches stdout in one piece, or not at all. */
int lw_print(const struct lw_launch *launch, const char *format, const uint8_t *sizes, const void *values);
