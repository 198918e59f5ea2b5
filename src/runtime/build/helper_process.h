/* One running lanewise-cc. The application may close its socket, reuse the number, or reap the process. */
#pragma once

#include "runtime/build/helper_file.h"

#include <sys/types.h>

/* All zeros is no process. */
struct lw_helper {
    pid_t process;
    int socket;
    dev_t socket_device; /* with the inode, tells our socket from what has taken its number */
    ino_t socket_inode;
    struct lw_cache_key build;
};

/* Call this before any background work. The application may call setenv at any time, so helpers that start in the
 * background get the variables as they were at the first call. */
void lw_keep_environment(void);
/* Its value for a helper that this thread would start, or NULL. */
const char *lw_helper_variable(const char *name);
/* What it prints until it is ready goes to the descriptor `complaints`, unless that is negative. Returns 0 or
 * an errno value. */
int lw_helper_start(struct lw_helper *helper, int complaints);
/* Moves one that has just been started away from this thread's CPU. */
void lw_helper_step_aside(const struct lw_helper *helper);
/* Until it answers, keeps it off the cores whenever kernels need them. */
void lw_helper_give_way(const struct lw_helper *helper);
/* Whether it is there to take a request. */
bool lw_helper_is_waiting(const struct lw_helper *helper);
/* Ends and reaps a process that was ours a moment ago; any longer, and its number could be another's. Returns its wait
 * status, or -1 if the application has reaped it. */
int lw_helper_kill(struct lw_helper *helper);
/* Ends it if it is waiting, and reaps it if it has left. */
void lw_helper_stop(struct lw_helper *helper);
/* Lets go of it and leaves the process alone. Safe in the child of a fork. */
void lw_helper_forget(struct lw_helper *helper);
