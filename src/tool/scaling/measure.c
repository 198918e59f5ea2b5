#include "tool/scaling/measure.h"

#include "runtime/base/clock.h"
#include "tool/base/child.h"
#include "tool/base/layout.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SECONDS_ALLOWED = 600,
    NANOSECONDS_PER_FIGURE = 100000000,
    FEWEST_RUNS = 3,
    ITEMS_PER_THREAD = 16384,
    ROUNDS = 2048,
    OPERATIONS_PER_ROUND = 8,
    ROUNDS_OF_SHORT_LAUNCH = 16, /* some tens of microseconds for each thread */
};

static const char *source = "kernel void prepare(global float *a, global float *b, global float *c) {"
                            "  size_t i = get_global_id(0); a[i] = 0; b[i] = 1; c[i] = 2; }"
                            "kernel void triad(global float *a, global const float *b, global const float *c) {"
                            "  size_t i = get_global_id(0); a[i] = b[i] + 3 * c[i]; }"
                            /* Each chain tends to 2. */
                            "kernel void arithmetic(global float *a, int rounds) {"
                            "  float4 x = (float4)(1, 2, 3, 4) + (get_global_id(0) & 1);"
                            "  for (int i = 0; i < rounds; i++) x = mad(x, 0.25f, 1.5f);"
                            "  a[get_global_id(0)] = x.x + x.y + x.z + x.w; }";

struct order {
    unsigned threads;
    uint64_t bytes;
};

/* The child's state. It releases nothing, since it ends right after. */
struct rig {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem arrays[3];
    size_t bytes;
};

static void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with error %d", what, status);
    _exit(EXIT_FAILURE);
}

static struct rig open_rig(size_t bytes)
{
    struct rig rig = {.bytes = bytes};
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    lw_choose_own_driver();
    dlopen(lw_layout()->driver, RTLD_NOW);
    require(clGetPlatformIDs(1, &platform, NULL), "finding the driver");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding the device");
    rig.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    rig.queue = clCreateCommandQueue(rig.context, device, 0, NULL);
    rig.program = clCreateProgramWithSource(rig.context, 1, &source, NULL, NULL);
    require(clBuildProgram(rig.program, 0, NULL, NULL, NULL, NULL), "the build");
    for (size_t i = 0; i < LW_COUNT(rig.arrays); i++) {
        rig.arrays[i] = clCreateBuffer(rig.context, 0, bytes, NULL, &status);
        require(status, "creating a buffer");
    }
    return rig;
}

static cl_kernel kernel_on(const struct rig *rig, const char *name, const cl_mem *arrays, cl_uint count)
{
    cl_kernel kernel = clCreateKernel(rig->program, name, NULL);
    for (cl_uint i = 0; i < count; i++)
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &arrays[i]), name);
    return kernel;
}

/* With no kernel, it copies one array to another. */
static void run_once(const struct rig *rig, cl_kernel kernel, size_t items)
{
    require(kernel ? clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL)
                   : clEnqueueCopyBuffer(rig->queue, rig->arrays[0], rig->arrays[1], 0, 0, rig->bytes, 0, NULL, NULL),
            "a command");
    require(clFinish(rig->queue), "clFinish");
}

static double least_nanoseconds(const struct rig *rig, cl_kernel kernel, size_t items)
{
    run_once(rig, kernel, items);
    uint64_t least = UINT64_MAX, begun = lw_now(), start = begun;
    for (int runs = 0; runs < FEWEST_RUNS || start - begun < NANOSECONDS_PER_FIGURE; runs++) {
        run_once(rig, kernel, items);
        uint64_t end = lw_now();
        least = LW_MIN(least, end - start);
        start = end;
    }
    return (double)least;
}

static void check_last(const struct rig *rig, cl_mem array, size_t items, float expected)
{
    float value;
    require(clEnqueueReadBuffer(rig->queue, array, CL_TRUE, (items - 1) * sizeof value, sizeof value, &value, 0, NULL,
                                NULL),
            "a read");
    require(value == expected ? CL_SUCCESS : CL_INVALID_VALUE, "the check of a result");
}

static int measure(const void *context, FILE *report)
{
    const struct order *order = context;
    char threads[16];
    snprintf(threads, sizeof threads, "%u", order->threads);
    setenv("LANEWISE_THREADS", threads, 1);
    struct rig rig = open_rig(order->bytes);
    size_t items = rig.bytes / sizeof(float);
    double figures[LW_FIGURE_COUNT];
    run_once(&rig, kernel_on(&rig, "prepare", rig.arrays, 3), items);
    figures[LW_TRIAD] =
        3.0 * (double)rig.bytes / least_nanoseconds(&rig, kernel_on(&rig, "triad", rig.arrays, 3), items);
    figures[LW_COPY] = 2.0 * (double)rig.bytes / least_nanoseconds(&rig, NULL, 0);
    check_last(&rig, rig.arrays[1], items, 7);

    items = (size_t)order->threads * ITEMS_PER_THREAD;
    cl_mem sums = clCreateBuffer(rig.context, 0, items * sizeof(float), NULL, NULL);
    cl_kernel arithmetic = kernel_on(&rig, "arithmetic", &sums, 1);
    clSetKernelArg(arithmetic, 1, sizeof(int), &(int){ROUNDS});
    figures[LW_ARITHMETIC] = (double)items * ROUNDS * OPERATIONS_PER_ROUND / least_nanoseconds(&rig, arithmetic, items);
    check_last(&rig, sums, items, 8);
    clSetKernelArg(arithmetic, 1, sizeof(int), &(int){ROUNDS_OF_SHORT_LAUNCH});
    figures[LW_LAUNCH] = least_nanoseconds(&rig, arithmetic, items) / 1000;
    return fwrite(figures, sizeof figures, 1, report) == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}

bool lw_measure_scaling(unsigned threads, uint64_t bytes, double figures[LW_FIGURE_COUNT], struct lw_buffer *fault)
{
    struct lw_child child = lw_run_child(measure, &(struct order){threads, bytes}, SECONDS_ALLOWED);
    bool has_measured = lw_child_succeeded(&child) && child.report.size == LW_FIGURE_COUNT * sizeof *figures;
    if (has_measured)
        memcpy(figures, child.report.data, child.report.size);
    else if (child.end == LW_CHILD_EXITED)
        lw_buffer_printf(fault, "%s", lw_buffer_text(&child.noise));
    else
        lw_describe_end(&child, fault);
    lw_child_free(&child);
    return has_measured;
}
