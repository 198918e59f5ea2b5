#define TWIN_KEEPS_OPENCL_WORDS
#include "kernels/twin.h"

#include "support/buffer.h"
#include "support/reference.h"

#include <string.h>

#define EXPANDED_TEXT(...) LW_SOURCE(__VA_ARGS__)

static const struct lw_test_range any_ranges[] = {
    {.global = {1}},
    {.global = {15}},
    {.global = {16}},
    {.global = {17}, .offset = {3}},
    {.global = {97}},
    {.global = {1021}, .offset = {65000}},
    {.global = {1, 67}},
    {.global = {17, 15}, .offset = {250, 1}},
    {.global = {263, 19}},
    {.global = {3, 5, 37}, .offset = {1, 2, 3}},
    {.global = {48, 16}, .local = {16, 16}},
};

/* Every local size costs a compilation, so there are few. */
static const struct lw_test_range group_ranges[] = {
    {.global = {37}, .local = {1}},
    {.global = {17 * 3 + 15}, .local = {17}, .offset = {5}},
    {.global = {512}, .local = {256}},
    {.global = {16, 24}, .local = {8, 8}},
    {.global = {6, 10, 4}, .local = {3, 5, 2}, .offset = {1, 2, 3}},
};

static const struct lw_test_range few_ranges[] = {{.global = {3}, .local = {1}}};

static const struct {
    const struct lw_test_range *list;
    size_t count;
} launches[] = {
    [ANY_RANGES] = {any_ranges, LW_COUNT(any_ranges)},
    [GROUP_RANGES] = {group_ranges, LW_COUNT(group_ranges)},
    [FEW_RANGES] = {few_ranges, LW_COUNT(few_ranges)},
};

static cl_kernel build(const char *body, enum twin_ranges ranges)
{
    /* A kernel that asks about its group is compiled differently, even if it ignores the answer. */
    static const char no_groups[] = "#define get_local_linear_id() 0\n#define get_local_size(d) 0\n";
    /* Local variables must be in the kernel's outermost block, so the ids go inside that of the body. */
    const char *after_brace = body + 1;
    struct lw_buffer source = {0};
    lw_buffer_printf(&source,
                     "%s#define TWIN_MAX_GROUP_SIZE %d\n"
                     "kernel void twin(global uint *out, global const uint *in, int seven) { %s; %s",
                     ranges == ANY_RANGES ? no_groups : "", TWIN_MAX_GROUP_SIZE, EXPANDED_TEXT(TWIN_IDS), after_brace);
    cl_kernel kernel = lw_test_kernel(lw_buffer_text(&source), "-cl-std=CL3.0");
    lw_buffer_free(&source);
    return kernel;
}

static struct reference_launch reference_of(const struct lw_test_range *range)
{
    struct reference_launch launch = {0};
    for (int at = 0; at < 3; at++) {
        launch.size[at] = LW_MAX(range->global[at], 1);
        launch.local_size[at] = LW_MAX(range->local[at], 1);
        launch.offset[at] = range->offset[at];
    }
    return launch;
}

static void compare_on(const struct lw_test_range *range, cl_kernel kernel, void *in_c, size_t words, enum lw_edge edge)
{
    struct reference_launch launch = reference_of(range);
    size_t count = launch.size[0] * launch.size[1] * launch.size[2] * words, size = count * sizeof(uint);
    uint *input = lw_test_allocate(size), *expected = lw_test_allocate(size), *actual = lw_test_allocate(size);
    struct lw_random random = {count};
    lw_random_fill(&random, input, size);
    lw_random_fill(&random, expected, size);

    int seven = 7;
    cl_mem out = lw_test_guarded_buffer(expected, size, edge), in = lw_test_guarded_buffer(input, size, edge);
    lw_test_launch(kernel, *range, LW_ARG(out), LW_ARG(in), LW_ARG(seven));
    lw_test_read(out, actual, size);

    launch.kernel = in_c;
    memcpy(launch.arguments, (uintptr_t[]){(uintptr_t)expected, (uintptr_t)input, seven}, 3 * sizeof(uintptr_t));
    reference_run(&launch);
    for (size_t at = 0; at < count; at++)
        if (actual[at] != expected[at])
            fail_msg("out[%zu] is %#x, not %#x, on %zu x %zu x %zu work-items", at, actual[at], expected[at],
                     launch.size[0], launch.size[1], launch.size[2]);
}

void twin_compare(const char *body, void (*in_c)(uint *, const uint *, int), enum twin_ranges ranges, size_t words)
{
    cl_kernel kernel = build(body, ranges);
    const struct lw_test_range *list = launches[ranges].list;
    for (size_t at = 0; at < launches[ranges].count; at++) {
        compare_on(&list[at], kernel, (void *)in_c, words, LW_GUARD_END);
        compare_on(&list[at], kernel, (void *)in_c, words, LW_GUARD_START);
    }
    lw_test_release(NULL);
}
