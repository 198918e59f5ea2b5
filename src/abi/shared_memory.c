/* The memory goes by its path in /proc, since a command may close the descriptors that it inherits. */
#include "abi/shared_memory.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEALS = F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL };

static void *map(int file, size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *lw_offer_memory(const char *variable, size_t size)
{
    int file = memfd_create(variable, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    bool is_made = file >= 0 && ftruncate(file, (off_t)size) == 0 && fcntl(file, F_ADD_SEALS, SEALS) == 0;
    return is_made && access(path, W_OK) == 0 && setenv(variable, path, 1) == 0 ? map(file, size) : NULL;
}

/* Once the tool has gone, the path may lead to any file of another process. */
void *lw_accept_memory(const char *variable, size_t size)
{
    const char *path = secure_getenv(variable);
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size != size)
        return NULL;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    int seals = fcntl(file, F_GET_SEALS);
    void *memory = seals > 0 && (seals & SEALS) == SEALS ? map(file, size) : NULL;
    close(file);
    return memory;
}
