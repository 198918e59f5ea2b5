/* On Debian pocl.icd is a conffile. If it were simply renamed, pocl's next upgrade would stop at a prompt, so it is
 * diverted. The diversion is in our package's name, which lets the package's scripts end it. Elsewhere an upgrade
 * brings the file back, and a trigger renames it again.
 *
 * 32-bit programs read the same file, and Lanewise cannot serve them. They get an entry with the path of their own
 * pocl, which 64-bit loaders pass over. */
#include "tool/registry/hiding.h"

#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/base/word_size.h"
#include "tool/registry/dpkg.h"
#include "tool/registry/pocl.h"
#include "tool/registry/vendors.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define PACKAGED LW_SYSTEM_VENDORS "/pocl.icd"
#define DIVERTED PACKAGED LW_DIVERTED_SUFFIX
/* dpkg keeps a conffile under this ending from unpacking its package until configuring it. */
#define UNPACKED ".dpkg-new"

static bool exists(const struct lw_site *site, const char *path)
{
    char full[PATH_MAX];
    return !lw_path(full, "%s%s", site->root, path) && access(full, F_OK) == 0;
}

static enum lw_diversion find_diversion(const struct lw_site *site)
{
    return lw_dpkg_diversion(site, PACKAGED, DIVERTED);
}

static bool is_unowned(const struct lw_site *site)
{
    return lw_dpkg_owner(site, PACKAGED).ownership == LW_UNOWNED;
}

static bool divert(const struct lw_site *site, const char *action, const char *renaming)
{
    const char *place = DIVERTED, *path = PACKAGED;
    return lw_dpkg_divert(
        site, (const char *[]){"--package", "lanewise-opencl-icd", renaming, "--divert", place, action, path, NULL});
}

/* pocl may be halfway through an upgrade in the same run of apt. */
static bool move_unpacked(const struct lw_site *site, const char *from, const char *to)
{
    char source[PATH_MAX], target[PATH_MAX];
    lw_path(source, "%s%s" UNPACKED, site->root, from);
    lw_path(target, "%s%s" UNPACKED, site->root, to);
    return rename(source, target) == 0 || errno == ENOENT || lw_site_failure("rename", source, errno);
}

/* Releases 1.0 and 1.1 made a local diversion, which a package's script may not touch: Debian Policy 3.9. */
static bool take_over_diversion(const struct lw_site *site)
{
    if (site->in_package_script || find_diversion(site) != LW_DIVERTED_LOCALLY)
        return true;
    const char *path = PACKAGED;
    return lw_dpkg_divert(site, (const char *[]){"--local", "--no-rename", "--remove", path, NULL}) &&
           divert(site, "--add", "--no-rename");
}

/* Their removal left a link around it. */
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
    return is_unowned(file->site) ? unlink(file->path) : 0;
}

bool lw_find_hidden_32_bit_pocl(const struct lw_site *site, char library[PATH_MAX])
{
    static const char *const suffixes[] = {LW_DIVERTED_SUFFIX, LW_RENAMED_SUFFIX};
    bool found = false;
    for (size_t s = 0; s < LW_COUNT(suffixes) && !found; s++) {
        struct lw_vendors hidden = lw_list_vendors(site->vendors, suffixes[s]);
        for (size_t i = 0; i < hidden.count && !found; i++)
            found = lw_find_32_bit_library(site->root, hidden.entries[i].library, library);
        lw_vendors_free(&hidden);
    }
    return found;
}

static bool serve_32_bit_programs(const struct lw_site *site)
{
    char entry[PATH_MAX], library[PATH_MAX];
    lw_path(entry, "%s/" LW_32_BIT_ENTRY, site->vendors);
    if (!lw_find_hidden_32_bit_pocl(site, library))
        return access(entry, F_OK) != 0 || unlink(entry) == 0 || lw_site_failure("remove", entry, errno);
    struct lw_buffer text = {0};
    lw_buffer_printf(&text, "%s\n", library);
    int error = lw_update_file(entry, &text);
    lw_buffer_free(&text);
    return !error || lw_site_failure("write", entry, error);
}

/* The diversion is made even before pocl is installed, so that it is never visible. */
static bool add_diversion(const struct lw_site *site)
{
    if (!lw_dpkg_manages(site) || find_diversion(site) != LW_NOT_DIVERTED ||
        (exists(site, PACKAGED) && is_unowned(site)))
        return true;
    return divert(site, "--add", "--rename") && move_unpacked(site, PACKAGED, DIVERTED);
}

bool lw_hide_pocl(const struct lw_site *site)
{
    return unlink_diverted(site) && add_diversion(site) && each_file(site, ".icd", "hide", hide_file) &&
           serve_32_bit_programs(site);
}

static bool end_diversion(const struct lw_site *site)
{
    enum lw_diversion diversion = find_diversion(site);
    if (diversion == LW_DIVERTED_LOCALLY) {
        puts("The diversion of pocl.icd that an earlier release made stays. To end it:\n"
             "  sudo rm -f " PACKAGED " && sudo dpkg-divert --rename --remove " PACKAGED);
        return true;
    }
    return unlink_diverted(site) && (diversion != LW_DIVERTED_BY_PACKAGE ||
                                     (divert(site, "--remove", "--rename") && move_unpacked(site, DIVERTED, PACKAGED)));
}

bool lw_restore_pocl(const struct lw_site *site)
{
    return end_diversion(site) && each_file(site, LW_RENAMED_SUFFIX, "restore", restore_file) &&
           serve_32_bit_programs(site);
}

bool lw_follow_pocl(const struct lw_site *site)
{
    return take_over_diversion(site) && each_file(site, LW_DIVERTED_SUFFIX, "delete", delete_if_purged) &&
           each_file(site, LW_RENAMED_SUFFIX, "delete", delete_if_uninstalled) && serve_32_bit_programs(site);
}
