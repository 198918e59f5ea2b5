/* Build options. Whatever they are, Clang gets only switches that OpenCL names, -Wno-NAME, and the values of -D and -I.
 */
#include "compiler/frontend/options.h"
#include "fuzzers/fuzzer.h"

#include <stdlib.h>
#include <string.h>

static void check_arguments(const struct lw_buffer *arguments)
{
    bool is_value = false;
    for (size_t at = 0; at < arguments->size; at += strlen(arguments->data + at) + 1) {
        const char *word = arguments->data + at;
        bool takes_value = !is_value && (strcmp(word, "-D") == 0 || strcmp(word, "-I") == 0);
        assert(is_value || takes_value || strncmp(word, "-cl-", strlen("-cl-")) == 0 || strcmp(word, "-w") == 0 ||
               strcmp(word, "-Werror") == 0 || strncmp(word, "-Wno-", strlen("-Wno-")) == 0);
        is_value = takes_value;
    }
    assert(!is_value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    for (enum lw_option_stage stage = LW_STAGE_COMPILE; text && stage <= LW_STAGE_LINK; stage++) {
        struct lw_options options;
        struct lw_buffer log = {0};
        bool valid = lw_options_parse(text, stage, &options, &log);
        assert(valid || strstr(lw_buffer_text(&log), "error: "));
        check_arguments(&options.clang);
        lw_options_free(&options);
        lw_buffer_free(&log);
    }
    free(text);
    return 0;
}
