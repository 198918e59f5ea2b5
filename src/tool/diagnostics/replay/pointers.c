#include "tool/diagnostics/replay/pointers.h"

#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>

struct move {
    uint64_t from, to, size;
};

void lw_add_move(struct lw_relocation *relocation, uint64_t from, uint64_t to, uint64_t size)
{
    *(struct move *)lw_need(lw_buffer_extend(&relocation->moves, sizeof(struct move))) = (struct move){from, to, size};
    relocation->is_sorted = false;
}

/* Moves that overlap count as equal. */
static int lowest_first(const void *left, const void *right)
{
    const struct move *a = left, *b = right;
    return a->from < b->from ? -(b->from - a->from >= a->size) : a->from - b->from >= b->size;
}

void lw_relocate(struct lw_relocation *relocation, void *bytes, size_t size)
{
    size_t count = relocation->moves.size / sizeof(struct move);
    if (count && !relocation->is_sorted)
        qsort(relocation->moves.data, count, sizeof(struct move), lowest_first);
    relocation->is_sorted = true;
    for (size_t offset = 0; count && offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (char *)bytes + offset, sizeof word);
        const struct move *move = NULL;
        for (uint64_t past = 0; past < 2 && !move; past++) {
            struct move sought = {word - past, 0, 1};
            move = bsearch(&sought, relocation->moves.data, count, sizeof *move, lowest_first);
        }
        word += move ? move->to - move->from : 0;
        memcpy((char *)bytes + offset, &word, sizeof word);
    }
}
