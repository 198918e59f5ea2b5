/* Clang as a function. */
#pragma once

#include "abi/message.h"
#include "compiler/frontend/options.h"

#include <llvm-c/Types.h>

struct lw_clang_job {
    struct lw_bytes arguments; /* of "clang -cc1", each ended by a NUL */
    /* The first input is the source. All named ones hide the files of their names. A NUL follows their contents. */
    const struct lw_input *inputs, *own_headers;
    size_t input_count, own_header_count;
    struct lw_buffer *log, *dependencies;
    const struct lw_language *language;
    bool intel_sub_groups; /* their functions are declared */
    bool generic_pointers; /* a pointer with no qualifier may point anywhere, whatever the version */
    bool *builtins_shown;  /* see own_overloads.h; with NULL, a program's overloads hide the built-ins */
};

/* Returns NULL if there were errors. */
LLVMModuleRef lw_run_clang(LLVMContextRef context, const struct lw_clang_job *job);
