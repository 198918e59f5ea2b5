/* What a subcommand is: a description, from which its options are parsed and its help is printed, and a function. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum lw_exit_code {
    LW_EXIT_OK = 0,
    LW_EXIT_FAILED = 1,       /* the work failed, or found a fault */
    LW_EXIT_USAGE = 2,        /* wrong arguments */
    LW_EXIT_CANNOT_RUN = 126, /* COMMAND cannot be executed */
    LW_EXIT_NOT_FOUND = 127,  /* COMMAND does not exist */
};

struct lw_option {
    const char *name;  /* without dashes */
    const char *value; /* as help shows it, such as "FILE"; NULL for a flag */
    const char *help;
    char letter; /* of the short form, or 0 */
};

struct lw_arguments;

struct lw_subcommand {
    const char *name;
    const char *summary;               /* one line, for the list of subcommands */
    const char *operands;              /* as help shows them, such as "FILE..." */
    int least_operands, most_operands; /* LW_ANY_NUMBER is no limit */
    bool takes_command;                /* options end at the first operand */
    const char *description;           /* LF-ended lines */
    const char *exit_codes;            /* LF-ended lines; 2 is added for every subcommand */
    const struct lw_option *options;   /* ended by one with no name; --help is added */
    int (*run)(const struct lw_arguments *arguments);
};

enum { LW_ANY_NUMBER = -1 };

struct lw_given_option {
    const struct lw_option *option;
    const char *value;
};

struct lw_arguments {
    const struct lw_subcommand *command;
    struct lw_given_option *given; /* in the user's order, for options that may be repeated */
    int given_count;
    char **operands; /* NULL-ended */
    int operand_count;
};

bool lw_has_option(const struct lw_arguments *arguments, const char *name);
/* The last value given, or NULL. */
const char *lw_option_value(const struct lw_arguments *arguments, const char *name);

/* Prints the message and a pointer to --help. Returns LW_EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) int lw_usage_error(const struct lw_subcommand *command, const char *format, ...);

/* Parses `argv`, whose first word is the subcommand's name, and runs it. Returns the exit code. */
int lw_invoke(const struct lw_subcommand *command, int argc, char **argv);
