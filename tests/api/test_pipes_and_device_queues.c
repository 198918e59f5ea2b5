/* The objects of OpenCL 2.0 that only kernels use. */
#include "common.h"

enum { ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

static cl_command_queue on_device(cl_queue_properties more)
{
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, ON_DEVICE | more, CL_QUEUE_SIZE, 4096, 0};
    return make(clCreateCommandQueueWithProperties, lw_test.context, lw_test.device, properties);
}

static cl_command_queue default_queue(void)
{
    return info(cl_command_queue, clGetCommandQueueInfo, lw_test.queue, CL_QUEUE_DEVICE_DEFAULT);
}

static void a_pipe_is_neither_a_buffer_nor_an_image(void **state)
{
    (void)state;
    assert_not_made(CL_INVALID_PIPE_SIZE, clCreatePipe, lw_test.context, 0, 0, 4, NULL);
    assert_not_made(CL_INVALID_PIPE_SIZE, clCreatePipe, lw_test.context, 0, 4, 0, NULL);
    assert_not_made(CL_INVALID_VALUE, clCreatePipe, lw_test.context, CL_MEM_READ_ONLY, 4, 4, NULL);
    assert_not_made(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreatePipe, lw_test.context, 0, 1 << 16, UINT32_MAX, NULL);
    cl_mem pipe = make(clCreatePipe, lw_test.context, 0, 12, 7, NULL), buffer = lw_test_buffer(NULL, 4);
    assert_int_equal(info(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), 12);
    assert_int_equal(info(cl_uint, clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 7);
    size_t room;
    assert_int_equal(clGetPipeInfo(buffer, CL_PIPE_MAX_PACKETS, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clGetImageInfo(pipe, CL_IMAGE_WIDTH, sizeof room, &room, NULL), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clEnqueueReadBuffer(lw_test.queue, pipe, CL_TRUE, 0, 4, &room, NO_EVENTS), CL_INVALID_MEM_OBJECT);

    cl_kernel kernel = lw_test_kernel("kernel void k(read_only pipe int in, global int *out) {}", "-cl-std=CL2.0");
    assert_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &pipe));
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof(cl_mem), &pipe), CL_INVALID_MEM_OBJECT);
    assert_cl(clReleaseMemObject(pipe));
}

static void there_is_one_default_queue_until_it_is_replaced_or_released(void **state)
{
    (void)state;
    cl_command_queue other = on_device(0);
    assert_null(default_queue());
    cl_command_queue first = on_device(CL_QUEUE_ON_DEVICE_DEFAULT);
    assert_ptr_equal(on_device(CL_QUEUE_ON_DEVICE_DEFAULT), first);
    assert_cl(clReleaseCommandQueue(first));
    assert_ptr_equal(default_queue(), first);
    assert_int_equal(clSetDefaultDeviceCommandQueue(lw_test.context, lw_test.device, lw_test.queue),
                     CL_INVALID_COMMAND_QUEUE);
    assert_cl(clSetDefaultDeviceCommandQueue(lw_test.context, lw_test.device, other));
    assert_cl(clReleaseCommandQueue(first));
    assert_ptr_equal(default_queue(), other);
    assert_int_equal(info(cl_uint, clGetCommandQueueInfo, other, CL_QUEUE_SIZE), 4096);
    assert_int_equal(clEnqueueMarkerWithWaitList(other, NO_EVENTS), CL_INVALID_COMMAND_QUEUE);
    assert_cl(clReleaseCommandQueue(other));
    assert_null(default_queue());
}

/* Here for the sanitizers: many threads share the pipe and the family. */
static void children_on_many_threads_fill_a_pipe(void **state)
{
    (void)state;
    enum { CHILDREN = 600, ITEMS = 5 };
    cl_program program = lw_test_program(LW_SOURCE(
                                             kernel void fill(queue_t queue, write_only pipe int out) {
                                                 clk_event_t start = create_user_event(), done;
                                                 enqueue_kernel(queue, 0, ndrange_1D(5), 1, &start, &done, ^{
                                                   int id = get_global_id(0);
                                                   write_pipe(out, &id);
                                                 });
                                                 set_user_event_status(start, CL_COMPLETE);
                                                 release_event(start);
                                             } kernel void drain(read_only pipe int in, global int *sum) {
                                                 for (int id; read_pipe(in, &id) == 0;)
                                                     atomic_add(sum, id);
                                             }),
                                         "-cl-std=CL2.0");
    assert_int_equal(info(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2);
    cl_kernel fill = lw_test_kernel_of(program, "fill");
    assert_int_equal(clSetKernelArg(fill, 0, sizeof(cl_command_queue), &lw_test.queue), CL_INVALID_DEVICE_QUEUE);
    cl_command_queue queue = on_device(0);
    cl_mem pipe = make(clCreatePipe, lw_test.context, 0, sizeof(int), CHILDREN * ITEMS, NULL);
    cl_mem sum = lw_test_buffer(NULL, sizeof(int));
    lw_test_launch(fill, LW_RANGE(CHILDREN), LW_ARG(queue), LW_ARG(pipe));
    lw_test_launch(lw_test_kernel_of(program, "drain"), LW_RANGE(256), LW_ARG(pipe), LW_ARG(sum));
    assert_int_equal(int_at(sum, 0), CHILDREN * 10);
    assert_cl(clReleaseMemObject(pipe));
    assert_cl(clReleaseCommandQueue(queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipe_is_neither_a_buffer_nor_an_image),
        cmocka_unit_test(there_is_one_default_queue_until_it_is_replaced_or_released),
        cmocka_unit_test(children_on_many_threads_fill_a_pipe),
    };
    return run_on_four_units(tests);
}
