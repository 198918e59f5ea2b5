/* What the cmocka tests share. A function that meets an OpenCL error fails the running test. */
#pragma once

#include "support/guarded.h"
#include "support/macros.h"
#include "support/random.h"
#include "support/variants.h"

#include <CL/cl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_cl(call) assert_int_equal((call), CL_SUCCESS)

/* The first device of the first platform, with an in-order queue. */
struct lw_fixture {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
};

extern struct lw_fixture lw_test;

/* A group's set-up and teardown. The fixture owns all that the functions below return: do not release it. */
int lw_test_open(void **state);
int lw_test_close(void **state);
/* Releases early what the fixture owns; also fits as a single test's teardown. */
int lw_test_release(void **state);

/* main() returns one of these. The second repeats the tests as lw_on_each_variant describes. */
#define lw_test_run(tests) cmocka_run_group_tests(tests, lw_test_open, lw_test_close)
#define lw_test_run_on_variants(tests) lw_test_run_array_on_variants(tests, LW_COUNT(tests))
int lw_test_run_array_on_variants(const struct CMUnitTest *tests, size_t count);

/* `options` may be NULL. A failed build prints its log. */
cl_program lw_test_program(const char *source, const char *options);
const char *lw_test_build_log(cl_program program);
cl_kernel lw_test_kernel_of(cl_program program, const char *name);
/* The only kernel of `source`. */
cl_kernel lw_test_kernel(const char *source, const char *options);

/* Gives any other object to the fixture, and returns it. */
void *lw_test_own(void *object, void (*release)(void *object));

/* Zeroed host memory. */
void *lw_test_allocate(size_t size);
/* A copy of `data`, or zeros for NULL. */
cl_mem lw_test_buffer(const void *data, size_t size);
/* The same, in host memory that touches an inaccessible page at the given edge. */
cl_mem lw_test_guarded_buffer(const void *data, size_t size, enum lw_edge edge);
void lw_test_read(cl_mem buffer, void *data, size_t size);

/* Dimensions with a global size of 0 are unused. A local size of 0 leaves the choice to the driver. */
struct lw_test_range {
    size_t global[3], local[3], offset[3];
};

struct lw_test_argument {
    size_t size;
    const void *value;
};

/* clang-format off */
#define LW_RANGE(...) ((struct lw_test_range){.global = {__VA_ARGS__}})
#define LW_ARG(variable) {sizeof(__typeof__(variable)), &(variable)}
#define LW_LOCAL(bytes) {(bytes), NULL}
/* clang-format on */

/* Sets the arguments, runs the kernel and waits: lw_test_launch(kernel, LW_RANGE(17, 3), LW_ARG(out), LW_ARG(n)).
 * It fails if the driver steps down to plainer code, which hides a fault of the compiler from the results. */
#define lw_test_launch(kernel, range, ...) \
    lw_test_launch_array(kernel, range, (struct lw_test_argument[]){__VA_ARGS__}, \
                         LW_COUNT(((struct lw_test_argument[]){__VA_ARGS__})))
void lw_test_launch_array(cl_kernel kernel, struct lw_test_range range, const struct lw_test_argument *arguments,
                          size_t count);

/* The source of a kernel without quotes. It loses its line ends, so it cannot hold preprocessor lines. */
#define LW_SOURCE(...) #__VA_ARGS__
