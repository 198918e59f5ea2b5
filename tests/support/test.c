#include "support/test.h"

#include <stdlib.h>
#include <string.h>

struct lw_fixture lw_test;

struct owned {
    void *object;
    void (*release)(void *object);
    struct owned *older;
};

static struct owned *newest;

void *lw_test_own(void *object, void (*release)(void *object))
{
    struct owned *entry = malloc(sizeof *entry);
    assert_non_null(entry);
    *entry = (struct owned){object, release, newest};
    newest = entry;
    assert_non_null(object);
    return object;
}

static void release_program(void *program)
{
    assert_cl(clReleaseProgram(program));
}

static void release_kernel(void *kernel)
{
    assert_cl(clReleaseKernel(kernel));
}

static void release_buffer(void *buffer)
{
    assert_cl(clReleaseMemObject(buffer));
}

static void release_guarded(void *memory)
{
    lw_guarded_free(memory);
}

int lw_test_open(void **state)
{
    (void)state;
    cl_int error;
    assert_cl(clGetPlatformIDs(1, &lw_test.platform, NULL));
    assert_cl(clGetDeviceIDs(lw_test.platform, CL_DEVICE_TYPE_ALL, 1, &lw_test.device, NULL));
    lw_test.context = clCreateContext(NULL, 1, &lw_test.device, NULL, NULL, &error);
    assert_cl(error);
    lw_test.queue = clCreateCommandQueue(lw_test.context, lw_test.device, 0, &error);
    assert_cl(error);
    return 0;
}

int lw_test_release(void **state)
{
    (void)state;
    assert_cl(clFinish(lw_test.queue));
    while (newest) {
        struct owned entry = *newest;
        free(newest);
        newest = entry.older;
        entry.release(entry.object);
    }
    return 0;
}

int lw_test_close(void **state)
{
    lw_test_release(state);
    assert_cl(clReleaseCommandQueue(lw_test.queue));
    assert_cl(clReleaseContext(lw_test.context));
    return 0;
}

struct group {
    const struct CMUnitTest *tests;
    size_t count;
};

static int run_group(const char *name, void *context)
{
    const struct group *group = context;
    print_message("[ VARIANT  ] %s\n", name);
    return _cmocka_run_group_tests(name, group->tests, group->count, lw_test_open, lw_test_close);
}

int lw_test_run_array_on_variants(const struct CMUnitTest *tests, size_t count)
{
    return lw_on_each_variant(run_group, &(struct group){tests, count});
}

void *lw_test_allocate(size_t size)
{
    return lw_test_own(calloc(1, size), free);
}

const char *lw_test_build_log(cl_program program)
{
    size_t size;
    assert_cl(clGetProgramBuildInfo(program, lw_test.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = lw_test_allocate(size + 1);
    assert_cl(clGetProgramBuildInfo(program, lw_test.device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program lw_test_program(const char *source, const char *options)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(lw_test.context, 1, &source, NULL, &error);
    assert_cl(error);
    lw_test_own(program, release_program);
    error = clBuildProgram(program, 1, &lw_test.device, options, NULL, NULL);
    if (error != CL_SUCCESS)
        fail_msg("the build failed with %d:\n%s", error, lw_test_build_log(program));
    return program;
}

cl_kernel lw_test_kernel_of(cl_program program, const char *name)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    assert_cl(error);
    return lw_test_own(kernel, release_kernel);
}

cl_kernel lw_test_kernel(const char *source, const char *options)
{
    cl_kernel kernel = NULL;
    assert_cl(clCreateKernelsInProgram(lw_test_program(source, options), 1, &kernel, NULL));
    return lw_test_own(kernel, release_kernel);
}

static cl_mem create_buffer(cl_mem_flags flags, const void *data, size_t size)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(lw_test.context, flags, size, (void *)data, &error);
    assert_cl(error);
    return lw_test_own(buffer, release_buffer);
}

cl_mem lw_test_buffer(const void *data, size_t size)
{
    return create_buffer(CL_MEM_COPY_HOST_PTR, data ? data : lw_test_allocate(size), size);
}

cl_mem lw_test_guarded_buffer(const void *data, size_t size, enum lw_edge edge)
{
    struct lw_guarded *memory = lw_test_allocate(sizeof *memory);
    assert_true(lw_guarded_allocate(memory, size, edge));
    lw_test_own(memory, release_guarded);
    if (data)
        memcpy(memory->data, data, size);
    return create_buffer(CL_MEM_USE_HOST_PTR, memory->data, size);
}

void lw_test_read(cl_mem buffer, void *data, size_t size)
{
    assert_cl(clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

static bool has_stepped_down(cl_program program)
{
    size_t size;
    assert_cl(clGetProgramBuildInfo(program, lw_test.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    return size > 1 && strstr(lw_test_build_log(program), "failed to compile");
}

void lw_test_launch_array(cl_kernel kernel, struct lw_test_range range, const struct lw_test_argument *arguments,
                          size_t count)
{
    for (cl_uint index = 0; index < count; index++)
        assert_cl(clSetKernelArg(kernel, index, arguments[index].size, arguments[index].value));
    cl_uint dimensions = range.global[2] ? 3 : range.global[1] ? 2 : 1;
    cl_event done;
    assert_cl(clEnqueueNDRangeKernel(lw_test.queue, kernel, dimensions, range.offset, range.global,
                                     range.local[0] ? range.local : NULL, 0, NULL, &done));
    cl_int error = clWaitForEvents(1, &done);
    assert_cl(clReleaseEvent(done));
    cl_program program;
    assert_cl(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL));
    if (error != CL_SUCCESS)
        fail_msg("the launch failed with %d:\n%s", error, lw_test_build_log(program));
    if (has_stepped_down(program))
        fail_msg("the driver stepped down:\n%s", lw_test_build_log(program));
}

/* ThreadSanitizer does not see glibc's lock on the stacks of ended threads, nor that a child makes a lock anew. */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void)
{
    return "race:_dl_deallocate_tls\nmutex:lw_begin_linking\n";
}
