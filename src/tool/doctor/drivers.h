/* Every driver that the loader is told of: its .icd file, how it loads alone and with the others, and their order. */
#pragma once

#include "tool/doctor/loader.h"

void lw_examine_drivers(struct lw_examination *exam, const struct lw_search *search);
