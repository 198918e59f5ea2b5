/* The driver's end of `lanewise trace`, `check` and `verify`. */
#pragma once

#include "abi/diagnostics/profile.h"
#include "abi/diagnostics/report.h"

/* Set by lw_watch_begin, and constant from then on. */
extern enum lw_watch_mode lw_watch_mode;
extern struct lw_watch_checks {
    uint32_t flags, megabytes; /* see LW_CHECKS_VARIABLE */
} lw_watch_checks;

/* Whether the reports name source lines, so that programs must be built with them. */
static inline bool lw_watch_needs_lines(void)
{
    return lw_watch_mode == LW_WATCH_CHECK || lw_watch_mode == LW_WATCH_VERIFY || lw_profile;
}

/* Called once, before the platform is handed out. */
void lw_watch_begin(void);

/* A report that has its type, and this thread's id. */
struct lw_buffer lw_watch_report(const char *type);

/* Frees the report. Returns when the watcher has it, so that its words stand in order among the application's. */
void lw_watch_send(struct lw_buffer *report);
