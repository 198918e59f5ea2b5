#include "tool/selftest/selftest.h"

#include "tool/base/child.h"
#include "tool/base/layout.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An emulated CPU needs minutes where a real one needs a second. */
enum { SECONDS_ALLOWED = 900 };

/* The child's state. It releases nothing, since it ends right after. */
struct bench {
    FILE *report; /* a line "NAME passed" for each check that did; all other lines are faults */
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem in, picture;
    uint32_t numbers[LW_CHECK_ITEMS];
};

static void require(const struct bench *bench, cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(bench->report, "%s failed with error %d\n", call, status);
    static char log[8192];
    if (bench->program &&
        !clGetProgramBuildInfo(bench->program, bench->device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        fprintf(bench->report, "%s\n", log);
    _exit(EXIT_FAILURE);
}

static void open_device(struct bench *bench)
{
    /* The loaders skip a library that they cannot load, without a word. */
    if (!dlopen(lw_layout()->driver, RTLD_NOW))
        fprintf(bench->report, "%s\n", dlerror());
    cl_platform_id platform;
    cl_int status;
    require(bench, clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    require(bench, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &bench->device, NULL), "clGetDeviceIDs");
    bench->context = clCreateContext(NULL, 1, &bench->device, NULL, NULL, &status);
    require(bench, status, "clCreateContext");
    bench->queue = clCreateCommandQueue(bench->context, bench->device, 0, &status);
    require(bench, status, "clCreateCommandQueue");
}

static void make_inputs(struct bench *bench)
{
    float pixels[LW_CHECK_ITEMS];
    for (uint32_t i = 0; i < LW_CHECK_ITEMS; i++) {
        bench->numbers[i] = (i + 1) * 2654435761u >> 22;
        pixels[i] = (float)bench->numbers[i];
    }
    cl_int status;
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    bench->in = clCreateBuffer(bench->context, flags, sizeof bench->numbers, bench->numbers, &status);
    require(bench, status, "clCreateBuffer");
    bench->picture = clCreateImage2D(bench->context, flags, &(cl_image_format){CL_R, CL_FLOAT}, LW_CHECK_IMAGE_SIDE,
                                     LW_CHECK_IMAGE_SIDE, 0, pixels, &status);
    require(bench, status, "clCreateImage2D");
}

static void build_program(struct bench *bench)
{
    struct lw_buffer source = {0};
    lw_buffer_printf(&source, "#define GROUP %d\n#define ITEMS %d\n", LW_CHECK_GROUP, LW_CHECK_ITEMS);
    for (int i = 0; i < LW_CHECK_COUNT; i++)
        lw_buffer_printf(&source,
                         "kernel void %s(global const uint *in, global float *out, read_only image2d_t picture) {\n"
                         "int i = get_global_id(0);\n%s}\n",
                         lw_checks[i].name, lw_checks[i].body);
    cl_int status;
    const char *text = lw_buffer_text(&source);
    bench->program = clCreateProgramWithSource(bench->context, 1, &text, NULL, &status);
    lw_buffer_free(&source);
    require(bench, status, "clCreateProgramWithSource");
    require(bench, clBuildProgram(bench->program, 0, NULL, NULL, NULL, NULL), "clBuildProgram");
}

static void run_kernel(struct bench *bench, const char *name, float results[LW_CHECK_ITEMS])
{
    const size_t items = LW_CHECK_ITEMS, group = LW_CHECK_GROUP, size = items * sizeof(float);
    cl_int status;
    cl_kernel kernel = clCreateKernel(bench->program, name, &status);
    require(bench, status, "clCreateKernel");
    cl_mem out = clCreateBuffer(bench->context, CL_MEM_COPY_HOST_PTR, size, results, &status);
    require(bench, status, "clCreateBuffer");
    const cl_mem arguments[] = {bench->in, out, bench->picture};
    for (cl_uint i = 0; i < LW_COUNT(arguments); i++)
        require(bench, clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i]), "clSetKernelArg");
    require(bench, clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
            "clEnqueueNDRangeKernel");
    require(bench, clEnqueueReadBuffer(bench->queue, out, CL_TRUE, 0, size, results, 0, NULL, NULL),
            "clEnqueueReadBuffer");
}

static void run_check(struct bench *bench, const struct lw_check *check)
{
    float results[LW_CHECK_ITEMS] = {0};
    run_kernel(bench, check->name, results);
    for (size_t i = 0; i < LW_CHECK_ITEMS; i++) {
        double expected = check->expected(bench->numbers, i);
        if (!(fabs(results[i] - expected) <= check->tolerance * fabs(expected))) {
            fprintf(bench->report, "%s: work-item %zu gave %.9g, not %.9g\n", check->name, i, results[i], expected);
            return;
        }
    }
    fprintf(bench->report, "%s passed\n", check->name);
}

static int run_checks(const void *context, FILE *report)
{
    const struct lw_variant *variant = context;
    lw_choose_own_driver();
    setenv("LANEWISE_VARIANT", variant->name, 1);
    setenv("LANEWISE_RECORD", "/dev/null", 1);
    setenv("LANEWISE_CACHE_DIR", "/dev/null", 1);
    setenv("LANEWISE_SYSTEM_CACHE", "none", 1);
    /* The variant's vectors are on trial, whether or not they pay. Launches this small would get quick code, at
     * width 1. */
    setenv("LANEWISE_BACKGROUND", "0", 1);
    setenv("LANEWISE_DISABLE", "choose-width", 1);
    setenv("LANEWISE_LOG", "stderr", 1);
    struct bench bench = {.report = report};
    open_device(&bench);
    make_inputs(&bench);
    build_program(&bench);
    for (int i = 0; i < LW_CHECK_COUNT; i++)
        run_check(&bench, &lw_checks[i]);
    return EXIT_SUCCESS;
}

/* OpenCL has no query for the width of the code that ran, but the driver's log tells it. */
static unsigned logged_width(const char *log, const char *kernel)
{
    char subject[64];
    snprintf(subject, sizeof subject, "kernel %s", kernel);
    const char *line = strstr(log, subject);
    const char *width = line ? strstr(line, "width ") : NULL;
    return width ? (unsigned)strtoul(width + strlen("width "), NULL, 10) : 0;
}

static void take_line(struct lw_selftest *test, const char *line)
{
    for (int i = 0; i < LW_CHECK_COUNT; i++) {
        size_t length = strlen(lw_checks[i].name);
        if (strncmp(line, lw_checks[i].name, length) == 0 && strcmp(line + length, " passed") == 0) {
            test->checks[i].passed = true;
            return;
        }
    }
    if (*line)
        lw_buffer_printf(&test->fault, "%s\n", line);
}

struct lw_selftest lw_selftest(const struct lw_variant *variant)
{
    struct lw_selftest test = {.variant = variant};
    struct lw_child child = lw_run_child(run_checks, variant, SECONDS_ALLOWED);
    for (char *rest = child.report.data; rest;)
        take_line(&test, strsep(&rest, "\n"));
    test.passed = lw_child_succeeded(&child);
    if (!test.passed && (child.end != LW_CHILD_EXITED || !test.fault.size)) {
        lw_buffer_printf(&test.fault, "the test process ");
        lw_describe_end(&child, &test.fault);
        lw_buffer_printf(&test.fault, "\n");
    }
    for (int i = 0; i < LW_CHECK_COUNT; i++) {
        test.checks[i].name = lw_checks[i].name;
        test.checks[i].width = logged_width(lw_buffer_text(&child.noise), lw_checks[i].name);
        test.passed &= test.checks[i].passed;
    }
    lw_child_free(&child);
    return test;
}

const struct lw_variant *lw_best_passing_variant(int highest, struct lw_buffer *fault)
{
    for (int id = highest; id >= LW_SSE2; id--) {
        struct lw_selftest test = lw_selftest(&lw_variants[id]);
        if (test.passed)
            return test.variant;
        lw_buffer_free(fault);
        *fault = test.fault;
    }
    return NULL;
}
