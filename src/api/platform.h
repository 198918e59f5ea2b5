/* What the platform and its devices both report. */
#pragma once

#include "abi/features.h"
#include "api/checks.h"

#define LW_NAME "Lanewise"
#define LW_PROFILE "FULL_PROFILE"
#define LW_OPENCL_VERSION CL_MAKE_VERSION(3, 1, 0)
#define LW_OPENCL_VERSION_TEXT "OpenCL 3.1 " LW_NAME " " LW_VERSION

/* The names with spaces between them. */
cl_int lw_answer_names(struct lw_query query, const struct lw_feature *features);
/* An array of cl_name_version. */
cl_int lw_answer_versions(struct lw_query query, const struct lw_feature *features);

/* NULL counts as ours. */
cl_int lw_check_platform(cl_platform_id platform);
/* A CPU, or a GPU if the settings say so. */
cl_device_type lw_device_type(void);
/* That the type is valid, and that it includes our device. */
cl_int lw_check_device_type(cl_device_type type);
