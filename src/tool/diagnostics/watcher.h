/* What trace, check, verify and profile share: running COMMAND on Lanewise, and showing what the driver reports. */
#pragma once

#include "abi/diagnostics/report.h"
#include "tool/base/child.h"

#include <json.h>
#include <stdio.h>

struct lw_watcher {
    enum lw_watch_mode mode;
    const char *list_name; /* of the array of reports in JSON, or NULL if none is ever shown */
    /* Sees every report, with the sender's "process" added, and says whether to show it. */
    bool (*receive)(void *state, json_object *report);
    void (*print_report)(FILE *out, json_object *report);
    /* Adds to the summary, which has "launches", "exit_code" and "signal". Returns whether to exit with 1. */
    bool (*summarize)(void *state, json_object *summary);
    void (*print_summary)(FILE *out, json_object *summary);
};

/* Returns the exit code. */
int lw_watch(const struct lw_watcher *watcher, void *state, const struct lw_arguments *arguments);
/* The same, and calls `tick` after each report, and when the nanoseconds that it has last returned have passed. */
int lw_watch_closely(const struct lw_watcher *watcher, long (*tick)(void *state, pid_t command), void *state,
                     const struct lw_arguments *arguments);

/* Whether `seen`, an object, has not yet met a report with these values of the fields. The list ends with NULL. */
bool lw_is_first(json_object *seen, json_object *report, const char *const fields[]);
/* Prints an array of numbers as "(1, 2, 3)". */
void lw_print_tuple(FILE *out, json_object *numbers);

/* The parts of a subcommand's description that go with lw_watch. */
#define LW_WATCHER_OPERANDS \
    .operands = "-- COMMAND [ARGUMENT...]", .least_operands = 1, .most_operands = LW_ANY_NUMBER, .takes_command = true
#define LW_WATCHER_OPTIONS \
    LW_AS_GPU_OPTION, {"output", "FILE", "write the report to FILE instead of stderr", 'o'}, \
        {"json", NULL, "report in JSON; without --output on stdout, and COMMAND's output goes to stderr", 0}
#define LW_WATCHER_EXIT_CODES \
    "  126  COMMAND cannot be executed\n" \
    "  127  COMMAND was not found\n" \
    "  *    otherwise that of COMMAND, or 128 plus the signal that ended it\n"
