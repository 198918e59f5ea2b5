#include "runtime/build/ahead.h"

#include "cpu/host.h"
#include "runtime/base/lock.h"
#include "runtime/build/background.h"
#include "runtime/build/module.h"

#include <string.h>

enum { MOST_AHEAD = 8, MOST_PASSED = 64, MANY_KERNELS = 10 };

static struct lw_expected ring = {&ring, &ring, NULL}; /* under LW_LOCK_BACKGROUND */
static atomic_uint routines_expected;

struct guess {
    struct lw_chore chore;
    struct lw_routine *routine;
    struct lw_specialization specialization;
};

void lw_expect_launch(struct lw_expected *expected, struct lw_routine *routine)
{
    if (routine->is_launched)
        return;
    if (!atomic_exchange(&routine->is_expected, true) && routines_expected < MANY_KERNELS)
        routines_expected++;
    lw_lock(LW_LOCK_BACKGROUND);
    *expected = (struct lw_expected){ring.previous, &ring, routine};
    ring.previous = ring.previous->next = expected;
    lw_unlock(LW_LOCK_BACKGROUND);
}

bool lw_has_many_kernels(void)
{
    return routines_expected >= MANY_KERNELS;
}

void lw_forget_expected(struct lw_expected *expected)
{
    if (!expected->routine)
        return;
    lw_lock(LW_LOCK_BACKGROUND);
    expected->previous->next = expected->next;
    expected->next->previous = expected->previous;
    lw_unlock(LW_LOCK_BACKGROUND);
}

static enum lw_urgency compile(struct lw_chore *chore, enum lw_urgency urgency)
{
    (void)urgency;
    struct guess *guess = (struct guess *)chore;
    if (!guess->routine->is_launched)
        lw_routine_try(guess->routine, &guess->specialization, (struct lw_bytes){0});
    return LW_NOT_POSTED;
}

/* Images get the formats of the launch's images, in turn. Returns false if too little is known. */
static bool guess_launch(struct lw_specialization *guess, const struct lw_kernel_info *kernel,
                         const struct lw_specialization *known, const struct lw_kernel_info *launched)
{
    memcpy(guess, known, offsetof(struct lw_specialization, fact_count));
    if (!(kernel->uses & LW_USES_GROUPS) || kernel->required_size[0])
        for (int d = 0; d < 3; d++)
            guess->local_size[d] = kernel->uses & LW_USES_GROUPS ? kernel->required_size[d] : 0;
    else if (!known->local_size[0])
        return false;
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        enum lw_argument_kind kind = kernel->arguments[i].kind;
        if (kind != LW_ARGUMENT_IMAGE && kind != LW_ARGUMENT_SAMPLER)
            continue;
        if (!known->fact_count || guess->fact_count == LW_MAX_FACTS)
            return false;
        const struct lw_fact *model = &known->facts[LW_MIN(guess->fact_count, known->fact_count - 1)];
        if (launched->arguments[model->argument].kind != kind)
            return false;
        guess->facts[guess->fact_count++] = (struct lw_fact){i, model->value};
    }
    return true;
}

/* The routines that follow, with their modules retained. Those that are under way count towards `most`. */
static unsigned take_next(const struct lw_expected *launched, struct lw_routine **routines, unsigned most)
{
    unsigned count = 0;
    lw_lock(LW_LOCK_BACKGROUND);
    const struct lw_expected *at = launched->next;
    for (unsigned passed = 0, met = 0; at != launched && passed < MOST_PASSED && met < most; passed++, at = at->next) {
        if (!at->routine || at->routine->is_launched)
            continue;
        met++;
        if (!atomic_exchange(&at->routine->is_guessed, true)) {
            lw_module_retain(at->routine->module);
            routines[count++] = at->routine;
        }
    }
    lw_unlock(LW_LOCK_BACKGROUND);
    return count;
}

void lw_compile_ahead(struct lw_expected *launched, const struct lw_specialization *specialization)
{
    struct lw_routine *routines[MOST_AHEAD];
    unsigned most = LW_MIN(2 * (lw_host()->cores - 1), MOST_AHEAD);
    unsigned count = launched->routine ? take_next(launched, routines, most) : 0;
    for (unsigned i = 0; i < count; i++) {
        struct guess *guess = lw_routine_allocate(routines[i], sizeof *guess);
        if (guess && guess_launch(&guess->specialization, routines[i]->info, specialization, launched->routine->info)) {
            guess->chore.run = compile;
            guess->chore.module = routines[i]->module;
            guess->routine = routines[i];
            lw_post_chore(&guess->chore, LW_AHEAD);
        }
        lw_module_release(routines[i]->module);
    }
}
