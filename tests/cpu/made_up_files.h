/* A directory that lives for one test, and stands in for a part of /sys or /proc. */
#pragma once

#include "support/files.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static char top[PATH_MAX];

static int make_top(void **state)
{
    (void)state;
    lw_path(top, "/tmp/lanewise-sys-XXXXXX");
    return mkdtemp(top) == NULL;
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    return remove(path);
}

static int remove_top(void **state)
{
    (void)state;
    return nftw(top, remove_file, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *directory, const char *name, const char *text)
{
    char path[PATH_MAX];
    lw_path(path, "%s/%s", top, directory);
    assert_int_equal(lw_make_directories(path, 0700), 0);
    lw_path(path, "%s/%s/%s", top, directory, name);
    assert_int_equal(lw_replace_file(path, text, strlen(text), 0600), 0);
}
