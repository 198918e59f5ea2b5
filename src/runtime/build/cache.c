#include "runtime/build/cache.h"

#include "runtime/build/cache_entries.h"
#include "support/files.h"
#include "support/log.h"
#include "support/settings.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* How often the directory is read while one limit's worth of entries is written. */
enum { TRIMS_PER_LIMIT = 64 };

/* The user names the outer directory, which may hold anything. The inner one is ours alone. */
static char outer[PATH_MAX], inner[PATH_MAX];

static void find_directories(void)
{
    const char *chosen = lw_settings()->cache_dir;
    const char *xdg = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (chosen && chosen[0] == '/')
        lw_path(outer, "%s", chosen);
    else if (chosen && getcwd(inner, sizeof inner))
        lw_path(outer, "%s/%s", inner, chosen);
    else if (xdg && xdg[0] == '/')
        lw_path(outer, "%s/lanewise", xdg);
    else if (home && home[0] == '/')
        lw_path(outer, "%s/.cache/lanewise", home);
    lw_path(inner, outer[0] ? "%s/kernels" : "%s", outer);
}

const char *lw_cache_directory(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_directories);
    return inner;
}

static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Judges the outer directory, or the nearest one above it while it is missing: under sudo, HOME may be another's. */
static const char *place_fault(void)
{
    char path[PATH_MAX];
    memcpy(path, outer, sizeof path);
    struct stat status = {0};
    bool missing = false;
    for (char *slash; stat(path, &status) != 0 && (slash = strrchr(path, '/')); missing = true)
        *slash = '\0';
    if (status.st_uid != geteuid() && status.st_uid != 0)
        return "it is in another user's directory";
    if (!missing && S_ISDIR(status.st_mode) && (status.st_mode & S_IWOTH))
        return "other users can write there";
    return NULL;
}

const char *lw_cache_fault(bool create)
{
    if (!*lw_cache_directory())
        return "none of LANEWISE_CACHE_DIR, XDG_CACHE_HOME and HOME names a directory";
    const char *fault = place_fault();
    if (fault)
        return fault;
    struct stat status;
    int error = create ? lw_make_directories(inner, S_IRWXU) : 0;
    if (error || stat(inner, &status) != 0)
        return strerrordesc_np(error ? error : errno);
    return is_private(&status) ? NULL : "other users can write there";
}

struct lw_cache_key lw_cache_key_of(struct lw_bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (struct lw_cache_key){{hash.low64, hash.high64}};
}

bool lw_cache_read(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value)
{
    return lw_settings()->cache_size && !lw_cache_fault(false) && lw_read_entry(inner, key, is_private, file, value);
}

/* Processes share no count of what they wrote. Instead each write trims by a chance that grows with its size, with
 * the key as the dice, and a trim leaves so much room that the limit is all but never reached. */
static void make_room(struct lw_cache_key key, uint64_t size)
{
    uint64_t limit = lw_settings()->cache_size;
    if (key.words[1] % (limit / TRIMS_PER_LIMIT + 1) < LW_ROUND_UP(size, LW_BLOCK_BYTES))
        lw_cache_trim(limit - limit / 4 - size);
}

static bool write_entry(struct lw_cache_key key, const char *suffix, struct lw_bytes contents, char path[PATH_MAX])
{
    if (contents.size > lw_settings()->cache_size / 2 || !lw_may_write(contents.size))
        return false;
    const char *fault = lw_cache_fault(true);
    if (!fault) {
        make_room(key, contents.size);
        int error = lw_entry_path(path, inner, key, suffix);
        if (!error)
            error = lw_replace_file(path, contents.data, contents.size, S_IRUSR | S_IWUSR);
        fault = error ? strerrordesc_np(error) : NULL;
    }
    if (fault)
        lw_log("cannot write to the cache %s: %s", inner, fault);
    return !fault;
}

void lw_cache_write(struct lw_cache_key key, struct lw_bytes value)
{
    struct lw_buffer entry = lw_make_entry(key, value);
    char path[PATH_MAX];
    if (!entry.failed)
        write_entry(key, "", lw_bytes_of(&entry), path);
    lw_buffer_free(&entry);
}

bool lw_cache_write_file(struct lw_bytes contents, const char *suffix, char path[PATH_MAX])
{
    return write_entry(lw_cache_key_of(contents), suffix, contents, path);
}

struct lw_cache_usage lw_cache_trim(uint64_t limit)
{
    return lw_trim_entries(lw_cache_directory(), limit);
}
