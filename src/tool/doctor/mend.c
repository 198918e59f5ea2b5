#include "tool/doctor/mend.h"

#include "runtime/build/cache.h"
#include "support/files.h"
#include "tool/base/child.h"
#include "tool/base/layout.h"
#include "tool/base/subcommand.h"
#include "tool/registry/qualification.h"
#include "tool/registry/registration.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As long as the self-test may take on every variant of an emulated CPU. */
enum { REGISTRATION_SECONDS = 3600 };

bool lw_mend_icd(const struct lw_site *site, const char *path)
{
    (void)site;
    struct lw_buffer text = {0};
    int unread = lw_read_own_icd(&text);
    int unwritten = unread ? 0 : lw_update_file(path, &text);
    lw_buffer_free(&text);
    if (unread)
        return lw_site_failure("read", lw_layout()->icd, unread);
    return !unwritten || lw_site_failure("write", path, unwritten);
}

bool lw_mend_by_removal(const struct lw_site *site, const char *path)
{
    (void)site;
    return unlink(path) == 0 || lw_site_failure("remove", path, errno);
}

bool lw_mend_cache(const struct lw_site *site, const char *path)
{
    (void)site;
    if (chmod(path, S_IRWXU) != 0)
        return lw_site_failure("change the mode of", path, errno);
    /* Others could write there until now. */
    lw_cache_trim(0);
    return true;
}

static int register_in_child(const void *context, FILE *report)
{
    (void)report;
    const struct lw_site *site = context;
    struct lw_registration_request request = {.root = site->root[0] ? site->root : NULL};
    return lw_test_and_register(&request) ? LW_EXIT_OK : LW_EXIT_FAILED;
}

/* In a child, since registration prints, and keeps a lock until its process ends. */
bool lw_mend_registration(const struct lw_site *site, const char *path)
{
    (void)path;
    struct lw_child child = lw_run_child(register_in_child, site, REGISTRATION_SECONDS);
    bool done = lw_child_succeeded(&child);
    if (!done)
        fputs(lw_buffer_text(&child.noise), stderr);
    lw_child_free(&child);
    return done;
}

bool lw_mend_order(const struct lw_site *site, const char *path)
{
    return lw_mend_registration(site, path) && !lw_find_standing(site).pocl_leads;
}

/* A record elsewhere, which LANEWISE_RECORD names, is none that registration writes. Without it the CPU decides. */
bool lw_mend_record(const struct lw_site *site, const char *path)
{
    char aside[PATH_MAX];
    if (strcmp(path, site->record) == 0)
        return lw_mend_registration(site, path);
    return (!lw_path(aside, "%s.old", path) && rename(path, aside) == 0) || lw_site_failure("rename", path, errno);
}
