/* Reads a module in two rounds. The first takes what stands outside functions, and declares those and their blocks; the
 * second takes their bodies. Then the entry points become kernels, and symbols get their names. */
#include "compiler/frontend/spirv/read.h"

#include "abi/limits.h"
#include "abi/spirv.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv/llvm_gaps.h"
#include "compiler/frontend/spirv/reader.h"
#include "compiler/result.h"

#include <llvm-c/Analysis.h>

/* Clang's, so that modules link with those from OpenCL C. */
#define TRIPLE "spir64-unknown-unknown"
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

enum { BOUND_WORD = 3, MAX_BOUND = (1 << 22) - 1 };

static const struct lw_spv_rule *const tables[] = {
    lw_spv_arithmetic_rules,   lw_spv_atomic_rules,     lw_spv_composite_rules, lw_spv_constant_rules,
    lw_spv_conversion_rules,   lw_spv_decoration_rules, lw_spv_flow_rules,      lw_spv_function_rules,
    lw_spv_group_memory_rules, lw_spv_group_rules,      lw_spv_handle_rules,    lw_spv_image_rules,
    lw_spv_line_rules,         lw_spv_memory_rules,     lw_spv_numeric_rules,   lw_spv_preamble_rules,
    lw_spv_stack_rules,        lw_spv_type_rules,       lw_spv_variable_rules,  lw_spv_pipe_and_child_rules,
};

static void verify(struct lw_spv_reader *r)
{
    char *faults = NULL;
    bool is_broken = LLVMVerifyModule(r->unit.module, LLVMReturnStatusAction, &faults);
    const char *fault = lw_spv_format(r, "%.*s", (int)strcspn(faults, "\n"), faults);
    LLVMDisposeMessage(faults);
    if (!is_broken)
        return;
    LLVMValueRef stray = lw_find_stray_definition(r->unit.module);
    for (uint32_t i = 0; stray && i < r->bound; i++) {
        if (r->ids[i] && r->ids[i]->value == stray) {
            lw_spv_decode(r, r->ids[i]->at);
            lw_spv_fail(r, "%%%u is used where this definition does not dominate", i);
        }
    }
    lw_reject(r->log, "the SPIR-V module is invalid: %s", fault);
    longjmp(r->failure, 1);
}

static void read_module(struct lw_spv_reader *r)
{
    /* It takes what the builder fails to fold in a constant. */
    LLVMTypeRef plain = LLVMFunctionType(r->unit.nothing, NULL, 0, false);
    LLVMValueRef scratch = LLVMAddFunction(r->unit.module, "", plain);
    LLVMPositionBuilderAtEnd(r->unit.builder, LLVMAppendBasicBlockInContext(r->unit.context, scratch, ""));
    for (uint32_t at = LW_SPIRV_HEADER_WORDS; at < r->word_count;) {
        lw_spv_decode(r, at);
        at = r->now.next;
        if (r->now.opcode == SpvOpFunction)
            at = lw_spv_declare_function(r);
        else if (!r->now.result || r->now.result->at != r->now.at)
            lw_spv_execute(r);
    }
    lw_spv_initialize_globals(r);
    LLVMDeleteFunction(scratch);
    lw_each(struct lw_spv_id *, function, &r->functions)
        lw_spv_read_body(r, function->owner);
    lw_spv_copy_untyped_structs(r);
    lw_spv_copy_built_ins(r);
    if (r->lines)
        LLVMDIBuilderFinalize(r->lines);
    lw_spv_make_kernels(r);
    lw_spv_zero_local_variables(r);
    lw_spv_apply_modes(r);
    lw_spv_link(r);
    lw_each_function(function, r->unit.module)
        lw_spv_locate_calls(r, function);
    verify(r);
}

static bool attempt(struct lw_spv_reader *r)
{
    if (setjmp(r->failure))
        return false;
    read_module(r);
    return true;
}

static LLVMModuleRef new_module(LLVMContextRef context)
{
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("spirv", context);
    LLVMSetTarget(module, TRIPLE);
    LLVMSetDataLayout(module, DATA_LAYOUT);
    return module;
}

static void make_tables(struct lw_spv_reader *r, struct lw_bytes spirv)
{
    struct lw_pool *pool = r->unit.pool;
    r->word_count = (uint32_t)(spirv.size / sizeof *r->words);
    uint32_t *words = LW_NEW(pool, uint32_t, r->word_count);
    for (uint32_t i = 0; i < r->word_count; i++)
        words[i] = lw_spirv_word(spirv, i);
    r->words = words;
    r->bound = lw_spirv_word(spirv, BOUND_WORD);
    r->ids = LW_NEW(pool, struct lw_spv_id *, r->bound);
    r->rules = LW_NEW(pool, const struct lw_spv_rule *, LW_SPV_OPCODES);
    for (size_t i = 0; i < LW_COUNT(tables); i++)
        for (const struct lw_spv_rule *rule = tables[i]; rule->handler; rule++)
            r->rules[rule->opcode] = rule;
    for (const struct lw_constant *at = r->request->constants;
         at && at < r->request->constants + r->request->constant_count; at++)
        lw_map_set(pool, &r->specialized, LLVMConstInt(r->unit.i32, at->id, false), (void *)at);
}

static bool check_outline(struct lw_bytes spirv, struct lw_buffer *log)
{
    char fault[LW_SPIRV_FAULT_SIZE];
    if (spirv.size > LW_MAX_SOURCE_BYTES)
        return lw_reject(log, "the SPIR-V module is past the size limit of %d bytes", LW_MAX_SOURCE_BYTES);
    if (!lw_check_spirv(spirv, fault))
        return lw_reject(log, "the SPIR-V module cannot be used: %s", fault);
    return lw_spirv_word(spirv, BOUND_WORD) <= MAX_BOUND ||
           lw_reject(log, "the SPIR-V module needs more than the limit of %d ids", MAX_BOUND);
}

LLVMModuleRef lw_read_spirv(LLVMContextRef context, const struct lw_request *request, const struct lw_options *options,
                            struct lw_buffer *log)
{
    if (!check_outline(request->inputs[0].contents, log))
        return NULL;
    struct lw_pool pool = {0};
    struct lw_spv_reader reader = {.request = request,
                                   .log = log,
                                   .keeps_lines =
                                       options->flags & LW_OPTION_DEBUG || request->flags & LW_REQUEST_LINES};
    LLVMModuleRef module = new_module(context);
    lw_open_unit(&reader.unit, module, LLVMGetModuleDataLayout(module), &pool);
    make_tables(&reader, request->inputs[0].contents);
    bool is_read = attempt(&reader);
    if (reader.lines)
        LLVMDisposeDIBuilder(reader.lines);
    LLVMDisposeBuilder(reader.unit.builder);
    lw_pool_free(&pool);
    if (!is_read)
        return NULL;
    lw_make_portable(module, options);
    return module;
}
