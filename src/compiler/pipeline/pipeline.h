/* From one kernel, written for a work-item, to a function that runs whole tiles in vectors. */
#pragma once

#include "compiler/ir/unit.h"

/* Returns false, with the reason in the job's log, if the kernel is past a limit. May replace the job's module. */
bool lw_run_pipeline(struct lw_job *job);
/* The same for some passes alone, with every invariant checked. Commas separate them, and FIRST:LAST is a range. */
bool lw_run_named_passes(const struct lw_job *job, const char *names);
/* NULL past the last. */
const char *lw_pass_name(unsigned index);
