/* The commands that more than one entry point gives. Each checks the order and its parameters. */
#pragma once

#include "api/checks.h"

cl_int lw_copy_pointers(const struct lw_order *order, cl_command_type type, void *target, const void *source,
                        size_t size);
cl_int lw_fill_pointer(const struct lw_order *order, cl_command_type type, void *pointer, const void *pattern,
                       size_t pattern_size, size_t size);
