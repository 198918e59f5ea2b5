#include "runtime/diagnostics/check/races.h"

#include <string.h>

enum { WORD_SHIFT = 2 };

enum {
    WRITES = LW_TOUCH_WRITES,
    ATOMIC = LW_TOUCH_ATOMIC,
    AGREED = 1 << 2, /* a lane beside it has just written the same */
    TRAITS = WRITES | ATOMIC | AGREED,
};

struct record {
    uint32_t item, time;
    /* Twice the site's distance from the anchor, which leaves the low bits to the traits. 0 if the record is empty. */
    int32_t what;
};

struct cell {
    struct record write;
    /* Reads and atomics. The first stays while it is not ordered before the newcomer, who then takes the second. */
    struct record others[2];
    unsigned char value[1 << WORD_SHIFT]; /* that `write` stored */
};

struct visit {
    const struct lw_races *races;
    const struct lw_group_timeline *group;
    const struct lw_touch *touch;
    struct lw_findings *findings;
    struct record own;
    uint32_t oldest;     /* time that counts: in local memory, earlier records are another group's */
    int32_t reported[2]; /* the last race and the last harmless one, which the next cell would most likely repeat */
};

static bool is_present(const struct visit *visit, const struct record *record)
{
    return record->what && record->time >= visit->oldest;
}

static bool is_ordered(const struct visit *visit, const struct record *record)
{
    return record->item == visit->own.item ||
           lw_timeline_orders(&visit->races->timeline, visit->group, record->item, record->time, visit->own.item);
}

static bool races_with(const struct visit *visit, const struct record *record)
{
    return (record->what | visit->own.what) & WRITES && !(record->what & visit->own.what & ATOMIC) &&
           is_present(visit, record) && !is_ordered(visit, record);
}

static const struct lw_check_site *site_of(const struct visit *visit, const struct record *record)
{
    return (const void *)(visit->races->anchor + (record->what & ~TRAITS) / 2);
}

/* A write comes first, and of two the earlier line, so that a pair of lines has one form. */
static void report(struct visit *visit, const struct record *earlier, bool is_harmless, uint64_t within)
{
    const struct lw_touch *touch = visit->touch;
    if (visit->reported[is_harmless] == earlier->what)
        return;
    visit->reported[is_harmless] = earlier->what;
    bool leads = (earlier->what ^ visit->own.what) & WRITES ? earlier->what & WRITES
                                                            : site_of(visit, earlier)->line <= touch->site->line;
    const struct record *first = leads ? earlier : &visit->own, *second = leads ? &visit->own : earlier;
    struct lw_check_finding finding = {.kind = is_harmless ? LW_FOUND_SAME_VALUE : LW_FOUND_RACE,
                                       .site = site_of(visit, first),
                                       .other_site = site_of(visit, second),
                                       .object = touch->object,
                                       .offset = touch->offset + (int64_t)within,
                                       .address = touch->address + within};
    lw_timeline_id(&visit->races->timeline, first->item, finding.id);
    lw_timeline_id(&visit->races->timeline, second->item, finding.other_id);
    lw_findings_add(visit->findings, &finding);
}

static bool is_beside(const struct visit *visit, const struct record *record)
{
    return (record->item ^ visit->own.item) < visit->races->timeline.width;
}

/* Where each work-item writes one value and reads it back, no read can tell whose write it sees. */
static void write_cell(struct visit *visit, struct cell *cell, uint64_t within, size_t size)
{
    const unsigned char *value = visit->touch->value + within;
    bool collides = races_with(visit, &cell->write), is_same = collides && memcmp(cell->value, value, size) == 0;
    if (collides)
        report(visit, &cell->write, is_same, within);
    for (struct record *other = cell->others; other < cell->others + LW_COUNT(cell->others); other++)
        if (races_with(visit, other) && (other->what & WRITES || !is_same))
            report(visit, other, false, within);
    bool is_agreed = is_same && is_beside(visit, &cell->write);
    *cell = (struct cell){.write = visit->own};
    cell->write.what |= is_agreed ? AGREED : 0;
    memcpy(cell->value, value, size);
}

static void share_cell(struct visit *visit, struct cell *cell, uint64_t within)
{
    struct record *first = &cell->others[0], *second = &cell->others[1];
    bool reads_back = cell->write.what & AGREED && !(visit->own.what & WRITES) && is_beside(visit, &cell->write);
    if (!reads_back && races_with(visit, &cell->write))
        report(visit, &cell->write, false, within);
    for (const struct record *other = first; other <= second; other++)
        if (races_with(visit, other))
            report(visit, other, false, within);
    if (is_present(visit, first) && !is_ordered(visit, first)) {
        *second = visit->own;
        return;
    }
    if (is_present(visit, first) && (first->what ^ visit->own.what) & TRAITS)
        *second = *first;
    *first = visit->own;
}

/* Gives a page cells of this size. False if there is no memory. */
static bool divide(struct lw_shadow *shadow, struct lw_shadow_page *page, unsigned shift)
{
    struct cell *cells = lw_shadow_take(shadow, (LW_SHADOW_PAGE_BYTES >> shift) * sizeof *cells);
    const struct cell *old = page->cells;
    for (unsigned at = 0; cells && old && at < LW_SHADOW_PAGE_BYTES; at += 1U << shift) {
        const struct cell *whole = &old[at >> page->shift];
        cells[at >> shift] = *whole;
        memcpy(cells[at >> shift].value, whole->value + at % (1U << page->shift), 1U << shift);
    }
    if (cells) {
        page->cells = cells;
        page->shift = shift;
    }
    return cells;
}

static void visit_page(struct lw_shadow *shadow, struct visit *visit, uint64_t within, uint64_t bytes)
{
    uintptr_t address = visit->touch->address + within;
    unsigned shift = (unsigned)__builtin_ctzll(address | bytes | 1U << WORD_SHIFT);
    struct lw_shadow_page *page = lw_shadow_find_or_add(shadow, address);
    if (!page || ((!page->cells || shift < page->shift) && !divide(shadow, page, shift)))
        return;
    struct cell *cell = (struct cell *)page->cells + (address % LW_SHADOW_PAGE_BYTES >> page->shift);
    for (uint64_t end = within + bytes, size = 1U << page->shift; within < end; within += size, cell++)
        if ((visit->own.what & TRAITS) == WRITES)
            write_cell(visit, cell, within, size);
        else
            share_cell(visit, cell, within);
}

void lw_races_touch(struct lw_races *races, const struct lw_group_timeline *group, const struct lw_touch *touch,
                    struct lw_findings *findings)
{
    int32_t what = 2 * (int32_t)((intptr_t)touch->site - races->anchor) | (int32_t)(touch->traits & (WRITES | ATOMIC));
    struct visit visit = {.races = races,
                          .group = group,
                          .touch = touch,
                          .findings = findings,
                          .own = {touch->item, races->timeline.now, what},
                          .oldest = touch->memory == LW_MEMORY_LOCAL ? group->began : 0};
    for (uint64_t within = 0, count; within < touch->bytes; within += count) {
        count = lw_bytes_in_page(touch->address + within, touch->bytes - within);
        visit_page(&races->shadow, &visit, within, count);
    }
}
