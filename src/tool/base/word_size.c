#include "tool/base/word_size.h"

#include "support/files.h"
#include "tool/base/output.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_32_bit(const char *path)
{
    unsigned char start[EI_NIDENT];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool is_elf = read(file, start, sizeof start) == sizeof start && memcmp(start, ELFMAG, SELFMAG) == 0;
    close(file);
    return is_elf && start[EI_CLASS] == ELFCLASS32;
}

bool lw_find_32_bit_library(const char *root, const char *library, char path[PATH_MAX])
{
    /* Those of Debian, of Arch and of Fedora. */
    static const char *const directories[] = {"/usr/lib/i386-linux-gnu/", "/usr/lib32/", "/usr/lib/"};
    char full[PATH_MAX];
    for (size_t i = 0; i < LW_COUNT(directories); i++)
        if (!lw_path(path, "%s%s", library[0] == '/' ? "" : directories[i], library) &&
            !lw_path(full, "%s%s", root, path) && is_32_bit(full))
            return true;
    return false;
}

static bool find_program(const char *command, char path[PATH_MAX])
{
    if (strchr(command, '/'))
        return !lw_path(path, "%s", command);
    for (const char *rest = getenv("PATH"), *end; rest; rest = *end ? end + 1 : NULL) {
        end = strchrnul(rest, ':');
        if (!lw_path(path, "%.*s%s%s", (int)(end - rest), rest, end > rest ? "/" : "", command) &&
            access(path, X_OK) == 0)
            return true;
    }
    return false;
}

/* It still runs, since it may only start 64-bit programs. */
void lw_warn_of_32_bits(const char *command)
{
    char path[PATH_MAX];
    if (find_program(command, path) && is_32_bit(path))
        lw_error("%s is a 32-bit program, and Lanewise serves only 64-bit ones, so it will find no platform. "
                 "Started directly, it can use a 32-bit pocl.",
                 path);
}
