/* From one kernel, written for a work-item, to a function that runs whole tiles in vectors. */
#pragma once

#include "abi/kernel_info.h"
#include "abi/specialization.h"
#include "support/buffer.h"

#include <llvm-c/TargetMachine.h>

struct lw_job {
    /* In: spir64 bitcode with no target extension types, where the kernel and the functions that it reaches call
     * only each other, LLVM's intrinsics and builtins/primitives.h. Out: x86-64 IR, ready for code generation, that
     * exports LW_CODE_SYMBOL. */
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    const struct lw_kernel_info *kernel;
    const struct lw_specialization *specialization;
    struct lw_buffer *log;         /* gets a line with the kernel's width, or the reason for a failure */
    struct lw_buffer *explanation; /* NULL, or gets a "LINE<tab>KIND<tab>FILE" line for each slow operation */
};

/* Returns false if the kernel is past a limit. */
bool lw_run_pipeline(const struct lw_job *job);
