#include "tool/diagnostics/replay/capture.h"

#include "abi/frame.h"
#include "runtime/diagnostics/capture/store.h"
#include "support/files.h"
#include "tool/base/output.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

uint64_t *lw_list_launches(const char *directory)
{
    DIR *listing = opendir(directory);
    if (!listing) {
        lw_error("cannot read the capture %s: %s", directory, strerror(errno));
        return NULL;
    }
    struct lw_buffer numbers = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *suffix;
        uint64_t number = strtoull(entry->d_name, &suffix, 10);
        if (isdigit((unsigned char)entry->d_name[0]) && number && strcmp(suffix, LW_LAUNCH_SUFFIX) == 0)
            lw_put_u64(&numbers, number);
    }
    closedir(listing);
    if (!numbers.size) {
        lw_error("%s holds no captured launch", directory);
        return NULL;
    }
    qsort(numbers.data, numbers.size / sizeof(uint64_t), sizeof(uint64_t), ascending);
    lw_put_u64(&numbers, 0);
    return lw_need(numbers.failed ? NULL : numbers.data);
}

static bool judge(const char *path, const char *fault)
{
    if (fault)
        lw_error("cannot replay %s: %s", path, fault);
    return !fault;
}

/* Returns NULL, or the fault. */
static const char *read_file(const char *path, uint64_t limit, struct lw_buffer *contents)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? "it is missing from the capture" : strerror(errno);
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size > limit)
        return S_ISREG(status.st_mode) ? "it is damaged: it is too long" : "it is no plain file";
    int error = lw_read_file(path, limit, contents);
    return error ? strerror(error) : NULL;
}

static const char *read_contents(const char *path, struct lw_cache_key hash, uint64_t limit, struct lw_buffer *contents)
{
    const char *fault = read_file(path, limit, contents);
    struct lw_cache_key found = lw_cache_key_of(lw_bytes_of(contents));
    return fault || memcmp(&found, &hash, sizeof hash) == 0 ? fault : "it is damaged or cut short";
}

bool lw_read_launch(const char *directory, uint64_t number, struct lw_launch_file *file)
{
    char path[PATH_MAX];
    lw_launch_path(path, directory, number);
    *file = (struct lw_launch_file){.number = number};
    const char *fault = read_file(path, LW_MAX_FRAME_BYTES, &file->bytes);
    return judge(path, fault ? fault : lw_saved_launch_decode(lw_bytes_of(&file->bytes), &file->launch));
}

bool lw_read_program(const char *directory, struct lw_cache_key hash, struct lw_program_file *file)
{
    char path[PATH_MAX];
    lw_contents_path(path, directory, hash, LW_PROGRAM_SUFFIX);
    *file = (struct lw_program_file){0};
    const char *fault = read_contents(path, hash, LW_MAX_FRAME_BYTES, &file->bytes);
    if (!fault && !lw_recipe_decode(lw_bytes_of(&file->bytes), &file->steps))
        fault = "its parts do not add up";
    return judge(path, fault);
}

bool lw_read_memory(const char *directory, struct lw_cache_key hash, uint64_t size, struct lw_buffer *contents)
{
    char path[PATH_MAX];
    lw_contents_path(path, directory, hash, LW_MEMORY_SUFFIX);
    const char *fault = read_contents(path, hash, size, contents);
    return judge(path, fault || contents->size == size ? fault : "it is shorter than its launch says");
}

void lw_launch_file_free(struct lw_launch_file *file)
{
    lw_saved_launch_free(&file->launch);
    lw_buffer_free(&file->bytes);
}

void lw_program_file_free(struct lw_program_file *file)
{
    lw_steps_free(&file->steps);
    lw_buffer_free(&file->bytes);
}
