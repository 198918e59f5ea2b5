/* In which order threads take the steps of a loop, on a made-up machine of two sockets. */
#include "runtime/launch/tiling.h"
#include "runtime/pool/chunks.h"
#include "runtime/pool/workers.h"
#include "scheduling/machines.h"
#include "support/test.h"

#include <pthread.h>
#include <unistd.h>

enum { UNITS = 256, CORES = 128, STEPS = 1000 };

static struct lw_chunks new_round(unsigned cores, uint64_t first, uint64_t count, bool is_backwards)
{
    static struct lw_mark marks[2 * UNITS];
    static uint16_t round;
    const struct lw_branch *top = lw_branch_around(lw_team_tree(&lw_root_device()->team), 0, cores);
    return (struct lw_chunks){top, marks, ++round, is_backwards, first, count, 3};
}

static void each_step_is_dealt_once_in_either_direction(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 16; round++) {
        unsigned cores = 1 << round / 2, times[STEPS] = {0}, first = 1 + 20 * (round / 4);
        bool is_backwards = round % 2;
        struct lw_chunks chunks = new_round(cores, first, STEPS, is_backwards);
        struct lw_taker taker = lw_chunks_taker(&chunks, 11 * round);
        taker.keeps_to_node = false;
        assert_false(lw_chunks_are_gone(&chunks));
        for (uint64_t edge = is_backwards ? STEPS : first; lw_chunks_take(&chunks, &taker);) {
            if (cores == 1)
                assert_int_equal(is_backwards ? taker.end : taker.first, edge);
            edge = is_backwards ? taker.first : taker.end;
            for (uint64_t step = taker.first; step < taker.end; step++)
                times[step]++;
        }
        assert_true(lw_chunks_are_gone(&chunks));
        for (unsigned step = 0; step < STEPS; step++)
            assert_int_equal(times[step], step >= first);
    }
}

static void a_thread_takes_from_its_core_then_its_cache_then_its_node(void **state)
{
    (void)state;
    enum { PART = 10, CORES_PER_CACHE = 8, CORES_PER_NODE = 64 };
    for (unsigned core = 0; core < CORES; core += 9) {
        struct lw_chunks chunks = new_round(CORES, 0, CORES * PART, false);
        struct lw_taker taker = lw_chunks_taker(&chunks, 2 * core + core % 2);
        for (uint64_t taken = 0; taken < CORES * PART; taken += taker.end - taker.first) {
            if (taken == CORES_PER_NODE * PART) {
                assert_false(lw_chunks_take(&chunks, &taker));
                taker.keeps_to_node = false;
            }
            assert_true(lw_chunks_take(&chunks, &taker));
            uint64_t parts = taken / PART;
            uint64_t cores = parts < 1                 ? 1
                             : parts < CORES_PER_CACHE ? CORES_PER_CACHE
                             : parts < CORES_PER_NODE  ? CORES_PER_NODE
                                                       : CORES;
            assert_int_equal(taker.first / PART / cores, core / cores);
        }
    }
}

static void launches_that_know_no_groups_alternate(void **state)
{
    (void)state;
    const struct lw_code groupless = {.groupless = 1}, grouped = {0}, waiting = {.groupless = 1, .waits = 1};
    const struct lw_kernel_info plain = {0}, counting = {.uses = LW_USES_ATOMICS};
    assert_false(lw_runs_backwards(&grouped, &plain));
    assert_true(lw_runs_backwards(&groupless, &plain));
    assert_false(lw_runs_backwards(&groupless, &plain));
    assert_false(lw_runs_backwards(&groupless, &counting));
    assert_false(lw_runs_backwards(&waiting, &plain));
    assert_true(lw_runs_backwards(&groupless, &plain));
}

struct beginning {
    pthread_t leader;
    uint64_t step; /* the first that the leader runs, plus one */
    atomic_bool has_first_ended, has_other_begun_early;
};

static void note_beginning(void *data, uint64_t first, uint64_t end)
{
    (void)end;
    struct beginning *beginning = data;
    if (pthread_equal(pthread_self(), beginning->leader) && !beginning->step)
        beginning->step = first + 1;
    if (first == 0) {
        usleep(20000);
        beginning->has_first_ended = true;
    } else if (!beginning->has_first_ended) {
        beginning->has_other_begun_early = true;
    }
}

static void share(struct beginning *beginning, struct lw_loop loop)
{
    *beginning = (struct beginning){.leader = pthread_self()};
    loop.run = note_beginning;
    loop.data = beginning;
    lw_workers_share(&(struct lw_task){.team = &lw_root_device()->team}, &loop);
}

static void the_leader_begins_with_the_first_step_if_asked(void **state)
{
    (void)state;
    struct beginning beginning;
    share(&beginning,
          (struct lw_loop){
              .count = STEPS, .nanoseconds = LW_UNKNOWN_COST, .is_backwards = true, .leads_with_first = true});
    assert_int_equal(beginning.step, 1);
}

static void the_first_step_ends_before_any_other_begins_if_asked(void **state)
{
    (void)state;
    for (int round = 0; round < 4; round++) {
        struct beginning beginning;
        share(&beginning, (struct lw_loop){.count = STEPS,
                                           .nanoseconds = round & 1 ? LW_UNKNOWN_COST : 1,
                                           .is_guess = true,
                                           .ends_first_alone = true,
                                           .is_ordered = round & 2});
        assert_true(beginning.has_first_ended);
        assert_false(beginning.has_other_begun_early);
    }
}

struct chain {
    _Atomic uint64_t ended, longest_chunk;
};

static void follow_the_step_before(void *data, uint64_t first, uint64_t end)
{
    struct chain *chain = data;
    do
        usleep(100);
    while (chain->ended != first);
    chain->longest_chunk = LW_MAX(chain->longest_chunk, end - first);
    chain->ended = end;
}

/* A thread with several would keep all later threads from their first. */
static void steps_that_wait_for_the_one_before_are_dealt_singly_and_in_order(void **state)
{
    (void)state;
    static struct lw_team eight = {.units = {0, 8}};
    struct chain chain = {0};
    lw_workers_share(&(struct lw_task){.team = &eight}, &(struct lw_loop){.run = follow_the_step_before,
                                                                          .data = &chain,
                                                                          .count = 200,
                                                                          .nanoseconds = LW_UNKNOWN_COST,
                                                                          .is_ordered = true});
    assert_int_equal(chain.ended, 200);
    assert_int_equal(chain.longest_chunk, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_dealt_once_in_either_direction),
        cmocka_unit_test(a_thread_takes_from_its_core_then_its_cache_then_its_node),
        cmocka_unit_test(launches_that_know_no_groups_alternate),
        cmocka_unit_test(the_leader_begins_with_the_first_step_if_asked),
        cmocka_unit_test(the_first_step_ends_before_any_other_begins_if_asked),
        cmocka_unit_test(steps_that_wait_for_the_one_before_are_dealt_singly_and_in_order),
    };
    become_two_sockets();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
