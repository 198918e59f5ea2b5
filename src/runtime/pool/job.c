#include "runtime/pool/job.h"

#include "runtime/base/clock.h"
#include "runtime/base/thread.h"
#include "runtime/build/background.h"
#include "runtime/pool/board.h"
#include "runtime/pool/layout.h"
#include "runtime/pool/recruit.h"
#include "runtime/pool/sheet.h"
#include "support/macros.h"

#include <unistd.h>

enum {
    NANOSECONDS_PER_THREAD = 5000, /* less work than this does not pay for one more thread */
    NANOSECONDS_PER_CHUNK = 2000,  /* from the counter */
    NANOSECONDS_PER_COUNT = 200,   /* for all threads together, so that they do not queue for the counter */
    GROWTH = 4,
    WORK_PER_WAIT = 4, /* on two nodes, that costs uneven work at most a tenth */
    PAGES_WAIT_NANOSECONDS = 1000000000,
    WAIT_STEP_MICROSECONDS = 100,
    FIRST_CHUNKS_PER_THREAD = 4,     /* of a closed job, in case its guess is wrong */
    GUEST_GRACE_NANOSECONDS = 50000, /* for so long a job keeps a unit for the thread that enqueued it */
    STEPS_PER_THREAD_FOR_GRACE = 16, /* with fewer, its leader may not look up in time to give that unit away */
};

/* How far a thread has come. */
struct progress {
    uint64_t start, now, steps;
    uint64_t size; /* of its next chunk from the counter */
};

unsigned lw_threads_for(const struct lw_team *team, uint64_t steps, uint64_t nanoseconds)
{
    uint64_t threads = LW_MIN(steps, nanoseconds / NANOSECONDS_PER_THREAD);
    return (unsigned)LW_MIN(threads, team->units.count);
}

bool lw_job_is_drained(const struct lw_pool_job *job)
{
    return lw_job_has_counter(job) ? job->counter >= job->loop->count : lw_chunks_are_gone(&job->chunks);
}

/* Chunks are sized by the time that the last one took. So steps that wait for earlier ones soon go one by one, and each
 * thread has the one after another's: a longer chunk would wait for the whole chunk before it. */
static bool run_from_counter(struct lw_pool_job *job, struct progress *progress)
{
    const struct lw_loop *loop = job->loop;
    uint64_t first = job->counter < loop->count ? atomic_fetch_add(&job->counter, progress->size) : loop->count;
    if (first >= loop->count)
        return false;
    uint64_t size = LW_MIN(progress->size, loop->count - first), before = progress->now;
    loop->run(loop->data, first, first + size);
    progress->now = lw_now();
    progress->steps += size;
    uint64_t took = progress->now - before;
    uint64_t wanted = LW_MAX(NANOSECONDS_PER_CHUNK, (uint64_t)job->threads * NANOSECONDS_PER_COUNT);
    size = took * GROWTH <= wanted ? size * GROWTH : size * wanted / took;
    progress->size = LW_MAX(size, 1);
    return true;
}

/* Whether a thread of the core's node has been invited, or leads. */
static bool is_manned(const struct lw_pool_job *job, const struct lw_branch *core)
{
    const struct lw_sheet *sheet = job->sheet;
    const struct lw_logical_cpu *units = lw_unit_layout()->units;
    for (unsigned unit = job->tree->units.first; lw_units_hold(job->tree->units, unit); unit++)
        if (units[unit].domains[LW_NODE] == core->node &&
            (unit == job->unit || sheet->tickets[unit].round == sheet->round))
            return true;
    return false;
}

/* Memory of another node is slower, and a page that is fetched for it stays slow. So before a thread takes from another
 * node, it gives that node's own threads some time, if it has any. */
static bool take_patiently(struct lw_pool_job *job, struct lw_taker *taker)
{
    uint64_t now = lw_now();
    uint64_t end = now + (job->loop->places_pages ? PAGES_WAIT_NANOSECONDS : (now - job->start) / WORK_PER_WAIT);
    for (struct lw_spinner spinner = {0}; taker->core;) {
        taker->keeps_to_node = lw_now() < end && is_manned(job, taker->core);
        if (lw_chunks_take(&job->chunks, taker))
            return true;
        if (!lw_spin(&spinner))
            usleep(WAIT_STEP_MICROSECONDS);
    }
    return false;
}

static bool run_chunk(struct lw_pool_job *job, struct lw_taker *taker, struct progress *progress)
{
    if (lw_job_has_counter(job))
        return run_from_counter(job, progress);
    if (!lw_chunks_take(&job->chunks, taker) && !(taker->core && take_patiently(job, taker)))
        return false;
    job->loop->run(job->loop->data, taker->first, taker->end);
    progress->steps += taker->end - taker->first;
    return true;
}

static void help(struct lw_job_member *member)
{
    struct lw_pool_job *job = member->ticket->job;
    for (struct lw_spinner spinner = {0}; !job->has_begun && lw_spin(&spinner);)
        continue;
    uint64_t start = lw_now();
    struct progress progress = {start, start, 0, 1};
    struct lw_taker taker = lw_chunks_taker(&job->chunks, member->slot->unit);
    unsigned float_state = lw_float_state_reset();
    bool yields = false;
    while (!yields && run_chunk(job, &taker, &progress))
        yields = member->is_worker && member->slot->guests > 0;
    lw_float_state_restore(float_state);
    if (!yields) {
        lw_board_want_no_hands(job);
        lw_withdraw_invitations(member);
    }
    uint64_t end = lw_now();
    /* Before the leader can know, so that its next job finds this worker free. */
    if (member->is_worker)
        member->slot->mailbox = LW_IDLE;
    lw_return_ticket(member->ticket, end - start);
}

void lw_job_take_part(struct lw_ticket *ticket, struct lw_slot *slot, bool is_worker, bool recruits)
{
    struct lw_job_member member = {ticket, NULL, slot, is_worker};
    if (recruits && !lw_job_is_drained(ticket->job))
        lw_recruit(&member, ticket->branch);
    help(&member);
}

/* The threads that the steps would pay for which the leader has not done, at its pace so far. */
static unsigned threads_at_this_pace(const struct lw_pool_job *job, const struct progress *progress)
{
    uint64_t elapsed = progress->now - progress->start, rest = job->loop->count - progress->steps, cost;
    if (elapsed < NANOSECONDS_PER_THREAD / 2)
        return 1;
    if (__builtin_mul_overflow(elapsed, rest, &cost))
        cost = LW_UNKNOWN_COST;
    return lw_threads_for(job->task->team, rest, cost / progress->steps);
}

static void grow_if_it_pays(struct lw_pool_job *job, struct lw_job_member *leader, const struct progress *progress)
{
    unsigned threads = threads_at_this_pace(job, progress), present = job->threads;
    if (threads > present && (threads >= 2 * present || threads == job->tree->units.count) &&
        lw_board_widen(job, threads))
        lw_recruit(leader, NULL);
    if (job->kept_unit != LW_NO_UNIT && progress->now - job->start > GUEST_GRACE_NANOSECONDS) {
        struct lw_slot *kept = lw_slot(atomic_exchange(&job->kept_unit, LW_NO_UNIT));
        if (job->sheet && kept->guests == 0)
            lw_slot_send(kept, LW_CALLED);
    }
}

static void run_closed(struct lw_pool_job *job, struct lw_job_member *leader, struct progress *progress)
{
    uint64_t size = job->loop->count / FIRST_CHUNKS_PER_THREAD / job->tree->units.count;
    progress->size = job->loop->is_ordered ? 1 : LW_MAX(size, 1);
    while (!job->sheet && run_from_counter(job, progress))
        grow_if_it_pays(job, leader, progress);
}

static void run_open(struct lw_pool_job *job, struct lw_job_member *leader, struct progress *progress)
{
    struct lw_taker taker = lw_chunks_taker(&job->chunks, job->unit);
    while (run_chunk(job, &taker, progress))
        if (job->kept_unit != LW_NO_UNIT || job->threads < job->tree->units.count) {
            progress->now = lw_now();
            grow_if_it_pays(job, leader, progress);
        }
    lw_board_want_no_hands(job);
    lw_withdraw_invitations(leader);
    progress->now = lw_now();
}

uint64_t lw_job_lead(const struct lw_task *task, const struct lw_loop *loop, struct lw_slot *slot, bool is_worker)
{
    const struct lw_branch *tree = task->team->tree;
    uint64_t start = lw_now();
    unsigned threads = lw_threads_for(task->team, loop->places_pages ? UINT64_MAX : loop->count, loop->nanoseconds);
    bool leads_with_first = loop->leads_with_first && !loop->ends_first_alone && threads > 1;
    bool keeps_unit = is_worker && !loop->is_ordered && !loop->places_pages &&
                      loop->count / tree->units.count >= STEPS_PER_THREAD_FOR_GRACE;
    struct lw_pool_job job = {
        .task = task,
        .loop = loop,
        .tree = tree,
        .unit = lw_units_hold(tree->units, slot->unit) ? slot->unit : tree->units.first,
        .start = start,
        .kept_unit = keeps_unit ? lw_board.host_unit : LW_NO_UNIT,
        .threads = 1,
        .has_begun = !leads_with_first,
        .counter = leads_with_first || loop->ends_first_alone,
        .ticket = {.holders = 1, .job = &job},
    };
    struct lw_job_member leader = {&job.ticket, NULL, slot, is_worker};
    struct progress progress = {start, start, job.counter, 1};
    if (loop->ends_first_alone)
        loop->run(loop->data, 0, 1);
    if (lw_board_list(&job, threads))
        lw_recruit(&leader, NULL);
    /* Waking the others is not the loop's work. */
    if (job.sheet && !loop->ends_first_alone)
        progress.start = progress.now = lw_now();
    if (leads_with_first) {
        job.has_begun = true;
        loop->run(loop->data, 0, 1);
    }
    run_closed(&job, &leader, &progress);
    if (!job.sheet && lw_board_unlist(&job, false))
        return progress.now - start;
    lw_need_cores(true);
    run_open(&job, &leader, &progress);
    lw_board_unlist(&job, true);
    lw_wait_for_helpers(&job);
    lw_need_cores(false);
    lw_spare_sheet(job.sheet);
    return progress.now - progress.start + job.ticket.nanoseconds;
}
