/* The order in which commands run. */
#include "api/common.h"

#include <stdatomic.h>

static void an_in_order_queue_holds_everything_behind_a_waiting_command(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(0);
    cl_mem buffer = lw_test_buffer(NULL, sizeof(int));
    cl_event gate = new_user_event();
    store(queue, buffer, 0, 1, gate);
    cl_event second = store(queue, buffer, 0, 2, NULL);
    assert_cl(clFlush(queue));
    assert_int_equal(int_at(buffer, 0), 0);
    assert_int_equal(status_of(second), CL_QUEUED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(queue));
    assert_int_equal(int_at(buffer, 0), 2);
}

static void an_out_of_order_queue_lets_commands_pass_markers_but_not_barriers(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = lw_test_buffer(NULL, 3 * sizeof(int));
    cl_event gate = new_user_event();
    store(queue, buffer, 0, 1, gate);
    cl_event marker = event_of(clEnqueueMarker, queue), passing = store(queue, buffer, 1, 2, NULL);
    assert_cl(clEnqueueBarrier(queue));
    cl_event held = store(queue, buffer, 2, 3, NULL);

    assert_cl(clWaitForEvents(1, &passing));
    assert_holds(buffer, (int[]){0, 2, 0}, 3 * sizeof(int));
    assert_int_equal(status_of(marker), CL_QUEUED);
    assert_int_equal(status_of(held), CL_QUEUED);
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_cl(clFinish(queue));
    assert_holds(buffer, (int[]){1, 2, 3}, 3 * sizeof(int));
}

enum { COMMANDS = 600, QUEUES = 4 };

/* When each command began and ended, on a clock that ticks at each reading. */
static struct span {
    int begin, end;
} spans[COMMANDS];
static atomic_int ticks;

static void CL_CALLBACK note_span(void *number)
{
    struct span *span = &spans[*(int *)number];
    span->begin = ++ticks;
    usleep(span->begin % 7 ? 0 : 100);
    span->end = ++ticks;
}

struct graph {
    struct lw_random random;
    cl_command_queue queues[QUEUES]; /* the odd ones are out of order */
    cl_event events[COMMANDS];
    struct node {
        int queue;
        enum { CALL, MARKER, BARRIER } kind;
        bool follows[COMMANDS]; /* directly, by the specification's rules */
    } nodes[COMMANDS];
};

static void add_node(struct graph *graph, int number)
{
    struct node *node = &graph->nodes[number];
    uint64_t kind = lw_random_below(&graph->random, 12);
    node->kind = kind <= BARRIER ? kind : CALL;
    node->queue = (int)lw_random_below(&graph->random, QUEUES);
    cl_uint count = number ? lw_random_below(&graph->random, 3) : 0;
    cl_event list[2];
    for (cl_uint i = 0; i < count; i++) {
        int earlier = number - 1 - (int)lw_random_below(&graph->random, LW_MIN(number, 30));
        node->follows[earlier] = true;
        list[i] = graph->events[earlier];
    }
    bool waits_for_all = node->queue % 2 == 0 || (node->kind != CALL && count == 0);
    for (int earlier = 0; earlier < number; earlier++)
        if (graph->nodes[earlier].queue == node->queue && (waits_for_all || graph->nodes[earlier].kind == BARRIER))
            node->follows[earlier] = true;

    cl_command_queue queue = graph->queues[node->queue];
    const cl_event *waits = count ? list : NULL;
    if (node->kind == MARKER)
        graph->events[number] = event_of(clEnqueueMarkerWithWaitList, queue, count, waits);
    else if (node->kind == BARRIER)
        graph->events[number] = event_of(clEnqueueBarrierWithWaitList, queue, count, waits);
    else
        graph->events[number] =
            event_of(clEnqueueNativeKernel, queue, note_span, &number, sizeof number, 0, NULL, NULL, count, waits);
}

static void assert_order_kept(const struct graph *graph)
{
    for (int number = 0; number < COMMANDS; number++) {
        int earliest = 0;
        for (int earlier = 0; earlier < number; earlier++)
            if (graph->nodes[number].follows[earlier])
                earliest = LW_MAX(earliest, spans[earlier].end);
        if (graph->nodes[number].kind != CALL)
            spans[number].end = earliest;
        else if (spans[number].begin <= earliest)
            fail_msg("command %d began at %d, but had to wait for %d", number, spans[number].begin, earliest);
    }
}

static void a_random_graph_over_four_queues_keeps_every_order(void **state)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        struct graph *graph = lw_test_allocate(sizeof *graph);
        graph->random.state = seed;
        memset(spans, 0, sizeof spans);
        /* With an odd seed, nothing starts until all is enqueued. */
        cl_event gate = new_user_event();
        for (int i = 0; i < QUEUES; i++) {
            graph->queues[i] = new_queue(i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
            if (seed % 2)
                assert_cl(clEnqueueWaitForEvents(graph->queues[i], 1, &gate));
        }
        for (int number = 0; number < COMMANDS; number++)
            add_node(graph, number);
        assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
        for (int i = 0; i < QUEUES; i++)
            assert_cl(clFinish(graph->queues[i]));
        assert_order_kept(graph);
        lw_test_release(state);
    }
}

static void independent_commands_run_at_once_without_a_flush(void **state)
{
    (void)state;
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    sem_t *arrived = new_semaphore(), *leave = new_semaphore(), *both[] = {arrived, leave};
    cl_event events[COMPUTE_UNITS];
    for (int i = 0; i < COMPUTE_UNITS; i++)
        events[i] = event_of(clEnqueueNativeKernel, queue, post_and_wait, both, sizeof both, 0, NULL, NULL, 0, NULL);
    for (int i = 0; i < COMPUTE_UNITS; i++)
        sem_wait(arrived);
    for (int i = 0; i < COMPUTE_UNITS; i++)
        assert_int_equal(status_of(events[i]), CL_RUNNING);
    for (int i = 0; i < COMPUTE_UNITS; i++)
        sem_post(leave);
    assert_cl(clFinish(queue));
}

/* The driver holds back an application that runs far ahead, but not while the queue waits for that application. */
static void any_number_of_commands_may_wait_for_the_application(void **state)
{
    (void)state;
    enum { LAUNCHES = 3000 };
    cl_kernel kernel = lw_test_kernel("kernel void k(global int *n, int i) { *n += *n == i; }", NULL);
    cl_mem count = lw_test_buffer(NULL, sizeof(int));
    assert_cl(clSetKernelArg(kernel, 0, sizeof count, &count));
    cl_event gate = new_user_event();
    sem_t *both[] = {new_semaphore(), new_semaphore()};
    for (int round = 0; round < 2; round++) {
        assert_cl(round
                      ? clEnqueueNativeKernel(lw_test.queue, post_and_wait, both, sizeof both, 0, NULL, NULL, NO_EVENTS)
                      : clEnqueueWaitForEvents(lw_test.queue, 1, &gate));
        for (int i = round * LAUNCHES; i < (round + 1) * LAUNCHES; i++) {
            assert_cl(clSetKernelArg(kernel, 1, sizeof i, &i));
            assert_cl(clEnqueueTask(lw_test.queue, kernel, NO_EVENTS));
        }
        assert_cl(round ? sem_post(both[1]) : clSetUserEventStatus(gate, CL_COMPLETE));
        assert_int_equal(int_at(count, 0), (round + 1) * LAUNCHES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_in_order_queue_holds_everything_behind_a_waiting_command),
        cmocka_unit_test(an_out_of_order_queue_lets_commands_pass_markers_but_not_barriers),
        cmocka_unit_test(a_random_graph_over_four_queues_keeps_every_order),
        cmocka_unit_test(independent_commands_run_at_once_without_a_flush),
        cmocka_unit_test(any_number_of_commands_may_wait_for_the_application),
    };
    return run_on_four_units(tests);
}
