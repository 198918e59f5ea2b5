/* A launch under `lanewise trace`, `check` or `verify`. */
#pragma once

#include "runtime/launch/launch.h"

/* Sets the runtime's observers, if the tool has started this process. Called once, before the platform is handed out.
 */
void lw_diagnostics_begin(void);

cl_int lw_run_checked(struct lw_kernel_run *run, lw_runner *runner);
cl_int lw_run_verified(struct lw_kernel_run *run, lw_runner *runner);

/* A report with the kernel's name and width. */
struct lw_buffer lw_kernel_report(const char *type, const struct lw_kernel_run *run);
/* What a pointer or image argument holds. */
void *lw_pointer_argument(const struct lw_kernel_run *run, uint32_t index);
/* Whether the kernel may reach memory that no argument's binding tells of. */
bool lw_uses_svm(const struct lw_kernel_run *run);
