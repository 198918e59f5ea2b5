/* Equal pieces of one large mapping, far apart. What lies between them faults. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct lw_islands {
    size_t size, count, gap, origin;
    char *first;   /* owned */
    void *pointer; /* to the island `origin` */
};

/* Maps them, and fills them from `contents`, where they lie side by side. */
bool lw_islands_scatter(struct lw_islands *islands, const char *contents);
void lw_islands_gather(const struct lw_islands *islands, char *contents);
void lw_islands_free(struct lw_islands *islands);
