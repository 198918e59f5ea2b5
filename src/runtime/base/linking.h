/* A fork in the middle of dlopen or dlclose leaves the child's dynamic linker locked. So such calls stand between these
 * two, and a fork waits for them. */
#pragma once

void lw_begin_linking(void);
void lw_end_linking(void);
