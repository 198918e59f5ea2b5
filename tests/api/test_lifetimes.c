/* An object lives as long as anything needs it, and no longer. */
#include "api/common.h"

/* Each destructor callback appends its letter. */
static char ends[8];

static void CL_CALLBACK note_memory(cl_mem memory, void *letter)
{
    (void)memory;
    ends[strlen(ends)] = *(char *)letter;
}

static void CL_CALLBACK note_context(cl_context context, void *letter)
{
    (void)context;
    note_memory(NULL, letter);
}

static int forget_ends(void **state)
{
    (void)state;
    memset(ends, 0, sizeof ends);
    return 0;
}

static cl_mem noted(cl_mem memory, char *letter)
{
    assert_cl(clSetMemObjectDestructorCallback(memory, note_memory, letter));
    return memory;
}

#define assert_counts(object, kind, name) \
    do { \
        assert_int_equal(info(cl_uint, clGet##kind##Info, object, name), 1); \
        assert_cl(clRetain##kind(object)); \
        assert_int_equal(info(cl_uint, clGet##kind##Info, object, name), 2); \
        assert_cl(clRelease##kind(object)); \
        assert_int_equal(info(cl_uint, clGet##kind##Info, object, name), 1); \
    } while (0)

static void references_are_counted(void **state)
{
    (void)state;
    cl_context context = keep_context(make(clCreateContext, NULL, 1, &lw_test.device, NULL, NULL));
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = new_buffer(0, 1, NULL);
    cl_event event = new_user_event();
    cl_sampler sampler = keep_sampler(make(clCreateSamplerWithProperties, lw_test.context, NULL));
    assert_counts(context, Context, CL_CONTEXT_REFERENCE_COUNT);
    assert_counts(queue, CommandQueue, CL_QUEUE_REFERENCE_COUNT);
    assert_counts(buffer, MemObject, CL_MEM_REFERENCE_COUNT);
    assert_counts(event, Event, CL_EVENT_REFERENCE_COUNT);
    assert_counts(sampler, Sampler, CL_SAMPLER_REFERENCE_COUNT);
}

static void the_root_device_outlasts_any_release(void **state)
{
    (void)state;
    for (int i = 0; i < 100; i++)
        assert_cl(clReleaseDevice(lw_test.device));
    assert_int_equal(device_info(cl_uint, CL_DEVICE_REFERENCE_COUNT), 1);
}

static void destructors_run_last_first_and_a_context_s_after_its_objects(void **state)
{
    (void)state;
    cl_context context = make(clCreateContext, NULL, 1, &lw_test.device, NULL, NULL);
    assert_cl(clSetContextDestructorCallback(context, note_context, "d"));
    assert_cl(clSetContextDestructorCallback(context, note_context, "c"));
    cl_mem buffer = noted(noted(make(clCreateBuffer, context, 0, 4, NULL), "b"), "a");
    assert_cl(clReleaseContext(context));
    assert_string_equal(ends, "");
    assert_cl(clReleaseMemObject(buffer));
    assert_string_equal(ends, "abcd");
}

static void a_buffer_outlives_what_is_made_from_it(void **state)
{
    (void)state;
    int values[64] = {[32] = 7};
    cl_mem buffer = noted(make(clCreateBuffer, lw_test.context, CL_MEM_COPY_HOST_PTR, sizeof values, values), "b");
    cl_buffer_region half = {128, 128};
    cl_mem part = noted(make(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half), "s");
    cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE1D_BUFFER, 32, .buffer = part};
    cl_mem image = noted(make(clCreateImage, lw_test.context, 0, &format, &description, NULL), "i");
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseMemObject(part));

    int pixel = 0;
    assert_cl(clEnqueueReadImage(lw_test.queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){1, 1, 1}, 0, 0, &pixel,
                                 NO_EVENTS));
    assert_int_equal(pixel, 7);
    assert_string_equal(ends, "");
    assert_cl(clReleaseMemObject(image));
    assert_string_equal(ends, "isb");
}

static void a_waiting_command_keeps_its_buffers_and_its_queue(void **state)
{
    (void)state;
    cl_command_queue queue = make(clCreateCommandQueue, lw_test.context, lw_test.device, 0);
    cl_mem source = noted(make(clCreateBuffer, lw_test.context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){5}), "s");
    cl_mem target = lw_test_buffer(NULL, sizeof(int));
    cl_event gate = new_user_event();
    cl_event copied = event_of(clEnqueueCopyBuffer, queue, source, target, 0, 0, sizeof(int), 1, &gate);
    assert_cl(clReleaseMemObject(source));
    assert_cl(clReleaseCommandQueue(queue));
    assert_string_equal(ends, "");

    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, &copied));
    assert_string_equal(ends, "s");
    assert_int_equal(int_at(target, 0), 5);
}

static void a_command_that_never_runs_lets_its_buffers_go(void **state)
{
    (void)state;
    cl_mem buffer = noted(make(clCreateBuffer, lw_test.context, 0, sizeof(int), NULL), "b");
    cl_event gate = new_user_event(), stored = store(lw_test.queue, buffer, 0, 1, gate);
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clSetUserEventStatus(gate, -1));
    assert_int_equal(clWaitForEvents(1, &stored), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_string_equal(ends, "b");
}

static void an_event_may_be_released_while_others_wait_for_it(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    cl_event gate = new_user_event(), marker;
    assert_cl(clEnqueueMarkerWithWaitList(new_queue(0), 1, &gate, &marker));
    store(lw_test.queue, buffer, 0, 9, marker);
    assert_cl(clReleaseEvent(marker));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(int_at(buffer, 0), 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_are_counted),
        cmocka_unit_test(the_root_device_outlasts_any_release),
        cmocka_unit_test_setup(destructors_run_last_first_and_a_context_s_after_its_objects, forget_ends),
        cmocka_unit_test_setup(a_buffer_outlives_what_is_made_from_it, forget_ends),
        cmocka_unit_test_setup(a_waiting_command_keeps_its_buffers_and_its_queue, forget_ends),
        cmocka_unit_test_setup(a_command_that_never_runs_lets_its_buffers_go, forget_ends),
        cmocka_unit_test(an_event_may_be_released_while_others_wait_for_it),
    };
    return run_on_four_units(tests);
}
