#include "abi/dependencies.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum kind { PRESENT, ABSENT, MOMENT, LIBRARY, KINDS };

void lw_depend_on_file(struct lw_buffer *dependencies, const char *path, struct lw_bytes contents)
{
    XXH128_hash_t hash = XXH3_128bits(contents.data, contents.size);
    lw_put_u32(dependencies, PRESENT);
    lw_put_text(dependencies, path);
    lw_put_u64(dependencies, contents.size);
    lw_buffer_append(dependencies, &hash, sizeof hash);
}

void lw_depend_on_absence(struct lw_buffer *dependencies, const char *path)
{
    lw_put_u32(dependencies, ABSENT);
    lw_put_text(dependencies, path);
}

void lw_depend_on_moment(struct lw_buffer *dependencies)
{
    lw_put_u32(dependencies, MOMENT);
}

/* In whole seconds, which is all that a package or a live image keeps. */
static uint64_t mark_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return XXH3_64bits((int64_t[]){status.st_size, status.st_mtim.tv_sec}, 2 * sizeof(int64_t));
}

void lw_depend_on_library(struct lw_buffer *dependencies, const char *path)
{
    lw_put_u32(dependencies, LIBRARY);
    lw_put_text(dependencies, path);
    lw_put_u64(dependencies, mark_of(path));
}

static bool is_same_library(struct lw_reader *reader)
{
    uint64_t mark = mark_of(lw_get_text(reader));
    return lw_get_u64(reader) == mark;
}

static bool file_has(int file, uint64_t size, XXH128_hash_t hash)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || (uint64_t)status.st_size != size)
        return false;
    char *contents = malloc(size + 1);
    bool same = contents && read(file, contents, size + 1) == (ssize_t)size &&
                XXH128_isEqual(XXH3_128bits(contents, size), hash);
    free(contents);
    return same;
}

static bool is_unchanged(struct lw_reader *reader)
{
    const char *path = lw_get_text(reader);
    uint64_t size = lw_get_u64(reader);
    XXH128_hash_t hash;
    lw_get_raw(reader, &hash, sizeof hash);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0)
        return false;
    bool same = file_has(file, size, hash);
    close(file);
    return same;
}

static bool is_absent(struct lw_reader *reader)
{
    struct stat status;
    return stat(lw_get_text(reader), &status) != 0;
}

static bool holds(struct lw_reader *reader)
{
    switch (lw_get_below(reader, KINDS)) {
    case PRESENT:
        return is_unchanged(reader);
    case ABSENT:
        return is_absent(reader);
    case LIBRARY:
        return is_same_library(reader);
    default:
        return false;
    }
}

bool lw_dependencies_hold(struct lw_bytes dependencies)
{
    struct lw_reader reader = {.rest = dependencies};
    while (reader.rest.size && !reader.failed)
        if (!holds(&reader))
            return false;
    return !reader.failed;
}

const char *lw_next_file_read(struct lw_reader *dependencies)
{
    while (dependencies->rest.size && !dependencies->failed) {
        enum kind kind = lw_get_below(dependencies, KINDS);
        const char *path = kind == MOMENT ? NULL : lw_get_text(dependencies);
        if (kind == PRESENT || kind == LIBRARY)
            lw_get_u64(dependencies);
        if (kind == PRESENT) {
            lw_get_raw(dependencies, &(XXH128_hash_t){0}, sizeof(XXH128_hash_t));
            return dependencies->failed ? NULL : path;
        }
    }
    return NULL;
}
