/* Reading JSON that the tool made itself. What is missing, or asked of NULL, reads as empty. */
#pragma once

#include <json.h>
#include <stdbool.h>
#include <string.h>

static inline json_object *lw_field(json_object *object, const char *key)
{
    return json_object_object_get(object, key);
}

static inline const char *lw_text_field(json_object *object, const char *key)
{
    const char *text = json_object_get_string(lw_field(object, key));
    return text ? text : "";
}

static inline long long lw_number_field(json_object *object, const char *key)
{
    return json_object_get_int64(lw_field(object, key));
}

static inline bool lw_field_is(json_object *object, const char *key, const char *text)
{
    return strcmp(lw_text_field(object, key), text) == 0;
}

static inline size_t lw_item_count(json_object *array)
{
    return array ? json_object_array_length(array) : 0;
}

/* NULL past the end. */
static inline json_object *lw_item(json_object *array, size_t index)
{
    return array ? json_object_array_get_idx(array, index) : NULL;
}
