/* Making the driver known to the loaders, under the policy for pocl. Functions that return bool do so with false after
 * a message on stderr. */
#pragma once

#include "tool/registry/pocl.h"
#include "tool/registry/policy.h"

/* Who the loaders find, and in what order. */
struct lw_standing {
    struct lw_policy policy;
    struct lw_pocl pocl;
    char entry[PATH_MAX]; /* our .icd file; empty if there is none, or it is switched off */
    bool pocl_leads;      /* programs meet pocl before Lanewise */
};

struct lw_standing lw_find_standing(const struct lw_site *site);
/* Prints one line about pocl, with the command that helps if the policy is not met. */
void lw_print_standing(const struct lw_standing *standing);

/* Waits until no other Lanewise process is changing the site, and keeps it so until this one ends. A read-only /var
 * cannot be locked, which is no failure. */
bool lw_enrol(const struct lw_site *site);
/* True from `register` until `unregister`, also if the self-test failed, or only the .icd file could be written. */
bool lw_is_enrolled(const struct lw_site *site);
/* Whether the administrator has removed, renamed or disabled the .icd file that registration wrote. */
bool lw_is_switched_off(const struct lw_site *site);

/* Writes our .icd file, and arranges it and pocl's as `standing->policy` says. Brings `standing` up to date. */
bool lw_publish(const struct lw_site *site, struct lw_standing *standing);
/* Removes our .icd file and the record, and brings pocl back. */
bool lw_unpublish(const struct lw_site *site);
/* The same, and removes all else that registration made. The policy stays. */
bool lw_withdraw(const struct lw_site *site);
