#include "support/guarded.h"

#include "support/macros.h"

#include <sys/mman.h>

/* A guard is wide enough for the last lane of a strided access. */
enum { PAGE = 4096, GUARD = 256 * PAGE };

bool lw_guarded_allocate(struct lw_guarded *memory, size_t size, enum lw_edge edge)
{
    size_t open = LW_ROUND_UP(size, PAGE), total = GUARD + open + GUARD;
    char *mapping = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    *memory = (struct lw_guarded){mapping + GUARD + (edge == LW_GUARD_END ? open - size : 0), mapping, total};
    if (mprotect(mapping + GUARD, open, PROT_READ | PROT_WRITE) == 0)
        return true;
    lw_guarded_free(memory);
    return false;
}

void lw_guarded_free(struct lw_guarded *memory)
{
    munmap(memory->mapping, memory->mapping_size);
}
