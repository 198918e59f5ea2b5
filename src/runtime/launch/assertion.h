/* A kernel's failed assert(). The driver never ends the process, so the launch fails instead. */
#pragma once

#include "runtime/launch/launch.h"

/* Has `runner` run the launch. The first assertion that fails in it is written to stderr, and fails it. */
cl_int lw_run_with_assertions(struct lw_kernel_run *run, lw_runner *runner);
