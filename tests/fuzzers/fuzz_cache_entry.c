/* A file in the cache, the reply in it, and the reply's list of dependencies. */
#include "abi/dependencies.h"
#include "abi/message.h"
#include "fuzzers/fuzzer.h"
#include "runtime/build/cache.h"
#include "support/files.h"

#include <stdlib.h>
#include <unistd.h>

static const struct lw_cache_key key;
static char directory[] = "/tmp/lanewise-fuzz-XXXXXX", entry[PATH_MAX];

static void clean_up(void)
{
    rmdir(lw_cache_directory());
    rmdir(directory);
}

static void set_up(void)
{
    assert(mkdtemp(directory) && setenv("LANEWISE_CACHE_DIR", directory, 1) == 0 && !lw_cache_fault(true));
    assert(lw_path(entry, "%s/%032d", lw_cache_directory(), 0) == 0 && atexit(clean_up) == 0);
}

/* With no slash in them, the paths cannot lead out of the working directory. */
static void check_dependencies(struct lw_bytes dependencies)
{
    struct lw_buffer tame = {0};
    lw_buffer_append(&tame, dependencies.data, dependencies.size);
    for (size_t i = 0; i < tame.size; i++)
        if (tame.data[i] == '/')
            tame.data[i] = '_';
    lw_dependencies_hold(lw_bytes_of(&tame));
    lw_buffer_free(&tame);
}

/* Deletes the entry, and returns whether it was a hit that holds `expected`. */
static bool recall(struct lw_bytes expected)
{
    struct lw_buffer file = {0};
    struct lw_bytes value;
    struct lw_reply reply;
    bool hit = lw_cache_read(key, &file, &value);
    if (hit && lw_reply_decode(value, &reply))
        check_dependencies(reply.dependencies);
    bool same = hit && value.size == expected.size && memcmp(value.data, expected.data, value.size) == 0;
    lw_buffer_free(&file);
    unlink(entry);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!*entry)
        set_up();
    struct lw_bytes input = {(const char *)data, size};
    assert(lw_replace_file(entry, data, size, 0600) == 0);
    assert(!recall(input));
    lw_cache_write(key, input);
    assert(recall(input));
    check_dependencies(input);
    return 0;
}
