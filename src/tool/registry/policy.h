/* The administrator's lasting choice of what to do about pocl. */
#pragma once

#include "tool/registry/site.h"

enum lw_policy_kind { LW_PREFER, LW_EXCLUSIVE, LW_COEXIST };

struct lw_policy {
    enum lw_policy_kind kind;
    bool forced; /* hide pocl even if it serves a GPU */
};

const char *lw_policy_name(enum lw_policy_kind kind);
bool lw_policy_named(const char *name, enum lw_policy_kind *kind);

/* Warns of wrong lines, and gives the default in their place. */
struct lw_policy lw_read_policy(const struct lw_site *site);
/* Returns false after a message. */
bool lw_write_policy(const struct lw_site *site, struct lw_policy policy);
