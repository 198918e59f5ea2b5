/* Many threads of the application in the driver at once. */
#include "api/common.h"

#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 16, ROUNDS = 40, ITEMS = 1 << 15 };

/* cmocka's assertions belong to the main thread. */
static atomic_int failed_line;
#define require(condition) ((condition) ? (void)0 : (void)(failed_line = __LINE__))
#define require_cl(call) require((call) == CL_SUCCESS)

static void in_threads(void *(*function)(void *), void *data, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes)
        assert_int_equal(pthread_attr_setstacksize(&attributes, stack_bytes), 0);
    failed_line = 0;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, function, data), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
    if (failed_line)
        fail_msg("a thread failed in line %d", failed_line);
}

static const char *source = "kernel void add(global int *x, int n) { x[get_global_id(0)] += n * get_global_id(0); }";

static void add_and_check(cl_context context, cl_command_queue queue, cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem buffer = clCreateBuffer(context, 0, ITEMS * sizeof(int), NULL, NULL);
    require_cl(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    for (int round = 1; round <= ROUNDS; round++) {
        size_t items = round % 2 ? ITEMS : 17;
        cl_event filled = NULL, added = NULL;
        require_cl(clEnqueueFillBuffer(queue, buffer, &round, sizeof round, 0, items * sizeof round, 0, NULL, &filled));
        require_cl(clSetKernelArg(kernel, 1, sizeof round, &round));
        require_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 1, &filled, &added));
        int *sums =
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, items * sizeof round, 1, &added, NULL, NULL);
        for (size_t i = 0; i < items; i += 16)
            require(sums && sums[i] == round * ((int)i + 1));
        require_cl(clEnqueueUnmapMemObject(queue, buffer, sums, NO_EVENTS));
        require_cl(clReleaseEvent(filled));
        require_cl(clReleaseEvent(added));
    }
    require_cl(clFinish(queue));
    require_cl(clReleaseMemObject(buffer));
    require_cl(clReleaseKernel(kernel));
}

static void *use_own_objects(void *unused)
{
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require_cl(clGetPlatformIDs(1, &platform, NULL));
    require_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require_cl(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    add_and_check(context, queue, program);
    require_cl(clReleaseProgram(program));
    require_cl(clReleaseCommandQueue(queue));
    require_cl(clReleaseContext(context));
    return unused;
}

static void threads_with_contexts_of_their_own(void **state)
{
    (void)state;
    in_threads(use_own_objects, NULL, 0);
}

static void threads_with_small_stacks(void **state)
{
    (void)state;
    in_threads(use_own_objects, NULL, 128 << 10);
}

struct shared {
    cl_command_queue queue;
    cl_program program;
};

static void *use_shared_objects(void *data)
{
    const struct shared *shared = data;
    add_and_check(lw_test.context, shared->queue, shared->program);
    return NULL;
}

static void threads_that_share_a_queue_and_a_program(void **state)
{
    (void)state;
    for (cl_command_queue_properties flags = 0; flags <= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; flags++)
        in_threads(use_shared_objects, &(struct shared){new_queue(flags), lw_test_program(source, NULL)}, 0);
}

struct race {
    pthread_barrier_t start;
    cl_event gates[ROUNDS], markers[ROUNDS];
    atomic_int winners;
    sem_t *calls;
};

static void *set_watch_and_wait(void *data)
{
    struct race *race = data;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&race->start);
        require_cl(clSetEventCallback(race->markers[round], CL_COMPLETE, post_semaphore, race->calls));
        race->winners += clSetUserEventStatus(race->gates[round], CL_COMPLETE) == CL_SUCCESS;
        require_cl(clWaitForEvents(1, &race->markers[round]));
    }
    return NULL;
}

static void one_thread_sets_an_event_and_all_hear_of_it(void **state)
{
    (void)state;
    struct race race = {.calls = new_semaphore()};
    pthread_barrier_init(&race.start, NULL, THREADS);
    for (int round = 0; round < ROUNDS; round++) {
        race.gates[round] = new_user_event();
        race.markers[round] = event_of(clEnqueueMarkerWithWaitList, lw_test.queue, 1, &race.gates[round]);
    }
    in_threads(set_watch_and_wait, &race, 0);
    pthread_barrier_destroy(&race.start);
    assert_int_equal(race.winners, ROUNDS);
    for (int i = 0; i < ROUNDS * THREADS; i++)
        sem_wait(race.calls);
    assert_int_equal(sem_trywait(race.calls), -1);
}

static atomic_int destructor_calls;

static void CL_CALLBACK count_destructor_call(cl_mem memory, void *unused)
{
    (void)memory, (void)unused;
    destructor_calls++;
}

static void *hold_and_let_go(void *buffer)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, NULL);
        void *mapped = clEnqueueMapBuffer(lw_test.queue, buffer, CL_TRUE, CL_MAP_READ, round, 1, NO_EVENTS, NULL);
        void *shared = clSVMAlloc(lw_test.context, 0, 1 + round, 0);
        require_cl(clSetMemObjectDestructorCallback(buffer, count_destructor_call, NULL));
        require_cl(clEnqueueSVMFree(lw_test.queue, 1, &shared, NULL, NULL, NO_EVENTS));
        require_cl(clEnqueueUnmapMemObject(lw_test.queue, buffer, mapped, NO_EVENTS));
        require_cl(clReleaseMemObject(part));
    }
    return NULL;
}

static void counts_stay_exact_on_a_shared_buffer(void **state)
{
    (void)state;
    cl_mem buffer = make(clCreateBuffer, lw_test.context, 0, ROUNDS, NULL);
    in_threads(hold_and_let_go, buffer, 0);
    assert_cl(clFinish(lw_test.queue));
    assert_int_equal(info(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
    assert_int_equal(destructor_calls, 0);
    assert_cl(clReleaseMemObject(buffer));
    assert_int_equal(destructor_calls, THREADS * ROUNDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_with_contexts_of_their_own),
        cmocka_unit_test(threads_with_small_stacks),
        cmocka_unit_test(threads_that_share_a_queue_and_a_program),
        cmocka_unit_test(one_thread_sets_an_event_and_all_hear_of_it),
        cmocka_unit_test(counts_stay_exact_on_a_shared_buffer),
    };
    return run_on_four_units(tests);
}
