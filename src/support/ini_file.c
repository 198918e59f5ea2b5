#include "support/ini_file.h"

#include "support/files.h"

#include <errno.h>
#include <ini.h>
#include <string.h>
#include <strings.h>

enum { FILE_LIMIT = 1 << 20, LINE_LIMIT = INI_MAX_LINE - 3 };

struct reader {
    lw_ini_handler *handle;
    void *context;
    const char *reason; /* why the current line is wrong */
    bool unknown_version;
};

const char *lw_parse_switch(const char *value, bool *on)
{
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < LW_COUNT(words); i++) {
        if (strcasecmp(value, words[i]) == 0) {
            *on = i % 2;
            return NULL;
        }
    }
    return "expected 1 or 0";
}

static int take_pair(void *user, const char *section, const char *name, const char *value)
{
    (void)section;
    struct reader *reader = user;
    if (strcasecmp(name, "version") != 0) {
        reader->reason = reader->handle(reader->context, name, value);
    } else if (strcmp(value, "1") != 0) {
        reader->reason = "this release reads only version 1, and ignores the rest of the file";
        reader->unknown_version = true;
    }
    return 1;
}

/* inih gets one line at a time: it reports only a file's first fault, and joins an indented line to the last one. */
static const char *take_line(struct reader *reader, const char *line)
{
    if (line[0] == '#' || line[0] == ';')
        return NULL;
    if (strlen(line) > LINE_LIMIT)
        return "the line is longer than 197 bytes";
    reader->reason = NULL;
    return ini_parse_string(line, take_pair, reader) ? "expected \"name = value\"" : reader->reason;
}

static void take_lines(struct reader *reader, const char *path, char *text, struct lw_buffer *problems)
{
    for (int number = 1; *text && !reader->unknown_version; number++) {
        char *line = text + strspn(text, " \t");
        char *end = line + strcspn(line, "\r\n");
        text = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        const char *reason = take_line(reader, line);
        if (reason)
            lw_buffer_printf(problems, "%s:%d: %.60s: %s\n", path, number, line, reason);
    }
}

int lw_read_ini_file(const char *path, lw_ini_handler *handle, void *context, struct lw_buffer *problems)
{
    struct lw_buffer text = {0};
    int error = lw_read_file(path, FILE_LIMIT, &text);
    if (error && error != ENOENT) {
        lw_buffer_printf(problems, "%s: %s\n", path, strerror(error));
    } else if (strlen(lw_buffer_text(&text)) != text.size) {
        lw_buffer_printf(problems, "%s:1: the file is UTF-16 or binary; save it as UTF-8\n", path);
    } else if (text.size) {
        struct reader reader = {.handle = handle, .context = context};
        bool has_mark = strncmp(text.data, "\xEF\xBB\xBF", 3) == 0;
        take_lines(&reader, path, text.data + (has_mark ? 3 : 0), problems);
    }
    lw_buffer_free(&text);
    return error;
}
