#include "runtime/launch/contest.h"

#include "runtime/base/clock.h"
#include "runtime/base/watcher.h"
#include "runtime/launch/scratch.h"
#include "support/log.h"

enum {
    WARM_UP_NANOSECONDS = 100000000, /* a few times what the rival takes to compile */
    CONTEST_NANOSECONDS = 20000000,
    CONTEST_TURNS = 64,
    HOPELESS_NANOSECONDS = 2000000,
};

/* The rival must take the tiles and the local memory of a launch that was laid out for the vector code. */
static enum lw_contest_stage enter_rival(struct lw_routine *routine, struct lw_loaded_code *loaded)
{
    struct lw_specialization scalar = loaded->specialization;
    struct lw_buffer log = {0};
    scalar.flags |= LW_CODE_SCALAR | LW_CODE_UNANNOUNCED;
    struct lw_loaded_code *rival = lw_routine_code(routine, &scalar, &log);
    lw_buffer_free(&log);
    loaded->contest.rival = rival;
    bool fits = rival && rival->code->groupless == loaded->code->groupless &&
                rival->code->local_bytes == loaded->code->local_bytes;
    return fits ? LW_CONTEST_RUNNING : LW_CONTEST_VECTORS_WON;
}

static bool advance(struct lw_contest *contest, int from, int to)
{
    return contest->stage == from && atomic_compare_exchange_strong(&contest->stage, &from, to);
}

struct lw_loaded_code *lw_contest_choose(struct lw_routine *routine, struct lw_loaded_code *loaded)
{
    struct lw_contest *contest = &loaded->contest;
    if (contest->warm_up_nanoseconds >= WARM_UP_NANOSECONDS &&
        advance(contest, LW_CONTEST_WARMING_UP, LW_CONTEST_COMPILING))
        contest->stage = enter_rival(routine, loaded);
    if (advance(contest, LW_CONTEST_RIVAL_WON, LW_CONTEST_ANNOUNCED))
        lw_log("kernel %s goes on one work-item at a time, which is faster on its data", routine->info->name);
    return contest->stage == LW_CONTEST_ANNOUNCED ? contest->rival : loaded;
}

void lw_contest_add_time(struct lw_loaded_code *loaded, uint64_t nanoseconds)
{
    if (loaded->code->is_doubtful && loaded->contest.stage == LW_CONTEST_WARMING_UP && lw_watch_mode != LW_WATCH_VERIFY)
        loaded->contest.warm_up_nanoseconds += nanoseconds;
}

static void judge(struct lw_contest *contest, uint64_t turns)
{
    uint64_t vectors = contest->nanoseconds[0], rival = contest->nanoseconds[1];
    if (turns >= CONTEST_TURNS && vectors + rival >= CONTEST_NANOSECONDS)
        advance(contest, LW_CONTEST_RUNNING, rival < vectors ? LW_CONTEST_RIVAL_WON : LW_CONTEST_VECTORS_WON);
    else if (turns >= CONTEST_TURNS / 8 && rival > 3 * vectors + HOPELESS_NANOSECONDS)
        advance(contest, LW_CONTEST_RUNNING, LW_CONTEST_VECTORS_WON);
}

/* The sides follow the Thue-Morse sequence, which is fair to work that grows along the range or has a period. */
static bool take_turn(struct lw_loaded_code *loaded, const struct lw_launch *launch, uint64_t tile)
{
    struct lw_contest *contest = &loaded->contest;
    int side = __builtin_parityll(contest->turns_begun++);
    uint64_t start = lw_thread_time();
    bool ran = lw_run_with_scratch(side ? contest->rival->code : loaded->code, launch, tile, tile + 1);
    contest->nanoseconds[side] += lw_thread_time() - start;
    judge(contest, ++contest->turns_ended);
    return ran;
}

bool lw_contest_run(struct lw_loaded_code *loaded, const struct lw_launch *launch, uint64_t first, uint64_t end)
{
    for (; first < end && loaded->contest.stage == LW_CONTEST_RUNNING; first++)
        if (!take_turn(loaded, launch, first))
            return false;
    const struct lw_loaded_code *winner =
        loaded->contest.stage >= LW_CONTEST_RIVAL_WON ? loaded->contest.rival : loaded;
    return first == end || lw_run_with_scratch(winner->code, launch, first, end);
}
