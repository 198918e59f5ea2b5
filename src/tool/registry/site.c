#include "tool/registry/site.h"

#include "support/files.h"
#include "support/settings.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Room for the longest path that is made below the root. */
enum { ROOT_LIMIT = PATH_MAX - 512 };

bool lw_site_failure(const char *action, const char *path, int error)
{
    bool needs_root = (error == EACCES || error == EPERM) && geteuid() != 0;
    lw_error("cannot %s %s: %s%s", action, path, strerror(error), needs_root ? " (run it with sudo)" : "");
    return false;
}

int lw_update_file(const char *path, const struct lw_buffer *text)
{
    if (text->failed)
        return ENOMEM;
    struct stat status;
    struct lw_buffer old = {0};
    bool is_current = stat(path, &status) == 0 && (status.st_mode & ALLPERMS) == 0644 &&
                      lw_read_file(path, text->size, &old) == 0 && old.size == text->size &&
                      strcmp(lw_buffer_text(&old), lw_buffer_text(text)) == 0;
    lw_buffer_free(&old);
    return is_current ? 0 : lw_replace_file(path, text->data, text->size, 0644);
}

static int resolve_root(char resolved[PATH_MAX], const char *root)
{
    struct stat status;
    if (!realpath(root, resolved) || stat(resolved, &status))
        return errno;
    if (!S_ISDIR(status.st_mode))
        return ENOTDIR;
    if (strcmp(resolved, "/") == 0)
        resolved[0] = '\0';
    return strlen(resolved) > ROOT_LIMIT ? ENAMETOOLONG : 0;
}

bool lw_open_site(struct lw_site *site, const char *root)
{
    int error = resolve_root(site->root, root ? root : "/");
    if (error)
        return lw_site_failure("use the root", root, error);
    lw_path(site->vendors, "%s" LW_SYSTEM_VENDORS, site->root);
    lw_path(site->record, "%s" LW_RECORD_PATH, site->root);
    lw_path(site->state, "%.*s", (int)(strrchr(site->record, '/') - site->record), site->record);
    lw_path(site->policy, "%s/etc/lanewise/conflicts.conf", site->root);
    site->in_package_script = getenv("DPKG_MAINTSCRIPT_PACKAGE") != NULL;
    /* Every user's programs must be able to read what is made here. */
    umask(022);
    return true;
}
