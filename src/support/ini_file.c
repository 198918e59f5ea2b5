#include "support/ini_file.h"

#include "support/files.h"
#include "support/typed_text.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { FILE_LIMIT = 1 << 20, LINE_LIMIT = INI_MAX_LINE - 3, SHOWN_BYTES = 60 };

struct reader {
    lw_ini_handler *handle;
    void *context;
    char exact[INI_MAX_LINE], plain[INI_MAX_LINE]; /* the current line's value: as written, and with plain spaces */
    const char *reason;                            /* why the current line is wrong */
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

static const char *take_value(struct reader *reader, const char *name, const char *value)
{
    if (strcasecmp(name, "version") != 0)
        return reader->handle(reader->context, name, value);
    reader->unknown_version = strcmp(value, "1") != 0 && strcmp(value, "1.0") != 0;
    return reader->unknown_version ? "this release reads only version 1, and ignores the rest of the file" : NULL;
}

/* A value that is right as it stands, such as a path, keeps its unusual spaces and its `#`. Any other loses them. */
static int take_pair(void *user, const char *section, const char *name, const char *value)
{
    (void)section, (void)value;
    struct reader *reader = user;
    reader->reason = take_value(reader, name, reader->exact);
    size_t length = strcspn(reader->plain, "#;");
    while (length && isblank((unsigned char)reader->plain[length - 1]))
        length--;
    reader->plain[length] = '\0';
    if (reader->reason && length && strcmp(reader->plain, reader->exact) != 0)
        reader->reason = take_value(reader, name, reader->plain);
    return 1;
}

/* inih gets one line at a time: it reports only a file's first fault, and joins an indented line to the last one. It
 * knows no quotes, so the value is found here. `plain` is `line` with plain spaces. */
static const char *take_line(struct reader *reader, const char *line, char *plain)
{
    if (plain[0] == '#' || plain[0] == ';')
        return NULL;
    size_t head = strcspn(plain, "=:");
    if (plain[head++] && plain[0] != '[') {
        struct lw_typed_value value;
        const char *reason = lw_find_value(plain + head, &value);
        if (reason)
            return reason;
        snprintf(reader->exact, sizeof reader->exact, "%.*s", (int)value.length, line + head + value.start);
        snprintf(reader->plain, sizeof reader->plain, "%.*s", (int)value.length, plain + head + value.start);
        plain[head + value.end] = '\0';
    }
    if (strlen(plain) > LINE_LIMIT)
        return "the line is longer than 197 bytes";
    reader->reason = NULL;
    return ini_parse_string(plain, take_pair, reader) ? "expected \"name = value\"" : reader->reason;
}

static void take_lines(struct reader *reader, const char *path, const char *text, char *plain,
                       struct lw_buffer *problems)
{
    lw_plain_spaces(plain);
    size_t next = 0;
    for (int number = 1; text[next] && !reader->unknown_version; number++) {
        size_t start = next + strspn(plain + next, " \t"), end = start + strcspn(plain + start, "\r\n");
        next = end + (text[end] != '\0') + (text[end] == '\r' && text[end + 1] == '\n');
        plain[end] = '\0';
        const char *reason = take_line(reader, text + start, plain + start);
        if (reason)
            lw_buffer_printf(problems, "%s:%d: %.*s: %s\n", path, number, (int)LW_MIN(end - start, SHOWN_BYTES),
                             text + start, reason);
    }
}

int lw_read_ini_file(const char *path, lw_ini_handler *handle, void *context, struct lw_buffer *problems)
{
    struct lw_buffer text = {0}, plain = {0};
    int error = lw_read_file(path, FILE_LIMIT, &text);
    lw_buffer_append(&plain, lw_buffer_text(&text), text.size);
    if (!error && plain.failed)
        error = ENOMEM;
    if (error && error != ENOENT) {
        lw_buffer_printf(problems, "%s: %s\n", path, strerror(error));
    } else if (strlen(lw_buffer_text(&text)) != text.size) {
        lw_buffer_printf(problems, "%s:1: the file is UTF-16 or binary; save it as UTF-8\n", path);
    } else if (plain.size) {
        struct reader reader = {.handle = handle, .context = context};
        take_lines(&reader, path, text.data, plain.data, problems);
    }
    lw_buffer_free(&text);
    lw_buffer_free(&plain);
    return error;
}
