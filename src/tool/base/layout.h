/* Where the other parts of this installation or build tree are. All paths are absolute. */
#pragma once

#include "support/buffer.h"

#define LW_SYSTEM_VENDORS "/etc/OpenCL/vendors"

struct lw_layout {
    char *prefix;  /* what holds bin/ */
    char *tool;    /* this program */
    char *driver;  /* liblanewise.so.1 */
    char *helper;  /* lanewise-cc */
    char *vendors; /* a directory that holds only `icd` */
    char *icd;     /* lanewise.icd, as made from the template */
};

const struct lw_layout *lw_layout(void);

/* Appends the text of an .icd file that leads any program to this driver. Returns 0 or the errno value. */
int lw_read_own_icd(struct lw_buffer *text);

/* Sets the variables that make either loader offer this Lanewise alone, to the programs that this process starts.
 * To use it in this process, also load `driver`. */
void lw_choose_own_driver(void);
