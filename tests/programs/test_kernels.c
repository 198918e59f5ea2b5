#include "programs/common.h"

#define ALL_KINDS \
    "kernel void all(global const int *restrict in, local float *tmp, short3 v, write_only image2d_t image," \
    "                sampler_t sampler) {}"

static size_t group_info(cl_kernel kernel, cl_kernel_work_group_info name)
{
    size_t value;
    assert_cl(clGetKernelWorkGroupInfo(kernel, NULL, name, sizeof value, &value, NULL));
    return value;
}

static void a_program_lists_and_makes_its_kernels(void **state)
{
    (void)state;
    cl_program program = lw_test_program("kernel void first() {} void other() {} kernel void second(int x) {}", NULL);
    char text[20];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    assert_string_equal(text, "first;second");
    cl_kernel kernels[2];
    cl_int status;
    assert_null(clCreateKernel(program, "other", &status));
    assert_int_equal(status, CL_INVALID_KERNEL_NAME);
    assert_int_equal(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    assert_cl(clCreateKernelsInProgram(program, 2, kernels, NULL));
    assert_cl(clGetKernelInfo(kernels[1], CL_KERNEL_FUNCTION_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "second");
    assert_cl(clReleaseKernel(kernels[0]));
    assert_cl(clReleaseKernel(kernels[1]));
}

static void arguments_are_described(void **state)
{
    (void)state;
    static const struct {
        const char *name, *type;
        cl_uint space, access, qualifiers;
    } expected[] = {
        {"in", "int*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE,
         CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT},
        {"tmp", "float*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE, 0},
        {"v", "short3", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0},
        {"image", "image2d_t", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0},
        {"sampler", "sampler_t", CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE, 0},
    };
    cl_kernel kernel = lw_test_kernel(ALL_KINDS, "");
    for (cl_uint i = 0; i < LW_COUNT(expected); i++) {
        char name[20], type[20];
        cl_uint space, access;
        cl_kernel_arg_type_qualifier qualifiers;
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL));
        assert_cl(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
        assert_string_equal(name, expected[i].name);
        assert_string_equal(type, expected[i].type);
        assert_int_equal(space, expected[i].space);
        assert_int_equal(access, expected[i].access);
        assert_int_equal(qualifiers, expected[i].qualifiers);
    }
}

static void wrong_arguments_get_their_error_codes(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(ALL_KINDS, NULL);
    cl_mem buffer = lw_test_buffer(NULL, 4), none = NULL;
    const struct {
        cl_uint index;
        cl_int status;
        size_t size;
        const void *value;
    } calls[] = {
        {5, CL_INVALID_ARG_INDEX, 8, &buffer},
        {0, CL_INVALID_ARG_SIZE, 4, &buffer},
        {0, CL_INVALID_MEM_OBJECT, 8, &lw_test.queue},
        {0, CL_SUCCESS, 8, &none},
        {0, CL_SUCCESS, 8, NULL},
        {1, CL_INVALID_ARG_VALUE, 8, &buffer},
        {2, CL_INVALID_ARG_SIZE, 6, &buffer},
        {2, CL_INVALID_ARG_VALUE, 8, NULL},
        {3, CL_INVALID_MEM_OBJECT, 8, &buffer},
        {4, CL_INVALID_SAMPLER, 8, &buffer},
    };
    for (size_t i = 0; i < LW_COUNT(calls); i++)
        assert_int_equal(clSetKernelArg(kernel, calls[i].index, calls[i].size, calls[i].value), calls[i].status);
    assert_int_equal(clEnqueueTask(lw_test.queue, kernel, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
}

static void a_clone_has_the_arguments_and_goes_its_own_way(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void mark(global int *out, int at) { out[at] += 1; }", NULL);
    int results[2], first = 0, second = 1;
    cl_mem out = lw_test_buffer(NULL, sizeof results);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out), LW_ARG(first));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    assert_cl(clSetKernelArg(kernel, 1, sizeof second, &second));
    assert_cl(clEnqueueTask(lw_test.queue, clone, 0, NULL, NULL));
    assert_cl(clEnqueueTask(lw_test.queue, kernel, 0, NULL, NULL));
    lw_test_read(out, results, sizeof results);
    assert_memory_equal(results, ((int[]){2, 1}), sizeof results);
    assert_cl(clReleaseKernel(clone));
}

static void local_memory_is_counted_and_limited(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void k(local int *a, local int *b) { volatile local int own[25];"
                                      " own[get_local_id(0)] = a[0]; }",
                                      NULL);
    assert_cl(clSetKernelArg(kernel, 0, 1000, NULL));
    assert_int_equal(group_info(kernel, CL_KERNEL_LOCAL_MEM_SIZE), 1100);
    assert_cl(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
    assert_int_equal(clEnqueueTask(lw_test.queue, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
}

static void much_private_memory_makes_for_smaller_groups(void **state)
{
    (void)state;
    const char *source = "kernel void k(global int *p) { int own[N]; for (int i = 0; i < N; i++) own[i] = p[i];"
                         " barrier(CLK_GLOBAL_MEM_FENCE); *p = own[*p]; }";
    assert_int_equal(group_info(lw_test_kernel(source, "-DN=4"), CL_KERNEL_WORK_GROUP_SIZE), 4096);
    cl_kernel large = lw_test_kernel(source, "-DN=60000");
    assert_in_range(group_info(large, CL_KERNEL_PRIVATE_MEM_SIZE), 240000, 250000);
    assert_int_equal(group_info(large, CL_KERNEL_WORK_GROUP_SIZE), 1024); /* 256 MiB in all */
}

static size_t sub_group_info(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input)
{
    size_t value;
    assert_cl(clGetKernelSubGroupInfo(kernel, NULL, name, sizeof input, &input, sizeof value, &value, NULL));
    return value;
}

static void sub_groups_are_as_the_kernel_sees_them(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(
        "kernel void k(global uint2 *out) { *out = (uint2)(get_max_sub_group_size(), get_num_sub_groups()); }",
        "-cl-std=CL3.0");
    cl_uint seen[2];
    cl_mem out = lw_test_buffer(NULL, sizeof seen);
    for (size_t items = 1; items < 100; items = 3 * items + 2) {
        lw_test_launch(kernel, ((struct lw_test_range){.global = {items}, .local = {items}}), LW_ARG(out));
        lw_test_read(out, seen, sizeof seen);
        assert_int_equal(sub_group_info(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, items), seen[0]);
        assert_int_equal(sub_group_info(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, items), seen[1]);
        size_t local = sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, seen[1]);
        assert_int_equal(sub_group_info(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local), seen[1]);
    }
    assert_int_equal(sub_group_info(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, SIZE_MAX), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_program_lists_and_makes_its_kernels),
        cmocka_unit_test(arguments_are_described),
        cmocka_unit_test(wrong_arguments_get_their_error_codes),
        cmocka_unit_test(a_clone_has_the_arguments_and_goes_its_own_way),
        cmocka_unit_test(local_memory_is_counted_and_limited),
        cmocka_unit_test(much_private_memory_makes_for_smaller_groups),
        cmocka_unit_test(sub_groups_are_as_the_kernel_sees_them),
    };
    return lw_test_run(tests);
}
