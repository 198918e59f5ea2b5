#include "abi/release.h"
#include "programs/common.h"
#include "runtime/build/binary.h"
#include "runtime/build/seal.h"
#include "support/files.h"

#include <stdio.h>

#define ANSWER "kernel void answer(global int *out) { *out = 42; }"

static unsigned char *binary_of(cl_program program, size_t *size)
{
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL));
    unsigned char *bytes = lw_test_allocate(*size + 1);
    assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    return bytes;
}

static cl_program from_binary(const unsigned char *bytes, size_t size, cl_int expected)
{
    cl_int status, own_status;
    cl_program program =
        clCreateProgramWithBinary(lw_test.context, 1, &lw_test.device, &size, &bytes, &own_status, &status);
    assert_int_equal(status, expected);
    assert_int_equal(own_status, expected);
    return program;
}

static void an_executable_comes_back_unchanged(void **state)
{
    (void)state;
    size_t size, size_again;
    unsigned char *bytes = binary_of(lw_test_program(ANSWER, NULL), &size);
    cl_program program = from_binary(bytes, size, CL_SUCCESS);
    cl_int status;
    assert_null(clCreateKernel(program, "answer", &status));
    assert_int_equal(status, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_int_equal(compile(program, NULL), CL_INVALID_OPERATION);
    assert_cl(build(program, NULL));
    assert_int_equal(answer_of(program), 42);
    assert_memory_equal(binary_of(program, &size_again), bytes, size);
    assert_int_equal(size_again, size);
    assert_cl(clReleaseProgram(program));
}

static void an_object_is_linked_when_it_is_built(void **state)
{
    (void)state;
    cl_program object = from_source(ANSWER);
    assert_cl(compile(object, NULL));
    size_t size;
    unsigned char *bytes = binary_of(object, &size);
    cl_program program = from_binary(bytes, size, CL_SUCCESS);
    assert_int_equal(build_info(program, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    assert_cl(build(program, "-DUNUSED"));
    assert_int_equal(answer_of(program), 42);
    assert_cl(clReleaseProgram(program));
    assert_cl(clReleaseProgram(object));
}

static void any_changed_missing_or_added_byte_is_noticed(void **state)
{
    (void)state;
    size_t size;
    unsigned char *bytes = binary_of(lw_test_program(ANSWER, NULL), &size);
    for (size_t i = 0; i < size; i++) {
        assert_null(from_binary(bytes, i, i ? CL_INVALID_BINARY : CL_INVALID_VALUE));
        bytes[i] ^= 1 << i % 8;
        assert_null(from_binary(bytes, size, CL_INVALID_BINARY));
        bytes[i] ^= 1 << i % 8;
    }
    assert_null(from_binary(bytes, size + 1, CL_INVALID_BINARY));
}

/* The same binary, as if another LLVM had made it. */
static struct lw_bytes made_by(uint32_t llvm, const unsigned char *bytes, size_t size)
{
    enum { LLVM_OFFSET = 12, SEAL_BYTES = 8 };
    struct lw_buffer changed = {0};
    lw_buffer_append(&changed, bytes, size - SEAL_BYTES);
    assert_memory_equal(changed.data + LLVM_OFFSET, &lw_llvm_major, sizeof llvm);
    memcpy(changed.data + LLVM_OFFSET, &llvm, sizeof llvm);
    lw_seal(&changed);
    lw_test_own(changed.data, free);
    return lw_bytes_of(&changed);
}

static void a_binary_of_a_newer_llvm_is_refused_with_the_reason(void **state)
{
    (void)state;
    size_t size;
    unsigned char *bytes = binary_of(lw_test_program(ANSWER, NULL), &size);
    struct lw_bytes older = made_by(lw_llvm_major - 1, bytes, size), newer = made_by(lw_llvm_major + 1, bytes, size);
    assert_cl(clReleaseProgram(from_binary((const unsigned char *)older.data, size, CL_SUCCESS)));
    assert_null(from_binary((const unsigned char *)newer.data, size, CL_INVALID_BINARY));
    char reason[100];
    snprintf(reason, sizeof reason, "made with LLVM %u, and this Lanewise has LLVM %u", lw_llvm_major + 1,
             lw_llvm_major);
    assert_non_null(strstr(lw_binary_decode(newer, &(struct lw_binary){0}), reason));
}

static void the_driver_s_version_names_its_llvm(void **state)
{
    (void)state;
    char version[64], expected[64];
    assert_cl(clGetDeviceInfo(lw_test.device, CL_DRIVER_VERSION, sizeof version, version, NULL));
    snprintf(expected, sizeof expected, LW_VERSION "+llvm%u", lw_llvm_major);
    assert_string_equal(version, expected);
}

/* Releases 1.0 and 1.1 made these from version_1.cl, and they are never made again. */
static void run_kept_binary(const char *path, const char *opening)
{
    enum { GROUP = 8, ITEMS = 3 * GROUP };
    struct lw_buffer file = {0};
    assert_int_equal(lw_read_file(path, SIZE_MAX, &file), 0);
    assert_memory_equal(file.data, opening, 12);
    cl_program program = from_binary((unsigned char *)file.data, file.size, CL_SUCCESS);
    lw_buffer_free(&file);
    assert_cl(build(program, NULL));

    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = clCreateImage(lw_test.context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT}, &shape,
                                 (float[]){9, 49}, NULL);
    cl_sampler sampler = clCreateSampler(lw_test.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    int line[] = {3, 1000}, results[ITEMS];
    cl_mem out = lw_test_buffer(NULL, sizeof results);
    struct lw_test_range range = {.global = {ITEMS}, .local = {GROUP}};
    lw_test_launch(lw_test_kernel_of(program, "mirror"), range, LW_ARG(out), LW_LOCAL(GROUP * sizeof(int)),
                   LW_ARG(line), LW_ARG(image), LW_ARG(sampler));
    lw_test_read(out, results, sizeof results);
    for (int i = 0; i < ITEMS; i++) {
        int opposite = i / GROUP * GROUP + GROUP - 1 - i % GROUP, primes[] = {2, 3, 5, 7};
        assert_int_equal(results[i], 3 * opposite + 1000 + primes[i % 4] + (i ? 7 : 3) + 3 + 20000);
    }
    assert_int_equal(answer_of(program), ITEMS + 100);
    assert_cl(clReleaseSampler(sampler));
    assert_cl(clReleaseMemObject(image));
    assert_cl(clReleaseProgram(program));
}

static void the_kept_binaries_of_earlier_versions_run(void **state)
{
    (void)state;
    run_kept_binary(KEPT_BINARIES "/version_1.bin", "LANEWISE\1\0\0\0");
    run_kept_binary(KEPT_BINARIES "/version_2.bin", "LANEWISE\2\0\0\0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_executable_comes_back_unchanged),
        cmocka_unit_test(an_object_is_linked_when_it_is_built),
        cmocka_unit_test(any_changed_missing_or_added_byte_is_noticed),
        cmocka_unit_test(a_binary_of_a_newer_llvm_is_refused_with_the_reason),
        cmocka_unit_test(the_driver_s_version_names_its_llvm),
        cmocka_unit_test(the_kept_binaries_of_earlier_versions_run),
    };
    return lw_test_run(tests);
}
