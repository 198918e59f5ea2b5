#include "tool/base/output.h"

#include "support/settings.h"
#include "tool/base/subcommand.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int lw_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fflush(stdout);
    fputs("lanewise: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return LW_EXIT_FAILED;
}

void *lw_need(void *allocation)
{
    if (!allocation)
        exit(lw_error("out of memory"));
    return allocation;
}

void lw_warn_of_ignored(const struct lw_buffer *problems)
{
    for (const char *line = lw_buffer_text(problems); *line;) {
        const char *end = strchrnul(line, '\n');
        lw_error("ignored: %.*s", (int)(end - line), line);
        line = *end ? end + 1 : end;
    }
}

void lw_warn_of_settings(void)
{
    lw_warn_of_ignored(&lw_settings()->problems);
}

const char *lw_style(FILE *stream, enum lw_style style)
{
    static const char *const sequences[] = {[LW_PLAIN] = "\033[0m",
                                            [LW_BOLD] = "\033[1m",
                                            [LW_GOOD] = "\033[32m",
                                            [LW_WARNING] = "\033[33m",
                                            [LW_BAD] = "\033[1;31m"};
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool refused = (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
    return !refused && isatty(fileno(stream)) ? sequences[style] : "";
}

json_object *lw_json_object(void)
{
    return lw_need(json_object_new_object());
}

json_object *lw_json_array(void)
{
    return lw_need(json_object_new_array());
}

/* json-c passes any byte through, so that one Latin-1 file name would spoil a whole report. Returns the length of the
 * well-formed UTF-8 sequence at `text`, or 0. */
static size_t sequence_length(const unsigned char *text)
{
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    unsigned code = text[0] & (0xffu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return text[0] >= 0xc0 && code >= smallest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

json_object *lw_json_text(const char *text)
{
    if (!text)
        return NULL;
    struct lw_buffer clean = {0};
    while (*text) {
        size_t length = sequence_length((const unsigned char *)text);
        lw_buffer_append(&clean, length ? text : "\xEF\xBF\xBD", length ? length : 3);
        text += length ? length : 1;
    }
    json_object *string = lw_need(clean.failed ? NULL : json_object_new_string(lw_buffer_text(&clean)));
    lw_buffer_free(&clean);
    return string;
}

json_object *lw_json_set(json_object *object, const char *key, json_object *value)
{
    lw_need(json_object_object_add(object, key, value) ? NULL : object);
    return value;
}

json_object *lw_json_append(json_object *array, json_object *value)
{
    lw_need(json_object_array_add(array, value) ? NULL : array);
    return value;
}

json_object *lw_json_values(json_object *object)
{
    json_object *values = lw_json_array();
    for (struct lh_entry *entry = json_object_get_object(object)->head; entry; entry = entry->next)
        lw_json_append(values, json_object_get(lh_entry_v(entry)));
    return values;
}

void lw_json_set_text(json_object *object, const char *key, const char *text)
{
    lw_json_set(object, key, lw_json_text(text));
}

void lw_json_set_number(json_object *object, const char *key, int64_t number)
{
    lw_json_set(object, key, lw_need(json_object_new_int64(number)));
}

void lw_json_set_flag(json_object *object, const char *key, bool flag)
{
    lw_json_set(object, key, lw_need(json_object_new_boolean(flag)));
}

void lw_json_print(json_object *report)
{
    int form = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    puts(lw_need((void *)json_object_to_json_string_ext(report, form)));
    json_object_put(report);
}
