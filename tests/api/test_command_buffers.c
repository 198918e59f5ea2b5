/* Command buffers, and updates of their launches. */
#include "api/common.h"
#include "api/entry_points.h"

#include <pthread.h>

#define create call(clCreateCommandBufferKHR, create_command_buffer)
#define finalize call(clFinalizeCommandBufferKHR, finalize_command_buffer)
#define enqueue call(clEnqueueCommandBufferKHR, enqueue_command_buffer)
#define record_launch call(clCommandNDRangeKernelKHR, command_nd_range_kernel)
#define record_barrier call(clCommandBarrierWithWaitListKHR, command_barrier)
#define record_fill call(clCommandFillBufferKHR, command_fill_buffer)
#define NO_POINTS 0, NULL, NULL, NULL

enum { ITEMS = 70, MUTABLE = CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR };

static const char ADD[] = "kernel void k(global int *a, int n) { a[get_global_id(0)] += n; }";

static void release_commands(void *commands)
{
    assert_cl(call(clReleaseCommandBufferKHR, release_command_buffer)(commands));
}

static cl_command_buffer_khr new_commands(cl_bitfield flags)
{
    cl_properties properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
    return lw_test_own(make(create, 1, &lw_test.queue, properties), release_commands);
}

static cl_uint state_of(cl_command_buffer_khr commands)
{
    return info(cl_uint, call(clGetCommandBufferInfoKHR, get_command_buffer_info), commands,
                CL_COMMAND_BUFFER_STATE_KHR);
}

static void set_arguments(cl_kernel kernel, cl_mem buffer, int number)
{
    assert_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    assert_cl(clSetKernelArg(kernel, 1, sizeof number, &number));
}

static cl_mutable_command_khr add_launch(cl_command_buffer_khr commands, cl_kernel kernel, size_t items)
{
    cl_mutable_command_khr command = NULL;
    assert_cl(record_launch(commands, NULL, NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL, &command));
    return command;
}

static void replay(cl_command_buffer_khr commands)
{
    assert_cl(enqueue(0, NULL, commands, NO_EVENTS));
}

static cl_int update(cl_command_buffer_khr commands, cl_uint count, const struct lw_dispatch_config *configs)
{
    cl_uint types[] = {LW_DISPATCH_CONFIG, LW_DISPATCH_CONFIG, LW_DISPATCH_CONFIG};
    const void *list[LW_COUNT(types)];
    for (cl_uint i = 0; i < count; i++)
        list[i] = &configs[i];
    return call(clUpdateMutableCommandsKHR, update_mutable_commands)(commands, count, types, list);
}

/* Changes the second argument of ADD. */
#define NUMBER(number) \
    .argument_count = 1, .arguments = &(cl_mutable_dispatch_arg_khr) \
    { \
        1, sizeof(int), &(int) \
        { \
            number \
        } \
    }

static void each_kind_of_command_runs_in_its_order_at_every_replay(void **state)
{
    (void)state;
    cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem a = lw_test_buffer(NULL, 32), b = lw_test_buffer(NULL, 32), images[2];
    for (int i = 0; i < 2; i++)
        images[i] = keep_memory(make(clCreateImage2D, lw_test.context, 0, &format, 2, 2, 0, NULL));
    const size_t zero[3] = {0}, pair[] = {2, 1, 1}, square[] = {2, 2, 1};
    cl_command_buffer_khr commands = new_commands(0);
    cl_kernel kernel = lw_test_kernel(ADD, NULL);
    set_arguments(kernel, a, 10);
    cl_sync_point_khr point = 0;
    assert_cl(record_fill(commands, NULL, NULL, a, &(int){1}, 4, 0, 4, 0, NULL, &point, NULL));
    assert_cl(record_barrier(commands, NULL, NULL, 1, &point, NULL, NULL));
    add_launch(commands, kernel, 2);
    assert_cl(call(clCommandFillImageKHR, command_fill_image)(commands, NULL, NULL, images[1], (int[4]){7}, zero,
                                                              square, NO_POINTS));
    assert_cl(call(clCommandCopyBufferToImageKHR, command_copy_buffer_to_image)(commands, NULL, NULL, a, images[0], 0,
                                                                                zero, pair, NO_POINTS));
    assert_cl(call(clCommandCopyImageKHR, command_copy_image)(commands, NULL, NULL, images[0], images[1], zero,
                                                              (size_t[]){0, 1, 0}, pair, NO_POINTS));
    assert_cl(call(clCommandCopyImageToBufferKHR, command_copy_image_to_buffer)(commands, NULL, NULL, images[1], b,
                                                                                zero, square, 0, NO_POINTS));
    assert_cl(call(clCommandCopyBufferKHR, command_copy_buffer)(commands, NULL, NULL, b, b, 12, 16, 4, NO_POINTS));
    assert_cl(call(clCommandCopyBufferRectKHR, command_copy_buffer_rect)(
        commands, NULL, NULL, a, b, zero, (size_t[]){4, 2, 0}, (size_t[]){4, 2, 1}, 4, 0, 8, 0, NO_POINTS));
    char *text = lw_test_allocate(8);
    assert_cl(call(clCommandSVMMemFillKHR, command_svm_mem_fill)(commands, NULL, NULL, text, "ab", 2, 4, NO_POINTS));
    assert_cl(call(clCommandSVMMemcpyKHR, command_svm_memcpy)(commands, NULL, NULL, text + 4, text + 1, 3, NO_POINTS));
    assert_cl(finalize(commands));
    assert_int_equal(int_at(a, 0), 0);

    set_arguments(kernel, b, 99);
    for (int sum = 10; sum <= 30; sum += 10) {
        replay(commands);
        assert_holds(b, (int[]){7, 7, 11, sum, sum, 11, 0, sum}, 32);
    }
    assert_string_equal(text, "ababbab");
}

static void a_replay_is_one_command_and_outlives_its_objects(void **state)
{
    (void)state;
    int *values = lw_test_allocate(ITEMS * sizeof *values);
    cl_mem buffer = make(clCreateBuffer, lw_test.context, CL_MEM_USE_HOST_PTR, ITEMS * sizeof *values, values);
    cl_kernel kernel = make(clCreateKernel, lw_test_program(ADD, NULL), "k");
    cl_command_queue first = make(clCreateCommandQueue, lw_test.context, lw_test.device, 0);
    cl_command_buffer_khr commands = make(create, 1, &first, NULL);
    set_arguments(kernel, buffer, 5);
    assert_cl(record_launch(commands, NULL, NULL, kernel, 1, NULL, &(size_t){ITEMS}, NULL, NO_POINTS));
    assert_cl(finalize(commands));
    assert_cl(clReleaseKernel(kernel));
    assert_cl(clReleaseMemObject(buffer));
    assert_cl(clReleaseCommandQueue(first));

    cl_command_queue other = new_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = new_user_event(), event = event_of(enqueue, 1, &other, commands, 1, &gate);
    release_commands(commands);
    assert_int_equal(values[0], 0);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clWaitForEvents(1, &event));
    assert_int_equal(values[ITEMS - 1], 5);
    assert_int_equal(info(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
                     CL_COMMAND_COMMAND_BUFFER_KHR);
    assert_ptr_equal(info(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE), other);
}

static void an_update_changes_later_replays_only(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, ITEMS * sizeof(int));
    cl_kernel kernel = lw_test_kernel(ADD, NULL);
    cl_command_buffer_khr commands = new_commands(MUTABLE);
    set_arguments(kernel, buffer, 1);
    cl_mutable_command_khr command = add_launch(commands, kernel, 2);
    assert_cl(finalize(commands));
    cl_event gate = new_user_event();
    assert_cl(enqueue(0, NULL, commands, 1, &gate, NULL));
    struct lw_dispatch_config configs[] = {{command, NUMBER(99)},
                                           {command, .offset = &(size_t){1}, .global = &(size_t){ITEMS - 2}},
                                           {command, NUMBER(10)}};
    assert_cl(update(commands, 3, configs));
    replay(commands);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_holds(buffer, (int[]){1, 11, 10}, 3 * sizeof(int));
    assert_int_equal(int_at(buffer, ITEMS - 2), 10);
    assert_int_equal(int_at(buffer, ITEMS - 1), 0);
    assert_int_equal(info(size_t, call(clGetMutableCommandInfoKHR, get_mutable_command_info), command,
                          CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR),
                     ITEMS - 2);
}

static void a_wrong_update_changes_nothing(void **state)
{
    (void)state;
    cl_mem buffer = lw_test_buffer(NULL, ITEMS * sizeof(int));
    cl_kernel kernel = lw_test_kernel(ADD, "-cl-std=CL3.0");
    cl_command_buffer_khr commands = new_commands(MUTABLE), fixed = new_commands(0);
    set_arguments(kernel, buffer, 1);
    cl_mutable_command_khr first = add_launch(commands, kernel, 4), second = add_launch(commands, kernel, 4),
                           foreign = add_launch(fixed, kernel, 4), narrow;
    cl_properties only_size[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, 0};
    assert_cl(record_launch(commands, NULL, only_size, kernel, 1, NULL, &(size_t){4}, NULL, 0, NULL, NULL, &narrow));
    assert_int_equal(update(commands, 1, &(struct lw_dispatch_config){first, NUMBER(2)}), CL_INVALID_OPERATION);
    assert_cl(finalize(commands));
    assert_cl(finalize(fixed));
    assert_int_equal(update(fixed, 1, &(struct lw_dispatch_config){foreign, NUMBER(2)}), CL_INVALID_OPERATION);

    const struct {
        cl_int code;
        struct lw_dispatch_config config;
    } wrongs[] = {
        {CL_INVALID_MUTABLE_COMMAND_KHR, {.command = foreign}},
        {CL_INVALID_MUTABLE_COMMAND_KHR, {.command = NULL}},
        {CL_INVALID_OPERATION, {narrow, NUMBER(2)}},
        {CL_INVALID_OPERATION, {second, .dimensions = 2}},
        {CL_INVALID_OPERATION, {second, .local = &(size_t){3}}},
        {CL_INVALID_WORK_GROUP_SIZE, {second, .local = &(size_t){0}}},
        {CL_INVALID_GLOBAL_OFFSET, {second, .offset = &(size_t){SIZE_MAX}}},
        {CL_INVALID_VALUE, {second, .pointer_count = 1}},
        {CL_INVALID_ARG_SIZE, {second, .argument_count = 1, .arguments = &(cl_mutable_dispatch_arg_khr){1, 1, ""}}},
    };
    for (size_t i = 0; i < LW_COUNT(wrongs); i++)
        assert_int_equal(update(commands, 2, (struct lw_dispatch_config[]){{first, NUMBER(100)}, wrongs[i].config}),
                         wrongs[i].code);
    replay(commands);
    assert_int_equal(int_at(buffer, 3), 3);
}

static void arguments_may_come_after_the_recording(void **state)
{
    (void)state;
    cl_kernel kernel = lw_test_kernel(ADD, NULL);
    assert_int_equal(record_launch(new_commands(0), NULL, NULL, kernel, 1, NULL, &(size_t){1}, NULL, NO_POINTS),
                     CL_INVALID_KERNEL_ARGS);
    cl_command_buffer_khr commands = new_commands(MUTABLE);
    cl_mutable_command_khr command = add_launch(commands, kernel, 1);
    assert_int_equal(state_of(commands), CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
    assert_cl(finalize(commands));
    assert_cl(update(commands, 1, &(struct lw_dispatch_config){command, NUMBER(6)}));
    assert_int_equal(state_of(commands), CL_COMMAND_BUFFER_STATE_FINALIZED_KHR);
    assert_int_equal(enqueue(0, NULL, commands, NO_EVENTS), CL_INVALID_OPERATION);

    int *value = lw_test_allocate(sizeof *value);
    assert_cl(update(commands, 1,
                     &(struct lw_dispatch_config){command, .pointer_count = 1,
                                                  .pointers = &(cl_mutable_dispatch_arg_khr){0, 0, value}}));
    assert_int_equal(state_of(commands), CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
    replay(commands);
    assert_cl(clFinish(lw_test.queue));
    assert_int_equal(*value, 6);
}

static void wrong_recordings_are_refused(void **state)
{
    (void)state;
    cl_command_buffer_khr commands = new_commands(0);
    cl_mem buffer = lw_test_buffer(NULL, 4);
    cl_mutable_command_khr handle;
    assert_not_made(CL_INVALID_VALUE, create, 2, (cl_command_queue[]){lw_test.queue, lw_test.queue}, NULL);
    assert_not_made(CL_INVALID_VALUE, create, 1, &lw_test.queue, (cl_properties[]){CL_COMMAND_BUFFER_FLAGS_KHR, 64, 0});
    assert_int_equal(record_barrier(NULL, NULL, NULL, NO_POINTS), CL_INVALID_COMMAND_BUFFER_KHR);
    assert_int_equal(record_barrier(commands, lw_test.queue, NULL, NO_POINTS), CL_INVALID_COMMAND_QUEUE);
    assert_int_equal(record_barrier(commands, NULL, NULL, 1, &(cl_sync_point_khr){1}, NULL, NULL),
                     CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    assert_int_equal(record_barrier(commands, NULL, NULL, 0, NULL, NULL, &handle), CL_INVALID_VALUE);
    assert_int_equal(record_fill(commands, NULL, NULL, buffer, "x", 1, 0, 5, NO_POINTS), CL_INVALID_VALUE);
    assert_int_equal(enqueue(0, NULL, commands, NO_EVENTS), CL_INVALID_OPERATION);
    assert_cl(finalize(commands));
    assert_int_equal(finalize(commands), CL_INVALID_OPERATION);
    assert_int_equal(record_barrier(commands, NULL, NULL, NO_POINTS), CL_INVALID_OPERATION);
    replay(commands);
    assert_int_equal(int_at(buffer, 0), 0);
}

enum { THREADS = 3, ROUNDS = 100 };

struct player {
    cl_command_buffer_khr commands;
    cl_mutable_command_khr command;
    cl_command_queue queue;
    pthread_t thread;
    cl_int status;
};

static void *play(void *data)
{
    struct player *player = data;
    for (int round = 0; round < ROUNDS; round++) {
        player->status |= update(player->commands, 1, &(struct lw_dispatch_config){player->command, NUMBER(3)});
        player->status |= enqueue(1, &player->queue, player->commands, NO_EVENTS);
    }
    player->status |= clFinish(player->queue);
    return NULL;
}

/* The loop hides the kernel's cost, so each replay plans its launch again. */
static void threads_may_update_and_replay_one_buffer_at_once(void **state)
{
    (void)state;
    cl_mem sum = lw_test_buffer(NULL, sizeof(int));
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *sum, int n) { while (n--) atomic_inc(sum); }", NULL);
    cl_command_buffer_khr commands = new_commands(MUTABLE);
    set_arguments(kernel, sum, 2);
    add_launch(commands, kernel, ITEMS);
    cl_mutable_command_khr command = add_launch(commands, kernel, ITEMS);
    assert_cl(finalize(commands));
    struct player players[THREADS];
    for (int i = 0; i < THREADS; i++) {
        players[i] =
            (struct player){commands, command, .queue = new_queue(i ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
        assert_int_equal(pthread_create(&players[i].thread, NULL, play, &players[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(players[i].thread, NULL);
        assert_cl(players[i].status);
    }
    assert_int_equal(int_at(sum, 0), THREADS * ROUNDS * ITEMS * 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_command_runs_in_its_order_at_every_replay),
        cmocka_unit_test(a_replay_is_one_command_and_outlives_its_objects),
        cmocka_unit_test(an_update_changes_later_replays_only),
        cmocka_unit_test(a_wrong_update_changes_nothing),
        cmocka_unit_test(arguments_may_come_after_the_recording),
        cmocka_unit_test(wrong_recordings_are_refused),
        cmocka_unit_test(threads_may_update_and_replay_one_buffer_at_once),
    };
    return run_on_four_units(tests);
}
