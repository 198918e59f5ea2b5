#include "tool/registry/policy.h"

#include "support/files.h"
#include "support/ini_file.h"
#include "tool/base/output.h"

#include <libgen.h>
#include <strings.h>

static const char *const names[] = {[LW_PREFER] = "prefer", [LW_EXCLUSIVE] = "exclusive", [LW_COEXIST] = "coexist"};

const char *lw_policy_name(enum lw_policy_kind kind)
{
    return names[kind];
}

bool lw_policy_named(const char *name, enum lw_policy_kind *kind)
{
    for (size_t i = 0; i < LW_COUNT(names); i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *kind = (enum lw_policy_kind)i;
            return true;
        }
    }
    return false;
}

static const char *take_line(void *context, const char *name, const char *value)
{
    struct lw_policy *policy = context;
    if (strcasecmp(name, "policy") == 0)
        return lw_policy_named(value, &policy->kind) ? NULL : "expected prefer, exclusive or coexist";
    if (strcasecmp(name, "force") == 0)
        return lw_parse_switch(value, &policy->forced);
    return "no such setting";
}

struct lw_policy lw_read_policy(const struct lw_site *site)
{
    struct lw_policy policy = {LW_PREFER, false};
    struct lw_buffer problems = {0};
    lw_read_ini_file(site->policy, take_line, &policy, &problems);
    lw_warn_of_ignored(&problems);
    lw_buffer_free(&problems);
    return policy;
}

bool lw_write_policy(const struct lw_site *site, struct lw_policy policy)
{
    char text[128], directory[PATH_MAX];
    int size = snprintf(text, sizeof text, "# Written by `lanewise conflicts`.\nversion = 1\npolicy = %s\nforce = %d\n",
                        names[policy.kind], policy.forced);
    lw_path(directory, "%s", site->policy);
    int error = lw_make_directories(dirname(directory), 0755);
    if (!error)
        error = lw_replace_file(site->policy, text, (size_t)size, 0644);
    return !error || lw_site_failure("write", site->policy, error);
}
