/* Makes the memory that a launch is given ready for it: see runtime/storage/storage.h. */
#pragma once

#include "runtime/launch/launch.h"

/* When the launch's turn has come, before anything reads that memory. */
void lw_prepare_memory(const struct lw_kernel_run *run);
