/* What the tests of programs and kernels share. */
#pragma once

#include "support/test.h"

#include <string.h>

/* Not yet built. The caller releases it. */
static inline cl_program from_source(const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(lw_test.context, 1, &source, NULL, &status);
    assert_cl(status);
    return program;
}

static inline cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static inline cl_int compile(cl_program program, const char *options)
{
    return clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL);
}

/* Runs the program's kernel `answer(global int *)` on one work-item, and returns what it stored. */
static inline int answer_of(cl_program program)
{
    cl_int status, result = 0;
    cl_kernel kernel = clCreateKernel(program, "answer", &status);
    assert_cl(status);
    cl_mem out = lw_test_buffer(NULL, sizeof result);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out));
    lw_test_read(out, &result, sizeof result);
    assert_cl(clReleaseKernel(kernel));
    return result;
}

/* For the answers that have 32 bits. */
static inline cl_int build_info(cl_program program, cl_program_build_info name)
{
    cl_int value;
    assert_cl(clGetProgramBuildInfo(program, lw_test.device, name, sizeof value, &value, NULL));
    return value;
}

#define assert_contains(text, part) \
    do { \
        if (!strstr(text, part)) \
            fail_msg("no \"%s\" in \"%s\"", part, text); \
    } while (0)
