#include "abi/diagnostics/explanation.h"

#include <stdlib.h>
#include <string.h>

void lw_put_remark(struct lw_buffer *explanation, struct lw_remark remark)
{
    lw_buffer_printf(explanation, "%u\t%s\t%.12g\t", remark.line, remark.kind, remark.number);
    for (size_t i = 0; i < remark.file.size; i++)
        lw_buffer_append(explanation, remark.file.data[i] == '\n' ? "?" : &remark.file.data[i], 1);
    lw_buffer_append(explanation, "\n", 1);
}

bool lw_next_remark(char **text, struct lw_remark *remark)
{
    char *rest = strsep(text, "\n");
    const char *line = strsep(&rest, "\t"), *kind = strsep(&rest, "\t"), *number = strsep(&rest, "\t");
    if (rest)
        *remark =
            (struct lw_remark){(unsigned)strtoul(line, NULL, 10), kind, strtod(number, NULL), {rest, strlen(rest)}};
    return rest;
}
