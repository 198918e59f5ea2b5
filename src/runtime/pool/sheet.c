#include "runtime/pool/sheet.h"

#include "runtime/base/lock.h"
#include "runtime/pool/layout.h"
#include "support/macros.h"

#include <stdlib.h>
#include <string.h>

enum { NANOSECONDS_PER_CHUNK = 1000, FEWEST_CHUNKS_PER_UNIT = 4 };

/* Owned; guarded by LW_LOCK_WORKERS. There are as many sheets as jobs have ever been open at once. */
static struct lw_sheet *spares;

static struct lw_sheet *take_sheet(void)
{
    size_t units = lw_unit_layout()->count;
    size_t bytes = sizeof(struct lw_sheet) + units * (2 * sizeof(struct lw_mark) + sizeof(struct lw_ticket));
    struct lw_sheet *sheet = spares ? spares : aligned_alloc(alignof(struct lw_sheet), bytes);
    if (!sheet)
        return NULL;
    bool is_new = sheet != spares;
    spares = is_new ? NULL : sheet->next;
    if (is_new || sheet->round == UINT16_MAX) {
        memset(sheet, 0, bytes);
        sheet->tickets = (struct lw_ticket *)&sheet->marks[2 * units];
    }
    sheet->round++;
    return sheet;
}

static void put_back(struct lw_sheet *sheet)
{
    sheet->next = spares;
    spares = sheet;
}

void lw_spare_sheet(struct lw_sheet *sheet)
{
    lw_lock(LW_LOCK_WORKERS);
    put_back(sheet);
    lw_unlock(LW_LOCK_WORKERS);
}

/* Whatever the loop's cost is said to be, there are chunks for all units: it may turn out longer. */
static uint64_t least_chunk(const struct lw_pool_job *job, unsigned threads)
{
    const struct lw_loop *loop = job->loop;
    uint64_t chunks =
        LW_MAX(loop->nanoseconds / NANOSECONDS_PER_CHUNK, FEWEST_CHUNKS_PER_UNIT * job->tree->units.count);
    bool was_wrong = lw_threads_for(job->task->team, loop->count, loop->nanoseconds) < threads;
    return was_wrong ? 1 : LW_MAX(loop->count / chunks, 1);
}

bool lw_open_job(struct lw_pool_job *job, unsigned threads)
{
    const struct lw_loop *loop = job->loop;
    struct lw_sheet *sheet = take_sheet();
    if (!sheet)
        return false;
    uint64_t first = lw_job_has_counter(job) ? job->counter : atomic_exchange(&job->counter, loop->count);
    if (first >= loop->count) {
        put_back(sheet);
        return false;
    }
    job->chunks = (struct lw_chunks){.top = lw_branch_around(job->tree, job->unit, threads),
                                     .marks = sheet->marks,
                                     .round = sheet->round,
                                     .is_backwards = loop->is_backwards,
                                     .first = first,
                                     .count = loop->count,
                                     .least = least_chunk(job, threads)};
    job->sheet = sheet;
    return true;
}
