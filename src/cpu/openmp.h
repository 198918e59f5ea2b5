/* When asked to bind its threads, an OpenMP runtime pins the main thread to one place, often before main() begins. That
 * says nothing of the process's share of the machine. The runtime's places do: it cuts them from the mask that the
 * process was started with, so a binding by MPI or taskset is in them. */
#pragma once

#include "cpu/resources.h"

#include <stdbool.h>

/* Whether a variable asks for that. */
bool lw_openmp_binds(void);
/* If `cores` is just one place of a loaded OpenMP runtime that was asked to bind, adds all its other places. */
void lw_add_openmp_places(struct lw_core_set *cores);
