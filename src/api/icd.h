#pragma once

/* Fills the dispatch table, once. No handle may reach the application before. */
void lw_icd_start(void);
