/* What dpkg knows of a site's files. Paths are as the site's own programs see them. */
#pragma once

#include "tool/registry/site.h"

/* Other systems may have dpkg too, but with no package in its database. */
bool lw_dpkg_manages(const struct lw_site *site);

enum lw_ownership { LW_OWNED, LW_UNOWNED, LW_OWNER_UNKNOWN };

struct lw_owner {
    enum lw_ownership ownership;
    char package[NAME_MAX + 1]; /* the first, if there are several */
};

struct lw_owner lw_dpkg_owner(const struct lw_site *site, const char *path);
/* Whether only its conffiles are left. */
bool lw_dpkg_has_removed(const struct lw_site *site, const char *package);

enum lw_diversion {
    LW_NOT_DIVERTED,
    LW_DIVERTED_ELSEWHERE,
    LW_DIVERTED_BY_PACKAGE, /* to the place that was asked about */
    LW_DIVERTED_LOCALLY,    /* likewise */
};

enum lw_diversion lw_dpkg_diversion(const struct lw_site *site, const char *path, const char *place);
/* Runs dpkg-divert with these words, which end with NULL. Returns false after a message. */
bool lw_dpkg_divert(const struct lw_site *site, const char *const words[]);
