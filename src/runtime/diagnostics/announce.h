/* Tells `lanewise profile` what it needs to turn an address into a line of source. */
#pragma once

#include "runtime/build/code.h"

/* Only while the tool is profiling. Returns the code's account. */
uint32_t lw_announce_code(const struct lw_routine *routine, const struct lw_loaded_code *loaded,
                          const char *explanation);
