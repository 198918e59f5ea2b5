/* Wrong handles, lists and properties get the specification's code, and a reason. */
#include "api/common.h"

#include <stdio.h>

static void a_handle_of_another_kind_is_refused(void **state)
{
    (void)state;
    void *buffer = lw_test_buffer(NULL, 4), *queue = lw_test.queue;
    assert_int_equal(clGetDeviceInfo(buffer, CL_DEVICE_NAME, 0, NULL, &(size_t){0}), CL_INVALID_DEVICE);
    assert_int_equal(clRetainContext(buffer), CL_INVALID_CONTEXT);
    assert_int_equal(clReleaseCommandQueue(buffer), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(clFinish(buffer), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(clReleaseEvent(buffer), CL_INVALID_EVENT);
    assert_int_equal(clReleaseSampler(buffer), CL_INVALID_SAMPLER);
    assert_int_equal(clReleaseProgram(buffer), CL_INVALID_PROGRAM);
    assert_int_equal(clReleaseKernel(buffer), CL_INVALID_KERNEL);
    assert_int_equal(clReleaseMemObject(queue), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, &(size_t){0}), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clEnqueueReadBuffer(queue, NULL, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clEnqueueTask(queue, buffer, NO_EVENTS), CL_INVALID_KERNEL);
    assert_not_made(CL_INVALID_CONTEXT, clCreateBuffer, queue, 0, 4, NULL);
    assert_not_made(CL_INVALID_CONTEXT, clCreateUserEvent, queue);
    assert_not_made(CL_INVALID_DEVICE, clCreateCommandQueue, lw_test.context, buffer, 0);
    assert_int_equal(info(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
}

static void objects_of_another_context_are_refused(void **state)
{
    (void)state;
    cl_context other = keep_context(make(clCreateContext, NULL, 1, &lw_test.device, NULL, NULL));
    cl_command_queue queue = keep_queue(make(clCreateCommandQueue, other, lw_test.device, 0));
    cl_mem buffer = lw_test_buffer(NULL, 4);
    cl_event events[] = {event_of(clEnqueueMarker, lw_test.queue), event_of(clEnqueueMarker, queue)};
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS), CL_INVALID_CONTEXT);
    assert_int_equal(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, NO_EVENTS), CL_INVALID_CONTEXT);
    assert_int_equal(clEnqueueTask(queue, lw_test_kernel("kernel void k() {}", NULL), NO_EVENTS), CL_INVALID_CONTEXT);
    assert_int_equal(clEnqueueBarrierWithWaitList(queue, 1, events, NULL), CL_INVALID_CONTEXT);
    assert_int_equal(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
}

static void a_command_with_a_wrong_wait_list_does_nothing(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    cl_event good = event_of(clEnqueueMarker, lw_test.queue);
    const struct {
        cl_uint count;
        const cl_event *events;
    } lists[] = {{1, NULL}, {0, &good}, {2, (cl_event[]){good, NULL}}, {1, (cl_event[]){(cl_event)buffer}}};
    for (size_t i = 0; i < LW_COUNT(lists); i++) {
        cl_event event = NULL;
        assert_int_equal(clEnqueueWriteBuffer(lw_test.queue, buffer, CL_TRUE, 0, sizeof(int), &(int){1}, lists[i].count,
                                              lists[i].events, &event),
                         CL_INVALID_EVENT_WAIT_LIST);
        assert_null(event);
    }
    assert_int_equal(int_at(buffer, 0), 0);
}

static void wrong_properties_make_no_context_or_queue(void **state)
{
    (void)state;
    cl_context_properties platform = (cl_context_properties)lw_test.platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0};
    cl_context_properties unknown[] = {CL_MEM_SIZE, 1, 0};
    assert_not_made(CL_INVALID_PROPERTY, clCreateContext, twice, 1, &lw_test.device, NULL, NULL);
    assert_not_made(CL_INVALID_PROPERTY, clCreateContext, unknown, 1, &lw_test.device, NULL, NULL);
    assert_not_made(CL_INVALID_VALUE, clCreateContext, NULL, 1, &lw_test.device, NULL, &platform);
    assert_not_made(CL_DEVICE_NOT_FOUND, clCreateContextFromType, twice + 2, CL_DEVICE_TYPE_GPU, NULL, NULL);

    static const cl_queue_properties lists[][5] = {
        {CL_MEM_SIZE, 1},
        {CL_QUEUE_PROPERTIES, 1 << 20},
        {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE},
        {CL_QUEUE_SIZE, 64},
        {CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0},
    };
    for (size_t i = 0; i < LW_COUNT(lists); i++)
        assert_not_made(CL_INVALID_VALUE, clCreateCommandQueueWithProperties, lw_test.context, lw_test.device,
                        lists[i]);
}

enum { REASON_BYTES = 256 };

static void CL_CALLBACK copy_reason(const char *reason, const void *details, size_t size, void *place)
{
    (void)details, (void)size;
    snprintf(place, REASON_BYTES, "%s", reason);
}

static void the_reason_goes_to_the_callback_of_the_context_at_fault(void **state)
{
    (void)state;
    char *heard = lw_test_allocate(REASON_BYTES);
    cl_context context = keep_context(make(clCreateContext, NULL, 1, &lw_test.device, copy_reason, heard));
    cl_command_queue queue = keep_queue(make(clCreateCommandQueue, context, lw_test.device, 0));
    cl_mem buffer = keep_memory(make(clCreateBuffer, context, 0, 100, NULL));

    assert_not_made(CL_INVALID_BUFFER_SIZE, clCreateBuffer, lw_test.context, 0, 0, NULL);
    assert_string_equal(heard, "");
    assert_int_equal(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 98, 4, &(int){0}, NO_EVENTS), CL_INVALID_VALUE);
    assert_string_equal(heard, "CL_INVALID_VALUE: 4 bytes at offset 98 do not fit in a buffer of 100");
    assert_int_equal(clEnqueueReadBuffer(queue, lw_test_buffer(NULL, 4), CL_TRUE, 0, 4, &(int){0}, NO_EVENTS),
                     CL_INVALID_CONTEXT);
    assert_non_null(strstr(heard, "different contexts"));
}

static void a_released_context_hears_nothing_more(void **state)
{
    (void)state;
    char heard[REASON_BYTES] = "";
    assert_cl(clReleaseContext(make(clCreateContext, NULL, 1, &lw_test.device, copy_reason, heard)));
    assert_int_equal(clFinish((cl_command_queue)lw_test.device), CL_INVALID_COMMAND_QUEUE);
    assert_string_equal(heard, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handle_of_another_kind_is_refused),
        cmocka_unit_test(objects_of_another_context_are_refused),
        cmocka_unit_test(a_command_with_a_wrong_wait_list_does_nothing),
        cmocka_unit_test(wrong_properties_make_no_context_or_queue),
        cmocka_unit_test(the_reason_goes_to_the_callback_of_the_context_at_fault),
        cmocka_unit_test(a_released_context_hears_nothing_more),
    };
    return run_on_four_units(tests);
}
