#include "tool/base/subcommand.h"

#include "tool/base/output.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32, FIRST_LONG_CODE = 256, PARSED = -1 };

static const struct lw_option help_option = {"help", NULL, "show this help", 'h'};

/* A subcommand's options, and the same in the two forms that getopt_long() wants. */
struct grammar {
    const struct lw_option *options[MOST_OPTIONS];
    struct option words[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
    int count;
};

static void add_option(struct grammar *grammar, const struct lw_option *option)
{
    int code = option->letter ? option->letter : FIRST_LONG_CODE + grammar->count;
    grammar->words[grammar->count] =
        (struct option){.name = option->name, .has_arg = option->value ? required_argument : no_argument, .val = code};
    grammar->options[grammar->count++] = option;
    if (option->letter) {
        char *end = strchr(grammar->letters, '\0');
        end[0] = option->letter;
        end[1] = option->value ? ':' : '\0';
    }
}

static void make_grammar(struct grammar *grammar, const struct lw_subcommand *command)
{
    *grammar = (struct grammar){0};
    snprintf(grammar->letters, sizeof grammar->letters, "%s:", command->takes_command ? "+" : "");
    for (const struct lw_option *option = command->options; option && option->name; option++)
        if (grammar->count < MOST_OPTIONS - 1)
            add_option(grammar, option);
    add_option(grammar, &help_option);
}

static const struct lw_option *option_with_code(const struct grammar *grammar, int code)
{
    for (int i = 0; i < grammar->count; i++)
        if (grammar->words[i].val == code)
            return grammar->options[i];
    return NULL;
}

static int print_help(const struct lw_subcommand *command, const struct grammar *grammar)
{
    printf("Usage: lanewise %s [OPTION...]%s%s\n\n%s\nOptions:\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->description);
    for (int i = 0; i < grammar->count; i++) {
        const struct lw_option *option = grammar->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s  %s\n", LW_MAX(25 - width, 0), "", option->help);
    }
    printf("\nExit codes:\n%s  2    the arguments are wrong\n", command->exit_codes);
    return LW_EXIT_OK;
}

int lw_usage_error(const struct lw_subcommand *command, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "lanewise %s: ", command->name);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\nTry 'lanewise %s --help'.\n", command->name);
    va_end(values);
    return LW_EXIT_USAGE;
}

static int refuse_option(const struct lw_subcommand *command, const struct grammar *grammar, const char *word)
{
    const struct lw_option *option = option_with_code(grammar, optopt);
    if (option)
        return lw_usage_error(command, "--%s %s", option->name, option->value ? "needs a value" : "takes no value");
    if (optopt)
        return lw_usage_error(command, "unknown option '-%c'", optopt);
    return lw_usage_error(command, "unknown option '%s'", word);
}

static int check_operands(const struct lw_arguments *arguments)
{
    const struct lw_subcommand *command = arguments->command;
    if (arguments->operand_count < command->least_operands)
        return lw_usage_error(command, "expected %s", command->operands);
    if (command->most_operands != LW_ANY_NUMBER && arguments->operand_count > command->most_operands)
        return lw_usage_error(command, "unexpected argument '%s'", arguments->operands[command->most_operands]);
    return PARSED;
}

/* Returns PARSED, or the exit code. */
static int parse(struct lw_arguments *arguments, int argc, char **argv)
{
    struct grammar grammar;
    make_grammar(&grammar, arguments->command);
    optind = 0; /* one subcommand may invoke another */
    for (int code; (code = getopt_long(argc, argv, grammar.letters, grammar.words, NULL)) != -1;) {
        const struct lw_option *option = option_with_code(&grammar, code);
        if (!option)
            return refuse_option(arguments->command, &grammar, argv[optind - 1]);
        if (option == &help_option)
            return print_help(arguments->command, &grammar);
        arguments->given =
            lw_need(reallocarray(arguments->given, arguments->given_count + 1, sizeof *arguments->given));
        arguments->given[arguments->given_count++] = (struct lw_given_option){option, optarg};
    }
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    return check_operands(arguments);
}

int lw_invoke(const struct lw_subcommand *command, int argc, char **argv)
{
    struct lw_arguments arguments = {.command = command};
    int code = parse(&arguments, argc, argv);
    if (code == PARSED)
        code = command->run(&arguments);
    free(arguments.given);
    return code;
}

static const struct lw_given_option *last_given(const struct lw_arguments *arguments, const char *name)
{
    for (int i = arguments->given_count - 1; i >= 0; i--)
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return &arguments->given[i];
    return NULL;
}

bool lw_has_option(const struct lw_arguments *arguments, const char *name)
{
    return last_given(arguments, name) != NULL;
}

const char *lw_option_value(const struct lw_arguments *arguments, const char *name)
{
    const struct lw_given_option *given = last_given(arguments, name);
    return given ? given->value : NULL;
}
