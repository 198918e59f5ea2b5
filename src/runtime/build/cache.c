#include "runtime/build/cache.h"

#include "abi/frame.h"
#include "runtime/build/seal.h"
#include "support/files.h"
#include "support/log.h"
#include "support/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    KEY_DIGITS = 32,
    BLOCK_BYTES = 4096,
    TRIMS_PER_LIMIT = 64, /* how often the directory is read while one limit's worth of entries is written */
    TOUCH_SECONDS = 600,  /* how exact an entry's time of last use is */
};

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

static int entry_path(char path[PATH_MAX], struct lw_cache_key key, const char *suffix)
{
    return lw_path(path, "%s/%016" PRIx64 "%016" PRIx64 "%s", inner, key.words[0], key.words[1], suffix);
}

static bool read_private_file(const char *path, struct lw_buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return false;
    struct stat status;
    bool whole = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_private(&status) &&
                 status.st_size <= LW_MAX_FRAME_BYTES && lw_read_all(file, LW_MAX_FRAME_BYTES, contents) == 0;
    if (whole && status.st_mtime < time(NULL) - TOUCH_SECONDS)
        futimens(file, NULL);
    close(file);
    return whole;
}

/* An entry's label is its key, so that a file under a wrong name is a miss. */
bool lw_cache_read(struct lw_cache_key key, struct lw_buffer *file, struct lw_bytes *value)
{
    char path[PATH_MAX];
    return lw_settings()->cache_size && !lw_cache_fault(false) && entry_path(path, key, "") == 0 &&
           read_private_file(path, file) &&
           lw_unseal(lw_bytes_of(file), (struct lw_bytes){(const char *)&key, sizeof key}, value);
}

/* Processes share no count of what they wrote. Instead each write trims by a chance that grows with its size, with
 * the key as the dice, and a trim leaves so much room that the limit is all but never reached. */
static void make_room(struct lw_cache_key key, uint64_t size)
{
    uint64_t limit = lw_settings()->cache_size;
    if (key.words[1] % (limit / TRIMS_PER_LIMIT + 1) < LW_ROUND_UP(size, BLOCK_BYTES))
        lw_cache_trim(limit - limit / 4 - size);
}

static bool write_entry(struct lw_cache_key key, const char *suffix, struct lw_bytes contents, char path[PATH_MAX])
{
    if (contents.size > lw_settings()->cache_size / 2 || !lw_may_write(contents.size))
        return false;
    const char *fault = lw_cache_fault(true);
    if (!fault) {
        make_room(key, contents.size);
        int error = entry_path(path, key, suffix);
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
    struct lw_buffer entry = {0};
    lw_buffer_append(&entry, &key, sizeof key);
    lw_buffer_append(&entry, value.data, value.size);
    lw_seal(&entry);
    char path[PATH_MAX];
    if (!entry.failed)
        write_entry(key, "", lw_bytes_of(&entry), path);
    lw_buffer_free(&entry);
}

bool lw_cache_write_file(struct lw_bytes contents, const char *suffix, char path[PATH_MAX])
{
    return write_entry(lw_cache_key_of(contents), suffix, contents, path);
}

struct listed {
    char name[KEY_DIGITS + 16];
    uint64_t bytes, used;
};

/* Drafts that a killed process left behind count as entries. */
static void list_entries(DIR *directory, int descriptor, struct lw_buffer *list)
{
    for (const struct dirent *file; (file = readdir(directory));) {
        struct listed entry = {0};
        struct stat status;
        size_t length = strlen(file->d_name);
        if (strspn(file->d_name, "0123456789abcdef") != KEY_DIGITS || length >= sizeof entry.name ||
            fstatat(descriptor, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        memcpy(entry.name, file->d_name, length + 1);
        entry.bytes = LW_ROUND_UP(LW_MAX((uint64_t)status.st_size, 1), BLOCK_BYTES);
        entry.used = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
        lw_buffer_append(list, &entry, sizeof entry);
    }
}

static int newest_first(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

struct lw_cache_usage lw_cache_trim(uint64_t limit)
{
    struct lw_cache_usage kept = {0};
    int descriptor = open(lw_cache_directory(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return kept;
    DIR *directory = fdopendir(descriptor);
    if (!directory) {
        close(descriptor);
        return kept;
    }
    struct lw_buffer list = {0};
    list_entries(directory, descriptor, &list);
    struct listed *entries = (struct listed *)list.data;
    size_t count = list.size / sizeof *entries;
    if (count)
        qsort(entries, count, sizeof *entries, newest_first);
    uint64_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        seen += entries[i].bytes;
        if (seen <= limit || unlinkat(descriptor, entries[i].name, 0) != 0) {
            kept.entries++;
            kept.bytes += entries[i].bytes;
        }
    }
    lw_buffer_free(&list);
    closedir(directory);
    return kept;
}
