#include "support/typed_text.h"

#include "support/macros.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define BLANKS " \t"

static const char *const spaces[] = {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
                                     "\u200B", "\u202F", "\u2060", "\u3000", "\uFEFF"};

/* Word processors mix the marks of one row. */
static const char *const quotes[][5] = {
    {"\""}, {"'"}, {"`"}, {"\u201C", "\u201D", "\u201E", "\""}, {"\u2018", "\u2019", "\u201A", "'"},
};

/* The length of the one of `choices` that the text begins with, or 0. */
static size_t match(const char *text, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count && choices[i]; i++)
        if (strncmp(text, choices[i], strlen(choices[i])) == 0)
            return strlen(choices[i]);
    return 0;
}

void lw_plain_spaces(char *text)
{
    for (char *at = text; *at; at++) {
        bool is_latin_1 = *at == '\xA0' && (at == text || isascii(at[-1]));
        memset(at, ' ', is_latin_1 ? 1 : match(at, spaces, LW_COUNT(spaces)));
    }
}

static bool is_only_comment(const char *text)
{
    text += strspn(text, BLANKS);
    return !*text || *text == '#' || *text == ';';
}

/* `text` follows the opening mark. */
static bool find_closing(const char *text, const char *const *marks, struct lw_typed_value *value)
{
    for (value->length = 0; text[value->length]; value->length++) {
        size_t mark = match(text + value->length, marks, LW_COUNT(*quotes));
        value->end = value->start + value->length + mark;
        if (mark && is_only_comment(text + value->length + mark))
            return true;
    }
    return false;
}

/* `at` follows a blank. */
static bool begins_comment(const char *at)
{
    size_t marks = strspn(at, "#");
    return *at == ';' || (marks && (!at[marks] || isblank((unsigned char)at[marks])));
}

const char *lw_find_value(const char *text, struct lw_typed_value *value)
{
    size_t start = strspn(text, BLANKS), end = start;
    for (size_t row = 0; row < LW_COUNT(quotes); row++) {
        size_t mark = match(text + start, quotes[row], LW_COUNT(*quotes));
        value->start = start + mark;
        if (mark)
            return find_closing(text + value->start, quotes[row], value) ? NULL : "expected a closing quote at the end";
    }
    for (size_t word = start; !is_only_comment(text + start) && text[word] && !begins_comment(text + word);) {
        end = word + strcspn(text + word, BLANKS);
        word = end + strspn(text + end, BLANKS);
    }
    *value = (struct lw_typed_value){start, end - start, end};
    return NULL;
}
