#include "cpu/caches.h"

#include "support/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_FILE = 1 << 16 };

/* A core's caches are numbered from the nearest outwards. */
static bool find_last_level(char cache[PATH_MAX], const char *directory, unsigned core)
{
    char next[PATH_MAX];
    unsigned count = 0;
    while (!lw_path(next, "%s/cpu%u/cache/index%u", directory, core, count) && access(next, F_OK) == 0)
        count++;
    return count && !lw_path(cache, "%s/cpu%u/cache/index%u", directory, core, count - 1);
}

/* Empty if it cannot be read. */
static struct lw_buffer read_attribute(const char *cache, const char *name)
{
    char path[PATH_MAX];
    struct lw_buffer text = {0};
    if (lw_path(path, "%s/%s", cache, name) || lw_read_file(path, LONGEST_FILE, &text))
        lw_buffer_free(&text);
    return text;
}

/* Linux writes "32768K". */
static uint64_t read_size(const char *cache)
{
    struct lw_buffer text = read_attribute(cache, "size");
    char *unit;
    uint64_t kibibytes = strtoull(lw_buffer_text(&text), &unit, 10);
    bool is_sane = *unit == 'K' && kibibytes <= UINT32_MAX;
    lw_buffer_free(&text);
    return is_sane ? kibibytes << 10 : 0;
}

/* The list is like "0-7,64-71". Returns whether it names `core`, as it must. */
static bool strike_sharers(struct lw_core_set *cores, const char *cache, unsigned core)
{
    struct lw_buffer text = read_attribute(cache, "shared_cpu_list");
    for (char *next = text.data; next && isdigit((unsigned char)*next); next += *next == ',') {
        unsigned long first = strtoul(next, &next, 10);
        unsigned long last = *next == '-' ? strtoul(next + 1, &next, 10) : first;
        for (unsigned long sharer = first; sharer <= last && sharer < LW_MOST_CORES; sharer++)
            CPU_CLR_S(sharer, sizeof cores->mask, cores->mask);
    }
    lw_buffer_free(&text);
    return !CPU_ISSET_S(core, sizeof cores->mask, cores->mask);
}

uint64_t lw_last_level_bytes(const char *directory, const struct lw_core_set *allowed, unsigned threads)
{
    struct lw_core_set uncounted = *allowed;
    uint64_t total = 0;
    for (unsigned core = 0, caches = 0; core < LW_MOST_CORES && caches < threads; core++) {
        if (!CPU_ISSET_S(core, sizeof uncounted.mask, uncounted.mask))
            continue;
        char cache[PATH_MAX];
        if (!find_last_level(cache, directory, core))
            break;
        total += read_size(cache);
        caches++;
        /* Without the list, the next core's cache may be this one again. */
        if (!strike_sharers(&uncounted, cache, core))
            break;
    }
    return total;
}
