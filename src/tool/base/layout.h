/* Where the other parts of this installation or build tree are. All paths are absolute. */
#pragma once

#define LW_SYSTEM_VENDORS "/etc/OpenCL/vendors"

struct lw_layout {
    char *tool;    /* this program */
    char *driver;  /* liblanewise.so.1 */
    char *helper;  /* lanewise-cc */
    char *vendors; /* a directory that holds only `icd` */
    char *icd;     /* lanewise.icd, as made from the template */
};

const struct lw_layout *lw_layout(void);

/* Sets the variables that make either loader offer this Lanewise alone, to this process and to its children. */
void lw_choose_own_driver(void);
