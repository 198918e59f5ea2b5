/* What one build made. Launches hold it rather than the program, which may be built again while they run. */
#pragma once

#include "runtime/build/binary.h"
#include "runtime/build/code.h"

#include <CL/cl.h>

struct lw_module {
    atomic_uint references;
    struct lw_buffer bytes;  /* the program binary */
    struct lw_binary binary; /* points into `bytes` */
    struct lw_program_info info;
    struct lw_routine *routines; /* owned; one for each kernel of `info` */
    struct lw_routine initializer;
    _Atomic(void *) variables;        /* owned; NULL before the first launch */
    _Atomic uint64_t first_variables; /* a hash of them as they were then */
    struct lw_buffer recipe;          /* see diagnostics/capture/recipe.h; empty unless the tool needs it */
    atomic_bool is_announced;         /* to `lanewise profile` */
};

/* Copies the binary's parts. NULL if its description of the kernels is damaged, or memory runs out. */
struct lw_module *lw_module_new(const struct lw_binary *binary);
/* Both accept NULL. */
struct lw_module *lw_module_retain(struct lw_module *module);
void lw_module_release(struct lw_module *module);

/* Of its binary. */
struct lw_cache_key lw_module_key(const struct lw_module *module);
/* False for NULL. */
bool lw_module_is_executable(const struct lw_module *module);
/* NULL if there is no such kernel. */
struct lw_routine *lw_module_routine(struct lw_module *module, const char *name);
