/* Programs that are alive together are right, and only so many of them burden the dynamic linker. */
#include "programs/common.h"

#include <link.h>

enum { PROGRAMS = 400 };

/* It imports from SLEEF and from the C library, and has constants that point to others. */
static const char source[] = "constant int low[] = {1, 2}, high[] = {30, 40};"
                             "constant int *constant tables[] = {low, high};"
                             "kernel void answer(global int *out) {"
                             "    int zero = *out, row[300];"
                             "    __builtin_memset(row, 1, sizeof row - zero);"
                             "    *out = tables[zero + 1][zero] + (int)rint(tgamma(5.f + zero)) + (row[zero] & 15); }";
enum { ANSWER = 30 + 24 + 1 };

static int count_one(struct dl_phdr_info *library, size_t size, void *count)
{
    (void)library, (void)size;
    ++*(int *)count;
    return 0;
}

static int library_count(void)
{
    int count = 0;
    dl_iterate_phdr(count_one, &count);
    return count;
}

static int answer_from_zero(cl_program program)
{
    cl_int result = 0;
    cl_kernel kernel = clCreateKernel(program, "answer", NULL);
    cl_mem out = lw_test_buffer(&result, sizeof result);
    lw_test_launch(kernel, LW_RANGE(1), LW_ARG(out));
    lw_test_read(out, &result, sizeof result);
    assert_cl(clReleaseKernel(kernel));
    return result;
}

static void later_programs_add_no_library_and_outlive_the_first(void **state)
{
    (void)state;
    cl_program programs[PROGRAMS];
    int libraries = 0;
    for (int i = 0; i < PROGRAMS; i++) {
        programs[i] = from_source(source);
        assert_cl(build(programs[i], NULL));
        assert_int_equal(answer_from_zero(programs[i]), ANSWER);
        libraries = i == PROGRAMS - 100 ? library_count() : libraries;
    }
    assert_int_equal(library_count(), libraries);
    for (int i = 0; i < PROGRAMS; i++) {
        assert_int_equal(answer_from_zero(programs[i]), ANSWER);
        assert_cl(clReleaseProgram(programs[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(later_programs_add_no_library_and_outlive_the_first)};
    return lw_test_run(tests);
}
