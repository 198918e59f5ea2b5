/* A command that did not run never reports success. */
#include "api/common.h"

enum { FAILED_BEFORE = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

static void a_failure_passes_along_wait_lists_and_nothing_on_the_way_runs(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *out) { out[1] = 2; }", NULL);
    for (int fails_early = 0; fails_early < 2; fails_early++) {
        cl_mem buffer = lw_test_buffer(NULL, 2 * sizeof(int));
        assert_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        cl_event gate = new_user_event();
        if (fails_early)
            assert_cl(clSetUserEventStatus(gate, -5));
        cl_event filled = store(lw_test.queue, buffer, 0, 1, gate);
        cl_event marked = event_of(clEnqueueMarkerWithWaitList, new_queue(0), 1, &filled);
        cl_event launched = event_of(clEnqueueTask, new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), kernel, 2,
                                     (cl_event[]){event_of(clEnqueueMarker, new_queue(0)), marked});
        if (!fails_early)
            assert_cl(clSetUserEventStatus(gate, -5));

        assert_int_equal(clWaitForEvents(1, &launched), FAILED_BEFORE);
        assert_int_equal(status_of(gate), -5);
        assert_int_equal(status_of(filled), FAILED_BEFORE);
        assert_int_equal(status_of(marked), FAILED_BEFORE);
        assert_int_equal(status_of(launched), FAILED_BEFORE);
        assert_holds(buffer, (int[]){0, 0}, 2 * sizeof(int));
    }
}

static void a_blocking_call_behind_a_failed_event_fails_and_moves_nothing(void **state)
{
    (void)state;
    cl_event failed = new_user_event(), event = NULL;
    assert_cl(clSetUserEventStatus(failed, -1));
    int value = 7;
    cl_mem buffer = lw_test_buffer(NULL, sizeof value);
    assert_int_equal(clEnqueueReadBuffer(lw_test.queue, buffer, CL_TRUE, 0, sizeof value, &value, 1, &failed, &event),
                     FAILED_BEFORE);
    assert_int_equal(value, 7);
    assert_null(event);
}

static void a_long_chain_fails_to_its_end_and_the_queue_goes_on(void **state)
{
    (void)state;
    cl_event gate = new_user_event(), last = gate;
    for (int i = 0; i < 50000; i++)
        last = event_of(clEnqueueMarkerWithWaitList, lw_test.queue, 1, &last);
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    store(lw_test.queue, buffer, 0, 4, NULL);
    assert_cl(clSetUserEventStatus(gate, -1));
    assert_int_equal(int_at(buffer, 0), 4);
    assert_int_equal(status_of(last), FAILED_BEFORE);
}

static cl_event fail_while_running(cl_command_queue queue)
{
    static int not_from_the_driver;
    return event_of(clEnqueueSVMFree, queue, 1, (void *[]){&not_from_the_driver}, NULL, NULL, 0, NULL);
}

static void the_next_wait_reports_a_command_that_failed_while_running(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(0);
    cl_event failed = fail_while_running(queue);
    assert_cl(clFinish(lw_test.queue));
    assert_int_equal(clFinish(queue), CL_OUT_OF_RESOURCES);
    assert_cl(clFinish(queue));
    assert_int_equal(status_of(failed), CL_INVALID_VALUE);
    assert_int_equal(clWaitForEvents(1, &failed), FAILED_BEFORE);

    fail_while_running(queue);
    cl_mem buffer = lw_test_buffer(NULL, 4);
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS), CL_OUT_OF_RESOURCES);
    assert_cl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS));
}

static void so_does_the_next_wait_on_each_queue_that_lost_a_command_by_it(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    for (int fails_early = 0; fails_early < 2; fails_early++) {
        cl_command_queue first = new_queue(0), second = new_queue(0);
        cl_event gate = new_user_event();
        if (!fails_early)
            assert_cl(clEnqueueWaitForEvents(first, 1, &gate));
        store(lw_test.queue, buffer, 0, 2, store(second, buffer, 0, 1, fail_while_running(first)));
        assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
        assert_int_equal(clFinish(lw_test.queue), CL_OUT_OF_RESOURCES);
        assert_int_equal(clFinish(second), CL_OUT_OF_RESOURCES);
        assert_int_equal(int_at(buffer, 0), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_passes_along_wait_lists_and_nothing_on_the_way_runs),
        cmocka_unit_test(a_blocking_call_behind_a_failed_event_fails_and_moves_nothing),
        cmocka_unit_test(a_long_chain_fails_to_its_end_and_the_queue_goes_on),
        cmocka_unit_test(the_next_wait_reports_a_command_that_failed_while_running),
        cmocka_unit_test(so_does_the_next_wait_on_each_queue_that_lost_a_command_by_it),
    };
    return run_on_four_units(tests);
}
