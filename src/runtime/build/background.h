/* Threads that wait for the compiler in the application's stead. Nothing waits for them at exit, and the child of a
 * fork begins with no chores. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum lw_urgency {
    LW_NOT_POSTED,
    LW_WHEN_IDLE, /* once neither this process nor the machine has use for a core */
    LW_AHEAD,     /* the application will soon wait for it: on the cores but one */
    LW_AT_ONCE,
    LW_URGENCIES,
};

struct lw_chore {
    /* Returns how urgent its next run is, if it wants one. */
    enum lw_urgency (*run)(struct lw_chore *chore, enum lw_urgency urgency);
    struct lw_module *module; /* in which it lives; retained while it is posted */
    atomic_int urgency;       /* LW_URGENCIES while it runs */
    atomic_bool is_pressing;  /* while it runs: it has been posted with LW_AT_ONCE */
    struct lw_chore *next;
};

/* Has it run, or makes it more urgent. This does nothing while it runs, and may do nothing if threads or memory are
 * short, so post it again as long as it is wanted. */
void lw_post_chore(struct lw_chore *chore, enum lw_urgency urgency);
/* Around a thread's sleep until some other thread's compilation ends. */
void lw_lend_core(bool begins);
/* Around work that has called on other cores. */
void lw_need_cores(bool begins);
bool lw_is_in_background(void);
/* Whether this thread runs a chore that nobody has asked for at once. */
bool lw_may_give_way(void);
/* Whether such a chore would be in the way: cores have been needed since `*seen` was set, and nobody waits for one. */
bool lw_must_give_way(unsigned *seen);
/* Lets the launches that are under way end first, unless they take long. A compiler beside them spoils their times. */
void lw_await_free_cores(void);
