/* Prints one driver's fixed costs: start-up, first result, launch latency, launch rate, that rate
 * from a command buffer, memory.
 * Usage: overhead NUMBER. The number goes into the source, so a new one defeats any cache. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { ITEMS = 256, LAUNCHES = 2000, RECORDED = 10, ROUNDS = 5 };

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "overhead: %s failed\n", what);
        exit(1);
    }
}

static void launch(cl_command_queue queue, cl_kernel kernel)
{
    size_t items = ITEMS;
    require(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "launch");
}

static double seconds_per_launch(cl_command_queue queue, cl_kernel kernel, int wait_for_each)
{
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < LAUNCHES; i++) {
            launch(queue, kernel);
            if (wait_for_each)
                clFinish(queue);
        }
        clFinish(queue);
        double each = (now() - start) / LAUNCHES;
        best = each < best ? each : best;
    }
    return best;
}

/* These calls of cl_khr_command_buffer are the same in all its revisions. */
static double seconds_per_replayed_launch(cl_platform_id platform, cl_command_queue queue, cl_kernel kernel)
{
    void *(*create)(cl_uint, cl_command_queue *, void *, cl_int *) =
        clGetExtensionFunctionAddressForPlatform(platform, "clCreateCommandBufferKHR");
    cl_int (*record)(void *, void *, void *, cl_kernel, cl_uint, size_t *, size_t *, size_t *, cl_uint, void *, void *,
                     void *) = clGetExtensionFunctionAddressForPlatform(platform, "clCommandNDRangeKernelKHR");
    cl_int (*finalize)(void *) = clGetExtensionFunctionAddressForPlatform(platform, "clFinalizeCommandBufferKHR");
    cl_int (*replay)(cl_uint, void *, void *, cl_uint, void *, void *) =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueCommandBufferKHR");
    require(create && record && finalize && replay, "finding cl_khr_command_buffer");
    /* Earlier revisions need CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR to enqueue a buffer that is pending. */
    void *commands = create(1, &queue, (cl_ulong[]){0x1293, 1, 0}, NULL);
    for (int i = 0; i < RECORDED; i++)
        require(!record(commands, NULL, NULL, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL, NULL),
                "recording");
    require(!finalize(commands), "finalizing");

    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < LAUNCHES / RECORDED; i++)
            require(!replay(0, NULL, commands, 0, NULL, NULL), "replay");
        clFinish(queue);
        double each = (now() - start) / LAUNCHES;
        best = each < best ? each : best;
    }
    return best;
}

int main(int argc, char **argv)
{
    require(argc == 2, "reading the number");
    char source[256];
    snprintf(source, sizeof source,
             "kernel void count(global float *x) { size_t i = get_global_id(0);"
             " x[i] = x[i] < -%ld.0f ? exp(x[i]) : x[i] + 1.0f; }",
             strtol(argv[1], NULL, 10));
    const char *text = source;
    float values[ITEMS] = {0};

    double start = now();
    cl_platform_id platform;
    cl_device_id device;
    require(!clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    double ready = now();

    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    require(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build");
    cl_kernel kernel = clCreateKernel(program, "count", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    launch(queue, kernel);
    clFinish(queue);
    double first = now();

    double latency = seconds_per_launch(queue, kernel, 1), queued = seconds_per_launch(queue, kernel, 0);
    double replayed = seconds_per_replayed_launch(platform, queue, kernel);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    for (int i = 0; i < ITEMS; i++)
        require(values[i] == 1 + 3 * ROUNDS * LAUNCHES, "the result check");

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%g %g %g %g %g %g\n", (ready - start) * 1e3, (first - start) * 1e3, latency * 1e6, queued * 1e6,
           replayed * 1e6, (double)usage.ru_maxrss / 1024);
    return 0;
}
