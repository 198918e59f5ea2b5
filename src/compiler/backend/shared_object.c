#include "compiler/backend/shared_object.h"

#include "abi/frame.h"
#include "compiler/backend/lld.h"
#include "compiler/result.h"
#include "support/files.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SLEEF_PREFIX "Sleef_"
#define SLEEF_SONAME "libsleef.so.3"

static const char *const outside_symbols[] = {"memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"};

/* lld reads only files that have a name. */
struct input {
    int descriptor;
    bool on_disk;
    char path[PATH_MAX];
};

static bool check_import(const char *name, bool *needs_sleef, struct lw_buffer *log)
{
    if (strncmp(name, SLEEF_PREFIX, strlen(SLEEF_PREFIX)) == 0) {
        *needs_sleef = true;
        return true;
    }
    for (size_t i = 0; i < LW_COUNT(outside_symbols); i++)
        if (strcmp(name, outside_symbols[i]) == 0)
            return true;
    return lw_reject(log, "the kernel's code needs '%s', which the device does not have", name);
}

/* The object is fresh from LLVM, so its offsets are sound. */
static bool check_imports(struct lw_bytes object, bool *needs_sleef, struct lw_buffer *log)
{
    const Elf64_Ehdr *header = (const void *)object.data;
    const Elf64_Shdr *sections = (const void *)(object.data + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const void *)(object.data + table->sh_offset);
        const char *names = object.data + sections[table->sh_link].sh_offset;
        for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx == SHN_UNDEF && !check_import(names + symbols[i].st_name, needs_sleef, log))
                return false;
    }
    return true;
}

static bool open_input(struct input *input, struct lw_bytes contents, struct lw_buffer *log)
{
    input->on_disk = access("/proc/self/fd", F_OK) != 0;
    if (input->on_disk) {
        lw_path(input->path, "/tmp/lanewise-XXXXXX");
        input->descriptor = mkostemp(input->path, O_CLOEXEC);
    } else {
        input->descriptor = memfd_create("object", MFD_CLOEXEC);
        lw_path(input->path, "/proc/self/fd/%d", input->descriptor);
    }
    int error = input->descriptor < 0 ? errno : lw_write_all(input->descriptor, contents.data, contents.size);
    return !error || lw_reject(log, "cannot write the linker's input %s: %s", input->path, strerror(error));
}

static void close_input(const struct input *input)
{
    if (input->descriptor < 0)
        return;
    if (input->on_disk)
        unlink(input->path);
    close(input->descriptor);
}

/* Standard output is the one place where lld can write without a directory. */
static bool link_to_memory(const struct input *object, const char *last_argument, struct lw_buffer *output,
                           struct lw_buffer *log)
{
    const char *arguments[] = {"ld.lld",         "-shared", "--threads=1", "-O0",        "--hash-style=gnu",
                               "-Bsymbolic",     "-z",      "now",         "-z",         "norelro",
                               "--eh-frame-hdr", "-o",      "-",           object->path, last_argument};
    int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), memory = memfd_create("code", MFD_CLOEXEC);
    int error = saved < 0 || memory < 0 || dup2(memory, STDOUT_FILENO) < 0 ? errno : 0;
    bool linked = !error && lw_run_lld(arguments, LW_COUNT(arguments), log);
    if (linked)
        error = lseek(memory, 0, SEEK_SET) < 0 ? errno : lw_read_all(memory, LW_MAX_FRAME_BYTES, output);
    if (saved >= 0) {
        dup2(saved, STDOUT_FILENO);
        close(saved);
    }
    if (memory >= 0)
        close(memory);
    return error ? lw_reject(log, "cannot keep the linker's output: %s", strerror(error)) : linked;
}

/* lld records a library only if it is an input. Any shared object with its name does, wherever the real one is. */
static bool link_with_sleef(const struct input *object, struct lw_buffer *output, struct lw_buffer *log)
{
    struct lw_buffer namesake = {0};
    struct input library = {.descriptor = -1};
    bool linked = link_to_memory(object, "--soname=" SLEEF_SONAME, &namesake, log) &&
                  open_input(&library, lw_bytes_of(&namesake), log) &&
                  link_to_memory(object, library.path, output, log);
    close_input(&library);
    lw_buffer_free(&namesake);
    return linked;
}

bool lw_link_shared_object(struct lw_bytes object, struct lw_buffer *shared_object, struct lw_buffer *log)
{
    bool needs_sleef = false;
    struct input input = {.descriptor = -1};
    bool linked = check_imports(object, &needs_sleef, log) && open_input(&input, object, log) &&
                  (needs_sleef ? link_with_sleef(&input, shared_object, log)
                               : link_to_memory(&input, "--as-needed", shared_object, log));
    close_input(&input);
    return linked;
}
