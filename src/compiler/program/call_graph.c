#include "compiler/program/call_graph.h"

#include "abi/limits.h"
#include "compiler/ir/module.h"
#include "compiler/library/library.h"
#include "compiler/program/extras.h"
#include "compiler/result.h"

#include <inttypes.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

/* Sums stop growing here, far above every limit. */
#define SATURATION (UINT64_C(1) << 60)

struct lw_call_node {
    LLVMValueRef value;
    enum { UNSEEN, OPEN, MEASURED } state;
    /* These count the callees too. */
    uint32_t uses;
    uint64_t instructions, private_bytes;
    bool reaches_local_variables;
    bool cooperates; /* it waits for or exchanges with other work-items, and so is always inlined */
    /* The nodes that it names and that reach local variables, as an array of pointers. */
    struct lw_buffer local_edges;
    unsigned visit;
};

/* What a built-in function uses, by a part of its name. */
static const struct {
    const char *part;
    uint32_t uses;
} builtin_uses[] = {
    {"barrier", LW_USES_GROUPS},      {"group", LW_USES_GROUPS},           {"Group", LW_USES_GROUPS},
    {"_local_", LW_USES_GROUPS},      {"sub_group", LW_USES_SUB_GROUPS},   {"atom", LW_USES_ATOMICS},
    {"printf", LW_USES_PRINTF},       {"clock_read", LW_USES_CLOCK},       {"_pipe", LW_USES_PIPES | LW_USES_ATOMICS},
    {"__enqueue_", LW_USES_CHILDREN}, {"__get_kernel_", LW_USES_CHILDREN}, {"_queue", LW_USES_CHILDREN},
    {"user_event", LW_USES_CHILDREN}, {"clkevent", LW_USES_CHILDREN},      {"_assert_fail", LW_USES_PRINTF},
    {"_fail_launch", LW_USES_PRINTF},
};

static int compare_nodes(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct lw_call_node *)left)->value;
    uintptr_t b = (uintptr_t)((const struct lw_call_node *)right)->value;
    return (a > b) - (a < b);
}

static struct lw_call_node *node_of(const struct lw_call_graph *graph, LLVMValueRef value)
{
    return bsearch(&(struct lw_call_node){.value = value}, graph->nodes, graph->count, sizeof *graph->nodes,
                   compare_nodes);
}

bool lw_call_graph_open(struct lw_call_graph *graph, LLVMModuleRef module, struct lw_buffer *log)
{
    size_t count = 0;
    lw_each_function(function, module)
        count++;
    lw_each_global(variable, module)
        count++;
    *graph = (struct lw_call_graph){.nodes = calloc(count + 1, sizeof *graph->nodes), .module = module, .log = log};
    if (!graph->nodes)
        return lw_reject(log, "out of memory");
    lw_each_function(function, module)
        graph->nodes[graph->count++].value = function;
    lw_each_global(variable, module)
        graph->nodes[graph->count++].value = variable;
    qsort(graph->nodes, graph->count, sizeof *graph->nodes, compare_nodes);
    return true;
}

void lw_call_graph_close(struct lw_call_graph *graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        graph->log->failed |= graph->nodes[i].local_edges.failed;
        lw_buffer_free(&graph->nodes[i].local_edges);
    }
    free(graph->nodes);
}

static bool refuse_node(const struct lw_call_graph *graph, const struct lw_call_node *node, const char *fault)
{
    struct lw_buffer name = {0};
    lw_demangle(lw_symbol_of(node->value), &name);
    lw_reject(graph->log, "%s '%s' %s", LLVMIsAFunction(node->value) ? "function" : "variable", lw_buffer_text(&name),
              fault);
    lw_buffer_free(&name);
    return false;
}

static uint64_t add(uint64_t sum, uint64_t term)
{
    return LW_MIN(sum + LW_MIN(term, SATURATION), SATURATION);
}

static uint64_t size_of(const struct lw_call_graph *graph, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(graph->module), type);
}

static bool measure(struct lw_call_graph *graph, struct lw_call_node *node);

static bool add_edge(struct lw_call_graph *graph, struct lw_call_node *from, struct lw_call_node *to)
{
    if (!measure(graph, to))
        return false;
    from->uses |= to->uses;
    from->instructions = add(from->instructions, to->cooperates ? to->instructions : 0);
    from->cooperates |= to->cooperates;
    from->private_bytes = LW_MAX(from->private_bytes, to->private_bytes);
    from->reaches_local_variables |= to->reaches_local_variables;
    if (to->reaches_local_variables)
        lw_buffer_append(&from->local_edges, &to, sizeof to);
    return true;
}

static bool scan_operands(struct lw_call_graph *graph, struct lw_call_node *node, LLVMValueRef user)
{
    int count = LLVMGetNumOperands(user);
    for (int i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        if (!LLVMIsAConstant(operand))
            continue;
        struct lw_call_node *target = LLVMIsAGlobalValue(operand) ? node_of(graph, operand) : NULL;
        if (!(target ? add_edge(graph, node, target) : scan_operands(graph, node, operand)))
            return false;
    }
    return true;
}

static const char *fault_of_call(LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee))
        return "calls through a pointer or an alias, which OpenCL does not allow";
    if (LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(call))
        return "calls a function with other types than that is defined with";
    return NULL;
}

static bool scan_instruction(struct lw_call_graph *graph, struct lw_call_node *node, LLVMValueRef instruction,
                             uint64_t *frame_bytes)
{
    const char *fault = LLVMIsACallInst(instruction) ? fault_of_call(instruction) : NULL;
    if (fault)
        return refuse_node(graph, node, fault);
    if (LLVMIsAAllocaInst(instruction)) {
        LLVMValueRef count = LLVMGetOperand(instruction, 0);
        if (!LLVMIsAConstantInt(count))
            return refuse_node(graph, node, "has an array of variable length, which OpenCL does not allow");
        /* In a loop it would take more memory in each round. */
        if (LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction)))
            return refuse_node(graph, node, "calls __builtin_alloca in a branch or a loop");
        uint64_t bytes;
        if (__builtin_mul_overflow(size_of(graph, LLVMGetAllocatedType(instruction)), LLVMConstIntGetZExtValue(count),
                                   &bytes))
            bytes = SATURATION;
        *frame_bytes = add(*frame_bytes, bytes);
    }
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        node->uses |= LW_USES_ATOMICS;
    node->instructions = add(node->instructions, 1);
    return scan_operands(graph, node, instruction);
}

static bool measure_body(struct lw_call_graph *graph, struct lw_call_node *node)
{
    uint64_t frame_bytes = 0;
    lw_each_block(block, node->value)
        lw_each_instruction(at, block)
            if (!scan_instruction(graph, node, at, &frame_bytes))
                return false;
    node->private_bytes = add(node->private_bytes, frame_bytes);
    return true;
}

static bool measure_builtin(const struct lw_call_graph *graph, struct lw_call_node *node)
{
    const char *symbol = lw_symbol_of(node->value);
    if (LLVMGetIntrinsicID(node->value))
        return true;
    if (strcmp(symbol, "printf") != 0 && !lw_library_defines(symbol))
        return refuse_node(graph, node, "is called but not defined");
    for (size_t i = 0; i < LW_COUNT(builtin_uses); i++)
        if (strstr(symbol, builtin_uses[i].part))
            node->uses |= builtin_uses[i].uses;
    if (lw_attribute_is_true(node->value, LW_INTEL_SUB_GROUP_ATTRIBUTE))
        node->uses |= LW_USES_INTEL_SUB_GROUPS;
    node->cooperates = node->uses & LW_USES_GROUPS && !strstr(symbol, "get_");
    return true;
}

static bool measure_variable(const struct lw_call_graph *graph, struct lw_call_node *node)
{
    if (LLVMIsDeclaration(node->value))
        return refuse_node(graph, node, "is used but not defined");
    if (lw_space_of(node->value) == LW_SPACE_LOCAL) {
        node->reaches_local_variables = true;
        node->uses = LW_USES_GROUPS;
    }
    return true;
}

static bool measure(struct lw_call_graph *graph, struct lw_call_node *node)
{
    if (node->state == MEASURED)
        return true;
    if (node->state == OPEN)
        return refuse_node(graph, node, "is recursive, other than by tail calls of itself");
    node->state = OPEN;
    bool valid;
    if (!LLVMIsAFunction(node->value))
        valid = measure_variable(graph, node);
    else
        valid = LLVMIsDeclaration(node->value) ? measure_builtin(graph, node) : measure_body(graph, node);
    node->state = MEASURED;
    return valid;
}

static uint64_t add_local_bytes(const struct lw_call_graph *graph, struct lw_call_node *node, uint64_t bytes)
{
    if (node->visit == graph->visit)
        return bytes;
    node->visit = graph->visit;
    if (!LLVMIsAFunction(node->value)) {
        uint64_t alignment = LW_MAX(LLVMGetAlignment(node->value), 1);
        return add(LW_ROUND_UP(bytes, alignment), size_of(graph, LLVMGlobalGetValueType(node->value)));
    }
    struct lw_call_node **edges = (void *)node->local_edges.data;
    for (size_t i = 0; i < node->local_edges.size / sizeof *edges; i++)
        bytes = add_local_bytes(graph, edges[i], bytes);
    return bytes;
}

bool lw_measure_kernel(struct lw_call_graph *graph, LLVMValueRef kernel, struct lw_kernel_info *info)
{
    struct lw_call_node *node = node_of(graph, kernel);
    if (!measure(graph, node))
        return false;
    if (node->private_bytes > LW_MAX_PRIVATE_BYTES)
        return lw_reject(graph->log, "kernel '%s' needs %" PRIu64 " bytes of private memory, and the limit is %d",
                         lw_symbol_of(kernel), node->private_bytes, LW_MAX_PRIVATE_BYTES);
    if (node->instructions > LW_MAX_INSTRUCTIONS)
        return lw_reject(
            graph->log,
            "kernel '%s' has more than the limit of %d instructions once the functions with barriers are inlined",
            lw_symbol_of(kernel), LW_MAX_INSTRUCTIONS);
    graph->visit++;
    info->uses |= node->uses;
    info->private_bytes = node->private_bytes;
    info->local_bytes = add_local_bytes(graph, node, 0);
    return true;
}
