#include "programs/common.h"

#define ANSWER "kernel void answer(global int *out) { *out = VALUE; }"

static void source_is_joined_from_counted_and_terminated_strings(void **state)
{
    (void)state;
    const char *parts[] = {"kernel void answer(global int *out)IGNORED", " { *out = 4", "2; }"};
    size_t lengths[] = {strlen(parts[0]) - strlen("IGNORED"), strlen(parts[1]) + 1, 0};
    cl_program program = clCreateProgramWithSource(lw_test.context, 3, parts, lengths, NULL);
    char source[100];
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL));
    assert_string_equal(source, "kernel void answer(global int *out) { *out = 42; }");
    assert_cl(build(program, NULL));
    assert_int_equal(answer_of(program), 42);
    assert_string_equal(lw_test_build_log(program), "");
    assert_cl(clReleaseProgram(program));
}

static void a_program_is_built_again_once_its_kernels_are_gone(void **state)
{
    (void)state;
    cl_program program = from_source(ANSWER);
    assert_int_equal(build_info(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
    assert_cl(build(program, "-DVALUE=1"));
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    assert_int_equal(build(program, "-DVALUE=2"), CL_INVALID_OPERATION);
    assert_cl(clReleaseKernel(kernel));
    assert_int_equal(answer_of(program), 1);
    assert_cl(build(program, "-DVALUE=2"));
    assert_int_equal(answer_of(program), 2);
    char options[20];
    assert_cl(clGetProgramBuildInfo(program, lw_test.device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL));
    assert_string_equal(options, "-DVALUE=2");
    assert_cl(clReleaseProgram(program));
}

static void a_waiting_launch_outlives_its_kernel_and_its_build(void **state)
{
    (void)state;
    cl_program program = from_source(ANSWER);
    assert_cl(build(program, "-DVALUE=1"));
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem out = lw_test_buffer(NULL, sizeof(int));
    cl_event gate = clCreateUserEvent(lw_test.context, NULL);
    assert_cl(clSetKernelArg(kernel, 0, sizeof out, &out));
    assert_cl(clEnqueueTask(lw_test.queue, kernel, 1, &gate, NULL));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(build(program, "-DVALUE=2"));
    assert_cl(clReleaseProgram(program));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    int result;
    lw_test_read(out, &result, sizeof result);
    assert_int_equal(result, 1);
    assert_cl(clReleaseEvent(gate));
}

static void CL_CALLBACK note_status(cl_program program, void *status)
{
    *(cl_build_status *)status = build_info(program, CL_PROGRAM_BUILD_STATUS);
}

static void a_failed_build_has_a_log_and_no_kernels(void **state)
{
    (void)state;
    cl_program program = from_source(ANSWER);
    cl_int status;
    assert_cl(clBuildProgram(program, 0, NULL, "-DVALUE=1", note_status, &status));
    assert_int_equal(status, CL_BUILD_SUCCESS);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, note_status, &status), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(status, CL_BUILD_ERROR);
    assert_contains(lw_test_build_log(program), "VALUE");
    assert_null(clCreateKernel(program, "answer", &status));
    assert_int_equal(status, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_int_equal(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
    assert_int_equal(compile(program, "-no-such-option"), CL_INVALID_COMPILER_OPTIONS);
    assert_cl(clReleaseProgram(program));
}

static cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs, cl_int expected)
{
    cl_int status;
    cl_program linked = clLinkProgram(lw_test.context, 0, NULL, options, count, inputs, NULL, NULL, &status);
    assert_int_equal(status, expected);
    return linked;
}

static void objects_headers_and_libraries_link(void **state)
{
    (void)state;
    cl_program header = from_source("int twice(int x);\n#define HALF 21");
    cl_program user = from_source("#include \"lib/twice.h\"\nkernel void answer(global int *o) { *o = twice(HALF); }");
    cl_program part = from_source("int twice(int x) { return 2 * x; }");
    assert_null(link_programs(NULL, 1, &part, CL_INVALID_OPERATION));
    assert_cl(clCompileProgram(user, 0, NULL, NULL, 1, &header, (const char *[]){"lib/twice.h"}, NULL, NULL));
    assert_cl(compile(part, NULL));
    assert_int_equal(build_info(part, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    assert_null(link_programs("-no-such-option", 1, &part, CL_INVALID_LINKER_OPTIONS));

    cl_program lacking = link_programs(NULL, 1, &user, CL_LINK_PROGRAM_FAILURE);
    assert_contains(lw_test_build_log(lacking), "twice");
    cl_program library = link_programs("-create-library", 1, &part, CL_SUCCESS);
    assert_int_equal(build_info(library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program whole = link_programs(NULL, 2, (cl_program[]){user, library}, CL_SUCCESS);
    assert_int_equal(answer_of(whole), 42);

    cl_program all[] = {header, user, part, lacking, library, whole};
    for (size_t i = 0; i < LW_COUNT(all); i++)
        assert_cl(clReleaseProgram(all[i]));
    /* PyOpenCL 2022 does this. */
    assert_int_equal(clReleaseProgram(lacking), CL_INVALID_PROGRAM);
}

static void variables_last_as_long_as_the_build(void **state)
{
    (void)state;
    cl_program program = from_source("global int count = 10; global int *global place = &count;"
                                     "kernel void answer(global int *out) { *out = ++*place; }");
    for (int round = 0; round < 2; round++) {
        assert_cl(build(program, "-cl-std=CL3.0"));
        assert_int_equal(answer_of(program), 11);
        assert_int_equal(answer_of(program), 12);
    }
    assert_cl(clReleaseProgram(program));
}

static void wrong_calls_get_their_error_codes(void **state)
{
    (void)state;
    cl_int status;
    assert_null(clCreateProgramWithSource(lw_test.context, 1, (const char *[]){NULL}, NULL, &status));
    assert_int_equal(status, CL_INVALID_VALUE);
    assert_null(clCreateProgramWithIL(lw_test.context, "this is no SPIR-V module", 24, &status));
    assert_int_equal(status, CL_INVALID_VALUE);
    cl_program program = from_source(ANSWER);
    assert_int_equal(clBuildProgram(program, 1, NULL, NULL, NULL, NULL), CL_INVALID_VALUE);
    assert_int_equal(clBuildProgram(program, 0, NULL, NULL, NULL, &status), CL_INVALID_VALUE);
    assert_int_equal(clSetProgramSpecializationConstant(program, 0, sizeof status, &status), CL_INVALID_PROGRAM);
    assert_int_equal(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, NULL, NULL), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_cl(clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_is_joined_from_counted_and_terminated_strings),
        cmocka_unit_test(a_program_is_built_again_once_its_kernels_are_gone),
        cmocka_unit_test(a_waiting_launch_outlives_its_kernel_and_its_build),
        cmocka_unit_test(a_failed_build_has_a_log_and_no_kernels),
        cmocka_unit_test(objects_headers_and_libraries_link),
        cmocka_unit_test(variables_last_as_long_as_the_build),
        cmocka_unit_test(wrong_calls_get_their_error_codes),
    };
    return lw_test_run(tests);
}
