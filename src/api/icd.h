#pragma once

/* Fills the dispatch table, once. No handle may reach the application before. */
void lw_icd_start(void);

/* Under `lanewise trace`: puts a function that reports its call in front of each one in lw_dispatch. */
void lw_trace_install(void);
/* What stands for an extension's entry point then. */
void *lw_traced_twin(void *function);
