/* The tool's end of `--capture`. */
#pragma once

#include "abi/diagnostics/ledger.h"
#include "tool/base/subcommand.h"

#include <json.h>
#include <stdio.h>

struct lw_capturing {
    struct lw_ledger *ledger; /* NULL without --capture */
    const char *directory;    /* as the user gave it */
    json_object *warnings;    /* NULL, or one for each kernel and reason */
    long long saved, missed;
    bool has_failed; /* a file could not be written */
};

/* Makes the directory, and tells the driver of it through the environment. Returns an exit code. */
int lw_begin_capturing(struct lw_capturing *capturing, const struct lw_arguments *arguments);
/* Whether the report is about the capture. */
bool lw_receive_captured(struct lw_capturing *capturing, json_object *report);
/* Adds "capture" to the summary, and frees the rest. */
void lw_end_capturing(struct lw_capturing *capturing, json_object *summary);
void lw_print_capture(FILE *out, json_object *summary);

/* `which` is such as "every launch". */
#define LW_CAPTURE_OPTIONS(which) \
    {"capture", "DIR", "save " which " for 'lanewise replay'; this holds COMMAND's kernels and data", 0}, \
        {"kernel", "NAME", "capture only this kernel; may be repeated", 0}, \
        {"capture-limit", "SIZE", "leave out the launches that could take DIR past SIZE (default: 1G)", 0}
