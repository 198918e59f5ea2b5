#include "tool/base/offer_memory.h"

#include "abi/diagnostics/shared_memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The memory goes by its path in /proc, since a command may close the descriptors that it inherits. */
void *lw_offer_memory(const char *variable, size_t size)
{
    int file = memfd_create(variable, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    bool is_made = file >= 0 && ftruncate(file, (off_t)size) == 0 && fcntl(file, F_ADD_SEALS, LW_MEMORY_SEALS) == 0;
    return is_made && setenv(variable, path, 1) == 0 ? lw_accept_memory(variable, size) : NULL;
}
