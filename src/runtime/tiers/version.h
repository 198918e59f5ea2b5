/* A version is a kernel for one kind of launch, with the codes that compete to run it. All of them give the same bytes.
 *
 * Each contest has a champion, which runs the launches, and goes through steps as their time, its heat, grows: see
 * tuner.c. A version has a general contest, and a few for launches with certain integer arguments: see premises.c.
 * Everything here lives as long as its routine. */
#pragma once

#include "runtime/build/ahead.h"
#include "runtime/build/background.h"
#include "runtime/tiers/duel.h"

enum { LW_MOST_PREMISES = 4, LW_MOST_BOUND = 8, LW_MOST_STEERING = 64 };

/* Launches move a contest from any other stage to LW_DUE, and only its chore moves it on from there. */
enum lw_stage { LW_WARMING, LW_DUE, LW_SAMPLING, LW_DUELLING, LW_SETTLED };
/* What a contest tries next. Each further rival has a step of its own. */
enum lw_contest_step { LW_STEP_SAMPLE, LW_STEP_INFORM, LW_STEP_RIVAL };
enum { LW_STEP_END = LW_STEP_RIVAL + LW_MOST_RIVALS };
/* Whether a challenger's compilation has begun and not ended. The next process waits for one that is overdue. */
enum lw_attempt { LW_NO_ATTEMPT, LW_BEGUN, LW_OVERDUE };

struct lw_premise {
    uint64_t count;
    struct lw_fact facts[LW_MOST_BOUND];
};

struct lw_contest {
    struct lw_chore chore;
    struct lw_version *version;
    struct lw_premise premise; /* constant */
    _Atomic(struct lw_loaded_code *) champion;
    atomic_int stage;
    /* Nanoseconds of all threads: so far, at which the stage becomes LW_DUE, and at which the record is written. */
    _Atomic uint64_t heat, due, save_at;
    _Atomic uint64_t pace;              /* picoseconds for a work-item, lately */
    _Atomic uint64_t share;             /* work-items for each thread, in the latest launch; or 0 */
    _Atomic(struct lw_duel *) duel;     /* the latest, or NULL */
    _Atomic(struct lw_sample *) sample; /* likewise */

    /* Under LW_LOCK_CONTESTS: what tells that the data has changed. */
    struct {
        uint64_t nanoseconds, items, usual_pace;
    } window;

    /* The chore's. */
    uint32_t step, attempt;
    uint64_t compilations, born;
    uint64_t inherited_heat, spent_heat; /* what it was when the process began, and after the latest compilation */
    struct lw_bytes profile;
    struct lw_tally resumed[2]; /* of the duel in which an earlier process has ended */
};

/* Counting code, which one thread at a time runs on a few work-items. */
struct lw_sample {
    struct lw_loaded_code *code;
    atomic_bool is_taken;
    uint64_t corners, nanoseconds; /* these and the counts belong to whoever has taken it */
    uint32_t counts[];
};

/* What the steering arguments have been. The masks have a bit for each argument. */
struct lw_history {
    _Atomic uint64_t launches; /* up to 2 */
    _Atomic uint64_t changed, returned, restless;
    _Atomic uint64_t values[LW_MOST_STEERING][2];
};

struct lw_version {
    struct lw_version *next;
    struct lw_routine *routine;
    bool is_final;                          /* its general champion will never change */
    struct lw_loaded_code *first;           /* quick or tuned */
    _Atomic(struct lw_loaded_code *) tuned; /* the model's choice for any arguments; NULL while the champion is quick */
    struct lw_contest general;
    _Atomic(struct lw_contest *) premised[LW_MOST_PREMISES]; /* NULL ends them */
    struct lw_history history;
    struct lw_specialization specialization;
};

/* What a first launch is like, as far as that decides the tier. */
struct lw_first_launch {
    bool is_timed;
    struct lw_expected *kernel;
    uint32_t flags; /* LW_CODE_MAY_BE_QUICK and LW_CODE_SMALL_LAUNCH */
};

/* NULL if the routine has none yet. */
struct lw_version *lw_find_version(const struct lw_routine *routine, const struct lw_specialization *specialization);
/* Waits for its first code. Reports as lw_routine_code does. */
struct lw_version *lw_add_version(struct lw_routine *routine, const struct lw_specialization *specialization,
                                  struct lw_first_launch launch, struct lw_buffer *log);

/* Goes on where earlier processes have left off: before the version is published, and when it gets tuned code. */
void lw_resume_version(struct lw_version *version);

/* The heat at which a kernel with this code is worth one more compilation, in a compiler that must start first. */
static inline uint64_t lw_least_heat(const struct lw_code *code)
{
    enum { START_NANOSECONDS = 20000000 };
    return START_NANOSECONDS + code->tier.tuned_cost;
}

/* Whether codes may be made in the background, and swapped in. */
bool lw_tunes_in_background(void);
