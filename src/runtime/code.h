/* A kernel's machine code, made when a launch first needs it. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/launch.h"
#include "abi/message.h"
#include "runtime/contest.h"

#include <stdatomic.h>

/* The code for one specialization. */
struct lw_loaded_code {
    struct lw_loaded_code *next; /* owned */
    const struct lw_code *code;
    void *library;
    _Atomic uint64_t last_run; /* see tiling.c */
    struct lw_contest contest;
    struct lw_specialization specialization;
};

/* A kernel of an executable. */
struct lw_routine {
    const struct lw_kernel_info *info;
    struct lw_bytes bitcode;
    _Atomic(struct lw_loaded_code *) codes; /* owned; it only grows, at its head, so readers need no lock */
};

/* Compiles and loads the code if the routine lacks it. Each step down goes to `log`, and so does the reason for a
 * result of NULL. */
struct lw_loaded_code *lw_routine_code(struct lw_routine *routine, const struct lw_specialization *specialization,
                                       struct lw_buffer *log);
void lw_routine_unload(struct lw_routine *routine);
