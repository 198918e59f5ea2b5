/* What the installed pocl offers. */
#pragma once

#include "tool/registry/site.h"

struct lw_pocl {
    bool visible, hidden; /* it has an .icd file that the loaders see, or one that we hid */
    bool is_installed;    /* a removed package may leave the file without the library */
    bool serves_gpu;
    bool has_more_devices; /* than our one, for which ocl-icd lists it first in any case */
};

/* Loads pocl in a child process. One that cannot be loaded serves no device. */
struct lw_pocl lw_survey_pocl(const struct lw_site *site);
/* Updates only `visible` and `hidden`. */
void lw_locate_pocl(const struct lw_site *site, struct lw_pocl *pocl);

/* Whether the library that an .icd file names is known to be gone. */
bool lw_is_uninstalled(const struct lw_site *site, const char *library);
