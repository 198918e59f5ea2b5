/* Specialization on integer arguments. A premise gives values for some of them. Launches that meet it have a contest
 * of their own, in which codes may take those arguments for constants. `arguments` is a launch's argument block. */
#pragma once

#include "runtime/tiers/version.h"

/* The first contest whose premise the arguments meet, or else the general one. */
struct lw_contest *lw_contest_for(struct lw_version *version, const void *arguments);
/* Once for each launch. */
void lw_note_arguments(struct lw_version *version, const void *arguments);
/* Whether some of the arguments are worth a premise, and there is room for one. */
bool lw_propose_premise(const struct lw_version *version, const void *arguments, struct lw_premise *premise);
/* The same, whatever they have been before and however large they are. */
struct lw_premise lw_premise_of_all(const struct lw_version *version, const void *arguments);
/* Gives those launches their contest, which takes over the general one's heat. */
void lw_add_premise(struct lw_version *version, const struct lw_premise *premise);
void lw_restore_premises(struct lw_version *version, const struct lw_premise premises[LW_MOST_PREMISES]);
