/* Work in another process, so that its crash or hang is an outcome and not the end of the tool. */
#pragma once

#include "tool/base/subcommand.h"

#include "support/buffer.h"

#include <stdio.h>

enum lw_child_end { LW_CHILD_EXITED, LW_CHILD_KILLED, LW_CHILD_TIMED_OUT, LW_CHILD_NOT_STARTED };

struct lw_child {
    enum lw_child_end end;
    int code;                /* the exit code, the signal, the seconds allowed, or the errno value */
    struct lw_buffer report; /* what `work` wrote to its `report` stream */
    struct lw_buffer noise;  /* its stdout and stderr */
};

/* Forks, and runs `work`, whose result is the exit code. Call it before this process has used OpenCL. */
struct lw_child lw_run_child(int (*work)(const void *context, FILE *report), const void *context, int seconds);
bool lw_child_succeeded(const struct lw_child *child);
/* Appends words such as "died of signal 4 (Illegal instruction)". */
void lw_describe_end(const struct lw_child *child, struct lw_buffer *text);
void lw_child_free(struct lw_child *child);

/* Replaces this process with a user's COMMAND. Returns 126 or 127, after a message, if that fails. */
int lw_execute(char *const command[]);

/* Sets the variables with which a command runs on this Lanewise alone, and as LW_AS_GPU_OPTION says. */
void lw_prepare_command(const struct lw_arguments *arguments);
#define LW_AS_GPU_OPTION {"as-gpu", NULL, "call the device a GPU, for programs that take no other", 0}
