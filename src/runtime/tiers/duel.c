/* A verdict needs a gap of several standard errors. So noise, cores of two speeds and uneven work make a duel longer,
 * and not wrong. */
#include "runtime/tiers/duel.h"

#include <math.h>

/* A tie measures up to 3% either way. It goes to the champion, since a verdict lasts, and also holds for other data and
 * other places in memory. */
static const double MARGIN = 0.95;
static const double ERRORS = 3;

/* A duel may end once it has had these bouts on each side, these nanoseconds in all, and this ratio of the times. */
static const struct {
    double bouts, nanoseconds, ratio, errors;
} endings[] = {
    {4, 2e6, 2, ERRORS}, {16, 2e7, 1, ERRORS}, {256, 2e8, 1, 0}, /* as close as it gets */
};

void lw_add_bout(struct lw_tally *tally, uint64_t nanoseconds, uint64_t items)
{
    double t = (double)nanoseconds, n = (double)items;
    *tally = (struct lw_tally){tally->bouts + 1,  tally->t + t,      tally->n + n,
                               tally->tt + t * t, tally->tn + t * n, tally->nn + n * n};
}

/* Of the ratio estimator t / n. */
static double variance(const struct lw_tally *tally, double pace)
{
    return fmax(tally->tt - 2 * pace * tally->tn + pace * pace * tally->nn, 0) / (tally->n * tally->n);
}

enum lw_verdict lw_judge_duel(const struct lw_tally tallies[2])
{
    double bouts = fmin(tallies[0].bouts, tallies[1].bouts);
    if (bouts < endings[0].bouts)
        return LW_UNDECIDED;
    double champion = tallies[0].t / tallies[0].n, challenger = tallies[1].t / tallies[1].n;
    double lead = MARGIN * champion - challenger;
    double error = sqrt(variance(&tallies[0], champion) + variance(&tallies[1], challenger));
    for (size_t i = 0; i < LW_COUNT(endings); i++)
        if (bouts >= endings[i].bouts && tallies[0].t + tallies[1].t >= endings[i].nanoseconds &&
            fmax(champion, challenger) >= endings[i].ratio * fmin(champion, challenger) &&
            fabs(lead) >= endings[i].errors * error)
            return lead > error ? LW_CHALLENGER_WINS : LW_CHAMPION_STAYS;
    return LW_UNDECIDED;
}
