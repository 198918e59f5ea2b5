/* The driver's end of `lanewise trace`, `check` and `verify`. */
#pragma once

#include "abi/report.h"

/* Set by lw_watch_begin, and constant from then on. */
extern enum lw_watch_mode lw_watch_mode;

/* Called once, before the platform is handed out. */
void lw_watch_begin(void);

/* A report that has its type, and this thread's id. */
struct lw_buffer lw_watch_report(const char *type);

/* Frees the report. Returns when the watcher has it, so that its words stand in order among the application's. */
void lw_watch_send(struct lw_buffer *report);
