/* A kernel's machine code, made when it is first needed. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/launch.h"
#include "abi/message.h"
#include "runtime/build/cache.h"
#include "runtime/build/loader.h"

#include <stdatomic.h>

/* The code for one specialization. */
struct lw_loaded_code {
    struct lw_loaded_code *next; /* owned */
    const struct lw_code *code;
    struct lw_library library;
    struct lw_cache_key key; /* of its instructions, which line tables do not change */
    uint32_t account;        /* from lw_code_observer */
    uint32_t filed_flags;    /* under which the cache has it, if it is tuned */
    _Atomic uint64_t copies; /* a bit for the other flags that it has been filed under, by their hash */
    bool is_new;             /* this process has compiled it, in the normal way */
    _Atomic uint64_t pace;   /* picoseconds for a work-item, or 0: see tiling.h */
    struct lw_bytes profile; /* that it was compiled with; follows this struct */
    struct lw_specialization specialization;
};

/* A kernel of an executable. */
struct lw_routine {
    const struct lw_kernel_info *info;
    struct lw_module *module; /* which owns it */
    struct lw_bytes bitcode;
    _Atomic(struct lw_loaded_code *) codes;           /* owned; it only grows, at its head, so readers need no lock */
    _Atomic(struct lw_version *) versions;            /* likewise, but in `blocks`: see tiers/version.h */
    _Atomic(struct lw_block_of_routine *) blocks;     /* owned */
    atomic_bool is_expected, is_launched, is_guessed; /* see ahead.h */
};

/* Set under `lanewise profile`. Hears of each code that is loaded, and returns its account. */
extern uint32_t (*lw_code_observer)(const struct lw_routine *routine, const struct lw_loaded_code *loaded,
                                    const char *explanation);

/* Compiles and loads the code if the routine lacks it. Each step down goes to `log`, and so does the reason for a
 * result of NULL. */
struct lw_loaded_code *lw_routine_code(struct lw_routine *routine, const struct lw_specialization *specialization,
                                       struct lw_buffer *log);
/* The same for code that is not needed: NULL at the first failure. */
struct lw_loaded_code *lw_routine_try(struct lw_routine *routine, const struct lw_specialization *specialization,
                                      struct lw_bytes profile);
/* NULL unless it is loaded or in a cache. */
struct lw_loaded_code *lw_routine_recall(struct lw_routine *routine, const struct lw_specialization *specialization,
                                         struct lw_bytes profile);
/* Its plan and what it counts on, as "16x4x1, n = 4, profiled". */
void lw_describe_code(const struct lw_routine *routine, const struct lw_loaded_code *loaded, struct lw_buffer *words);

/* Zeros that last as long as the routine, or NULL. */
void *lw_routine_allocate(struct lw_routine *routine, size_t size);
void lw_routine_unload(struct lw_routine *routine);
