/* A kernel's arguments and attributes, from the metadata that SPIR gives it. */
#pragma once

#include "compiler/program/call_graph.h"

/* `info` must be zeros, and needs lw_kernel_info_free in either case. The graph's log gets the reason for false. */
bool lw_describe_kernel(struct lw_call_graph *graph, LLVMValueRef kernel, struct lw_kernel_info *info);