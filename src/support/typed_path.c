#include "support/typed_path.h"

#include <ctype.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 256 };

static const char *value_of(const char *name, size_t length)
{
    char copy[LONGEST_NAME];
    snprintf(copy, sizeof copy, "%.*s", (int)LW_MIN(length, sizeof copy), name);
    const char *value = secure_getenv(copy);
    return value && *value ? value : NULL;
}

/* Without a name, the home is this user's. */
static bool append_home(const char *name, size_t length, struct lw_buffer *path)
{
    const char *home = length ? NULL : value_of("HOME", strlen("HOME"));
    char user[LONGEST_NAME], room[PATH_MAX];
    struct passwd entry, *found = NULL;
    snprintf(user, sizeof user, "%.*s", (int)LW_MIN(length, sizeof user), name);
    if (length)
        getpwnam_r(user, &entry, room, sizeof room, &found);
    else if (!home)
        getpwuid_r(geteuid(), &entry, room, sizeof room, &found);
    if (home || found)
        lw_buffer_printf(path, "%s", home ? home : found->pw_dir);
    return home || found;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || (length ? isalnum : isalpha)((unsigned char)text[length]))
        length++;
    return length;
}

const char *lw_expand_path(const char *typed, struct lw_buffer *path)
{
    const char *at = typed;
    if (*at == '~') {
        at = strchrnul(typed, '/');
        if (!append_home(typed + 1, (size_t)(at - typed - 1), path))
            return "the user after ~ has no home directory";
    }
    while (*at) {
        size_t braces = at[0] == '$' && at[1] == '{';
        const char *name = at + 1 + braces;
        size_t length = *at == '$' ? name_length(name) : 0;
        if (braces && (!length || name[length] != '}'))
            return "expected a variable's name and } after ${";
        const char *value = length ? value_of(name, length) : NULL;
        if (length && !value && (braces || at == typed || at[-1] == '/'))
            return "the variable after $ is not set";
        lw_buffer_append(path, value ? value : at, value ? strlen(value) : 1);
        at = value ? name + length + braces : at + 1;
    }
    return path->failed ? "out of memory" : NULL;
}
