/* Every error code comes with a reason. */
#pragma once

#include "support/macros.h"

#include <CL/cl.h>

/* Gives the reason to the log, the observer and the callback of the context that this thread is working for, and
 * returns `code`. The application may be called back, so hold no lock. */
cl_int lw_fail(cl_int code, const char *format, ...) LW_PRINTF(2, 3) __attribute__((cold));
#ifdef __clang_analyzer__
/* The analyzer sees one file at a time, and would take a failure for a possible success. */
#define lw_fail(code, ...) ((lw_fail)(code, __VA_ARGS__), (code))
#endif

/* A compiler's log from its first error on, so that warnings do not crowd that out of a reason. */
const char *lw_from_first_error(const char *log);

/* lw_fail with CL_OUT_OF_HOST_MEMORY. */
cl_int lw_out_of_memory(void) __attribute__((cold));

/* Names the context that this thread is working for. It is not retained, and may be gone when an error comes. */
void lw_report_to(cl_context context);

/* If set, before the platform is handed out, it is called on the failing thread with every error. */
extern void (*lw_error_observer)(cl_int code, const char *reason);

/* Such as "CL_INVALID_VALUE". */
const char *lw_error_name(cl_int code);
