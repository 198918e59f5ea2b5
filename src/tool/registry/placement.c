#include "tool/registry/placement.h"

#include "support/files.h"
#include "tool/base/output.h"
#include "tool/registry/site.h"
#include "tool/registry/vendors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* With hashed names, the chance that none of these falls into a given gap is about (entries + 1) in NAMES_TO_TRY. */
enum { NAMES_TO_TRY = 4096 };

#define FIRST_NAME "lanewise.icd"
#define TWIN_SUFFIX ".lanewise-new"

/* The order to reach: the other drivers as they are now, and ours among them. */
struct goal {
    struct lw_vendors listing; /* owns the names */
    const char **names;        /* owned; NULL stands for ours */
    size_t count;
    char ours[NAME_MAX + 1];
};

static const char *name_at(const struct goal *goal, size_t position)
{
    return goal->names[position] ? goal->names[position] : goal->ours;
}

static void set_goal(struct goal *goal, const char *directory, enum lw_entry_position place)
{
    *goal = (struct goal){.listing = lw_list_vendors(directory, ".icd")};
    goal->names = lw_need(calloc(goal->listing.count + 1, sizeof *goal->names));
    const struct lw_vendor *follower = place == LW_BEFORE_POCL ? lw_first_vendor(&goal->listing, LW_VENDOR_POCL) : NULL;
    for (size_t i = 0; i < goal->listing.count; i++) {
        const struct lw_vendor *vendor = &goal->listing.entries[i];
        goal->count += follower && vendor == follower;
        if (vendor->kind == LW_VENDOR_LANEWISE)
            snprintf(goal->ours, sizeof goal->ours, "%s", vendor->name);
        else
            goal->names[goal->count++] = vendor->name;
    }
    goal->count += !follower;
}

static bool is_reached(const struct goal *goal, const char *directory)
{
    struct lw_vendors listing = lw_list_vendors(directory, ".icd");
    bool same = listing.count == goal->count;
    for (size_t i = 0; same && i < goal->count; i++)
        same = strcmp(listing.entries[i].name, name_at(goal, i)) == 0;
    lw_vendors_free(&listing);
    return same;
}

static bool rename_ours(struct goal *goal, const char *directory, int number)
{
    char name[sizeof goal->ours] = FIRST_NAME, from[PATH_MAX], to[PATH_MAX];
    if (number)
        snprintf(name, sizeof name, "lanewise-%d.icd", number);
    if (lw_path(from, "%s/%s", directory, goal->ours) || lw_path(to, "%s/%s", directory, name) || rename(from, to))
        return false;
    memcpy(goal->ours, name, sizeof name);
    return true;
}

/* Helps where the order is by hash or by name. If it fails, our entry has its plain name. */
static bool try_names(struct goal *goal, const char *directory)
{
    for (int number = 0; number < NAMES_TO_TRY && rename_ours(goal, directory, number); number++)
        if (is_reached(goal, directory))
            return true;
    rename_ours(goal, directory, 0);
    return false;
}

static bool link_entry(const char *from, const char *to, const char *name)
{
    char source[PATH_MAX], target[PATH_MAX];
    if (lw_path(source, "%s/%s", from, name) || lw_path(target, "%s/%s", to, name))
        return false;
    return linkat(AT_FDCWD, source, AT_FDCWD, target, 0) == 0 || errno == EEXIST;
}

/* Links into `to` all that it lacks of `from`, apart from our own entries. */
static bool link_others(const char *from, const char *to)
{
    struct lw_vendors files = lw_list_vendors(from, "");
    bool linked = true;
    for (size_t i = 0; i < files.count; i++)
        if (files.entries[i].kind != LW_VENDOR_LANEWISE)
            linked &= link_entry(from, to, files.entries[i].name);
    lw_vendors_free(&files);
    return linked;
}

/* Only ever given a directory whose files have another link elsewhere. */
static void dissolve(const char *directory)
{
    char path[PATH_MAX];
    struct lw_vendors files = lw_list_vendors(directory, "");
    for (size_t i = 0; i < files.count; i++)
        if (!lw_path(path, "%s/%s", directory, files.entries[i].name))
            unlink(path);
    lw_vendors_free(&files);
    rmdir(directory);
}

static bool make_twin(const struct goal *goal, const char *directory, const char *twin, bool backwards)
{
    struct stat status;
    if (stat(directory, &status) || mkdir(twin, 0700) || chown(twin, status.st_uid, status.st_gid) ||
        chmod(twin, status.st_mode & ALLPERMS))
        return false;
    for (size_t i = 0; i < goal->count; i++)
        if (!link_entry(directory, twin, name_at(goal, backwards ? goal->count - 1 - i : i)))
            return false;
    return link_others(directory, twin);
}

/* overlayfs cannot exchange a directory that has a lower layer, but can remove it. */
static void swap_in(const char *twin, const char *directory)
{
    if (renameat2(AT_FDCWD, twin, AT_FDCWD, directory, RENAME_EXCHANGE) == 0) {
        dissolve(twin);
        return;
    }
    dissolve(directory);
    if (rename(twin, directory))
        mkdir(directory, 0755);
}

/* Finishes a swap that a power cut or a failure interrupted, so that no driver stays lost. */
static void recover(const char *twin, const char *directory)
{
    if (access(twin, F_OK) == 0 && link_others(twin, directory))
        dissolve(twin);
}

/* Helps where the order is by age or by layer: a new directory gets hard links to the same files, in the right order.
 */
static bool try_rebuilding(const struct goal *goal, const char *directory, const char *twin, bool backwards)
{
    struct goal trial = *goal;
    bool reached =
        make_twin(&trial, directory, twin, backwards) && (is_reached(&trial, twin) || try_names(&trial, twin));
    if (reached)
        swap_in(twin, directory);
    else
        dissolve(twin);
    return reached;
}

static void move_entry(const char *directory, const char *twin, enum lw_entry_position place)
{
    struct goal goal;
    set_goal(&goal, directory, place);
    if (!is_reached(&goal, directory) && !try_names(&goal, directory) && !try_rebuilding(&goal, directory, twin, false))
        try_rebuilding(&goal, directory, twin, true);
    free(goal.names);
    lw_vendors_free(&goal.listing);
}

/* Removes our entries, apart from the first if `kept` is given, which then gets its path. */
static int remove_entries(const char *directory, char kept[PATH_MAX])
{
    int error = 0;
    char path[PATH_MAX];
    struct lw_vendors vendors = lw_list_vendors(directory, ".icd");
    for (size_t i = 0; i < vendors.count && !error; i++) {
        if (vendors.entries[i].kind != LW_VENDOR_LANEWISE)
            continue;
        bool keep = kept && !kept[0];
        error = lw_path(keep ? kept : path, "%s/%s", directory, vendors.entries[i].name);
        if (!error && !keep && unlink(path))
            error = errno;
    }
    lw_vendors_free(&vendors);
    return error;
}

int lw_remove_entries(const char *directory)
{
    return remove_entries(directory, NULL);
}

int lw_place_entry(const char *directory, const struct lw_buffer *text, enum lw_entry_position place)
{
    char real[PATH_MAX], twin[PATH_MAX], entry[PATH_MAX] = "";
    if (!realpath(directory, real))
        return errno;
    if (lw_path(twin, "%s" TWIN_SUFFIX, real))
        return ENAMETOOLONG;
    recover(twin, real);
    int error = remove_entries(real, entry);
    bool is_new = !entry[0];
    if (!error && is_new)
        error = lw_path(entry, "%s/" FIRST_NAME, real);
    if (!error)
        error = lw_update_file(entry, text);
    if (!error && (is_new || place != LW_WHERE_IT_IS))
        move_entry(real, twin, place);
    recover(twin, real);
    return error;
}

bool lw_placing_was_interrupted(const char *directory)
{
    char real[PATH_MAX], twin[PATH_MAX];
    return !lw_path(twin, "%s" TWIN_SUFFIX, realpath(directory, real) ? real : directory) && access(twin, F_OK) == 0;
}
