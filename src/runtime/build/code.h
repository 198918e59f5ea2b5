/* A kernel's machine code, made when a launch first needs it. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/launch.h"
#include "abi/message.h"
#include "runtime/build/cache.h"
#include "runtime/build/loader.h"

#include <stdatomic.h>

enum lw_contest_stage {
    LW_CONTEST_UNASKED,
    LW_CONTEST_WARMING_UP,
    LW_CONTEST_COMPILING,
    LW_CONTEST_RUNNING,
    LW_CONTEST_CHOICE_WON,
    LW_CONTEST_RIVAL_WON,
};

/* How the code that the compiler has chosen fares against its rival: see contest.h. All zeros has not begun. */
struct lw_contest {
    atomic_int stage;
    atomic_bool is_recorded;
    struct lw_loaded_code *rival; /* the routine owns it; set before the stage that uses it */
    _Atomic uint64_t warm_up_nanoseconds, turns_begun, turns_ended, nanoseconds[2]; /* the rival is side 1 */
};

/* The code for one specialization. */
struct lw_loaded_code {
    struct lw_loaded_code *next; /* owned */
    const struct lw_code *code;
    struct lw_library library;
    struct lw_cache_key key; /* of its instructions, which line tables do not change */
    uint32_t account;        /* from lw_code_observer */
    _Atomic uint64_t pace;   /* picoseconds for a work-item, or 0: see tiling.h */
    struct lw_contest contest;
    struct lw_specialization specialization;
};

/* A kernel of an executable. */
struct lw_routine {
    const struct lw_kernel_info *info;
    struct lw_module *module; /* which owns it */
    struct lw_bytes bitcode;
    _Atomic(struct lw_loaded_code *) codes; /* owned; it only grows, at its head, so readers need no lock */
};

/* Set under `lanewise profile`. Hears of each code that is loaded, and returns its account. */
extern uint32_t (*lw_code_observer)(const struct lw_routine *routine, const struct lw_code *code,
                                    const char *explanation);

/* Compiles and loads the code if the routine lacks it. Each step down goes to `log`, and so does the reason for a
 * result of NULL. */
struct lw_loaded_code *lw_routine_code(struct lw_routine *routine, const struct lw_specialization *specialization,
                                       struct lw_buffer *log);
void lw_routine_unload(struct lw_routine *routine);
