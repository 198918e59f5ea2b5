#include "tool/base/scratch.h"

#include "support/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_DIRECTORIES = 8 };

int lw_make_scratch(char path[PATH_MAX])
{
    const char *directory = getenv("TMPDIR");
    lw_path(path, "%s/lanewise-XXXXXX", directory && directory[0] == '/' ? directory : P_tmpdir);
    return mkdtemp(path) ? 0 : errno;
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    return remove(path);
}

void lw_remove_scratch(const char *path)
{
    nftw(path, remove_file, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}
