#include "tool/doctor/remedy.h"

#include "support/files.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/base/platforms.h"
#include "tool/base/scratch.h"
#include "tool/registry/dpkg.h"

#include <fnmatch.h>
#include <stdlib.h>

void lw_advise_setting_aside(struct lw_finding *finding, json_object *record)
{
    if (!lw_field(record, "icd")) {
        lw_advise(finding, "unset %", lw_text_field(record, "variable"));
        return;
    }
    const struct lw_site *site = finding->site;
    const char *icd = lw_text_field(record, "icd");
    /* dpkg knows the file by its place in the site, whatever link the loader came by. */
    char directory[PATH_MAX], real[PATH_MAX], inside[PATH_MAX] = "";
    lw_path(directory, "%.*s.", (int)(basename(icd) - icd), icd);
    if (realpath(directory, real) && strncmp(real, site->root, strlen(site->root)) == 0)
        lw_path(inside, "%s/%s", real + strlen(site->root), basename(icd));
    struct lw_owner owner = inside[0] ? lw_dpkg_owner(site, inside) : (struct lw_owner){.ownership = LW_UNOWNED};
    if (owner.ownership != LW_OWNED)
        lw_advise(finding, "{sudo}mv % %.disabled", icd);
    else if (lw_dpkg_has_removed(site, owner.package))
        lw_advise(finding, "sudo dpkg{root} --purge %  # it has been removed, and left this file", owner.package);
    else
        lw_advise(finding, "sudo dpkg-divert{root} --local --rename --divert %.disabled --add %  # --remove undoes it",
                  inside);
}

/* With NULL, the variable is unset for the trial. */
static bool works_with(const struct lw_examination *exam, const char *library, const char *variable, const char *value)
{
    const char *old = getenv(variable);
    char *kept = old ? lw_need(strdup(old)) : NULL;
    value ? setenv(variable, value, 1) : unsetenv(variable);
    struct lw_listing listing = lw_list_libraries((const char *[]){library, NULL}, exam->seconds);
    kept ? setenv(variable, kept, 1) : unsetenv(variable);
    free(kept);
    bool works = lw_item_count(lw_field(lw_item(listing.platforms, 0), "devices")) > 0;
    lw_listing_free(&listing);
    return works;
}

static bool works_with_new_cache(const struct lw_examination *exam, const char *library)
{
    char cache[PATH_MAX];
    if (lw_make_scratch(cache))
        return false;
    bool works = works_with(exam, library, "XDG_CACHE_HOME", cache);
    lw_remove_scratch(cache);
    return works;
}

/* The dynamic linker has read that variable for good, so no trial can tell. It names the library that is in the way. */
static bool blames_library_path(const char *library, const char *failure)
{
    char directory[PATH_MAX];
    for (const char *rest = getenv("LD_LIBRARY_PATH"), *end; rest; rest = *end ? end + 1 : NULL) {
        end = strchrnul(rest, ':');
        lw_path(directory, "%.*s%s", (int)(end - rest), rest, end > rest && end[-1] == '/' ? "" : "/");
        if (end > rest && strstr(failure, directory) == failure && strstr(library, directory) != library)
            return true;
    }
    return false;
}

bool lw_advise_on_environment(const struct lw_examination *exam, struct lw_finding *finding, const char *library,
                              const char *failure)
{
    if (blames_library_path(library, failure)) {
        lw_advise(finding, "unset LD_LIBRARY_PATH  # a library there is in the driver's way", NULL);
        return true;
    }
    json_object_object_foreach(exam->variables, name, value) {
        (void)value;
        if (fnmatch("@(POCL|CL_CONFIG)_*", name, FNM_EXTMATCH) == 0 && works_with(exam, library, name, NULL)) {
            lw_advise(finding, "unset %", name);
            return true;
        }
    }
    if (!works_with_new_cache(exam, library))
        return false;
    lw_advise(finding, "export XDG_CACHE_HOME=$(mktemp -d)  # the driver cannot write to your cache directory", NULL);
    return true;
}
