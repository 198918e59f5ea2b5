#include "runtime/launch/contest.h"

#include "abi/diagnostics/watcher.h"
#include "runtime/base/clock.h"
#include "runtime/build/helper_process.h"
#include "runtime/launch/scratch.h"
#include "support/log.h"

enum {
    WARM_UP_FACTOR = 3, /* times what the rival takes to compile */
    CONTEST_NANOSECONDS = 20000000,
    CONTEST_TURNS = 64,
    HOPELESS_NANOSECONDS = 2000000,
    /* A tie measures up to 3% either way. It goes to the model's choice, since a verdict lasts, and also holds for
     * other data and other places in memory. */
    MARGIN_PERCENT = 5,
};

/* Tiles that are laid out for vector code suit width 1 too. */
static struct lw_loaded_code *wider_of(struct lw_loaded_code *chosen)
{
    return chosen->code->width > 1 ? chosen : chosen->contest.rival;
}

static bool enter_rival(struct lw_routine *routine, struct lw_loaded_code *chosen)
{
    struct lw_specialization other = chosen->specialization;
    struct lw_buffer log = {0};
    other.flags |= LW_CODE_UNANNOUNCED;
    other.candidate = chosen->code->rivals[0];
    struct lw_loaded_code *rival = lw_routine_code(routine, &other, &log);
    lw_buffer_free(&log);
    chosen->contest.rival = rival;
    return rival && (rival->code->width > 1) != (chosen->code->width > 1) &&
           rival->code->groupless == chosen->code->groupless && rival->code->local_bytes == chosen->code->local_bytes;
}

static bool advance(struct lw_contest *contest, int from, int to)
{
    return contest->stage == from && atomic_compare_exchange_strong(&contest->stage, &from, to);
}

/* Another build of the compiler may have another rival for the same code. */
static struct lw_cache_key verdict_key(const struct lw_loaded_code *chosen)
{
    struct lw_cache_key parts[2] = {chosen->key};
    lw_helper_identify(&parts[1]);
    return lw_cache_key_of((struct lw_bytes){(const char *)parts, sizeof parts});
}

static void announce(const struct lw_routine *routine, const struct lw_loaded_code *chosen, const char *suffix)
{
    lw_log("kernel %s goes on %s, which is faster on its data%s", routine->info->name,
           chosen->code->width > 1 ? "one work-item at a time" : "in lanes", suffix);
}

static enum lw_contest_stage recall_verdict(struct lw_routine *routine, struct lw_loaded_code *chosen)
{
    struct lw_buffer file = {0};
    struct lw_bytes verdict;
    bool is_known = lw_cache_read(verdict_key(chosen), &file, &verdict) && verdict.size == 1;
    bool rival_won = is_known && verdict.data[0] && enter_rival(routine, chosen);
    lw_buffer_free(&file);
    chosen->contest.is_recorded = is_known;
    if (rival_won)
        announce(routine, chosen, " (cached)");
    return rival_won ? LW_CONTEST_RIVAL_WON : is_known ? LW_CONTEST_CHOICE_WON : LW_CONTEST_WARMING_UP;
}

struct lw_loaded_code *lw_contest_choose(struct lw_routine *routine, struct lw_loaded_code *chosen)
{
    struct lw_contest *contest = &chosen->contest;
    if (!chosen->code->rival_cost)
        return chosen;
    if (advance(contest, LW_CONTEST_UNASKED, LW_CONTEST_COMPILING))
        contest->stage = recall_verdict(routine, chosen);
    if (contest->warm_up_nanoseconds >= WARM_UP_FACTOR * chosen->code->rival_cost &&
        advance(contest, LW_CONTEST_WARMING_UP, LW_CONTEST_COMPILING))
        contest->stage = enter_rival(routine, chosen) ? LW_CONTEST_RUNNING : LW_CONTEST_CHOICE_WON;
    int stage = contest->stage;
    return stage == LW_CONTEST_RIVAL_WON ? contest->rival : stage == LW_CONTEST_RUNNING ? wider_of(chosen) : chosen;
}

void lw_contest_add_time(const struct lw_routine *routine, struct lw_loaded_code *chosen, uint64_t nanoseconds)
{
    struct lw_contest *contest = &chosen->contest;
    int stage = contest->stage;
    if (stage == LW_CONTEST_WARMING_UP && lw_watch_mode != LW_WATCH_VERIFY)
        contest->warm_up_nanoseconds += nanoseconds;
    if (stage <= LW_CONTEST_RUNNING || contest->is_recorded || atomic_exchange(&contest->is_recorded, true))
        return;
    char rival_won = (char)(stage == LW_CONTEST_RIVAL_WON);
    lw_cache_write(verdict_key(chosen), (struct lw_bytes){&rival_won, 1});
    if (rival_won)
        announce(routine, chosen, "");
}

static void judge(struct lw_contest *contest, uint64_t turns)
{
    uint64_t chosen = contest->nanoseconds[0], rival = contest->nanoseconds[1];
    bool is_clear = LW_MAX(chosen, rival) > 3 * LW_MIN(chosen, rival) + HOPELESS_NANOSECONDS;
    bool rival_leads = 100 * rival < (100 - MARGIN_PERCENT) * chosen;
    if (turns >= CONTEST_TURNS ? chosen + rival >= CONTEST_NANOSECONDS : turns >= CONTEST_TURNS / 8 && is_clear)
        advance(contest, LW_CONTEST_RUNNING, rival_leads ? LW_CONTEST_RIVAL_WON : LW_CONTEST_CHOICE_WON);
}

/* The sides follow the Thue-Morse sequence, which is fair to work that grows along the range or has a period. */
static bool take_turn(struct lw_loaded_code *chosen, const struct lw_launch *launch, uint64_t tile)
{
    struct lw_contest *contest = &chosen->contest;
    int side = __builtin_parityll(contest->turns_begun++);
    uint64_t start = lw_thread_time();
    bool ran = lw_run_with_scratch(side ? contest->rival->code : chosen->code, launch, tile, tile + 1);
    contest->nanoseconds[side] += lw_thread_time() - start;
    judge(contest, ++contest->turns_ended);
    return ran;
}

bool lw_contest_run(struct lw_loaded_code *chosen, const struct lw_loaded_code *used, const struct lw_launch *launch,
                    uint64_t first, uint64_t end)
{
    if (chosen->contest.stage < LW_CONTEST_RUNNING || used->code->width == 1)
        return lw_run_with_scratch(used->code, launch, first, end);
    for (; first < end && chosen->contest.stage == LW_CONTEST_RUNNING; first++)
        if (!take_turn(chosen, launch, first))
            return false;
    const struct lw_loaded_code *winner =
        chosen->contest.stage == LW_CONTEST_RIVAL_WON ? chosen->contest.rival : chosen;
    return first == end || lw_run_with_scratch(winner->code, launch, first, end);
}
