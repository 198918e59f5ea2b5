#include "runtime/storage/pages.h"

#include "runtime/base/clock.h"
#include "support/macros.h"

#include <string.h>
#include <sys/mman.h>

enum {
    SMALL_STEP_BYTES = 16 * LW_PAGE_BYTES,
    CLEARED_BYTES_PER_NANOSECOND = 32,
    FETCHED_BYTES_PER_NANOSECOND = 4,
    PAGES_PER_HUGE_PAGE = LW_HUGE_PAGE_BYTES / LW_PAGE_BYTES,
    /* Times are for the bytes of one huge page. Small pages are not tried against one that is as quick as this. */
    CHEAP_NANOSECONDS = 400000,
    /* Huge pages save time later, so they may cost this many times more. */
    HUGE_PAGE_ALLOWANCE = 2,
    /* One slow fetch may have been preempted, so it counts for at most so many times the usual. */
    STEEPEST_RISE = 4,
    /* While small pages are used, the price of huge ones fades by this share, until they are tried again. */
    FADING = 128,
};

/* Running means, or 0. An update that another overwrites does no harm. */
static _Atomic uint64_t huge_price, small_price;

struct work {
    struct lw_page_block *block; /* of a fetch */
    struct lw_byte_range stretch;
    size_t step_bytes; /* steps begin at multiples of it */
    void (*run)(struct lw_page_block *block, struct lw_byte_range piece);
};

static unsigned char *round_down(unsigned char *address, size_t step)
{
    return address - (uintptr_t)address % step;
}

/* In pieces that lie within one huge page. */
static void run_steps(void *data, uint64_t first, uint64_t end)
{
    const struct work *work = data;
    unsigned char *origin = round_down(work->stretch.start, work->step_bytes);
    unsigned char *at = LW_MAX(origin + first * work->step_bytes, work->stretch.start);
    unsigned char *goal = LW_MIN(origin + end * work->step_bytes, work->stretch.end);
    while (at < goal) {
        unsigned char *next = LW_MIN(round_down(at, LW_HUGE_PAGE_BYTES) + LW_HUGE_PAGE_BYTES, goal);
        work->run(work->block, (struct lw_byte_range){at, next});
        at = next;
    }
}

static void share(const struct lw_task *task, struct work work, size_t bytes_per_nanosecond)
{
    size_t bytes = work.stretch.end - round_down(work.stretch.start, work.step_bytes);
    lw_workers_share(task,
                     &(struct lw_loop){.run = run_steps,
                                       .data = &work,
                                       .places_pages = work.block != NULL,
                                       .count = LW_DIVIDE_UP(bytes, work.step_bytes),
                                       .nanoseconds = (work.stretch.end - work.stretch.start) / bytes_per_nanosecond});
}

static bool may_be_huge(const struct lw_page_block *block)
{
    return block->size >= 2 * LW_HUGE_PAGE_BYTES;
}

static bool huge_pages_pay(void)
{
    return huge_price <= CHEAP_NANOSECONDS || huge_price <= HUGE_PAGE_ALLOWANCE * small_price;
}

static void ask_for(struct lw_page_block *block, bool huge)
{
    if (may_be_huge(block) && block->is_huge != huge && atomic_exchange(&block->is_huge, huge) != huge)
        madvise(block->start, block->size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void lw_advise_pages(struct lw_page_block *block)
{
    ask_for(block, huge_pages_pay());
}

static void note_price(bool huge, uint64_t nanoseconds)
{
    _Atomic uint64_t *price = huge ? &huge_price : &small_price;
    uint64_t usual = *price, most = STEEPEST_RISE * LW_MAX(usual, CHEAP_NANOSECONDS);
    *price = usual ? (usual + LW_MIN(nanoseconds, most)) / 2 : LW_MIN(nanoseconds, most);
    if (!huge)
        huge_price -= huge_price / FADING;
}

/* Linux has MADV_POPULATE_WRITE from 5.14 on. Before, the pages come when they are touched. */
static void fetch(struct lw_page_block *block, struct lw_byte_range piece)
{
    unsigned char *start = round_down(piece.start, LW_PAGE_BYTES), is_there = 0;
    size_t bytes = piece.end - start;
    bool huge = huge_pages_pay();
    ask_for(block, huge);
    bool is_timed = may_be_huge(block) && bytes == LW_HUGE_PAGE_BYTES &&
                    (!block->is_used || (mincore(start, LW_PAGE_BYTES, &is_there) == 0 && !(is_there & 1)));
    uint64_t before = lw_now();
    if (madvise(start, bytes, MADV_POPULATE_WRITE) == 0 && is_timed && block->is_huge == huge)
        note_price(huge, lw_now() - before);
}

void lw_fetch_pages(const struct lw_task *task, struct lw_page_block *block, struct lw_byte_range stretch)
{
    size_t step_bytes = may_be_huge(block) ? LW_HUGE_PAGE_BYTES : SMALL_STEP_BYTES;
    share(task, (struct work){block, stretch, step_bytes, fetch}, FETCHED_BYTES_PER_NANOSECOND);
    /* Linux joins small pages in the background, which pays in a long run. */
    ask_for(block, true);
}

static void clear_plainly(struct lw_page_block *block, struct lw_byte_range piece)
{
    (void)block;
    memset(piece.start, 0, piece.end - piece.start);
}

/* A page that is not in memory may be in swap, so it is dropped. That fails for locked memory. */
static void clear_sparsely(struct lw_page_block *block, struct lw_byte_range piece)
{
    unsigned char *start = round_down(piece.start + LW_PAGE_BYTES - 1, LW_PAGE_BYTES);
    unsigned char *end = round_down(piece.end, LW_PAGE_BYTES), is_there[PAGES_PER_HUGE_PAGE];
    bool is_sparse = false;
    if (start < end && mincore(start, end - start, is_there) == 0)
        for (ptrdiff_t page = 0; page < (end - start) / LW_PAGE_BYTES; page++)
            is_sparse |= !(is_there[page] & 1);
    if (is_sparse && madvise(start, end - start, MADV_DONTNEED) == 0) {
        clear_plainly(block, (struct lw_byte_range){piece.start, start});
        piece.start = end;
    }
    clear_plainly(block, piece);
}

void lw_clear_pages(const struct lw_task *task, const struct lw_page_block *block, struct lw_byte_range stretch)
{
    bool is_dense = block->is_fetched || stretch.end - stretch.start < SMALL_STEP_BYTES;
    size_t step_bytes = !is_dense && may_be_huge(block) ? LW_HUGE_PAGE_BYTES : SMALL_STEP_BYTES;
    share(task, (struct work){NULL, stretch, step_bytes, is_dense ? clear_plainly : clear_sparsely},
          CLEARED_BYTES_PER_NANOSECOND);
}
