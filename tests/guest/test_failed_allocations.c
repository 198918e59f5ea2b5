/* Each allocation of a whole application fails in turn. A call then gives its right result or an error that says so. */
#include "api/entry_points.h"
#include "guest/guest.h"

#include <errno.h>

/* The allocations of the main thread that succeed before the first failure, and how many fail then. */
static _Thread_local long allowed, failures_left;

static bool fails(void)
{
    if (failures_left == 0 || allowed-- > 0)
        return false;
    failures_left--;
    errno = ENOMEM;
    return true;
}

/* Replaces a function of the C library, or of a sanitizer if there is one, for the whole process. */
#define REPLACE(name, parameters, ...) \
    void *__libc_##name parameters; \
    __attribute__((weak)) void *__interceptor_##name parameters; \
    __attribute__((visibility("default"))) void *name parameters \
    { \
        return fails() ? NULL : __interceptor_##name ? __interceptor_##name(__VA_ARGS__) : __libc_##name(__VA_ARGS__); \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACE(malloc, (size_t size), size)
REPLACE(calloc, (size_t count, size_t size), count, size)
REPLACE(realloc, (void *block, size_t size), block, size)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

struct application {
    cl_context context;
    cl_command_queue queue;
    cl_device_id parts[COMPUTE_UNITS];
    cl_mem memory[3];
    cl_sampler sampler;
    cl_program programs[4];
    cl_kernel kernels[2];
    cl_event events[3];
    void *shared;
    int *unified;
    cl_command_buffer_khr commands;
};

#define TRY(call) \
    do { \
        cl_int status_ = (call); \
        if (status_ != CL_SUCCESS) \
            return status_; \
    } while (0)

#define CREATE(place, create, ...) \
    do { \
        cl_int status_; \
        (place) = create(__VA_ARGS__, &status_); \
        if (status_ != CL_SUCCESS) \
            return status_; \
        assert_non_null(place); \
    } while (0)

static void CL_CALLBACK ignore_memory(cl_mem memory, void *unused)
{
    (void)memory, (void)unused;
}

static cl_int make_objects(struct application *app)
{
    char extensions[2048];
    TRY(clGetDeviceInfo(lw_test.device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    assert_non_null(strstr(extensions, "cl_khr_suggested_local_work_size"));
    cl_device_id parts[COMPUTE_UNITS];
    TRY(clCreateSubDevices(lw_test.device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0},
                           COMPUTE_UNITS, parts, NULL));
    memcpy(app->parts, parts, sizeof parts);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)lw_test.platform, 0};
    CREATE(app->context, clCreateContext, properties, 1, &lw_test.device, NULL, NULL);
    CREATE(app->queue, clCreateCommandQueue, app->context, lw_test.device, 0);
    cl_mem_properties addressed[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    CREATE(app->memory[0], clCreateBufferWithProperties, app->context, addressed, 0, 256, NULL);
    TRY(clSetMemObjectDestructorCallback(app->memory[0], ignore_memory, NULL));
    CREATE(app->memory[1], clCreateSubBuffer, app->memory[0], 0, CL_BUFFER_CREATE_TYPE_REGION,
           &(cl_buffer_region){128, 128});
    CREATE(app->memory[2], clCreateImage2D, app->context, 0, &(cl_image_format){CL_R, CL_FLOAT}, 2, 2, 0, NULL);
    CREATE(app->sampler, clCreateSamplerWithProperties, app->context, NULL);
    app->shared = clSVMAlloc(app->context, 0, sizeof(int), 0);
    return app->shared ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_int make_kernels(struct application *app)
{
    const char *header = "global int base = BASE;";
    const char *source = "#include \"base.h\"\nkernel void k(global int *x) { x[get_global_id(0)] += base; }";
    CREATE(app->programs[0], clCreateProgramWithSource, app->context, 1, &header, NULL);
    CREATE(app->programs[1], clCreateProgramWithSource, app->context, 1, &source, NULL);
    TRY(clCompileProgram(app->programs[1], 0, NULL, "-cl-std=CL3.0 -DBASE=40", 1, app->programs,
                         (const char *[]){"base.h"}, NULL, NULL));
    CREATE(app->programs[2], clLinkProgram, app->context, 0, NULL, NULL, 1, &app->programs[1], NULL, NULL);

    static unsigned char bytes[1 << 16];
    unsigned char *binary = bytes;
    size_t size;
    TRY(clGetProgramInfo(app->programs[2], CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    assert_in_range(size, 1, sizeof bytes);
    TRY(clGetProgramInfo(app->programs[2], CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    CREATE(app->programs[3], clCreateProgramWithBinary, app->context, 1, &lw_test.device, &size,
           (const unsigned char **)&binary, NULL);
    TRY(clBuildProgram(app->programs[3], 0, NULL, "-w", NULL, NULL));
    char options[8];
    TRY(clGetProgramBuildInfo(app->programs[3], lw_test.device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                              NULL));
    assert_string_equal(options, "-w");

    TRY(clCreateKernelsInProgram(app->programs[3], 1, app->kernels, NULL));
    TRY(clSetKernelArg(app->kernels[0], 0, sizeof(cl_mem), &app->memory[1]));
    CREATE(app->kernels[1], clCloneKernel, app->kernels[0]);
    return CL_SUCCESS;
}

static void CL_CALLBACK add_one(void *arguments)
{
    ++**(int **)arguments;
}

static cl_int run_commands(struct application *app)
{
    static sem_t ignored;
    cl_command_queue queue = app->queue;
    CREATE(app->events[0], clCreateUserEvent, app->context);
    TRY(clSetEventCallback(app->events[0], CL_COMPLETE, post_semaphore, &ignored));
    TRY(clSetUserEventStatus(app->events[0], CL_COMPLETE));
    TRY(clEnqueueFillBuffer(queue, app->memory[0], &(int){1}, sizeof(int), 0, 256, 1, app->events, NULL));
    TRY(clEnqueueNDRangeKernel(queue, app->kernels[1], 1, NULL, &(size_t){17}, NULL, 1, app->events, &app->events[1]));
    void *place = NULL;
    TRY(clEnqueueNativeKernel(queue, add_one, &place, sizeof place, 1, &app->memory[1], (const void *[]){&place}, 2,
                              app->events, NULL));
    int *values;
    CREATE(values, clEnqueueMapBuffer, queue, app->memory[1], CL_TRUE, CL_MAP_READ, 0, 128, 1, app->events, NULL);
    assert_int_equal(values[0], 42);
    assert_int_equal(values[16], 41);
    assert_int_equal(values[17], 1);
    TRY(clEnqueueUnmapMemObject(queue, app->memory[1], values, NO_EVENTS));
    TRY(clEnqueueSVMFree(queue, 1, &app->shared, NULL, NULL, 1, app->events, NULL));
    app->shared = NULL;
    return clFinish(queue);
}

/* The update comes while a replay is pending. */
static cl_int replay_commands(struct application *app)
{
    cl_mutable_command_khr launch;
    CREATE(app->unified, extension(clHostMemAllocINTEL), app->context, NULL, sizeof(int), 0);
    CREATE(app->commands, call(clCreateCommandBufferKHR, create_command_buffer), 1, &app->queue,
           (cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0});
    TRY(call(clCommandSVMMemFillKHR, command_svm_mem_fill)(app->commands, NULL, NULL, app->unified, &(int){2},
                                                           sizeof(int), sizeof(int), 0, NULL, NULL, NULL));
    TRY(call(clCommandNDRangeKernelKHR, command_nd_range_kernel)(app->commands, NULL, NULL, app->kernels[0], 1, NULL,
                                                                 &(size_t){1}, NULL, 0, NULL, NULL, &launch));
    TRY(call(clFinalizeCommandBufferKHR, finalize_command_buffer)(app->commands));
    CREATE(app->events[2], clCreateUserEvent, app->context);

    __auto_type enqueue = call(clEnqueueCommandBufferKHR, enqueue_command_buffer);
    struct lw_dispatch_config config = {launch, .pointer_count = 1,
                                        .pointers = &(cl_mutable_dispatch_arg_khr){0, 0, app->unified}};
    cl_int status = enqueue(0, NULL, app->commands, 1, &app->events[2], NULL);
    if (status == CL_SUCCESS)
        status = call(clUpdateMutableCommandsKHR, update_mutable_commands)(
            app->commands, 1, &(cl_uint){LW_DISPATCH_CONFIG}, (const void *[]){&config});
    assert_cl(clSetUserEventStatus(app->events[2], CL_COMPLETE));
    TRY(status);
    TRY(enqueue(0, NULL, app->commands, NO_EVENTS));
    TRY(clFinish(app->queue));
    assert_int_equal(*app->unified, 42);
    return CL_SUCCESS;
}

#define RELEASE(release, handles, count) \
    for (size_t i = 0; i < (count); i++) \
    assert_cl((handles)[i] ? release((handles)[i]) : CL_SUCCESS)

static void CL_CALLBACK note_end(cl_context context, void *semaphore)
{
    (void)context;
    sem_post(semaphore);
}

/* A reference that a failed call has kept would keep the context, and this would not return. */
static void release_all(struct application *app)
{
    sem_t *ended = new_semaphore();
    if (app->context)
        assert_cl(clSetContextDestructorCallback(app->context, note_end, ended));
    if (app->shared)
        clSVMFree(app->context, app->shared);
    if (app->unified)
        assert_cl(extension(clMemBlockingFreeINTEL)(app->context, app->unified));
    RELEASE(call(clReleaseCommandBufferKHR, release_command_buffer), &app->commands, 1);
    RELEASE(clReleaseEvent, app->events, LW_COUNT(app->events));
    RELEASE(clReleaseKernel, app->kernels, LW_COUNT(app->kernels));
    RELEASE(clReleaseProgram, app->programs, LW_COUNT(app->programs));
    RELEASE(clReleaseSampler, &app->sampler, 1);
    RELEASE(clReleaseMemObject, app->memory, LW_COUNT(app->memory));
    RELEASE(clReleaseCommandQueue, &app->queue, 1);
    RELEASE(clReleaseContext, &app->context, 1);
    RELEASE(clReleaseDevice, app->parts, LW_COUNT(app->parts));
    if (app->context)
        sem_wait(ended);
}

static cl_int run_all(struct application *app)
{
    TRY(make_objects(app));
    TRY(make_kernels(app));
    TRY(run_commands(app));
    return replay_commands(app);
}

static bool may_mean_no_memory(cl_int status)
{
    return status == CL_OUT_OF_HOST_MEMORY || status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
           status == CL_OUT_OF_RESOURCES || status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE;
}

/* Returns whether the application got as far as the allocation that was to fail. */
static bool run_failing(long first, long count)
{
    struct application app = {0};
    allowed = first;
    failures_left = count;
    cl_int status = run_all(&app);
    bool reached = failures_left != count;
    failures_left = 0;
    if (status != CL_SUCCESS && !(reached && may_mean_no_memory(status)))
        fail_msg("error %d when allocation %ld fails", status, first);
    release_all(&app);
    return reached;
}

static void fail_each_in_turn(long count)
{
    open_device();
    run_failing(0, 0);
    long first = 0;
    while (run_failing(first, count))
        first++;
    assert_in_range(first, 50, 5000);
}

static void one_allocation_fails(void)
{
    fail_each_in_turn(1);
}

static void all_allocations_fail_from_one_on(void)
{
    fail_each_in_turn(1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(one_allocation_fails),
        APPLICATION(all_allocations_fail_from_one_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
