#include "compiler/ir/pool.h"

#include "support/macros.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 1 << 16 };

struct lw_slab {
    struct lw_slab *older;
    max_align_t memory[];
};

struct lw_map_entry {
    const void *key;
    void *value;
};

void *lw_pool_take(struct lw_pool *pool, size_t count, size_t size)
{
    size_t bytes = LW_ROUND_UP(count * size + 1, sizeof(max_align_t));
    if (bytes > pool->room) {
        pool->room = LW_MAX(bytes, SLAB_BYTES);
        struct lw_slab *slab = calloc(1, sizeof *slab + pool->room);
        if (!slab)
            abort();
        slab->older = pool->slabs;
        pool->slabs = slab;
        pool->next = (char *)slab->memory;
    }
    pool->room -= bytes;
    pool->next += bytes;
    return pool->next - bytes;
}

void lw_pool_free(struct lw_pool *pool)
{
    while (pool->slabs) {
        struct lw_slab *slab = pool->slabs;
        pool->slabs = slab->older;
        free(slab);
    }
    *pool = (struct lw_pool){0};
}

void lw_list_add(struct lw_pool *pool, struct lw_list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 4;
        void **items = LW_NEW(pool, void *, list->capacity);
        for (unsigned i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

void *lw_list_pop(struct lw_list *list)
{
    return list->count ? list->items[--list->count] : NULL;
}

bool lw_list_has(const struct lw_list *list, const void *item)
{
    for (unsigned i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

/* The entry of the key, or the free one where it belongs. The capacity is a power of two. */
static struct lw_map_entry *find(const struct lw_map *map, const void *key)
{
    for (size_t at = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;; at++) {
        struct lw_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void lw_map_set(struct lw_pool *pool, struct lw_map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        struct lw_map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->entries = LW_NEW(pool, struct lw_map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find(map, old.entries[i].key) = old.entries[i];
    }
    struct lw_map_entry *entry = find(map, key);
    map->count += !entry->key;
    *entry = (struct lw_map_entry){key, value};
}

void *lw_map_get(const struct lw_map *map, const void *key)
{
    return map->capacity ? find(map, key)->value : NULL;
}

bool lw_map_mark(struct lw_pool *pool, struct lw_map *map, void *key)
{
    if (lw_map_get(map, key))
        return false;
    lw_map_set(pool, map, key, key);
    return true;
}
