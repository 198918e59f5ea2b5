/* In which order threads take tiles, and what idle ones do beforehand. */
#include "programs/common.h"

#include "cpu/host.h"
#include "runtime/launch/tiling.h"
#include "runtime/objects/memory.h"
#include "runtime/schedule/chunks.h"
#include "runtime/schedule/workers.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { STEPS = 1000, PAGE = 4096 };

static void each_step_is_dealt_once_in_either_direction(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 8; round++) {
        static struct lw_chunks chunks;
        unsigned threads = 1 + round / 2, times[STEPS] = {0};
        bool is_backwards = round % 2;
        lw_chunks_init(&chunks, 1, STEPS, 3, threads, is_backwards);
        struct lw_taker taker = lw_chunks_taker(&chunks);
        for (uint64_t edge = is_backwards ? STEPS : 1; lw_chunks_take(&chunks, &taker);) {
            if (threads == 1)
                assert_int_equal(is_backwards ? taker.end : taker.first, edge);
            edge = is_backwards ? taker.first : taker.end;
            for (uint64_t step = taker.first; step < taker.end; step++)
                times[step]++;
        }
        for (unsigned step = 0; step < STEPS; step++)
            assert_int_equal(times[step], step > 0);
    }
}

static void launches_that_know_no_groups_alternate(void **state)
{
    (void)state;
    const struct lw_code groupless = {.groupless = 1}, grouped = {0}, waiting = {.groupless = 1, .waits = 1};
    const struct lw_kernel_info plain = {0}, counting = {.uses = LW_USES_ATOMICS};
    assert_false(lw_turns_back(&grouped, &plain));
    assert_true(lw_turns_back(&groupless, &plain));
    assert_false(lw_turns_back(&groupless, &plain));
    assert_false(lw_turns_back(&groupless, &counting));
    assert_false(lw_turns_back(&waiting, &plain));
    assert_true(lw_turns_back(&groupless, &plain));
}

struct beginning {
    pthread_t leader;
    uint64_t step; /* the first that the leader runs, plus one */
};

static void note_beginning(void *data, uint64_t first, uint64_t end)
{
    (void)end;
    struct beginning *beginning = data;
    if (pthread_equal(pthread_self(), beginning->leader) && !beginning->step)
        beginning->step = first + 1;
}

/* A thread otherwise begins with the range of its core. */
static void the_first_group_begins_at_once_on_every_core(void **state)
{
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    for (int core = 0; core < CPU_SETSIZE; core++) {
        struct beginning beginning = {.leader = pthread_self()};
        struct lw_loop loop = {.run = note_beginning,
                               .data = &beginning,
                               .count = STEPS,
                               .nanoseconds = LW_UNKNOWN_COST,
                               .leads_with_first = true};
        if (!CPU_ISSET(core, &all))
            continue;
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
        lw_workers_share(&(struct lw_task){.threads = 2}, &loop);
        assert_int_equal(beginning.step, 1);
    }
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static void a_new_buffer_gets_its_pages_unasked_and_keeps_its_zeros(void **state)
{
    (void)state;
    enum { BYTES = 40 << 20, MOST_MILLISECONDS = 20000 };
    if (lw_host()->threads < 2 || lw_host()->memory < 32ULL * BYTES || madvise(NULL, 0, MADV_POPULATE_WRITE) != 0)
        skip();
    cl_int status;
    cl_mem buffer = clCreateBuffer(lw_test.context, 0, BYTES, NULL, &status);
    assert_cl(status);
    unsigned char *middle = buffer->data + BYTES / 2, is_there = 0;
    for (int waited = 0; !(is_there & 1); waited++, usleep(1000)) {
        assert_true(waited < MOST_MILLISECONDS);
        assert_int_equal(mincore(middle - (uintptr_t)middle % PAGE, PAGE, &is_there), 0);
    }
    assert_int_equal(*middle, 0);
    assert_cl(clReleaseMemObject(buffer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_dealt_once_in_either_direction),
        cmocka_unit_test(launches_that_know_no_groups_alternate),
        cmocka_unit_test(a_new_buffer_gets_its_pages_unasked_and_keeps_its_zeros),
        cmocka_unit_test(the_first_group_begins_at_once_on_every_core),
    };
    return lw_test_run(tests);
}
