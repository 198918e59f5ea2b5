/* What each kernel does, itself and in all that it calls. */
#pragma once

#include "abi/kernel_info.h"
#include "support/buffer.h"

#include <llvm-c/Types.h>

struct lw_call_graph {
    struct lw_call_node *nodes; /* owned; one for each function and variable, ordered by address */
    size_t count;
    LLVMModuleRef module;
    struct lw_buffer *log;
    unsigned visit; /* counts the walks over the graph */
};

bool lw_call_graph_open(struct lw_call_graph *graph, LLVMModuleRef module, struct lw_buffer *log);
void lw_call_graph_close(struct lw_call_graph *graph);

/* Fills in the kernel's uses, local bytes and private bytes. Returns false, with the reason in the log, if it cannot
 * run: for recursion, an undefined function, inline assembly or a size past a limit. */
bool lw_measure_kernel(struct lw_call_graph *graph, LLVMValueRef kernel, struct lw_kernel_info *info);
