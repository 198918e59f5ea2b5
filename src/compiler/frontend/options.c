#include "compiler/frontend/options.h"

#include "compiler/result.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { BOTH_STAGES = LW_STAGE_COMPILE | LW_STAGE_LINK };

/* Those with neither a flag nor a use in Clang only allow what the compiler need not do. */
static const struct switch_option {
    const char *name;
    unsigned stages, flag;
    bool for_clang;
} switches[] = {
    {"-cl-single-precision-constant", LW_STAGE_COMPILE, 0, true},
    {"-cl-denorms-are-zero", BOTH_STAGES, LW_OPTION_FLUSH, false},
    {"-cl-fp32-correctly-rounded-divide-sqrt", LW_STAGE_COMPILE, 0, true},
    {"-cl-opt-disable", LW_STAGE_COMPILE, LW_OPTION_UNOPTIMIZED, false},
    {"-cl-strict-aliasing", LW_STAGE_COMPILE, 0, false},
    {"-cl-uniform-work-group-size", LW_STAGE_COMPILE, LW_OPTION_UNIFORM_GROUPS, false},
    {"-cl-no-subgroup-ifp", BOTH_STAGES, 0, false},
    {"-cl-mad-enable", LW_STAGE_COMPILE, 0, false},
    {"-cl-no-signed-zeros", BOTH_STAGES, 0, true},
    {"-cl-no-signed-zeroes", BOTH_STAGES, 0, false}, /* as OpenCL 1.2 spells it for the linker */
    {"-cl-unsafe-math-optimizations", BOTH_STAGES, 0, true},
    {"-cl-finite-math-only", BOTH_STAGES, 0, true},
    {"-cl-fast-relaxed-math", BOTH_STAGES, 0, true},
    {"-cl-kernel-arg-info", LW_STAGE_COMPILE, 0, false},
    {"-w", LW_STAGE_COMPILE, 0, true},
    {"-Werror", LW_STAGE_COMPILE, LW_OPTION_WARNINGS_FAIL, true},
    {"-g", LW_STAGE_COMPILE, LW_OPTION_DEBUG, false},
    {"-create-library", LW_STAGE_LINK, LW_OPTION_CREATE_LIBRARY, false},
    {"-enable-link-options", LW_STAGE_LINK, LW_OPTION_ENABLE_LINK_OPTIONS, false},
};

/* The first is the default. */
static const struct lw_language languages[] = {
    {"CL1.2", "CL1.2", 120, false},   {"CL1.0", "CL1.0", 100, false},      {"CL1.1", "CL1.1", 110, false},
    {"CL2.0", "CL2.0", 200, false},   {"CL3.0", "CL3.0", 300, false},      {"CL3.1", "CL3.0", 310, false},
    {"CLC++", "CLC++1.0", 200, true}, {"CLC++1.0", "CLC++1.0", 200, true}, {"CLC++2021", "CLC++2021", 300, true},
};

struct parser {
    const char *rest;
    struct lw_buffer word;
    enum lw_option_stage stage;
    struct lw_options *options;
    struct lw_buffer *log;
};

void lw_add_argument(struct lw_buffer *arguments, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lw_buffer_vprintf(arguments, format, values);
    va_end(values);
    lw_buffer_append(arguments, "", 1);
}

static bool has_more(struct parser *parser)
{
    while (isspace((unsigned char)*parser->rest))
        parser->rest++;
    return *parser->rest;
}

/* Elsewhere in a word, a single quote belongs to a character constant or to a name. */
static bool opens_quote(char letter, const struct lw_buffer *word)
{
    return letter == '"' || (letter == '\'' && (!word->size || (word->size == 2 && word->data[0] == '-')));
}

static bool read_word(struct parser *parser)
{
    const char *at = parser->rest;
    char quote = 0;
    lw_buffer_free(&parser->word);
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == quote) {
            quote = 0;
        } else if (!quote && opens_quote(*at, &parser->word)) {
            quote = *at;
        } else {
            if (*at == '\\' && quote != '\'' && (at[1] == '"' || at[1] == ' '))
                at++;
            lw_buffer_append(&parser->word, at, 1);
        }
    }
    if (quote)
        return lw_reject(parser->log, "the quote is not closed in the option %s", parser->rest);
    parser->rest = at;
    return !parser->word.failed;
}

/* The value of -D or -I stands in the same word or in the next. */
static bool parse_preprocessor_option(struct parser *parser)
{
    char letter = parser->word.data[1];
    const char *value = parser->word.data + 2;
    if (!*value && has_more(parser)) {
        if (!read_word(parser))
            return false;
        value = lw_buffer_text(&parser->word);
    }
    if (!*value)
        return lw_reject(parser->log, "the option -%c needs %s", letter, letter == 'D' ? "a name" : "a directory");
    if (letter == 'D' && (isdigit((unsigned char)*value) || (ispunct((unsigned char)*value) && !strchr("_$", *value))))
        return lw_reject(parser->log, "the option -D needs a name, but got '%s'", value);
    lw_add_argument(&parser->options->clang, "-%c", letter);
    lw_add_argument(&parser->options->clang, "%s", value);
    if (letter == 'I')
        lw_add_argument(&parser->options->clang, "--embed-dir=%s", value);
    return true;
}

const struct lw_language *lw_language_named(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(languages); i++)
        if (strcasecmp(name, languages[i].name) == 0)
            return &languages[i];
    return NULL;
}

static bool parse_standard(struct parser *parser, const char *name)
{
    const struct lw_language *language = lw_language_named(name);
    if (!language)
        return lw_reject(parser->log, "-cl-std=%s names no version of OpenCL C or C++ for OpenCL", name);
    parser->options->flags |= LW_OPTION_VERSION;
    parser->options->language = language;
    return true;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_hint(const char *word)
{
    if (starts_with(word, "-O"))
        return strlen(word) <= strlen("-O3") || strcmp(word, "-Ofast") == 0;
    return starts_with(word, "-W") || starts_with(word, "-cl-nv-") || starts_with(word, "-cl-intel-");
}

static bool parse_hint(struct parser *parser, const char *word)
{
    /* Under -Werror, a build may depend on this. */
    if (starts_with(word, "-Wno-")) {
        lw_add_argument(&parser->options->clang, "%s", word);
        lw_buffer_printf(parser->log, "note: '%s' is no option of OpenCL\n", word);
        return true;
    }
    lw_buffer_printf(parser->log, "note: '%s' is meant for another compiler, and has no effect\n", word);
    /* A value in the next word is a number, or one of NVIDIA's architectures. */
    bool has_value = !strchr(word, '=') && has_more(parser) &&
                     (isdigit((unsigned char)*parser->rest) || starts_with(parser->rest, "sm_"));
    return !has_value || read_word(parser);
}

static bool parse_option(struct parser *parser)
{
    static const char standard[] = "-cl-std=";
    const char *word = lw_buffer_text(&parser->word);
    bool compiling = parser->stage == LW_STAGE_COMPILE;
    if (!*word)
        return true;
    if (compiling && (starts_with(word, "-D") || starts_with(word, "-I")))
        return parse_preprocessor_option(parser);
    if (compiling && starts_with(word, standard))
        return parse_standard(parser, word + strlen(standard));
    for (const struct switch_option *option = switches; option < switches + LW_COUNT(switches); option++) {
        if ((option->stages & parser->stage) && strcmp(word, option->name) == 0) {
            parser->options->flags |= option->flag;
            if (option->for_clang)
                lw_add_argument(&parser->options->clang, "%s", option->name);
            return true;
        }
    }
    if (is_hint(word))
        return parse_hint(parser, word);
    return lw_reject(parser->log, "unknown %s option '%s'", compiling ? "compiler" : "linker", word);
}

bool lw_options_parse(const char *text, enum lw_option_stage stage, struct lw_options *options, struct lw_buffer *log)
{
    *options = (struct lw_options){.language = &languages[0]};
    struct parser parser = {.rest = text, .stage = stage, .options = options, .log = log};
    bool valid = true;
    while (valid && has_more(&parser))
        valid = read_word(&parser) && parse_option(&parser);
    log->failed |= parser.word.failed || options->clang.failed;
    lw_buffer_free(&parser.word);
    if (valid && (options->flags & LW_OPTION_ENABLE_LINK_OPTIONS) && !(options->flags & LW_OPTION_CREATE_LIBRARY))
        return lw_reject(log, "-enable-link-options needs -create-library");
    return valid && !options->clang.failed;
}

void lw_options_free(struct lw_options *options)
{
    lw_buffer_free(&options->clang);
}
