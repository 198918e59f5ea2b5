#include "random/islands.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096 };

static size_t extent(const struct lw_islands *islands)
{
    return (islands->count - 1) * islands->gap + islands->size;
}

bool lw_islands_scatter(struct lw_islands *islands, const char *contents)
{
    islands->first = mmap(NULL, extent(islands), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (islands->first == MAP_FAILED)
        return false;
    islands->pointer = islands->first + islands->origin * islands->gap;
    for (size_t at = 0; at < islands->count; at++) {
        size_t start = at * islands->gap, slack = start % PAGE;
        if (mprotect(islands->first + start - slack, slack + islands->size, PROT_READ | PROT_WRITE) != 0)
            return false;
        memcpy(islands->first + start, contents + at * islands->size, islands->size);
    }
    return true;
}

void lw_islands_gather(const struct lw_islands *islands, char *contents)
{
    for (size_t at = 0; at < islands->count; at++)
        memcpy(contents + at * islands->size, islands->first + at * islands->gap, islands->size);
}

void lw_islands_free(struct lw_islands *islands)
{
    munmap(islands->first, extent(islands));
}
