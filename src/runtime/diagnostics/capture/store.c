#include "runtime/diagnostics/capture/store.h"

#include "support/files.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DISK_BLOCK_BYTES = 4096 };

int lw_launch_path(char path[PATH_MAX], const char *directory, uint64_t number)
{
    return lw_path(path, "%s/%06" PRIu64 LW_LAUNCH_SUFFIX, directory, number);
}

int lw_contents_path(char path[PATH_MAX], const char *directory, struct lw_cache_key hash, const char *suffix)
{
    return lw_path(path, "%s/%016" PRIx64 "%016" PRIx64 "%s", directory, hash.words[0], hash.words[1], suffix);
}

uint64_t lw_stored_size(uint64_t size)
{
    return LW_ROUND_UP(size, DISK_BLOCK_BYTES);
}

static int write_private(const char *path, struct lw_bytes contents)
{
    return lw_may_write(contents.size) ? lw_replace_file(path, contents.data, contents.size, S_IRUSR | S_IWUSR) : EFBIG;
}

int lw_store_contents(const char *directory, struct lw_bytes contents, const char *suffix, struct lw_cache_key *hash,
                      uint64_t *stored)
{
    char path[PATH_MAX];
    *hash = lw_cache_key_of(contents);
    if (!lw_contents_path(path, directory, *hash, suffix) && access(path, F_OK) == 0)
        return 0;
    /* Another thread may be changing the memory, and the file must have the hash that it is named by. */
    struct lw_buffer copy = {0};
    lw_buffer_append(&copy, contents.data, contents.size);
    *hash = lw_cache_key_of(lw_bytes_of(&copy));
    int error = copy.failed ? ENOMEM : lw_contents_path(path, directory, *hash, suffix);
    if (!error)
        error = write_private(path, lw_bytes_of(&copy));
    *stored += error ? 0 : lw_stored_size(copy.size);
    lw_buffer_free(&copy);
    return error;
}

int lw_store_launch(const char *directory, uint64_t number, struct lw_bytes record)
{
    char path[PATH_MAX];
    int error = lw_launch_path(path, directory, number);
    return error ? error : write_private(path, record);
}
