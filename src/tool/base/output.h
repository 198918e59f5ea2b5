/* How the tool speaks: errors on stderr, and reports on stdout as text or JSON. */
#pragma once

#include "support/buffer.h"

#include <json.h>
#include <stdbool.h>
#include <stdio.h>

/* Prints "lanewise: " and the message on stderr. Returns LW_EXIT_FAILED. */
int lw_error(const char *format, ...) LW_PRINTF(1, 2);
/* Returns `allocation`, or ends the tool with a message if it is NULL. */
__attribute__((returns_nonnull)) void *lw_need(void *allocation);
/* Prints each line of `problems` on stderr, as something that is ignored. */
void lw_warn_of_ignored(const struct lw_buffer *problems);
/* The same for wrong settings. */
void lw_warn_of_settings(void);

/* The ending of a regular plural. */
static inline const char *lw_plural(long long count)
{
    return count == 1 ? "" : "s";
}

enum lw_style { LW_PLAIN, LW_BOLD, LW_GOOD, LW_WARNING, LW_BAD };
/* The escape sequence that starts the style, or "" unless `stream` is a terminal that wants colour. */
const char *lw_style(FILE *stream, enum lw_style style);

json_object *lw_json_object(void);
json_object *lw_json_array(void);
/* A JSON string, with U+FFFD for each byte that is not UTF-8. NULL gives JSON's null. */
json_object *lw_json_text(const char *text);
/* These take over `value`, and return it. */
json_object *lw_json_set(json_object *object, const char *key, json_object *value);
json_object *lw_json_append(json_object *array, json_object *value);
/* An array of an object's values, in the order in which they were added. */
json_object *lw_json_values(json_object *object);
void lw_json_set_text(json_object *object, const char *key, const char *text);
void lw_json_set_number(json_object *object, const char *key, int64_t number);
void lw_json_set_flag(json_object *object, const char *key, bool flag);
/* Prints the report on stdout, and frees it. */
void lw_json_print(json_object *report);
