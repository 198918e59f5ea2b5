#include "runtime/build/helper_pool.h"

#include "cpu/host.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { FEWEST_PLACES = 2, MOST_PLACES = 16 };

/* A helper belongs to the thread that has set its flag. */
static struct lw_helper helpers[MOST_PLACES];
static atomic_bool taken[MOST_PLACES];
static unsigned places;
static sem_t vacancies;

/* The parent's helpers must neither hear from the child nor be kept alive by it. */
static void reset_in_child(void)
{
    for (unsigned i = 0; i < places; i++) {
        lw_helper_forget(&helpers[i]);
        taken[i] = false;
    }
    sem_init(&vacancies, 0, places);
}

unsigned lw_helper_places(void)
{
    return LW_MIN(LW_MAX(lw_host()->cores + 1, FEWEST_PLACES), MOST_PLACES);
}

static void set_up(void)
{
    places = lw_helper_places();
    sem_init(&vacancies, 0, places);
    pthread_atfork(NULL, NULL, reset_in_child);
}

static struct lw_helper *take_vacancy(void)
{
    unsigned place = 0;
    while (atomic_exchange(&taken[place], true))
        place = (place + 1) % places;
    return &helpers[place];
}

struct lw_helper *lw_helpers_take(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    while (sem_wait(&vacancies) != 0)
        continue;
    return take_vacancy();
}

void lw_helpers_start_spare(void)
{
    if (sem_trywait(&vacancies) != 0)
        return;
    struct lw_helper *helper = take_vacancy();
    if (!lw_helper_is_waiting(helper)) {
        lw_helper_stop(helper);
        lw_helper_start(helper, -1);
        lw_helper_step_aside(helper);
    }
    lw_helpers_return(helper);
}

void lw_helpers_return(struct lw_helper *helper)
{
    taken[helper - helpers] = false;
    sem_post(&vacancies);
}

void lw_helpers_stop_idle(void)
{
    for (unsigned i = 0; i < MOST_PLACES; i++) {
        if (!atomic_exchange(&taken[i], true)) {
            lw_helper_stop(&helpers[i]);
            taken[i] = false;
        }
    }
}
