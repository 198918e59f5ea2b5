#include "tool/registry/registration.h"

#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/registry/hiding.h"
#include "tool/registry/placement.h"
#include "tool/registry/vendors.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Files beside the record. */
#define LOCK "lock"
#define MADE_VENDORS "made-vendors" /* that directory is ours to remove */
#define PUBLISHED "published"       /* our .icd file has been written */

static void find_order(const struct lw_site *site, struct lw_standing *standing)
{
    struct lw_vendors vendors = lw_list_vendors(site->vendors, ".icd");
    const struct lw_vendor *ours = lw_own_vendor(&vendors);
    const struct lw_vendor *pocl = lw_first_vendor(&vendors, LW_VENDOR_POCL);
    standing->entry[0] = '\0';
    if (ours)
        lw_path(standing->entry, "%s/%s", site->vendors, ours->name);
    standing->pocl_leads = pocl && standing->pocl.is_installed &&
                           (!ours || pocl < ours || standing->pocl.serves_gpu || standing->pocl.has_more_devices);
    lw_vendors_free(&vendors);
}

struct lw_standing lw_find_standing(const struct lw_site *site)
{
    struct lw_standing standing = {.policy = lw_read_policy(site), .pocl = lw_survey_pocl(site)};
    find_order(site, &standing);
    return standing;
}

static const char *describe(const struct lw_standing *standing)
{
    if (!standing->entry[0])
        return "Lanewise is not registered. To register it: sudo lanewise register";
    if (!standing->pocl.is_installed)
        return standing->pocl.visible ? "pocl is not installed; only its .icd file is left." : "pocl is not installed.";
    if (!standing->pocl.visible)
        return "pocl is hidden. To bring it back: sudo lanewise conflicts prefer";
    if (standing->pocl.serves_gpu)
        return "pocl serves a GPU, so it keeps its place. For one program: lanewise run -- COMMAND";
    if (standing->policy.kind == LW_EXCLUSIVE)
        return "pocl is still visible. To hide it: sudo lanewise conflicts exclusive";
    if (!standing->pocl_leads)
        return "Lanewise comes before pocl, and nothing is hidden.";
    return standing->policy.kind == LW_COEXIST
               ? "pocl comes before Lanewise, and nothing is hidden."
               : "pocl still comes before Lanewise. To hide it: sudo lanewise conflicts exclusive";
}

void lw_print_standing(const struct lw_standing *standing)
{
    printf("Policy %s: %s\n", lw_policy_name(standing->policy.kind), describe(standing));
}

static const char *state_file(char path[PATH_MAX], const struct lw_site *site, const char *name)
{
    lw_path(path, "%s/%s", site->state, name);
    return path;
}

bool lw_is_enrolled(const struct lw_site *site)
{
    struct lw_vendors vendors = lw_list_vendors(site->vendors, ".icd");
    bool has_entry = lw_first_vendor(&vendors, LW_VENDOR_LANEWISE) != NULL;
    lw_vendors_free(&vendors);
    return has_entry || access(site->state, F_OK) == 0;
}

/* Releases 1.0 and 1.1 left no mark but the record. */
bool lw_is_switched_off(const struct lw_site *site)
{
    char path[PATH_MAX];
    struct lw_vendors vendors = lw_list_vendors(site->vendors, ".icd");
    bool is_on = lw_own_vendor(&vendors) != NULL, has_entry = lw_first_vendor(&vendors, LW_VENDOR_LANEWISE) != NULL;
    lw_vendors_free(&vendors);
    bool was_published =
        has_entry || access(state_file(path, site, PUBLISHED), F_OK) == 0 || access(site->record, F_OK) == 0;
    return was_published && !is_on && !lw_placing_was_interrupted(site->vendors);
}

bool lw_enrol(const struct lw_site *site)
{
    char path[PATH_MAX];
    int error = lw_make_directories(site->state, 0755);
    if (error)
        return error == EROFS || lw_site_failure("make", site->state, error);
    int lock = open(state_file(path, site, LOCK), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return (lock >= 0 && flock(lock, LOCK_EX) == 0) || errno == EROFS || lw_site_failure("lock", path, errno);
}

static int leave_mark(const struct lw_site *site, const char *name)
{
    char path[PATH_MAX];
    return access(site->state, W_OK) == 0 ? lw_replace_file(state_file(path, site, name), "", 0, 0644) : 0;
}

static bool make_vendors(const struct lw_site *site)
{
    if (access(site->vendors, F_OK) == 0)
        return true;
    int error = lw_make_directories(site->vendors, 0755);
    if (!error)
        error = leave_mark(site, MADE_VENDORS);
    return !error || lw_site_failure("make", site->vendors, error);
}

static bool write_entry(const struct lw_site *site, enum lw_entry_position place)
{
    struct lw_buffer text = {0};
    int unread = lw_read_own_icd(&text);
    int unwritten = unread ? 0 : lw_place_entry(site->vendors, &text, place);
    lw_buffer_free(&text);
    if (unread)
        return lw_site_failure("read", lw_layout()->icd, unread);
    if (!unwritten)
        unwritten = leave_mark(site, PUBLISHED);
    return !unwritten || lw_site_failure("write the .icd file in", site->vendors, unwritten);
}

bool lw_publish(const struct lw_site *site, struct lw_standing *standing)
{
    struct lw_policy policy = standing->policy;
    bool hides = policy.kind == LW_EXCLUSIVE && (policy.forced || !standing->pocl.serves_gpu);
    enum lw_entry_position place = standing->pocl.serves_gpu ? LW_LAST : LW_BEFORE_POCL;
    bool done = make_vendors(site) && lw_follow_pocl(site) && (hides ? lw_hide_pocl(site) : lw_restore_pocl(site)) &&
                write_entry(site, policy.kind == LW_COEXIST ? LW_WHERE_IT_IS : place);
    lw_locate_pocl(site, &standing->pocl);
    find_order(site, standing);
    return done;
}

bool lw_unpublish(const struct lw_site *site)
{
    if (!lw_follow_pocl(site) || !lw_restore_pocl(site))
        return false;
    int error = lw_remove_entries(site->vendors);
    if (error)
        return lw_site_failure("remove the .icd file from", site->vendors, error);
    char path[PATH_MAX];
    unlink(state_file(path, site, PUBLISHED));
    return access(site->record, F_OK) != 0 || unlink(site->record) == 0 ||
           lw_site_failure("remove", site->record, errno);
}

/* rmdir() spares a directory that holds anything of others'. */
bool lw_withdraw(const struct lw_site *site)
{
    char path[PATH_MAX];
    if (!lw_unpublish(site))
        return false;
    if (unlink(state_file(path, site, MADE_VENDORS)) == 0 && rmdir(site->vendors) == 0) {
        lw_path(path, "%s", site->vendors);
        rmdir(dirname(path));
    }
    unlink(state_file(path, site, LOCK));
    rmdir(site->state);
    return true;
}
