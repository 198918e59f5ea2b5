#include "abi/diagnostics/shared_memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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
    bool is_sealed = seals > 0 && (seals & LW_MEMORY_SEALS) == LW_MEMORY_SEALS;
    void *memory = is_sealed ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}
