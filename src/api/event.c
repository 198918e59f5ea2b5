/* Events, markers and barriers. */
#include "api/checks.h"

cl_event lw_api_create_user_event(cl_context context, cl_int *status_out)
{
    cl_event event = NULL;
    cl_int status = lw_check(context, LW_CONTEXT);
    if (status == CL_SUCCESS && !(event = lw_user_event_new(context)))
        status = lw_out_of_memory();
    return lw_created(event, status, status_out);
}

cl_int lw_api_set_user_event_status(cl_event event, cl_int status)
{
    LW_TRY(lw_check(event, LW_EVENT));
    if (event->queue)
        return lw_fail(CL_INVALID_EVENT, "not a user event");
    if (status > CL_COMPLETE)
        return lw_fail(CL_INVALID_VALUE, "status %d is neither CL_COMPLETE nor negative", status);
    if (!lw_user_event_claim(event))
        return lw_fail(CL_INVALID_OPERATION, "the event's status has been set before");
    lw_end_user_event(event, status);
    return CL_SUCCESS;
}

cl_int lw_api_retain_event(cl_event event)
{
    return lw_check_and_retain(event, LW_EVENT);
}

cl_int lw_api_release_event(cl_event event)
{
    return lw_check_and_release(event, LW_EVENT);
}

static cl_int check_events(cl_uint count, const cl_event *events)
{
    if (count == 0 || !events)
        return lw_fail(CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++) {
        LW_TRY(lw_check(events[i], LW_EVENT));
        if (events[i]->object.context != events[0]->object.context)
            return lw_fail(CL_INVALID_CONTEXT, "events 0 and %u belong to different contexts", i);
    }
    return CL_SUCCESS;
}

cl_int lw_api_wait_for_events(cl_uint count, const cl_event *events)
{
    LW_TRY(check_events(count, events));
    /* A callback may release an event as it ends. */
    for (cl_uint i = 0; i < count; i++)
        lw_retain(events[i]);
    cl_int result = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = lw_event_wait(events[i]);
        if (status < 0)
            result = lw_fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event %u has failed with status %d (%s)", i,
                             status, lw_error_name(status));
        lw_release(events[i]);
    }
    return result;
}

cl_int lw_api_set_event_callback(cl_event event, cl_int status, lw_event_callback callback, void *user_data)
{
    LW_TRY(lw_check(event, LW_EVENT));
    if (!callback)
        return lw_fail(CL_INVALID_VALUE, "the callback is NULL");
    if (status != CL_SUBMITTED && status != CL_RUNNING && status != CL_COMPLETE)
        return lw_fail(CL_INVALID_VALUE, "status %d is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", status);
    return lw_event_watch(event, status, callback, user_data);
}

cl_int lw_api_get_event_info(cl_event event, cl_event_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(event, LW_EVENT));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
        return lw_answer_handle(query, event->queue);
    case CL_EVENT_CONTEXT:
        return lw_answer_handle(query, event->object.context);
    case CL_EVENT_COMMAND_TYPE:
        return LW_ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        /* An application that polls will not wait, and so will not run a short command itself. */
        if (event->status > CL_COMPLETE)
            lw_workers_hurry();
        return LW_ANSWER(query, cl_int, event->status);
    case CL_EVENT_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(event));
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_get_event_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value,
                                       size_t *size_out)
{
    static const cl_int statuses[] = {CL_QUEUED, CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_COMPLETE};
    LW_TRY(lw_check(event, LW_EVENT));
    if (name < CL_PROFILING_COMMAND_QUEUED || name > CL_PROFILING_COMMAND_COMPLETE)
        return lw_unknown_query(name);
    if (!event->profiled)
        return lw_fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the event is not from a queue with CL_QUEUE_PROFILING_ENABLE");
    if (event->status != CL_COMPLETE)
        return lw_fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not completed");
    struct lw_query query = {size, value, size_out};
    return LW_ANSWER(query, cl_ulong, event->times[statuses[name - CL_PROFILING_COMMAND_QUEUED]]);
}

cl_int lw_api_enqueue_marker_with_wait_list(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                            cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    return lw_enqueue_nothing(&order, CL_COMMAND_MARKER);
}

cl_int lw_api_enqueue_barrier_with_wait_list(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list,
                                             cl_event *event)
{
    struct lw_order order = {queue, wait_count, wait_list, event, false, NULL};
    LW_TRY(lw_check_order(&order));
    return lw_enqueue_nothing(&order, CL_COMMAND_BARRIER);
}

cl_int lw_api_enqueue_marker(cl_command_queue queue, cl_event *event)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    if (!event)
        return lw_fail(CL_INVALID_VALUE, "the place for the marker's event is NULL");
    return lw_api_enqueue_marker_with_wait_list(queue, 0, NULL, event);
}

cl_int lw_api_enqueue_barrier(cl_command_queue queue)
{
    return lw_api_enqueue_barrier_with_wait_list(queue, 0, NULL, NULL);
}

cl_int lw_api_enqueue_wait_for_events(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    LW_TRY(lw_check(queue, LW_QUEUE));
    LW_TRY(check_events(count, events));
    return lw_api_enqueue_barrier_with_wait_list(queue, count, events, NULL);
}
