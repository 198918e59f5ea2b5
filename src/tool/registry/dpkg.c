#include "tool/registry/dpkg.h"

#include "support/files.h"
#include "tool/base/child.h"
#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>

enum { DPKG_SECONDS = 120, MOST_WORDS = 16 };

static int execute(const void *words, FILE *report)
{
    (void)report;
    setenv("LC_ALL", "C", 1);
    return lw_execute(words);
}

static struct lw_child run(const struct lw_site *site, const char *program, const char *const arguments[])
{
    const char *words[MOST_WORDS] = {program, "--root", site->root[0] ? site->root : "/"};
    for (size_t i = 0; arguments[i]; i++)
        words[3 + i] = arguments[i];
    return lw_run_child(execute, words, DPKG_SECONDS);
}

static bool has_status(const struct lw_site *site, const char *package, const char *status)
{
    struct lw_child child =
        run(site, "dpkg-query", (const char *[]){"--show", "--showformat=${Status}", package, NULL});
    bool has = lw_child_succeeded(&child) && strstr(lw_buffer_text(&child.noise), status);
    lw_child_free(&child);
    return has;
}

bool lw_dpkg_manages(const struct lw_site *site)
{
    return has_status(site, "dpkg", "");
}

bool lw_dpkg_has_removed(const struct lw_site *site, const char *package)
{
    return has_status(site, package, "config-files");
}

/* dpkg-query prints "PACKAGE, PACKAGE: PATH" beside its warnings and lines about a diversion, and exits with 1 if it
 * has found nothing. */
struct lw_owner lw_dpkg_owner(const struct lw_site *site, const char *path)
{
    struct lw_child child = run(site, "dpkg-query", (const char *[]){"--search", path, NULL});
    struct lw_owner owner = {.ownership =
                                 child.end == LW_CHILD_EXITED && child.code <= 1 ? LW_UNOWNED : LW_OWNER_UNKNOWN};
    for (char *rest = lw_child_succeeded(&child) ? child.noise.data : NULL; rest && *rest;) {
        const char *line = strsep(&rest, "\n"), *end = strstr(line, ": /");
        if (end && !strstr(line, "diversion ")) {
            owner.ownership = LW_OWNED;
            int length = (int)LW_MIN((size_t)(end - line), strcspn(line, ","));
            snprintf(owner.package, sizeof owner.package, "%.*s", length, line);
        }
    }
    lw_child_free(&child);
    return owner;
}

/* dpkg-divert prints "diversion of PATH to PLACE by PACKAGE" or "local diversion of PATH to PLACE". */
enum lw_diversion lw_dpkg_diversion(const struct lw_site *site, const char *path, const char *place)
{
    if (!lw_dpkg_manages(site))
        return LW_NOT_DIVERTED;
    struct lw_child child = run(site, "dpkg-divert", (const char *[]){"--list", path, NULL});
    const char *line = lw_buffer_text(&child.noise);
    enum lw_diversion diversion = !strstr(line, "diversion of")     ? LW_NOT_DIVERTED
                                  : !strstr(line, place)            ? LW_DIVERTED_ELSEWHERE
                                  : strstr(line, "local diversion") ? LW_DIVERTED_LOCALLY
                                                                    : LW_DIVERTED_BY_PACKAGE;
    lw_child_free(&child);
    return diversion;
}

bool lw_dpkg_divert(const struct lw_site *site, const char *const words[])
{
    struct lw_child child = run(site, "dpkg-divert", words);
    bool done = lw_child_succeeded(&child);
    if (!done)
        lw_error("dpkg-divert failed: %s", lw_buffer_text(&child.noise));
    lw_child_free(&child);
    return done;
}
