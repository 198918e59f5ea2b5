#include "runtime/build/helper_file.h"

#include "support/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* These are set before any other thread can ask. */
static char helper_path[PATH_MAX];
static int held = -1;
static struct stat held_status; /* tells our descriptor from what has taken its number */

static bool is_held_file(const struct stat *status)
{
    return status->st_dev == held_status.st_dev && status->st_ino == held_status.st_ino;
}

static bool is_holding(void)
{
    struct stat status;
    return held >= 0 && fstat(held, &status) == 0 && is_held_file(&status);
}

void lw_use_helper(const char *path)
{
    lw_path(helper_path, "%s", path);
    if (is_holding())
        close(held);
    held = -1;
    int file = open(helper_path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    /* If the application has closed its stdout, ours must not become that. */
    if (fstat(file, &held_status) == 0)
        held = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
}

/* The driver may have been loaded by a relative path, so look before the application can change directory. */
__attribute__((constructor)) static void find_helper(void)
{
    Dl_info library;
    char driver[PATH_MAX], path[PATH_MAX];
    if (dladdr(helper_path, &library) && realpath(library.dli_fname, driver) &&
        !lw_path(path, "%.*s/lanewise/lanewise-cc", (int)(strrchr(driver, '/') - driver), driver))
        lw_use_helper(path);
}

const char *lw_helper_path(void)
{
    return helper_path;
}

int lw_replaced_helper(void)
{
    struct stat status;
    bool is_in_place = stat(helper_path, &status) == 0 && is_held_file(&status);
    return !is_in_place && is_holding() && access("/proc/self/fd", F_OK) == 0 ? held : -1;
}

static int identify(int file, struct lw_cache_key *build)
{
    /* The first page holds the linker's build id. */
    struct {
        uint64_t size;
        struct timespec changed;
        char first_page[4096];
    } marks = {0};
    struct stat status;
    if (fstat(file, &status) != 0 || pread(file, marks.first_page, sizeof marks.first_page, 0) < 0)
        return errno;
    marks.size = (uint64_t)status.st_size;
    marks.changed = status.st_mtim;
    *build = lw_cache_key_of((struct lw_bytes){(const char *)&marks, sizeof marks});
    return 0;
}

int lw_helper_identify(struct lw_cache_key *build)
{
    if (is_holding())
        return identify(held, build);
    int file = open(helper_path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int error = identify(file, build);
    close(file);
    return error;
}
