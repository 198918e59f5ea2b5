/* The real pool, with a thread for each unit of a made-up machine. Nothing is timed: in each loop, every thread waits
 * in its first chunk until all that should come are there. */
#include "guest/guest.h"
#include "runtime/objects/device.h"
#include "runtime/pool/chunks.h"
#include "runtime/pool/layout.h"
#include "runtime/pool/workers.h"
#include "scheduling/counting.h"
#include "scheduling/machines.h"

#include <pthread.h>

enum { MOST_UNITS = 256, LINES = 1 << 14, ROUNDS = 4 };

/* Of one loop. Relaxed, so that counting hides no race from ThreadSanitizer. */
static struct {
    atomic_uint changes[LINES]; /* by cache line */
    atomic_uint locks, wakes[MOST_UNITS];
} counts;

static _Thread_local unsigned own_unit;

static unsigned add_one(atomic_uint *count)
{
    return atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

static unsigned take(atomic_uint *count)
{
    return atomic_exchange_explicit(count, 0, memory_order_relaxed);
}

void count_change(const volatile void *word)
{
    add_one(&counts.changes[((uintptr_t)word / LW_CACHE_LINE * 0x9e3779b97f4a7c15 >> 40) % LINES]);
}

void count_lock(void)
{
    add_one(&counts.locks);
}

void count_wake(void)
{
    add_one(&counts.wakes[own_unit]);
}

struct lw_taker __real_lw_chunks_taker(const struct lw_chunks *chunks, unsigned unit);

struct lw_taker __wrap_lw_chunks_taker(const struct lw_chunks *chunks, unsigned unit)
{
    own_unit = unit;
    return __real_lw_chunks_taker(chunks, unit);
}

struct meeting {
    pthread_barrier_t all_there;
    unsigned number;
    _Atomic uint64_t first_step[MOST_UNITS]; /* plus one */
    _Atomic uint64_t steps;
    unsigned locks, wakes, most_wakes, most_changes; /* by one thread, and of one line */
};

static void meet(void *data, uint64_t first, uint64_t end)
{
    struct meeting *meeting = data;
    static _Thread_local unsigned last_met;
    if (last_met != meeting->number) {
        last_met = meeting->number;
        atomic_store_explicit(&meeting->first_step[own_unit], first + 1, memory_order_relaxed);
        pthread_barrier_wait(&meeting->all_there);
    }
    atomic_fetch_add_explicit(&meeting->steps, end - first, memory_order_relaxed);
}

static void hold_meeting(struct meeting *meeting, unsigned threads, struct lw_loop loop)
{
    static unsigned meetings;
    *meeting = (struct meeting){.number = ++meetings};
    pthread_barrier_init(&meeting->all_there, NULL, threads);
    loop.run = meet;
    loop.data = meeting;
    lw_workers_share(&(struct lw_task){.team = &lw_root_device()->team}, &loop);
    pthread_barrier_destroy(&meeting->all_there);
    assert_int_equal(meeting->steps, loop.count);
    meeting->locks = take(&counts.locks);
    for (unsigned unit = 0; unit < MOST_UNITS; unit++) {
        unsigned wakes = take(&counts.wakes[unit]);
        meeting->wakes += wakes;
        meeting->most_wakes = LW_MAX(meeting->most_wakes, wakes);
    }
    for (unsigned line = 0; line < LINES; line++) {
        unsigned changes = take(&counts.changes[line]);
        meeting->most_changes = LW_MAX(meeting->most_changes, changes);
    }
}

static struct lw_loop long_loop(uint64_t steps)
{
    return (struct lw_loop){.count = steps, .nanoseconds = LW_UNKNOWN_COST};
}

/* The least of a few loops, since the first starts the threads, and a later one may find them gone again. */
static void joining_costs_the_logarithm_of_the_threads(void)
{
    become_two_sockets();
    for (unsigned depth = 1, threads = 2; threads <= MOST_UNITS; depth++, threads *= 2) {
        struct meeting meeting, least = {.locks = -1, .wakes = -1, .most_wakes = -1, .most_changes = -1};
        for (int round = 0; round < ROUNDS; round++) {
            usleep(2000);
            hold_meeting(&meeting, threads, long_loop(threads));
            least.locks = LW_MIN(least.locks, meeting.locks);
            least.wakes = LW_MIN(least.wakes, meeting.wakes);
            least.most_wakes = LW_MIN(least.most_wakes, meeting.most_wakes);
            least.most_changes = LW_MIN(least.most_changes, meeting.most_changes);
        }
        print_message("%3u threads: %u locks, %u wake-ups, at most %u by one thread; at most %u changes of one line\n",
                      threads, least.locks, least.wakes, least.most_wakes, least.most_changes);
        assert_in_range(least.locks, 1, 6);
        assert_in_range(least.wakes, 0, threads);
        assert_in_range(least.most_wakes, 0, depth + 2);
        assert_in_range(least.most_changes, 1, 4 * depth + 12);
    }
}

static void a_small_loop_takes_one_thread_of_each_core_under_one_cache(void)
{
    become_two_sockets();
    struct meeting meeting;
    hold_meeting(&meeting, 8, long_loop(8));
    for (unsigned core = 0; core < 8; core++)
        assert_int_equal(meeting.first_step[2 * core] + meeting.first_step[2 * core + 1], core + 1);
}

static void assert_parts(unsigned units, uint64_t steps, uint64_t (*start_of)(unsigned unit), uint64_t slack)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct meeting meeting;
        hold_meeting(&meeting, units, long_loop(steps));
        for (unsigned unit = 0; unit < units; unit++)
            assert_in_range(meeting.first_step[unit] - 1, start_of(unit), start_of(unit) + slack);
    }
}

/* The two threads of a core share its part, so one begins a chunk after the other. */
enum { CHUNK = 4 };

static uint64_t start_on_two_sockets(unsigned unit)
{
    return unit / 2 * 100;
}

static void parts_stay_on_their_cores_on_two_sockets(void)
{
    become_two_sockets();
    assert_parts(256, 128 * 100, start_on_two_sockets, CHUNK);
}

static uint64_t start_on_hybrid(unsigned unit)
{
    return unit < 16 ? unit / 2 * 200 : 1600 + (unit - 16) * 100;
}

static void efficient_cores_get_smaller_parts(void)
{
    become_hybrid();
    assert_parts(32, 8 * 200 + 16 * 100, start_on_hybrid, CHUNK);
}

static uint64_t start_on_n95(unsigned unit)
{
    return unit * 100;
}

static void parts_stay_on_their_cores_on_an_n95(void)
{
    become_n95();
    assert_parts(4, 400, start_on_n95, 0);
}

/* Only the watch can know, since the leader is in its first step. */
static void a_loop_that_was_guessed_short_gets_all_threads(void)
{
    become_two_sockets();
    struct meeting meeting;
    hold_meeting(&meeting, 256,
                 (struct lw_loop){.count = 1000, .nanoseconds = 100, .is_guess = true, .is_ordered = true});
    assert_in_range(lw_thread_count(), 255, 256);
}

static void do_nothing(void *data, uint64_t first, uint64_t end)
{
    (void)data, (void)first, (void)end;
}

static void a_short_loop_wakes_nobody(void)
{
    become_two_sockets();
    lw_workers_share(&(struct lw_task){.team = &lw_root_device()->team},
                     &(struct lw_loop){.run = do_nothing, .count = 1000, .nanoseconds = 9000});
    assert_int_equal(lw_thread_count(), 0);
}

static void add_steps(void *times, uint64_t first, uint64_t end)
{
    while (first < end)
        ((unsigned char *)times)[first++]++;
}

static void *lead_random_loops(void *seed)
{
    enum { MOST_STEPS = 3000 };
    struct lw_random random = {(uintptr_t)seed};
    for (int round = 0; round < 150; round++) {
        unsigned char times[MOST_STEPS] = {0};
        uint64_t bits = lw_random_bits(&random);
        struct lw_loop loop = {.run = add_steps,
                               .data = times,
                               .count = (bits >> 32) % MOST_STEPS,
                               .nanoseconds = 1ULL << (bits >> 16) % 22,
                               .is_guess = bits & 1,
                               .is_backwards = bits & 2,
                               .leads_with_first = bits & 4,
                               .ends_first_alone = (bits & 24) == 24,
                               .is_ordered = (bits & 96) == 96,
                               .places_pages = (bits & 896) == 896};
        lw_workers_share(&(struct lw_task){.team = &lw_root_device()->team}, &loop);
        for (uint64_t step = 0; step < MOST_STEPS; step++)
            assert_int_equal(times[step], step < loop.count);
    }
    return NULL;
}

static void loops_at_once_each_run_every_step_once(void)
{
    become_two_sockets();
    pthread_t leaders[4];
    for (uintptr_t i = 0; i < LW_COUNT(leaders); i++)
        assert_int_equal(pthread_create(&leaders[i], NULL, lead_random_loops, (void *)(i + 1)), 0);
    for (size_t i = 0; i < LW_COUNT(leaders); i++)
        pthread_join(leaders[i], NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        APPLICATION(joining_costs_the_logarithm_of_the_threads),
        APPLICATION(a_small_loop_takes_one_thread_of_each_core_under_one_cache),
        APPLICATION(parts_stay_on_their_cores_on_two_sockets),
        APPLICATION(efficient_cores_get_smaller_parts),
        APPLICATION(parts_stay_on_their_cores_on_an_n95),
        APPLICATION(a_loop_that_was_guessed_short_gets_all_threads),
        APPLICATION(a_short_loop_wakes_nobody),
        APPLICATION(loops_at_once_each_run_every_step_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
