/* Turns a crash, an overrun or an exit in the middle of a request into a reply with LW_STATUS_FAULT, after which the
 * process ends. It also ends the process when the application has gone. */
#pragma once

#include <stdint.h>

/* Takes over the fatal signals, SIGALRM and standard error. */
void lw_watchdog_install(void);
void lw_watchdog_start(uint32_t seconds, uint32_t megabytes);
void lw_watchdog_stop(void);
/* Safe in signal handlers. */
_Noreturn void lw_watchdog_give_up(const char *reason);
/* 0 where there is no /proc. */
uint64_t lw_resident_megabytes(void);
