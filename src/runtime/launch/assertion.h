/* A kernel's failed assert(), or a limit that it meets. The driver never ends the process, so the launch fails instead.
 */
#pragma once

#include "runtime/launch/launch.h"

/* Has `runner` run the launch. Its first failure is its error's reason, and an assertion's goes to stderr too. */
cl_int lw_run_with_assertions(struct lw_kernel_run *run, lw_runner *runner);
