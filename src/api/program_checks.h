/* Checks that the entry points of programs and kernels share. */
#pragma once

#include "api/checks.h"
#include "runtime/objects/kernel.h"

/* An empty list is allowed. */
cl_int lw_check_context_devices(cl_context context, cl_uint count, const cl_device_id *devices);
cl_int lw_check_program_device(cl_program program, cl_device_id device);
/* The kernel and a device of its program. NULL is replaced by the program's only device. */
cl_int lw_check_kernel_device(cl_kernel kernel, cl_device_id *device);
/* The kernel and the index of an argument. */
cl_int lw_check_argument_index(cl_kernel kernel, cl_uint index);
/* Gives the program's module, retained, if it has been built to an executable. */
cl_int lw_check_executable(cl_program program, struct lw_module **module);
