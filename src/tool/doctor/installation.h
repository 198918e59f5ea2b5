/* The parts of the examination that concern Lanewise alone. */
#pragma once

#include "tool/doctor/examination.h"

/* The CPU, the variant, the record and the configuration. */
void lw_examine_host(struct lw_examination *exam);
/* The cache and the compiler, and then real kernels. */
void lw_examine_installation(struct lw_examination *exam);
