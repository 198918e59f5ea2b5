/* The ICD loader that programs get, and where the environment sends it to look for drivers. */
#pragma once

#include "tool/doctor/examination.h"

#include <limits.h>

enum lw_search_kind { LW_SEARCH_DIRECTORY, LW_SEARCH_ICD_FILE, LW_SEARCH_LIBRARY };

struct lw_search {
    enum lw_search_kind kind;
    char place[PATH_MAX];
    const char *variable;       /* that names `place`, or NULL if that is the usual one */
    const char *more_libraries; /* separated by colons, or NULL */
    bool is_system;             /* it is the directory that `lanewise register` looks after */
};

struct lw_search lw_examine_loader(struct lw_examination *exam);
