/* Specialization on integer arguments. Launches whose arguments pass a guard have a contest of their own, in which
 * codes may take those arguments for constants. `arguments` is a launch's argument block. */
#pragma once

#include "runtime/tiers/version.h"

/* The first contest whose guard the arguments pass, or else the general one. */
struct lw_contest *lw_contest_for(struct lw_version *version, const void *arguments);
/* Once for each launch. */
void lw_note_arguments(struct lw_version *version, const void *arguments);
/* Whether some of the arguments are worth a guard, and there is room for one. */
bool lw_propose_guard(const struct lw_version *version, const void *arguments, struct lw_guard *guard);
/* The same, whatever they have been before and however large they are. */
struct lw_guard lw_guard_all(const struct lw_version *version, const void *arguments);
/* Gives those launches their contest, which takes over the general one's heat. */
void lw_add_guard(struct lw_version *version, const struct lw_guard *guard);
void lw_restore_guards(struct lw_version *version, const struct lw_guard guards[LW_MOST_GUARDS]);
