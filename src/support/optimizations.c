#include "support/optimizations.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define NAME(id, name, effect) name,
const char *const lw_optimization_names[LW_OPT_COUNT] = {LW_OPTIMIZATIONS(NAME)};

#define SEPARATORS ",; \t"

static unsigned find_optimization(const char *name, size_t length)
{
    unsigned id = 0;
    while (id < LW_OPT_COUNT &&
           (strncasecmp(name, lw_optimization_names[id], length) != 0 || lw_optimization_names[id][length]))
        id++;
    return id;
}

const char *lw_parse_optimizations(const char *text, lw_optimization_set *set)
{
    static _Thread_local char reason[256];
    char unknown[120] = "";
    lw_optimization_set found = 0;
    for (size_t length; *(text += strspn(text, SEPARATORS)); text += length) {
        length = strcspn(text, SEPARATORS);
        unsigned id = find_optimization(text, length);
        size_t used = strlen(unknown);
        if (id < LW_OPT_COUNT)
            found |= lw_set_of(id);
        else
            snprintf(unknown + used, sizeof unknown - used, "%s%.*s", used ? ", " : "", (int)length, text);
    }
    if (found || !*unknown)
        *set = found;
    snprintf(reason, sizeof reason, "lanewise.conf(5) lists no optimization %s%s", unknown,
             found ? "; the other names hold" : "");
    return *unknown ? reason : NULL;
}
