/* A layer for the ICD loader that profiles every kernel launch of an unchanged program, on any driver.
 * It appends "KERNEL START END", in nanoseconds, to the file that LAUNCH_TIMES names, or "KERNEL" alone for a launch
 * that failed. Events are read in batches, because a callback for each would slow the launches that follow it. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BATCH = 1024, MAX_PROPERTIES = 32 };

struct launch {
    struct launch *next;
    cl_event event; /* retained */
    char kernel[];
};

static cl_icd_dispatch below, layer;

/* Guards all that follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct launch *oldest, **end = &oldest;
static unsigned long launch_count;
static FILE *report;
static pid_t reporter;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "launch_times: cannot %s\n", what);
        _exit(1);
    }
}

static int has_ended(const struct launch *launch)
{
    cl_int status;
    return below.clGetEventInfo(launch->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL) ||
           status <= CL_COMPLETE;
}

static void write_times(const struct launch *launch)
{
    cl_ulong start, stop;
    if (below.clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        below.clGetEventProfilingInfo(launch->event, CL_PROFILING_COMMAND_END, sizeof stop, &stop, NULL))
        fprintf(report, "%s\n", launch->kernel);
    else
        fprintf(report, "%s %llu %llu\n", launch->kernel, (unsigned long long)start, (unsigned long long)stop);
}

static void report_ended(void)
{
    for (end = &oldest; *end;) {
        struct launch *launch = *end;
        if (has_ended(launch)) {
            write_times(launch);
            below.clReleaseEvent(launch->event);
            *end = launch->next;
            free(launch);
        } else {
            end = &launch->next;
        }
    }
    require(fflush(report) == 0, "write the times");
}

static void report_at_exit(void)
{
    if (getpid() != reporter)
        return;
    pthread_mutex_lock(&lock);
    report_ended();
    pthread_mutex_unlock(&lock);
}

/* Called at the first launch, so that the exit handler runs before those of the driver. */
static void open_report(void)
{
    const char *path = getenv("LAUNCH_TIMES");
    report = path ? fopen(path, "ae") : NULL;
    require(report != NULL, "open the file that LAUNCH_TIMES names");
    reporter = getpid();
    atexit(report_at_exit);
}

static void watch(cl_kernel kernel, cl_event event, cl_event *wanted)
{
    size_t size;
    require(!below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size), "name a kernel");
    struct launch *launch = calloc(1, sizeof *launch + size);
    require(launch != NULL, "allocate memory");
    below.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, launch->kernel, NULL);
    launch->event = event;
    if (wanted) {
        below.clRetainEvent(event);
        *wanted = event;
    }

    pthread_mutex_lock(&lock);
    if (!report)
        open_report();
    *end = launch;
    end = &launch->next;
    if (++launch_count % BATCH == 0)
        report_ended();
    pthread_mutex_unlock(&lock);
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                            const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                            cl_event *wanted)
{
    cl_event event;
    cl_int error =
        below.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count, waits, &event);
    if (!error)
        watch(kernel, event, wanted);
    return error;
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event *waits,
                           cl_event *wanted)
{
    size_t one = 1;
    return enqueue_range(queue, kernel, 1, NULL, &one, &one, wait_count, waits, wanted);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                                     cl_int *error)
{
    return below.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error);
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *given, cl_int *error)
{
    cl_queue_properties properties[MAX_PROPERTIES] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
    for (size_t count = 2; given && given[0]; given += 2) {
        if (given[0] == CL_QUEUE_PROPERTIES) {
            properties[1] |= given[1];
        } else {
            require(count + 2 < MAX_PROPERTIES, "copy so many properties");
            properties[count++] = given[0];
            properties[count++] = given[1];
        }
    }
    return below.clCreateCommandQueueWithProperties(context, device, properties, error);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret)
{
    size_t known = sizeof below / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&below, target_dispatch, *num_entries_ret * sizeof(void *));
    layer = below;
    layer.clCreateCommandQueue = create_queue;
    layer.clCreateCommandQueueWithProperties = create_queue_with_properties;
    layer.clEnqueueNDRangeKernel = enqueue_range;
    layer.clEnqueueTask = enqueue_task;
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
