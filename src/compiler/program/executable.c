#include "compiler/program/executable.h"

#include "abi/program_info.h"
#include "compiler/ir/module.h"
#include "compiler/program/blocks.h"
#include "compiler/program/constructors.h"
#include "compiler/program/dead_faults.h"
#include "compiler/program/describe.h"
#include "compiler/program/empty_assembly.h"
#include "compiler/program/extras.h"
#include "compiler/program/support.h"
#include "compiler/program/tail_recursion.h"
#include "compiler/program/variables.h"
#include "compiler/result.h"

#include <stdlib.h>

static bool describe_kernels(LLVMModuleRef module, const LLVMValueRef *kernels, size_t count,
                             struct lw_program_info *info, struct lw_buffer *log)
{
    info->kernels = calloc(count + 1, sizeof *info->kernels);
    if (!info->kernels)
        return lw_reject(log, "out of memory");
    info->kernel_count = (uint32_t)count;
    struct lw_call_graph graph;
    bool valid = lw_call_graph_open(&graph, module, log);
    for (size_t i = 0; valid && i < count; i++)
        valid = lw_describe_kernel(&graph, kernels[i], &info->kernels[i]);
    lw_call_graph_close(&graph);
    return valid;
}

/* It runs outside any launch. */
static bool check_constructor(LLVMValueRef constructor, struct lw_buffer *log)
{
    struct lw_program_info alone = {0};
    bool valid = describe_kernels(LLVMGetGlobalParent(constructor), &constructor, 1, &alone, log) &&
                 (!(alone.kernels->uses & (LW_USES_PRINTF | LW_USES_CHILDREN)) ||
                  lw_reject(log, "the constructor of a program-scope object cannot call printf or enqueue kernels"));
    lw_program_info_free(&alone);
    return valid;
}

/* DPC++ defines it in each module, for devices that have none. Linking numbers the copies. */
static void take_over_assertions(LLVMModuleRef module)
{
    static const char name[] = "__devicelib_assert_fail";
    LLVMValueRef ours = NULL;
    lw_each_function(function, module) {
        const char *symbol = lw_symbol_of(function);
        if (LLVMIsDeclaration(function) || strcspn(symbol, ".") != strlen(name) || !strstr(symbol, name))
            continue;
        LLVMSetValueName2(function, "", 0);
        if (!ours) {
            ours = LLVMAddFunction(module, "", LLVMGlobalGetValueType(function));
            LLVMSetFunctionCallConv(ours, LLVMGetFunctionCallConv(function));
        }
        LLVMReplaceAllUsesWith(function, ours);
    }
    if (ours && LLVMGetNamedFunction(module, name))
        LLVMReplaceAllUsesWith(ours, LLVMGetNamedFunction(module, name));
    else if (ours)
        LLVMSetValueName2(ours, name, strlen(name));
}

/* Each step changes only a program that would otherwise be refused. */
static bool mend(LLVMModuleRef module, const LLVMValueRef *kernels, size_t count, struct lw_buffer *log)
{
    if (!lw_keep_reached(module, kernels, count, log))
        return false;
    lw_remove_empty_assembly(module);
    lw_remove_tail_recursion(module);
    return !lw_remove_dead_faults(module) || lw_keep_reached(module, kernels, count, log);
}

bool lw_make_executable(LLVMModuleRef module, struct lw_program_info *info, struct lw_buffer *log)
{
    take_over_assertions(module);
    LLVMValueRef constructor = lw_join_constructors(module);
    struct lw_buffer list = {0}, blocks = {0};
    lw_number_blocks(module, &blocks);
    lw_each_function(function, module)
        if (lw_is_kernel_function(function) && !lw_is_block(function))
            lw_buffer_append(&list, &function, sizeof function);
    lw_buffer_append(&list, blocks.data, blocks.size);
    list.failed |= blocks.failed;
    info->block_count = (uint32_t)(blocks.size / sizeof constructor);
    lw_buffer_free(&blocks);
    size_t count = list.size / sizeof constructor;
    if (constructor)
        lw_buffer_append(&list, &constructor, sizeof constructor);
    log->failed |= list.failed;
    const LLVMValueRef *roots = (void *)list.data;
    bool made = !list.failed && mend(module, roots, list.size / sizeof *roots, log) && lw_check_support(module, log) &&
                lw_place_variables(module, info, log) && describe_kernels(module, roots, count, info, log) &&
                (!constructor || check_constructor(constructor, log));
    lw_buffer_free(&list);
    return made;
}
