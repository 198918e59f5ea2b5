/* dlopen returns the library that it already has under a path, so each object must come by a path of its own. */
#include "runtime/build/loader.h"

#include "abi/diagnostics/profile.h"
#include "abi/release.h"
#include "runtime/base/linking.h"
#include "runtime/build/cache.h"
#include "support/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Each dlopen and dlclose goes through all the libraries of the process, so objects past this many are only mapped. */
enum { MOST_LINKED = 256 };

static atomic_ullong next_serial;
static atomic_uint linked_count;

static void *open_library(const char *path, struct lw_buffer *reasons)
{
    lw_begin_linking();
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    lw_end_linking();
    if (!library)
        lw_buffer_printf(reasons, "  %s\n", dlerror());
    return library;
}

static void *refuse(const char *what, int error, struct lw_buffer *reasons)
{
    lw_buffer_printf(reasons, "  %s: %s\n", what, strerrordesc_np(error));
    return NULL;
}

/* Descriptor numbers come again, so the path spells a serial number in binary, as "/" and "./". It avoids
 * /proc/self, where a debugger would open a descriptor of its own. */
static int descriptor_path(char path[PATH_MAX], int file)
{
    char process[32] = "", digits[2 * 64 + 1] = "";
    if (readlink("/proc/self", process, sizeof process - 1) < 0)
        return errno;
    char *end = digits;
    for (unsigned long long serial = next_serial++; serial; serial /= 2)
        end = stpcpy(end, serial % 2 ? "./" : "/");
    return lw_path(path, "/proc/%s/fd/%s%d", process, digits, file);
}

/* Needs no directory that can be written or executed, but needs /proc. */
static void *load_from_memory(struct lw_bytes object, struct lw_buffer *reasons)
{
    int file = memfd_create("lanewise-kernel", MFD_CLOEXEC);
    if (file < 0)
        return refuse("memfd_create", errno, reasons);
    char path[PATH_MAX];
    int error = lw_write_all(file, object.data, object.size);
    if (!error)
        error = descriptor_path(path, file);
    void *library = error ? refuse("a file in memory, through /proc", error, reasons) : open_library(path, reasons);
    close(file);
    return library;
}

static void *load_from_temporary_file(struct lw_bytes object, struct lw_buffer *reasons)
{
    const char *directory = secure_getenv("TMPDIR");
    char path[PATH_MAX];
    lw_path(path, "%s/lanewise-%llu-XXXXXX", directory && *directory ? directory : P_tmpdir, next_serial++);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return refuse(path, errno, reasons);
    int error = lw_write_all(file, object.data, object.size);
    close(file);
    void *library = error ? refuse(path, error, reasons) : open_library(path, reasons);
    unlink(path);
    return library;
}

/* The file is named after its contents, and outlasts the process. */
static void *load_from_cache(struct lw_bytes object, struct lw_buffer *reasons)
{
    char path[PATH_MAX];
    return lw_cache_write_file(object, ".so", path) ? open_library(path, reasons) : NULL;
}

static bool has_debug_information(struct lw_bytes object)
{
    static const char section[] = ".debug_line";
    return memmem(object.data, object.size, section, sizeof section);
}

static void *load_from_anywhere(struct lw_bytes object, struct lw_buffer *reasons)
{
    if (!lw_may_write(object.size))
        return refuse("ulimit -f", EFBIG, reasons);
    void *library = has_debug_information(object) ? load_from_cache(object, reasons) : NULL;
    if (!library)
        library = load_from_memory(object, reasons);
    if (!library)
        library = load_from_temporary_file(object, reasons);
    return library ? library : load_from_cache(object, reasons);
}

/* The driver's own search path may lead to SLEEF, as in a portable package. A kernel has none, but takes a library that
 * is loaded already. Returns NULL if the kernel needs none. */
static void *open_sleef_for(struct lw_bytes object, struct lw_buffer *reasons)
{
    bool needed = memmem(object.data, object.size, lw_sleef_soname, strlen(lw_sleef_soname) + 1);
    return needed ? open_library(lw_sleef_soname, reasons) : NULL;
}

static void close_library(void *handle)
{
    if (!handle)
        return;
    lw_begin_linking();
    dlclose(handle);
    lw_end_linking();
}

static void *link_dynamically(struct lw_bytes object, const char *symbol, void **handle, struct lw_buffer *reasons)
{
    *handle = load_from_anywhere(object, reasons);
    void *found = *handle ? dlsym(*handle, symbol) : NULL;
    if (found) {
        linked_count++;
    } else if (*handle) {
        lw_buffer_printf(reasons, "  %s\n", dlerror());
        close_library(*handle);
    }
    return found;
}

/* gdb, perf and `lanewise profile` find code through the dynamic linker. */
static bool should_map(struct lw_bytes object)
{
    return linked_count >= MOST_LINKED && !lw_profile && !has_debug_information(object);
}

void *lw_load_object(struct lw_bytes object, const char *symbol, struct lw_library *library, struct lw_buffer *log)
{
    struct lw_buffer reasons = {0};
    void *sleef = open_sleef_for(object, &reasons), *found = NULL;
    *library = (struct lw_library){.handle = sleef};
    if (should_map(object)) {
        lw_begin_linking();
        found = lw_map_object(object, sleef ? sleef : RTLD_DEFAULT, symbol, &library->mapping);
        lw_end_linking();
    }
    if (!found) {
        found = link_dynamically(object, symbol, &library->handle, &reasons);
        close_library(sleef);
    }
    if (!found)
        lw_buffer_printf(log, "error: machine code cannot be loaded:\n%s", lw_buffer_text(&reasons));
    lw_buffer_free(&reasons);
    return found;
}

void lw_unload_object(struct lw_library library)
{
    if (library.mapping.base)
        lw_unmap_object(library.mapping);
    else
        linked_count--;
    close_library(library.handle);
}
