/* The platform and its device, as an application finds them. */
#include "api/common.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <CL/cl_icd.h>
#include <stdio.h>

static void *device_answer(cl_device_info name, size_t *size)
{
    assert_cl(clGetDeviceInfo(lw_test.device, name, 0, NULL, size));
    void *answer = lw_test_allocate(*size + 1);
    assert_cl(clGetDeviceInfo(lw_test.device, name, *size, answer, NULL));
    return answer;
}

static char *device_text(cl_device_info name)
{
    size_t size;
    char *text = device_answer(name, &size);
    assert_int_equal(strlen(text) + 1, size);
    return text;
}

static void the_platform_has_one_cpu_device(void **state)
{
    (void)state;
    char text[64];
    assert_cl(clGetPlatformInfo(lw_test.platform, CL_PLATFORM_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "Lanewise");
    assert_cl(clGetPlatformInfo(lw_test.platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
    assert_memory_equal(text, "OpenCL 3.1 ", 11);
    assert_memory_equal(device_text(CL_DEVICE_VERSION), "OpenCL 3.1 ", 11);
    assert_ptr_equal(device_info(cl_platform_id, CL_DEVICE_PLATFORM), lw_test.platform);
    assert_int_equal(device_info(cl_device_type, CL_DEVICE_TYPE), CL_DEVICE_TYPE_CPU);

    static const struct {
        cl_device_type type;
        cl_int code;
    } searches[] = {
        {CL_DEVICE_TYPE_CPU, CL_SUCCESS},
        {CL_DEVICE_TYPE_DEFAULT, CL_SUCCESS},
        {CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, CL_SUCCESS},
        {(cl_device_type)-1, CL_SUCCESS},
        {CL_DEVICE_TYPE_GPU, CL_DEVICE_NOT_FOUND},
        {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_NOT_FOUND},
        {0, CL_INVALID_DEVICE_TYPE},
        {1 << 20, CL_INVALID_DEVICE_TYPE},
    };
    for (size_t i = 0; i < LW_COUNT(searches); i++) {
        cl_device_id found = NULL;
        cl_uint count = 0;
        assert_int_equal(clGetDeviceIDs(lw_test.platform, searches[i].type, 1, &found, &count), searches[i].code);
        assert_int_equal(count, searches[i].code == CL_SUCCESS);
        assert_ptr_equal(found, count ? lw_test.device : NULL);
    }
}

static void an_answer_never_passes_the_room_given(void **state)
{
    (void)state;
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE; name++) {
        if (name == CL_DEVICE_NUMERIC_VERSION + 1) /* not assigned */
            continue;
        size_t size;
        unsigned char *answer = device_answer(name, &size);
        answer[size] = 0xa5;
        assert_cl(clGetDeviceInfo(lw_test.device, name, size, answer, NULL));
        assert_int_equal(answer[size], 0xa5);
        if (size)
            assert_int_equal(clGetDeviceInfo(lw_test.device, name, size - 1, answer, NULL), CL_INVALID_VALUE);
    }
    assert_int_equal(clGetDeviceInfo(lw_test.device, CL_MEM_SIZE, 0, NULL, &(size_t){0}), CL_INVALID_VALUE);
}

static void limits_reach_those_of_the_full_profile(void **state)
{
    (void)state;
    static const struct {
        cl_device_info name;
        size_t size;
        cl_ulong least;
    } limits[] = {
        {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 4, 3},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8, 32 << 20},
        {CL_DEVICE_MAX_READ_IMAGE_ARGS, 4, 128},
        {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 4, 64},
        {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 4, 64},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, 8, 16384},
        {CL_DEVICE_IMAGE2D_MAX_HEIGHT, 8, 16384},
        {CL_DEVICE_IMAGE3D_MAX_DEPTH, 8, 2048},
        {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 8, 65536},
        {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 8, 2048},
        {CL_DEVICE_MAX_SAMPLERS, 4, 16},
        {CL_DEVICE_MAX_PARAMETER_SIZE, 8, 1024},
        {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 4, 8 * sizeof(cl_long16)},
        {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 8, 64 << 10},
        {CL_DEVICE_MAX_CONSTANT_ARGS, 4, 8},
        {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 8, 64 << 10},
        {CL_DEVICE_LOCAL_MEM_SIZE, 8, 32 << 10},
        {CL_DEVICE_PRINTF_BUFFER_SIZE, 8, 1 << 20},
    };
    for (size_t i = 0; i < LW_COUNT(limits); i++) {
        cl_ulong value = 0;
        size_t size;
        assert_cl(clGetDeviceInfo(lw_test.device, limits[i].name, sizeof value, &value, &size));
        assert_int_equal(size, limits[i].size);
        assert_in_range(value, limits[i].least, UINT64_MAX);
    }
    cl_ulong memory = device_info(cl_ulong, CL_DEVICE_GLOBAL_MEM_SIZE);
    assert_in_range(memory, 1, sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    assert_in_range(device_info(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE), memory / 4, memory);
    assert_int_equal(device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS), COMPUTE_UNITS);
}

/* fosphor reads the string into an array of 2,048 bytes. */
static void the_extension_string_is_short_and_agrees_with_the_list(void **state)
{
    (void)state;
    char *names = device_text(CL_DEVICE_EXTENSIONS);
    assert_in_range(strlen(names), 1, 2047);
    size_t size;
    const cl_name_version *list = device_answer(CL_DEVICE_EXTENSIONS_WITH_VERSION, &size);
    for (size_t i = 0; i < size / sizeof *list; i++) {
        assert_non_null(names);
        assert_string_equal(strsep(&names, " "), list[i].name);
    }
    assert_null(names);
}

static void every_language_feature_has_its_macro(void **state)
{
    (void)state;
    size_t size;
    const cl_name_version *features = device_answer(CL_DEVICE_OPENCL_C_FEATURES, &size);
    char source[4096] = "kernel void k(global int *out) { *out = 0", *end = source + strlen(source);
    for (size_t i = 0; i < size / sizeof *features; i++)
        end += sprintf(end, " + %s", features[i].name);
    sprintf(end, ";}");
    cl_mem out = lw_test_buffer(NULL, sizeof(int));
    lw_test_launch(lw_test_kernel(source, "-cl-std=CL3.0"), LW_RANGE(1), LW_ARG(out));
    assert_int_equal(int_at(out, 0), size / sizeof *features);
}

static void extension_functions_are_found_by_name(void **state)
{
    (void)state;
    clCreateCommandQueueWithPropertiesKHR_fn create =
        clGetExtensionFunctionAddressForPlatform(lw_test.platform, "clCreateCommandQueueWithPropertiesKHR");
    assert_non_null(create);
    assert_cl(clFinish(keep_queue(make(create, lw_test.context, lw_test.device, NULL))));
    assert_non_null(clGetExtensionFunctionAddressForPlatform(lw_test.platform, "clCreateProgramWithILKHR"));
    assert_null(clGetExtensionFunctionAddressForPlatform(lw_test.platform, "clNoSuchFunctionKHR"));
}

/* Loaders call through the table without looking. */
static void the_dispatch_table_lacks_only_direct3d(void **state)
{
    (void)state;
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)lw_test.platform;
    const char *start = (const char *)table;
    for (size_t at = 0; at < sizeof *table; at += sizeof(void *)) {
        bool is_direct3d = (at >= offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D10KHR) &&
                            at <= offsetof(cl_icd_dispatch, clEnqueueReleaseD3D10ObjectsKHR)) ||
                           (at >= offsetof(cl_icd_dispatch, clGetDeviceIDsFromD3D11KHR) &&
                            at <= offsetof(cl_icd_dispatch, clEnqueueReleaseDX9MediaSurfacesKHR));
        if (!is_direct3d && !*(void *const *)(start + at))
            fail_msg("entry %zu is empty", at / sizeof(void *));
    }
}

/* Khronos's loader does not hand these out. */
static void *find_for_loader(const char *name)
{
    void *function = (*(const cl_icd_dispatch **)lw_test.platform)->clGetExtensionFunctionAddress(name);
    assert_non_null(function);
    return function;
}

/* As a loader of OpenCL 3.1 does, with a driver of cl_khr_icd 1.0 and with one of 2.0. */
static void both_ways_of_dispatch_reach_the_function_of_opencl_3_1(void **state)
{
    (void)state;
    void *const *table = *(void *const **)lw_test.platform;
    void *(*find)(cl_platform_id, const char *) = find_for_loader("clIcdGetFunctionAddressForPlatformKHR");
    __typeof__(clGetKernelSuggestedLocalWorkSizeKHR) *ways[] = {
        table[offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1],
        find(lw_test.platform, "clGetKernelSuggestedLocalWorkSize")};
    cl_kernel kernel =
        lw_test_kernel("__attribute__((reqd_work_group_size(6, 1, 1))) kernel void k(local int *l) {}", NULL);
    assert_cl(clSetKernelArg(kernel, 0, 0, NULL));
    for (size_t i = 0; i < LW_COUNT(ways); i++) {
        size_t local = 0;
        assert_cl(ways[i](lw_test.queue, kernel, 1, NULL, &(size_t){60}, &local));
        assert_int_equal(local, 6);
    }
    assert_memory_equal(&table[0], "13LCNEPO", 8);
    assert_memory_equal(&table[offsetof(cl_icd_dispatch, clUnloadCompiler) / sizeof(void *)], "13LCNEPO", 8);
    assert_cl(((cl_int(*)(void))find(lw_test.platform, "clUnloadCompiler"))());
    assert_cl(clUnloadCompiler());
    assert_ptr_equal(find(lw_test.platform, "clFinish"), ((const cl_icd_dispatch *)table)->clFinish);
    assert_null(find(lw_test.platform, "clGetDeviceIDsFromD3D10KHR"));
}

static void every_object_bears_the_loader_s_data(void **state)
{
    (void)state;
    cl_int (*set)(cl_platform_id, void *) = find_for_loader("clIcdSetPlatformDispatchDataKHR");
    /* A copy of the table serves the loader as well, if it does look there. */
    static void *data[sizeof(cl_icd_dispatch) / sizeof(void *) + 1];
    memcpy(data, *(void **)lw_test.platform, sizeof(cl_icd_dispatch));
    assert_cl(set(lw_test.platform, data));
    void *objects[] = {lw_test.platform, lw_test.device, new_queue(0), new_user_event(), new_buffer(0, 4, NULL)};
    for (size_t i = 0; i < LW_COUNT(objects); i++)
        assert_ptr_equal(((void **)objects[i])[1], data);
    assert_int_equal(set(NULL, data), CL_INVALID_PLATFORM);
}

static void opengl_is_absent(void **state)
{
    (void)state;
    assert_null(strstr(device_text(CL_DEVICE_EXTENSIONS), "gl_"));
    cl_context_properties shared[] = {CL_GL_CONTEXT_KHR, 1, 0};
    assert_not_made(CL_INVALID_PROPERTY, clCreateContext, shared, 1, &lw_test.device, NULL, NULL);
    assert_not_made(CL_INVALID_CONTEXT, clCreateFromGLBuffer, lw_test.context, 0, 1);
    assert_int_equal(clEnqueueAcquireGLObjects(lw_test.queue, 0, NULL, NO_EVENTS), CL_INVALID_CONTEXT);
}

static void a_context_and_a_queue_return_what_made_them(void **state)
{
    (void)state;
    cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)lw_test.platform, 0}, returned[3];
    cl_context context = keep_context(make(clCreateContextFromType, given, CL_DEVICE_TYPE_CPU, NULL, NULL));
    assert_cl(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof returned, returned, NULL));
    assert_memory_equal(returned, given, sizeof given);
    assert_ptr_equal(info(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES), lw_test.device);

    cl_queue_properties flags[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, returned_flags[3];
    cl_command_queue queue = keep_queue(make(clCreateCommandQueueWithProperties, context, lw_test.device, flags));
    assert_cl(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof flags, returned_flags, NULL));
    assert_memory_equal(returned_flags, flags, sizeof flags);
    assert_ptr_equal(info(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), context);
    assert_ptr_equal(info(cl_device_id, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE), lw_test.device);

    size_t size = 1;
    assert_cl(clGetCommandQueueInfo(lw_test.queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size));
    assert_int_equal(size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_platform_has_one_cpu_device),
        cmocka_unit_test(an_answer_never_passes_the_room_given),
        cmocka_unit_test(limits_reach_those_of_the_full_profile),
        cmocka_unit_test(the_extension_string_is_short_and_agrees_with_the_list),
        cmocka_unit_test(every_language_feature_has_its_macro),
        cmocka_unit_test(extension_functions_are_found_by_name),
        cmocka_unit_test(the_dispatch_table_lacks_only_direct3d),
        cmocka_unit_test(both_ways_of_dispatch_reach_the_function_of_opencl_3_1),
        cmocka_unit_test(every_object_bears_the_loader_s_data),
        cmocka_unit_test(opengl_is_absent),
        cmocka_unit_test(a_context_and_a_queue_return_what_made_them),
    };
    return run_on_four_units(tests);
}
