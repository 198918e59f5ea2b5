/* What the platform and its devices both report. */
#pragma once

#include "abi/features.h"
#include "api/checks.h"

#define LW_NAME "Lanewise"
#define LW_PROFILE "FULL_PROFILE"
#define LW_OPENCL_VERSION "OpenCL 3.0 " LW_NAME " " LW_VERSION
#define LW_OPENCL_NUMERIC_VERSION CL_MAKE_VERSION(3, 0, 0)

/* The names with spaces between them. */
cl_int lw_answer_names(struct lw_query query, const struct lw_feature *features);
/* An array of cl_name_version. */
cl_int lw_answer_versions(struct lw_query query, const struct lw_feature *features);

/* NULL counts as ours. */
cl_int lw_check_platform(cl_platform_id platform);
/* That the type is valid, and that it includes our device. */
cl_int lw_check_device_type(cl_device_type type);
