/* Events, their callbacks and their times. */
#include "api/common.h"

#include <pthread.h>
#include <stdatomic.h>

static void an_event_names_its_command_and_its_queue(void **state)
{
    (void)state;
    cl_command_queue queue = lw_test.queue;
    cl_mem buffer = lw_test_buffer(NULL, 8);
    cl_kernel kernel = lw_test_kernel("kernel void k() {}", NULL);
    int *host = lw_test_allocate(sizeof *host);
    const struct {
        cl_command_type type;
        cl_event event;
    } commands[] = {
        {CL_COMMAND_READ_BUFFER, event_of(clEnqueueReadBuffer, queue, buffer, CL_FALSE, 0, 4, host, 0, NULL)},
        {CL_COMMAND_WRITE_BUFFER, event_of(clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, 4, host, 0, NULL)},
        {CL_COMMAND_COPY_BUFFER, event_of(clEnqueueCopyBuffer, queue, buffer, buffer, 0, 4, 4, 0, NULL)},
        {CL_COMMAND_FILL_BUFFER, store(queue, buffer, 0, 1, NULL)},
        {CL_COMMAND_MIGRATE_MEM_OBJECTS, event_of(clEnqueueMigrateMemObjects, queue, 1, &buffer, 0, 0, NULL)},
        {CL_COMMAND_TASK, event_of(clEnqueueTask, queue, kernel, 0, NULL)},
        {CL_COMMAND_NDRANGE_KERNEL,
         event_of(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){0}, NULL, 0, NULL)},
        {CL_COMMAND_MARKER, event_of(clEnqueueMarker, queue)},
        {CL_COMMAND_BARRIER, event_of(clEnqueueBarrierWithWaitList, queue, 0, NULL)},
    };
    assert_cl(clFinish(queue));
    for (size_t i = 0; i < LW_COUNT(commands); i++) {
        cl_event event = commands[i].event;
        assert_int_equal(info(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), commands[i].type);
        assert_ptr_equal(info(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), queue);
        assert_ptr_equal(info(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT), lw_test.context);
        assert_int_equal(status_of(event), CL_COMPLETE);
    }
}

static void a_user_event_is_set_once(void **state)
{
    (void)state;
    cl_event event = new_user_event();
    assert_int_equal(info(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE), CL_COMMAND_USER);
    assert_null(info(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
    assert_int_equal(clSetUserEventStatus(event, CL_RUNNING), CL_INVALID_VALUE);
    assert_int_equal(status_of(event), CL_SUBMITTED);
    assert_cl(clSetUserEventStatus(event, CL_COMPLETE));
    assert_int_equal(clSetUserEventStatus(event, -1), CL_INVALID_OPERATION);
    assert_int_equal(status_of(event), CL_COMPLETE);
    assert_int_equal(clSetUserEventStatus(event_of(clEnqueueMarker, lw_test.queue), CL_COMPLETE), CL_INVALID_EVENT);
}

static void *complete(void *event)
{
    clSetUserEventStatus(event, CL_COMPLETE);
    return NULL;
}

static void a_command_waits_for_all_its_events_whoever_sets_them(void **state)
{
    (void)state;
    int value = 0;
    cl_mem buffer = lw_test_buffer(&(int){3}, sizeof value);
    cl_event first = new_user_event(), last = new_user_event(), gates[] = {first, last, first};
    cl_event read = event_of(clEnqueueReadBuffer, lw_test.queue, buffer, CL_FALSE, 0, sizeof value, &value, 3, gates);
    complete(first);
    assert_int_equal(status_of(read), CL_QUEUED);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, complete, last), 0);
    assert_cl(clWaitForEvents(2, (cl_event[]){last, read}));
    assert_int_equal(value, 3);
    pthread_join(thread, NULL);
}

struct call {
    sem_t *done;
    atomic_int count;
    cl_int given, actual;
};

static void CL_CALLBACK note_call(cl_event event, cl_int status, void *data)
{
    struct call *call = data;
    call->count++;
    call->given = status;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof call->actual, &call->actual, NULL);
    sem_post(call->done);
}

static void each_callback_is_called_once_when_its_status_is_reached(void **state)
{
    (void)state;
    static const cl_int statuses[] = {CL_RUNNING, CL_COMPLETE, CL_SUBMITTED, CL_COMPLETE};
    cl_event gate = new_user_event(), event = store(lw_test.queue, new_buffer(0, 4, NULL), 0, 1, gate);
    /* The second time, the command has already ended. */
    for (int time = 0; time < 2; time++) {
        struct call calls[LW_COUNT(statuses)] = {0};
        for (size_t i = 0; i < LW_COUNT(calls); i++) {
            calls[i].done = new_semaphore();
            assert_cl(clSetEventCallback(event, statuses[i], note_call, &calls[i]));
        }
        if (time == 0)
            complete(gate);
        for (size_t i = 0; i < LW_COUNT(calls); i++)
            sem_wait(calls[i].done);
        for (size_t i = 0; i < LW_COUNT(calls); i++) {
            assert_int_equal(calls[i].count, 1);
            assert_int_equal(calls[i].given, statuses[i]);
            assert_in_range(calls[i].actual, CL_COMPLETE, statuses[i]);
        }
    }
    assert_int_equal(clSetEventCallback(event, CL_QUEUED, note_call, NULL), CL_INVALID_VALUE);
    assert_int_equal(clSetEventCallback(event, CL_COMPLETE, NULL, NULL), CL_INVALID_VALUE);
}

static void a_callback_hears_of_a_failure(void **state)
{
    (void)state;
    cl_event gate = new_user_event(), event = store(lw_test.queue, new_buffer(0, 4, NULL), 0, 1, gate);
    struct call of_gate = {.done = new_semaphore()}, of_command = {.done = new_semaphore()};
    assert_cl(clSetEventCallback(gate, CL_COMPLETE, note_call, &of_gate));
    assert_cl(clSetEventCallback(event, CL_COMPLETE, note_call, &of_command));
    assert_cl(clSetUserEventStatus(gate, -77));
    sem_wait(of_gate.done);
    sem_wait(of_command.done);
    assert_int_equal(of_gate.given, -77);
    assert_int_equal(of_command.given, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

struct relay {
    cl_mem buffer;
    int left;
    cl_event finish;
};

static void CL_CALLBACK pass_on(cl_event event, cl_int status, void *data)
{
    struct relay *relay = data;
    clReleaseEvent(event);
    if (status == CL_COMPLETE && relay->left-- > 0) {
        size_t at = relay->left * sizeof(int);
        status = clEnqueueCopyBuffer(lw_test.queue, relay->buffer, relay->buffer, at + sizeof(int), at, sizeof(int), 0,
                                     NULL, &event);
        if (status == CL_SUCCESS && (status = clSetEventCallback(event, CL_COMPLETE, pass_on, relay)) == CL_SUCCESS)
            return;
    }
    clSetUserEventStatus(relay->finish, status);
}

/* A stream that is driven by callbacks may go on for ever, so its steps must not nest on a stack. */
static void a_callback_may_release_its_event_and_enqueue_the_next_command(void **state)
{
    (void)state;
    enum { STEPS = 100000 };
    struct relay relay = {lw_test_buffer(NULL, (STEPS + 1) * sizeof(int)), STEPS, new_user_event()};
    cl_event gate = new_user_event(), first = store(lw_test.queue, relay.buffer, STEPS, 12, gate);
    assert_cl(clRetainEvent(first));
    assert_cl(clSetEventCallback(first, CL_COMPLETE, pass_on, &relay));
    complete(gate);
    assert_cl(clWaitForEvents(1, &relay.finish));
    assert_int_equal(int_at(relay.buffer, 0), 12);
}

static cl_ulong host_time(void)
{
    cl_ulong time;
    assert_cl(clGetHostTimer(lw_test.device, &time));
    return time;
}

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
    return info(cl_ulong, clGetEventProfilingInfo, event, name);
}

static void CL_CALLBACK read_clock(void *place)
{
    clGetHostTimer(lw_test.device, *(cl_ulong **)place);
}

static void profiled_times_fall_between_the_host_s(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = new_user_event();
    cl_ulong before = host_time(), during, *place = &during;
    cl_event call = event_of(clEnqueueNativeKernel, queue, read_clock, &place, sizeof place, 0, NULL, NULL, 1, &gate);
    cl_event next = event_of(clEnqueueMarker, queue);
    cl_ulong released = host_time();
    complete(gate);
    assert_cl(clFinish(queue));

    assert_in_range(time_of(call, CL_PROFILING_COMMAND_QUEUED), before, released);
    assert_in_range(time_of(call, CL_PROFILING_COMMAND_SUBMIT), time_of(call, CL_PROFILING_COMMAND_QUEUED),
                    time_of(call, CL_PROFILING_COMMAND_START));
    assert_in_range(time_of(call, CL_PROFILING_COMMAND_START), released, during);
    assert_in_range(time_of(call, CL_PROFILING_COMMAND_END), during, time_of(next, CL_PROFILING_COMMAND_START));
    assert_in_range(time_of(call, CL_PROFILING_COMMAND_COMPLETE), time_of(call, CL_PROFILING_COMMAND_END), host_time());
}

static void only_a_completed_command_of_a_profiling_queue_has_times(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = new_user_event();
    cl_event events[] = {gate, event_of(clEnqueueMarkerWithWaitList, queue, 1, &gate),
                         event_of(clEnqueueMarker, lw_test.queue)};
    for (int time = 0; time < 2; time++) {
        for (size_t i = 0; i < LW_COUNT(events); i++)
            assert_int_equal(clGetEventProfilingInfo(events[i], CL_PROFILING_COMMAND_END, 8, &(cl_ulong){0}, NULL),
                             CL_PROFILING_INFO_NOT_AVAILABLE);
        clSetUserEventStatus(gate, -1);
        assert_cl(clFinish(queue));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_names_its_command_and_its_queue),
        cmocka_unit_test(a_user_event_is_set_once),
        cmocka_unit_test(a_command_waits_for_all_its_events_whoever_sets_them),
        cmocka_unit_test(each_callback_is_called_once_when_its_status_is_reached),
        cmocka_unit_test(a_callback_hears_of_a_failure),
        cmocka_unit_test(a_callback_may_release_its_event_and_enqueue_the_next_command),
        cmocka_unit_test(profiled_times_fall_between_the_host_s),
        cmocka_unit_test(only_a_completed_command_of_a_profiling_queue_has_times),
    };
    return run_on_four_units(tests);
}
