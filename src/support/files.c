#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

int lw_path(char path[PATH_MAX], const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(path, PATH_MAX, format, values);
    va_end(values);
    if (length >= 0 && length < PATH_MAX)
        return 0;
    path[0] = '\0';
    return ENAMETOOLONG;
}

int lw_read_all(int descriptor, size_t limit, struct lw_buffer *contents)
{
    char block[16384];
    for (;;) {
        ssize_t size = read(descriptor, block, sizeof block);
        if (size < 0 && errno == EINTR)
            continue;
        if (size <= 0)
            return size < 0 ? errno : 0;
        if ((size_t)size > limit)
            return EFBIG;
        limit -= (size_t)size;
        lw_buffer_append(contents, block, (size_t)size);
        if (contents->failed)
            return ENOMEM;
    }
}

int lw_read_file(const char *path, size_t limit, struct lw_buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno;
    int error = lw_read_all(file, limit, contents);
    close(file);
    return error;
}

int lw_write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)data + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

bool lw_may_write(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

int lw_replace_file(const char *path, const void *data, size_t size, mode_t mode)
{
    char draft[PATH_MAX];
    if (lw_path(draft, "%s.XXXXXX", path))
        return ENAMETOOLONG;
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return errno;
    int error = fchmod(file, mode) ? errno : lw_write_all(file, data, size);
    if (close(file) && !error)
        error = errno;
    if (!error && rename(draft, path))
        error = errno;
    if (error)
        unlink(draft);
    return error;
}

static int make_directory(const char *path, mode_t mode)
{
    int error = mkdir(path, mode) ? errno : 0;
    struct stat status;
    if (!error || stat(path, &status))
        return error == EEXIST ? errno : error;
    return S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
}

int lw_make_directories(const char *path, mode_t mode)
{
    if (make_directory(path, mode) == 0)
        return 0;
    char parent[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        int error = lw_path(parent, "%.*s/", (int)(slash - path), path);
        if (!error)
            error = make_directory(parent, mode);
        if (error)
            return error;
    }
    return make_directory(path, mode);
}
