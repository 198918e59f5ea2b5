#include "runtime/tiers/heat.h"

#include "runtime/base/lock.h"
#include "runtime/tiers/premises.h"

enum {
    /* One launch tells nothing of which arguments change, so it must be this much hotter to get a premise. */
    LONE_LAUNCH_FACTOR = 4,
    SAMPLE_CORNERS = 32,
    SAMPLE_SHARE = 8, /* of the heat, that a sample may take */
    WINDOW_NANOSECONDS = 100000000,
    TELLING_CHANGE = 2, /* of the pace, as a factor */
    PACE_INERTIA = 16,  /* against a rise, which may only mean that the thread has lost its core */
    PICOSECONDS_PER_NANOSECOND = 1000,
};

static void end_stage(struct lw_contest *contest, int stage)
{
    if (atomic_compare_exchange_strong(&contest->stage, &stage, LW_DUE))
        lw_post_chore(&contest->chore, LW_AT_ONCE);
}

/* The general contest holds back for launches that are to get their own. */
static bool awaits_premise(struct lw_contest *contest, const void *arguments, uint64_t heat)
{
    struct lw_version *version = contest->version;
    struct lw_premise premise;
    if (contest != &version->general || !lw_propose_premise(version, arguments, &premise))
        return false;
    uint64_t factor = version->history.launches < 2 ? LONE_LAUNCH_FACTOR : 1;
    if (heat >= factor * lw_least_heat(version->tuned->code))
        lw_add_premise(version, &premise);
    return true;
}

void lw_add_heat(struct lw_contest *contest, const void *arguments, uint64_t nanoseconds)
{
    uint64_t heat = atomic_fetch_add_explicit(&contest->heat, nanoseconds, memory_order_relaxed) + nanoseconds;
    int stage = contest->stage;
    bool is_hot = heat >= LW_MIN(contest->due, lw_least_heat(contest->champion->code));
    if (is_hot && !awaits_premise(contest, arguments, heat) && stage == LW_WARMING && heat >= contest->due)
        end_stage(contest, stage);
    if (stage == LW_DUE || heat >= contest->save_at)
        lw_post_chore(&contest->chore, LW_AT_ONCE);
}

static uint64_t pace_of(uint64_t nanoseconds, uint64_t items)
{
    return (uint64_t)((double)nanoseconds * PICOSECONDS_PER_NANOSECOND / (double)items) + 1;
}

void lw_note_pace(struct lw_contest *contest, uint64_t nanoseconds, uint64_t items)
{
    uint64_t now = pace_of(nanoseconds, items), before = contest->pace;
    now = before && now > before ? before + (now - before) / PACE_INERTIA : now;
    atomic_store_explicit(&contest->pace, now, memory_order_relaxed);
    if (contest->stage != LW_SETTLED || !contest->version->tuned->code->rival_cost)
        return;
    bool has_changed = false;
    lw_lock(LW_LOCK_CONTESTS);
    contest->window.items += items;
    contest->window.nanoseconds += nanoseconds;
    if (contest->window.nanoseconds >= WINDOW_NANOSECONDS) {
        uint64_t pace = pace_of(contest->window.nanoseconds, contest->window.items), usual = contest->window.usual_pace;
        has_changed = usual && LW_MAX(pace, usual) > TELLING_CHANGE * LW_MIN(pace, usual);
        contest->window.nanoseconds = contest->window.items = 0;
        if (!usual) {
            contest->window.usual_pace = pace;
            contest->save_at = 0;
        }
    }
    lw_unlock(LW_LOCK_CONTESTS);
    if (has_changed && contest->heat >= contest->due)
        end_stage(contest, LW_SETTLED);
}

void lw_end_bout(struct lw_contest *contest, struct lw_duel *duel, int side, uint64_t nanoseconds, uint64_t items)
{
    enum lw_verdict verdict = LW_UNDECIDED;
    lw_lock(LW_LOCK_CONTESTS);
    if (!duel->verdict) {
        lw_add_bout(&duel->tallies[side], nanoseconds, items);
        verdict = duel->verdict = lw_judge_duel(duel->tallies);
    }
    lw_unlock(LW_LOCK_CONTESTS);
    if (verdict == LW_CHALLENGER_WINS)
        contest->champion = duel->codes[1];
    if (verdict)
        end_stage(contest, LW_DUELLING);
}

struct lw_sample *lw_take_sample(struct lw_contest *contest)
{
    struct lw_sample *sample = contest->stage == LW_SAMPLING ? contest->sample : NULL;
    return sample && !atomic_exchange(&sample->is_taken, true) ? sample : NULL;
}

/* A sample that is complete stays taken. */
void lw_return_sample(struct lw_contest *contest, struct lw_sample *sample, uint64_t nanoseconds)
{
    sample->corners += nanoseconds > 0;
    sample->nanoseconds += nanoseconds;
    if (!nanoseconds || sample->corners == SAMPLE_CORNERS || sample->nanoseconds > contest->heat / SAMPLE_SHARE)
        end_stage(contest, LW_SAMPLING);
    else
        sample->is_taken = false;
}
