/* On Debian pocl.icd is a conffile. If it were simply renamed, pocl's next upgrade would stop at a prompt, so it gets a
 * local diversion. Elsewhere an upgrade brings the file back, and a trigger renames it again.
 *
 * A maintainer script may not touch the diversion. It brings pocl back by a symbolic link to the diverted file. */
#include "tool/registry/hiding.h"

#include "support/files.h"
#include "tool/base/child.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/registry/pocl.h"
#include "tool/registry/vendors.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PACKAGED LW_SYSTEM_VENDORS "/pocl.icd"
#define DIVERTED PACKAGED LW_DIVERTED_SUFFIX

enum { DPKG_SECONDS = 120 };

static bool exists(const struct lw_site *site, const char *path)
{
    char full[PATH_MAX];
    return !lw_path(full, "%s%s", site->root, path) && access(full, F_OK) == 0;
}

static int execute(const void *words, FILE *report)
{
    (void)report;
    setenv("LC_ALL", "C", 1);
    return lw_execute(words);
}

static struct lw_child run_dpkg(const struct lw_site *site, const char *program, const char *const arguments[])
{
    const char *words[16] = {program, "--root", site->root[0] ? site->root : "/"};
    for (size_t i = 0; arguments[i]; i++)
        words[3 + i] = arguments[i];
    return lw_run_child(execute, words, DPKG_SECONDS);
}

/* Other systems may have dpkg too, but with no package in its database. */
static bool dpkg_manages(const struct lw_site *site)
{
    struct lw_child child = run_dpkg(site, "dpkg-query", (const char *[]){"--show", "dpkg", NULL});
    bool manages = lw_child_succeeded(&child);
    lw_child_free(&child);
    return manages;
}

/* Whether dpkg would install pocl.icd at `path`. Always false without dpkg. */
static bool dpkg_installs_at(const struct lw_site *site, const char *path)
{
    if (!dpkg_manages(site))
        return false;
    struct lw_child child = run_dpkg(site, "dpkg-divert", (const char *[]){"--truename", PACKAGED, NULL});
    const char *answer = lw_buffer_text(&child.noise);
    bool same = lw_child_succeeded(&child) && strcspn(answer, "\n") == strlen(path) && strstr(answer, path) == answer;
    lw_child_free(&child);
    return same;
}

/* dpkg-query prints "PACKAGE: PATH", and lines about a diversion, and exits with 1 if it has neither. */
static bool no_package_owns_it(const struct lw_site *site)
{
    struct lw_child child = run_dpkg(site, "dpkg-query", (const char *[]){"--search", PACKAGED, NULL});
    bool unowned = child.end == LW_CHILD_EXITED && child.code <= 1;
    for (char *rest = child.code ? NULL : child.noise.data; rest && *rest;)
        unowned &= strstr(strsep(&rest, "\n"), "diversion ") != NULL;
    lw_child_free(&child);
    return unowned;
}

static bool divert(const struct lw_site *site, const char *action)
{
    const char *arguments[] = {"--quiet", "--local", "--rename", "--divert", DIVERTED, action, PACKAGED, NULL};
    struct lw_child child = run_dpkg(site, "dpkg-divert", arguments);
    bool done = lw_child_succeeded(&child);
    if (!done)
        lw_error("dpkg-divert %s " PACKAGED " failed: %s", action, lw_buffer_text(&child.noise));
    lw_child_free(&child);
    return done;
}

static bool link_diverted(const struct lw_site *site)
{
    char path[PATH_MAX];
    lw_path(path, "%s" PACKAGED, site->root);
    if (symlink(basename(DIVERTED), path) != 0)
        return errno == EEXIST || lw_site_failure("make", path, errno);
    puts("Your diversion of pocl.icd stays, and a link now leads around it. To end it:\n"
         "  sudo rm " PACKAGED " && sudo dpkg-divert --rename --remove " PACKAGED);
    return true;
}

static bool unlink_diverted(const struct lw_site *site)
{
    char path[PATH_MAX], target[PATH_MAX] = "";
    lw_path(path, "%s" PACKAGED, site->root);
    bool is_our_link = readlink(path, target, sizeof target - 1) > 0 && strcmp(target, basename(DIVERTED)) == 0;
    return !is_our_link || unlink(path) == 0 || lw_site_failure("remove", path, errno);
}

struct file {
    const struct lw_site *site;
    const char *library;
    char path[PATH_MAX];
};

/* Calls `act` on each of pocl's files with this ending, and reports a failure as one to `action` it. */
static bool each_file(const struct lw_site *site, const char *suffix, const char *action,
                      int (*act)(const struct file *))
{
    bool done = true;
    struct lw_vendors vendors = lw_list_vendors(site->vendors, suffix);
    for (const struct lw_vendor *vendor = vendors.entries; done && vendor < vendors.entries + vendors.count; vendor++) {
        struct file file = {.site = site, .library = vendor->library};
        lw_path(file.path, "%s/%s", site->vendors, vendor->name);
        if (vendor->kind == LW_VENDOR_POCL && act(&file))
            done = lw_site_failure(action, file.path, errno);
    }
    lw_vendors_free(&vendors);
    return done;
}

static int hide_file(const struct file *file)
{
    char hidden[PATH_MAX];
    lw_path(hidden, "%s" LW_RENAMED_SUFFIX, file->path);
    return rename(file->path, hidden);
}

/* A visible file of the same name is from a later upgrade. */
static int restore_file(const struct file *file)
{
    char visible[PATH_MAX];
    lw_path(visible, "%.*s", (int)(strlen(file->path) - strlen(LW_RENAMED_SUFFIX)), file->path);
    return access(visible, F_OK) == 0 ? unlink(file->path) : rename(file->path, visible);
}

static int delete_if_uninstalled(const struct file *file)
{
    return lw_is_uninstalled(file->site, file->library) ? unlink(file->path) : 0;
}

static int delete_if_purged(const struct file *file)
{
    return no_package_owns_it(file->site) ? unlink(file->path) : 0;
}

/* The diversion is made even before pocl is installed, since the trigger that sees pocl come may not make it. */
bool lw_hide_pocl(const struct lw_site *site)
{
    if (!unlink_diverted(site))
        return false;
    bool wants_diversion = dpkg_installs_at(site, PACKAGED) && !(exists(site, PACKAGED) && no_package_owns_it(site));
    if (wants_diversion && !site->may_divert)
        return true;
    return (!wants_diversion || divert(site, "--add")) && each_file(site, ".icd", "hide", hide_file);
}

static bool undo_diversion(const struct lw_site *site)
{
    if (!dpkg_installs_at(site, DIVERTED))
        return unlink_diverted(site);
    return site->may_divert ? unlink_diverted(site) && divert(site, "--remove") : link_diverted(site);
}

bool lw_restore_pocl(const struct lw_site *site)
{
    return undo_diversion(site) && each_file(site, LW_RENAMED_SUFFIX, "restore", restore_file);
}

bool lw_delete_orphans(const struct lw_site *site)
{
    return each_file(site, LW_DIVERTED_SUFFIX, "delete", delete_if_purged) &&
           each_file(site, LW_RENAMED_SUFFIX, "delete", delete_if_uninstalled);
}
