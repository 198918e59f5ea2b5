#include "runtime/build/system_cache.h"

#include "runtime/build/cache_entries.h"
#include "support/files.h"
#include "support/settings.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static char directory[PATH_MAX];

static void find_directory(void)
{
    if (lw_settings()->system_cache)
        lw_path(directory, "%s/kernels", lw_settings()->system_cache);
}

const char *lw_system_cache_directory(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_directory);
    return directory;
}

static bool is_trusted(const struct stat *status)
{
    return (status->st_uid == 0 || status->st_uid == geteuid()) && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

const char *lw_system_cache_fault(void)
{
    struct stat status;
    if (!*lw_system_cache_directory())
        return "the setting system_cache is none";
    if (stat(directory, &status) != 0)
        return strerrordesc_np(errno);
    return is_trusted(&status) ? NULL : "users other than root can write there";
}

bool lw_system_cache_read(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value)
{
    return lw_settings()->cache_size && !lw_system_cache_fault() &&
           lw_read_entry(directory, key, is_trusted, file, value);
}

int lw_system_cache_write(struct lw_cache_key key, struct lw_bytes value)
{
    char path[PATH_MAX];
    struct lw_buffer entry = lw_make_entry(key, value);
    int error = entry.failed ? ENOMEM : lw_entry_path(path, lw_system_cache_directory(), key, "");
    if (!error)
        error = lw_replace_file(path, entry.data, entry.size, S_IRUSR | S_IRGRP | S_IROTH);
    lw_buffer_free(&entry);
    return error;
}
