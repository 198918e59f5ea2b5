/* The functions of cl_intel_subgroups and its forms for char, short and long, which Clang does not declare. */
#pragma once

#include "support/buffer.h"

#define LW_INTEL_SUB_GROUP_PREFIX "intel_sub_group_"

/* Appends their declarations, in OpenCL C. */
void lw_declare_intel_sub_groups(struct lw_buffer *header, bool has_read_write_images);
