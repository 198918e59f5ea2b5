/* The steps of a contest. Quick code gives way to tuned code. Then a sample of work-items counts branches; the model
 * chooses again, informed of those counts and of the premise's arguments; and its choice and that one's rivals
 * challenge the champion, one by one. Each compilation waits for several times its cost in new heat, so that it takes
 * little from any run of the program. */
#include "runtime/tiers/tuner.h"

#include "runtime/base/lock.h"
#include "runtime/tiers/recipe.h"
#include "runtime/tiers/record.h"
#include "support/clock.h"
#include "support/log.h"

#include <string.h>

enum {
    QUICK_SHARE = 4, /* tuned code is due once quick code has run for this part of its cost */
    /* A compiler takes a core from the kernel, so it waits until that has run for so many times its cost. */
    PATIENCE = 8,
    PATIENCE_IN_FIRST_RUN = 2, /* which has waited for the compiler anyway, and spares the later ones this */
    PATIENCE_FOR_DETAILS = 64,
    FIRST_SAVE_SHARE = 16,  /* less than this part of what is due is not worth a record */
    SAMPLE_SLOWDOWN = 100,  /* counting code may be this much slower than the champion */
    SHORT_LIFE = 100000000, /* nanoseconds: a younger kernel's process may well end before idle work does */
    PICOSECONDS_PER_NANOSECOND = 1000,
};

static uint64_t cost_of(const struct lw_contest *contest)
{
    return contest->champion->code->tier.tuned_cost;
}

static bool binds_next(const struct lw_contest *contest)
{
    return contest->step <= LW_STEP_INFORM && contest->premise.count;
}

/* Much is gained only by binding arguments, or where the doubt is whether lanes pay at all. The rivals of the informed
 * choice are taken to be like those of the tuned code. */
static bool may_gain_much(const struct lw_contest *contest)
{
    const struct lw_code *code = contest->version->tuned->code;
    bool doubts_lanes = code->width == 1 && contest->step <= LW_STEP_RIVAL;
    for (uint32_t i = LW_MAX(contest->step, LW_STEP_RIVAL) - LW_STEP_RIVAL; i < LW_MOST_RIVALS; i++)
        doubts_lanes |= code->rivals[i].lanes == 1 || code->rivals[i].keeps_loops;
    return doubts_lanes || binds_next(contest);
}

/* From one compilation to the next. */
static uint64_t heat_between(const struct lw_contest *contest)
{
    const struct lw_loaded_code *tuned = contest->version->tuned;
    if (!tuned)
        return cost_of(contest) / QUICK_SHARE;
    uint64_t patience = !may_gain_much(contest) ? PATIENCE_FOR_DETAILS
                        : tuned->is_new         ? PATIENCE_IN_FIRST_RUN
                                                : PATIENCE;
    return patience * lw_least_heat(contest->champion->code);
}

static uint64_t heat_for_next(const struct lw_contest *contest)
{
    return contest->spent_heat + heat_between(contest);
}

/* The record is written each time that this process has doubled its share of the heat. */
static void plan_save(struct lw_contest *contest)
{
    uint64_t heat = contest->heat, own = heat - LW_MIN(contest->inherited_heat, heat);
    uint64_t least = heat_between(contest) / FIRST_SAVE_SHARE;
    lw_lock(LW_LOCK_CONTESTS);
    bool is_over =
        contest->step == LW_STEP_END && (contest->window.usual_pace || !contest->version->tuned->code->rival_cost);
    contest->save_at = is_over ? UINT64_MAX : heat + LW_MAX(own, least);
    lw_unlock(LW_LOCK_CONTESTS);
}

/* A process that is young when it begins to compile, and yet ends first, will never do better. */
static void begin_attempt(struct lw_contest *contest)
{
    bool is_young = lw_now() - contest->born < 2 * lw_least_heat(contest->champion->code);
    contest->attempt = is_young || contest->attempt ? LW_OVERDUE : LW_BEGUN;
    lw_save_contest(contest);
}

static void tune(struct lw_contest *contest)
{
    struct lw_version *version = contest->version;
    struct lw_buffer log = {0};
    contest->stage = LW_DUE;
    lw_save_contest(contest);
    struct lw_loaded_code *tuned = lw_routine_code(version->routine, &version->specialization, &log);
    lw_buffer_free(&log);
    if (!tuned) {
        contest->due = UINT64_MAX;
        contest->stage = LW_WARMING;
        return;
    }
    contest->heat = contest->inherited_heat = contest->pace = 0;
    contest->champion = version->tuned = tuned;
    lw_resume_version(version);
}

static struct lw_loaded_code *obtain(struct lw_contest *contest, struct lw_code_recipe recipe)
{
    struct lw_loaded_code *loaded = lw_recall_recipe(contest, recipe);
    if (loaded)
        return loaded;
    begin_attempt(contest);
    loaded = lw_compile_recipe(contest->version, &contest->premise, recipe, 0);
    contest->attempt = LW_NO_ATTEMPT;
    contest->spent_heat = contest->heat;
    return loaded;
}

static struct lw_code_recipe informed_recipe(const struct lw_contest *contest)
{
    return (struct lw_code_recipe){.binds = contest->premise.count, .profile = contest->profile};
}

/* The rivals are those of the informed choice. Returns false past their end. */
static bool recipe_of_step(struct lw_contest *contest, uint32_t step, struct lw_code_recipe *recipe)
{
    *recipe = informed_recipe(contest);
    if (step == LW_STEP_INFORM)
        return true;
    const struct lw_loaded_code *informed = step < LW_STEP_END ? obtain(contest, *recipe) : NULL;
    if (informed)
        recipe->candidate = informed->code->rivals[step - LW_STEP_RIVAL];
    return !lw_same_candidate(recipe->candidate, (struct lw_candidate){0});
}

/* The smallest sample is a step of the champion, or a group. */
static bool can_afford_sample(const struct lw_contest *contest)
{
    const struct lw_code *code = contest->champion->code;
    const uint32_t *group = contest->version->specialization.local_size;
    uint64_t items = code->groupless ? code->step[0] * code->step[1] * code->step[2] : group[0] * group[1] * group[2];
    double nanoseconds = (double)items * (double)contest->pace / PICOSECONDS_PER_NANOSECOND;
    return items && nanoseconds * SAMPLE_SLOWDOWN < (double)contest->heat;
}

static void announce(const struct lw_contest *contest, const char *verb, const char *suffix)
{
    struct lw_buffer words = {0};
    lw_describe_code(contest->version->routine, contest->champion, &words);
    lw_log("kernel %s %s plan %s%s", contest->version->routine->info->name, verb, lw_buffer_text(&words), suffix);
    lw_buffer_free(&words);
}

static void next_step(struct lw_contest *contest)
{
    memset(contest->resumed, 0, sizeof contest->resumed);
    contest->step++;
}

/* Takes in the sample or the duel that has just ended. With neither, a settled contest is being reopened. */
static void end_step(struct lw_contest *contest)
{
    struct lw_sample *sample = atomic_exchange(&contest->sample, NULL);
    struct lw_duel *duel = atomic_exchange(&contest->duel, NULL);
    if (sample) {
        size_t bytes = sample->corners ? sample->code->code->tier.block_count * sizeof(uint32_t) : 0;
        contest->profile = (struct lw_bytes){(const char *)sample->counts, bytes};
        next_step(contest);
    } else if (duel) {
        if (contest->champion == duel->codes[1])
            announce(contest, "goes on with", ", which is faster on its data");
        contest->compilations++;
        next_step(contest);
    } else if (contest->step == LW_STEP_END) {
        lw_log("kernel %s has changed its pace, so its plans compete again", contest->version->routine->info->name);
        contest->step = LW_STEP_SAMPLE;
        contest->compilations = 0;
        contest->profile = (struct lw_bytes){0};
    }
}

static bool begin_sample(struct lw_contest *contest)
{
    if (contest->version->tuned->code->rival_cost && can_afford_sample(contest))
        contest->sample = lw_new_sample(contest->version);
    return contest->sample;
}

static bool begin_duel(struct lw_contest *contest, struct lw_loaded_code *challenger)
{
    struct lw_loaded_code *champion = contest->champion;
    if (!challenger || memcmp(&challenger->key, &champion->key, sizeof champion->key) == 0)
        return false;
    struct lw_duel *duel = lw_routine_allocate(contest->version->routine, sizeof *duel);
    if (duel)
        *duel =
            (struct lw_duel){.codes = {champion, challenger}, .tallies = {contest->resumed[0], contest->resumed[1]}};
    contest->duel = duel;
    return duel;
}

static enum lw_stage settle(struct lw_contest *contest)
{
    contest->step = LW_STEP_END;
    contest->due = 2 * contest->heat;
    return LW_SETTLED;
}

/* Such a rival seldom wins, and each bout with it is a whole launch. */
static bool idles_threads(const struct lw_contest *contest, struct lw_candidate rival)
{
    const struct lw_code *own = contest->champion->code;
    uint64_t pack = (uint64_t)rival.lanes * LW_MAX(rival.spans, 1) * LW_MAX(rival.rows, 1);
    return own->groupless && !rival.is_uncoarsened && contest->share &&
           pack > LW_MAX(contest->share, own->step[0] * own->step[1] * own->step[2]);
}

static enum lw_stage begin_step(struct lw_contest *contest, uint64_t heat)
{
    for (struct lw_code_recipe recipe;; next_step(contest)) {
        if (contest->step != LW_STEP_SAMPLE && !recipe_of_step(contest, contest->step, &recipe))
            return settle(contest);
        if (contest->step != LW_STEP_SAMPLE && idles_threads(contest, recipe.candidate))
            continue;
        contest->due = heat_for_next(contest);
        bool is_free = contest->step != LW_STEP_SAMPLE && lw_recall_recipe(contest, recipe);
        if (heat < contest->due && !is_free)
            return LW_WARMING;
        if (contest->step == LW_STEP_SAMPLE ? begin_sample(contest) : begin_duel(contest, obtain(contest, recipe)))
            return contest->step == LW_STEP_SAMPLE ? LW_SAMPLING : LW_DUELLING;
    }
}

static enum lw_urgency tend(struct lw_chore *chore, enum lw_urgency urgency)
{
    struct lw_contest *contest = (struct lw_contest *)chore;
    bool is_due = contest->stage == LW_DUE;
    if (urgency == LW_WHEN_IDLE && !is_due && lw_now() - contest->born < SHORT_LIFE)
        return LW_WHEN_IDLE;
    if (!contest->version->tuned && (is_due || urgency == LW_WHEN_IDLE)) {
        tune(contest);
    } else if (is_due) {
        end_step(contest);
        lw_lock(LW_LOCK_CONTESTS);
        memset(&contest->window, 0, sizeof contest->window);
        lw_unlock(LW_LOCK_CONTESTS);
        contest->stage = begin_step(contest, contest->heat);
    }
    plan_save(contest);
    lw_save_contest(contest);
    if (is_due && contest->step == LW_STEP_END && contest->compilations)
        announce(contest, "settles on", "");
    return contest->version->tuned || contest->due == UINT64_MAX ? LW_NOT_POSTED : LW_WHEN_IDLE;
}

void lw_open_contest(struct lw_contest *contest, struct lw_version *version, struct lw_loaded_code *champion)
{
    contest->chore.run = tend;
    contest->chore.module = version->routine->module;
    contest->version = version;
    contest->champion = champion;
    contest->born = lw_now();
    contest->due = heat_for_next(contest);
    plan_save(contest);
}

/* Begins only what needs no compiler, or is overdue. */
static enum lw_stage resume_step(struct lw_contest *contest)
{
    struct lw_code_recipe recipe;
    if (contest->step == LW_STEP_END)
        return settle(contest);
    contest->due = heat_for_next(contest);
    if (contest->step == LW_STEP_SAMPLE)
        return LW_WARMING;
    bool is_worth_a_wait = binds_next(contest) || contest->heat >= contest->due - heat_between(contest) / 2;
    if (contest->attempt == LW_OVERDUE && is_worth_a_wait && recipe_of_step(contest, contest->step, &recipe))
        obtain(contest, recipe);
    if (!lw_recall_recipe(contest, informed_recipe(contest)))
        return LW_WARMING;
    return begin_step(contest, 0);
}

/* A short run would only be slowed by a compilation whose end it does not see. So a process begins one for its own heat
 * alone, and waits for tuned code once all have lost as much time without it. */
static void resume_quick(struct lw_contest *contest)
{
    contest->due = contest->heat + heat_between(contest);
    if (contest->heat >= lw_least_heat(contest->champion->code))
        tune(contest);
}

void lw_resume_contest(struct lw_contest *contest)
{
    if (contest->compilations)
        announce(contest, contest->step == LW_STEP_END ? "settles on" : "goes on with", " (cached)");
    if (!lw_tunes_in_background())
        return;
    if (contest->version->tuned)
        contest->stage = resume_step(contest);
    else
        resume_quick(contest);
    plan_save(contest);
}
