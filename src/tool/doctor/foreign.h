#pragma once

#include "tool/doctor/examination.h"

/* Notes the variables of other CPU drivers that have a match in Lanewise, unless that is set too. */
void lw_examine_foreign_variables(struct lw_examination *exam);
