/* Functions of the host as commands. */
#include "api/common.h"

struct arguments {
    int factor;
    int *in, *out;
};

static void CL_CALLBACK multiply(void *data)
{
    const struct arguments *arguments = data;
    *arguments->out = arguments->factor * *arguments->in;
}

static void the_function_gets_a_copy_of_its_arguments_with_the_buffers_addresses(void **state)
{
    (void)state;
    cl_mem whole = lw_test_buffer((int[33]){[32] = 6}, 33 * sizeof(int));
    cl_mem buffers[] = {new_sub_buffer(whole, 0, 128, sizeof(int)), whole};
    struct arguments arguments = {.factor = 7};
    const void *places[] = {&arguments.in, &arguments.out};
    cl_event gate = new_user_event();
    cl_event event = event_of(clEnqueueNativeKernel, lw_test.queue, multiply, &arguments, sizeof arguments, 2, buffers,
                              places, 1, &gate);
    assert_null(arguments.in);
    arguments.factor = 0;
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(int_at(whole, 0), 42);
    assert_int_equal(info(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_NATIVE_KERNEL);
}

struct errand {
    cl_command_queue queue;
    int *count;
};

static void CL_CALLBACK count_one(void *errand)
{
    ++*((struct errand *)errand)->count;
}

static void CL_CALLBACK nest(void *data)
{
    struct errand *errand = data;
    clEnqueueNativeKernel(errand->queue, count_one, errand, sizeof *errand, 0, NULL, NULL, NO_EVENTS);
    clFinish(errand->queue);
    *errand->count *= 2;
}

static void functions_that_fill_all_threads_may_wait_for_other_queues(void **state)
{
    (void)state;
    cl_command_queue outer = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), inner = new_queue(0);
    cl_event gate = new_user_event();
    int results[4 * COMPUTE_UNITS] = {0};
    for (size_t i = 0; i < LW_COUNT(results); i++) {
        struct errand errand = {inner, &results[i]};
        assert_cl(clEnqueueNativeKernel(outer, nest, &errand, sizeof errand, 0, NULL, NULL, 1, &gate, NULL));
    }
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(outer));
    for (size_t i = 0; i < LW_COUNT(results); i++)
        assert_int_equal(results[i], 2);
}

static void wrong_calls_are_refused(void **state)
{
    (void)state;
    cl_command_queue queue = lw_test.queue;
    cl_mem buffer = new_buffer(0, 4, NULL);
    char block[16] = {0};
    const void *inside = block, *too_late = block + 9;
    assert_int_equal(clEnqueueNativeKernel(queue, NULL, block, 16, 0, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(queue, multiply, NULL, 16, 0, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(queue, multiply, block, 0, 0, NULL, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(queue, multiply, block, 16, 1, &buffer, NULL, NO_EVENTS), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(queue, multiply, block, 16, 1, &buffer, &too_late, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(queue, multiply, block, 16, 1, (cl_mem *)&queue, &inside, NO_EVENTS),
                     CL_INVALID_MEM_OBJECT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_function_gets_a_copy_of_its_arguments_with_the_buffers_addresses),
        cmocka_unit_test(functions_that_fill_all_threads_may_wait_for_other_queues),
        cmocka_unit_test(wrong_calls_are_refused),
    };
    return run_on_four_units(tests);
}
