/* Advice about another vendor's driver. A driver that fails for one user must stay for the others, and a file that a
 * package owns must not be moved behind the package manager's back. */
#pragma once

#include "tool/doctor/examination.h"

/* Takes the driver of a record in exam->drivers from the loader. */
void lw_advise_setting_aside(struct lw_finding *finding, json_object *record);
/* If the driver's failure comes of this user's variables or home, advises a change of those and returns true. */
bool lw_advise_on_environment(const struct lw_examination *exam, struct lw_finding *finding, const char *library,
                              const char *failure);
