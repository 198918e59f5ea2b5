/* The input is the sizes of the values, a NUL, and the format. */
#include "fuzzers/fuzzer.h"
#include "runtime/launch/printf.h"

#include <stdlib.h>

enum { MOST_VALUES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    size_t count = strnlen((const char *)data, size), bytes = 0;
    if (count == size || count > MOST_VALUES)
        return -1;
    for (size_t i = 0; i < count; i++)
        bytes += LW_ROUND_UP((size_t)data[i], 8);
    /* Whatever could be a pointer has to be a string. Its bits do for any number. */
    const char **values = malloc(bytes ? bytes : 1);
    char *format = strndup((const char *)data + count + 1, size - count - 1);
    assert(values && format);
    for (size_t i = 0; i < bytes / 8; i++)
        values[i] = i % 3 ? "text" : NULL;

    struct lw_buffer out = {0};
    bool formatted = lw_format_values(&out, format, data, values);
    assert(strchr(format, '%') || (formatted && strcmp(lw_buffer_text(&out), format) == 0));
    lw_buffer_free(&out);
    free(format);
    free(values);
    return 0;
}
