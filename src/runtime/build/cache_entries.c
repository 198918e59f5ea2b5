#include "runtime/build/cache_entries.h"

#include "abi/frame.h"
#include "runtime/build/seal.h"
#include "support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    KEY_DIGITS = 32,
    TOUCH_SECONDS = 600, /* how exact an entry's time of last use is */
};

int lw_entry_path(char path[PATH_MAX], const char *directory, struct lw_cache_key key, const char *suffix)
{
    return lw_path(path, "%s/%016" PRIx64 "%016" PRIx64 "%s", directory, key.words[0], key.words[1], suffix);
}

struct lw_buffer lw_make_entry(struct lw_cache_key key, struct lw_bytes value)
{
    struct lw_buffer entry = {0};
    lw_buffer_append(&entry, &key, sizeof key);
    lw_buffer_append(&entry, value.data, value.size);
    lw_seal(&entry);
    return entry;
}

static bool read_trusted_file(const char *path, bool (*is_trusted)(const struct stat *), struct lw_buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return false;
    struct stat status;
    bool whole = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && is_trusted(&status) &&
                 status.st_size <= LW_MAX_FRAME_BYTES && lw_read_all(file, LW_MAX_FRAME_BYTES, contents) == 0;
    /* The system's entries are read-only, and a touch would copy one into a live system's memory. */
    if (whole && (status.st_mode & S_IWUSR) && status.st_mtime < time(NULL) - TOUCH_SECONDS)
        futimens(file, NULL);
    close(file);
    return whole;
}

/* An entry's label is its key, so that a file under a wrong name is a miss. */
bool lw_read_entry(const char *directory, struct lw_cache_key key, bool (*is_trusted)(const struct stat *),
                   struct lw_buffer *file, struct lw_bytes *value)
{
    char path[PATH_MAX];
    return lw_entry_path(path, directory, key, "") == 0 && read_trusted_file(path, is_trusted, file) &&
           lw_unseal(lw_bytes_of(file), (struct lw_bytes){(const char *)&key, sizeof key}, value);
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
        entry.bytes = LW_ROUND_UP(LW_MAX((uint64_t)status.st_size, 1), LW_BLOCK_BYTES);
        entry.used = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
        lw_buffer_append(list, &entry, sizeof entry);
    }
}

static int newest_first(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

struct lw_cache_usage lw_trim_entries(const char *path, uint64_t limit)
{
    struct lw_cache_usage kept = {0};
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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
