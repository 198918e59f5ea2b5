/* Memory that lives as long as one kernel's compilation, and the lists and maps that grow in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty pool, list or map. */
struct lw_pool {
    struct lw_slab *slabs; /* owned */
    char *next;
    size_t room;
};

struct lw_list {
    void **items;
    unsigned count, capacity;
};

struct lw_map {
    struct lw_map_entry *entries;
    size_t count, capacity;
};

/* Zeroed memory. If there is none the helper ends, which the driver reports. */
void *lw_pool_take(struct lw_pool *pool, size_t count, size_t size);
void lw_pool_free(struct lw_pool *pool);
#define LW_NEW(pool, type, count) ((type *)lw_pool_take(pool, count, sizeof(type)))

void lw_list_add(struct lw_pool *pool, struct lw_list *list, void *item);
void *lw_list_pop(struct lw_list *list); /* NULL if empty */
bool lw_list_has(const struct lw_list *list, const void *item);

/* Visits the items added on the way too. The inner loop only declares the item. It leaves the flag set when the body
 * breaks out of it, and that ends the outer one. */
#define lw_each(type, item, list) \
    for (unsigned item##_at = 0, item##_inside = 0; !item##_inside && item##_at < (list)->count; item##_at++) \
        for (__typeof__(type)(item) = (item##_inside = 1, (list)->items[item##_at]); item##_inside; item##_inside = 0)

void lw_map_set(struct lw_pool *pool, struct lw_map *map, const void *key, void *value);
void *lw_map_get(const struct lw_map *map, const void *key); /* NULL if absent */
/* Uses the map as a set. Returns whether the key is new. */
bool lw_map_mark(struct lw_pool *pool, struct lw_map *map, void *key);
