/* Which platforms programs get, and in what order. */
#pragma once

#include "tool/doctor/loader.h"

/* `is_explained` if a finding already says why Lanewise is missing. */
void lw_examine_order(struct lw_examination *exam, const struct lw_search *search, json_object *platforms,
                      bool is_explained);
/* Relies on exam->drivers being those of the system's directory. */
void lw_examine_32_bit_programs(struct lw_examination *exam);
