/* The second dispatch table, for `lanewise trace`. */
#pragma once

/* Puts a function that reports its call in front of each one in lw_dispatch. */
void lw_trace_install(void);
