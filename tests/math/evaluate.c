#include "math/evaluate.h"

#include "support/buffer.h"
#include "support/test.h"

static cl_kernel build(const struct format *format, const char *const *expressions, size_t expression_count)
{
    struct lw_buffer source = {0};
    lw_buffer_printf(&source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\ntypedef %s T;\n", format->name);
    for (int width = 2; width <= 4; width++)
        lw_buffer_printf(&source, "typedef %s%d T%d;\n", format->name, width, width);
    lw_buffer_printf(&source, "kernel void evaluate(global T *out, global const T *in, global const int *ns)\n{\n"
                              "size_t i = get_global_id(0), count = get_global_size(0);\n"
                              "T x = in[i], y = in[count + i], z = in[2 * count + i], second;\n"
                              "int n = ns[i], whole;\n");
    for (size_t row = 0; row < expression_count; row++)
        lw_buffer_printf(&source, "out[%zu * count + i] = (%s);\n", row, expressions[row]);
    lw_buffer_printf(&source, "}\n");
    cl_kernel kernel = lw_test_kernel(lw_buffer_text(&source), NULL);
    lw_buffer_free(&source);
    return kernel;
}

const void *evaluate(const struct format *format, const char *const *expressions, size_t expression_count,
                     const struct arguments *arguments, size_t count)
{
    size_t row_size = count * format->size;
    void *reals = lw_test_allocate(3 * row_size), *results = lw_test_allocate(expression_count * row_size);
    int *integers = lw_test_allocate(count * sizeof(int));
    for (size_t i = 0; i < count; i++) {
        store(format, reals, i, arguments[i].x);
        store(format, reals, count + i, arguments[i].y);
        store(format, reals, 2 * count + i, arguments[i].z);
        integers[i] = arguments[i].n;
    }
    cl_mem out = lw_test_buffer(NULL, expression_count * row_size);
    cl_mem in = lw_test_buffer(reals, 3 * row_size), ns = lw_test_buffer(integers, count * sizeof(int));
    lw_test_launch(build(format, expressions, expression_count), LW_RANGE(count), LW_ARG(out), LW_ARG(in), LW_ARG(ns));
    lw_test_read(out, results, expression_count * row_size);
    return results;
}
