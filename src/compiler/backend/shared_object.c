#include "compiler/backend/shared_object.h"

#include "abi/release.h"
#include "compiler/backend/lld.h"
#include "compiler/named_memory.h"
#include "compiler/result.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SLEEF_PREFIX "Sleef_"

static const char *const outside_symbols[] = {"memcpy", "memmove", "memset", "_GLOBAL_OFFSET_TABLE_"};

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

/* Standard output is the one place where lld can write without a directory. */
static bool link_to_memory(const struct lw_named_memory *object, const char *last_argument, struct lw_buffer *output,
                           struct lw_buffer *log)
{
    const char *arguments[] = {"ld.lld",           "-shared",    "--threads=1", "-O0",
                               "--hash-style=gnu", "-Bsymbolic", "-znow",       "-znorelro",
                               "--eh-frame-hdr",   "--output=-", object->path,  last_argument};
    int saved = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), memory = memfd_create("code", MFD_CLOEXEC);
    int error = saved < 0 || memory < 0 || dup2(memory, STDOUT_FILENO) < 0 ? errno : 0;
    bool linked = !error && lw_run_lld(arguments, LW_COUNT(arguments), log);
    if (linked)
        error = lw_read_back(memory, output);
    if (saved >= 0) {
        dup2(saved, STDOUT_FILENO);
        close(saved);
    }
    if (memory >= 0)
        close(memory);
    return error ? lw_reject(log, "cannot keep the linker's output: %s", strerror(error)) : linked;
}

/* lld records a library only if it is an input. Any shared object with its name does, wherever the real one is. */
static bool link_with_sleef(const struct lw_named_memory *object, struct lw_buffer *output, struct lw_buffer *log)
{
    struct lw_buffer namesake = {0};
    struct lw_named_memory library = {0};
    char naming[NAME_MAX];
    snprintf(naming, sizeof naming, "--soname=%s", lw_sleef_soname);
    bool linked = link_to_memory(object, naming, &namesake, log) &&
                  lw_named_memory_open(&library, lw_bytes_of(&namesake), log) &&
                  link_to_memory(object, library.path, output, log);
    lw_named_memory_close(&library);
    lw_buffer_free(&namesake);
    return linked;
}

bool lw_link_shared_object(struct lw_bytes object, struct lw_buffer *shared_object, struct lw_buffer *log)
{
    bool needs_sleef = false;
    struct lw_named_memory input = {0};
    bool linked = check_imports(object, &needs_sleef, log) && lw_named_memory_open(&input, object, log) &&
                  (needs_sleef ? link_with_sleef(&input, shared_object, log)
                               : link_to_memory(&input, "--as-needed", shared_object, log));
    lw_named_memory_close(&input);
    return linked;
}
