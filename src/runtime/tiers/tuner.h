/* The part of a contest that compiles, which its chore runs in the background. */
#pragma once

#include "runtime/tiers/version.h"

void lw_open_contest(struct lw_contest *contest, struct lw_version *version, struct lw_loaded_code *champion);
/* After lw_load_contest. Waits for what earlier processes have not lived to see. */
void lw_resume_contest(struct lw_contest *contest);
