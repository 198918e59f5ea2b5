#include "compiler/backend/generate.h"

#include "abi/diagnostics/explanation.h"
#include "abi/program_info.h"
#include "compiler/backend/allocator_work.h"
#include "compiler/backend/line_table.h"
#include "compiler/backend/lower.h"
#include "compiler/backend/readable.h"
#include "compiler/backend/shared_object.h"
#include "compiler/ir/module.h"
#include "compiler/library/library.h"
#include "compiler/pipeline/pipeline.h"
#include "compiler/program/bitcode.h"
#include "compiler/program/describe.h"
#include "compiler/program/extras.h"
#include "compiler/program/recent.h"
#include "compiler/target/machine.h"
#include "support/files.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Some five seconds of the register allocator. */
enum { MAX_LIVENESS_WORK = 10000000 };

/* The generated code has names that begin so, and a program may have them too. */
static const char *const reserved_prefixes[] = {"lw_", "Sleef_", "memcpy", "memmove", "memset"};

static void set_aside(LLVMValueRef global)
{
    for (size_t i = 0; i < LW_COUNT(reserved_prefixes) && !LLVMIsDeclaration(global); i++) {
        if (strncmp(lw_symbol_of(global), reserved_prefixes[i], strlen(reserved_prefixes[i])) == 0) {
            struct lw_buffer name = {0};
            lw_buffer_printf(&name, "program.%s", lw_symbol_of(global));
            LLVMSetValueName2(global, lw_buffer_text(&name), name.size);
            lw_buffer_free(&name);
        }
    }
}

static void hide_all_but(LLVMModuleRef module, LLVMValueRef kernel)
{
    lw_each_function(function, module) {
        set_aside(function);
        if (!LLVMIsDeclaration(function))
            LLVMSetLinkage(function, function == kernel ? LLVMExternalLinkage : LLVMInternalLinkage);
    }
    lw_each_global(variable, module) {
        set_aside(variable);
        if (!LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) != LLVMPrivateLinkage)
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    }
}

/* Leaves only what the kernel needs in the module. */
static LLVMValueRef extract_kernel(LLVMModuleRef module, const char *name, struct lw_kernel_info *info,
                                   struct lw_buffer *log)
{
    bool initializer = strcmp(name, LW_INITIALIZER) == 0;
    LLVMValueRef kernel = initializer ? lw_add_initializer(module) : LLVMGetNamedFunction(module, name);
    if (!kernel || !lw_is_kernel_function(kernel)) {
        lw_reject(log, "the program has no kernel '%s'", name);
        return NULL;
    }
    if (!lw_keep_reached(module, &kernel, 1, log))
        return NULL;
    hide_all_but(module, kernel);
    struct lw_call_graph graph;
    bool described = lw_call_graph_open(&graph, module, log) && lw_describe_kernel(&graph, kernel, info);
    lw_call_graph_close(&graph);
    return described ? kernel : NULL;
}

static bool emit(const struct lw_job *job, LLVMModuleRef module, LLVMCodeGenFileType type, struct lw_buffer *output)
{
    LLVMTargetMachineRef quick = NULL;
    if (job->is_quick) {
        quick = lw_create_machine(job->specialization, false);
    } else if (!(job->specialization->flags & LW_CODE_UNOPTIMIZED) && lw_allocator_work(module) > MAX_LIVENESS_WORK) {
        lw_buffer_printf(job->log, "note: kernel %s is so long that its registers are not optimized\n",
                         job->kernel->name);
        quick = lw_create_machine(job->specialization, false);
    }
    lw_prepare_code_generator();
    char *error = NULL;
    LLVMMemoryBufferRef memory;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(quick ? quick : job->machine, module, type, &error, &memory);
    if (failed)
        lw_reject(job->log, "%s", error);
    else
        lw_take_memory(output, memory);
    LLVMDisposeMessage(error);
    LLVMDisposeTargetMachine(quick);
    return !failed && !output->failed;
}

static bool produce(const struct lw_job *job, LLVMModuleRef module, enum lw_product product, struct lw_buffer *output)
{
    if (product == LW_PRODUCT_IR) {
        char *text = LLVMPrintModuleToString(module);
        lw_buffer_append(output, text, strlen(text));
        LLVMDisposeMessage(text);
        return true;
    }
    if (product == LW_PRODUCT_ASSEMBLY)
        return emit(job, module, LLVMAssemblyFile, output);
    struct lw_buffer object = {0};
    bool produced =
        emit(job, module, LLVMObjectFile, &object) && lw_link_shared_object(lw_bytes_of(&object), output, job->log);
    lw_buffer_free(&object);
    return produced;
}

static void dump(const struct lw_job *job, enum lw_product product, const char *ending)
{
    const char *directory = secure_getenv("LANEWISE_DUMP");
    if (!directory || !*directory || strchr(job->kernel->name, '/'))
        return;
    LLVMModuleRef copy = LLVMCloneModule(job->module);
    struct lw_buffer text = {0};
    char path[PATH_MAX];
    produce(job, copy, product, &text);
    lw_make_directories(directory, 0777);
    lw_path(path, "%s/%.200s%s", directory, job->kernel->name, ending);
    int error = lw_replace_file(path, text.data, text.size, 0644);
    if (error)
        lw_buffer_printf(job->log, "warning: cannot write %s: %s\n", path, strerror(error));
    lw_buffer_free(&text);
    LLVMDisposeModule(copy);
}

static enum lw_status compile_kernel(struct lw_job *job, struct lw_result *result)
{
    if (job->explanation) {
        lw_explain_name(job->kernel->name, job->explanation);
        lw_charge_macros_to_callers(job->module, job->kernel->name);
    }
    lw_lower_printf(job->module);
    lw_lower_variables(job->module);
    if (!lw_link_library(job->module, &lw_variants[job->specialization->variant], job->log))
        return LW_STATUS_REJECTED;
    lw_lower_services(job->module);
    dump(job, LW_PRODUCT_IR, ".in.ll");
    if (!lw_run_pipeline(job))
        return LW_STATUS_REJECTED;
    dump(job, LW_PRODUCT_IR, ".out.ll");
    dump(job, LW_PRODUCT_ASSEMBLY, ".s");
    clock_t start = clock();
    bool produced = produce(job, job->module, result->product, &result->output);
    if (getenv("LANEWISE_TIME_PASSES"))
        lw_buffer_printf(job->log, "kernel %s: machine-code took %ld ms\n", job->kernel->name,
                         (clock() - start) / (CLOCKS_PER_SEC / 1000));
    return produced ? LW_STATUS_OK : LW_STATUS_FAULT;
}

static void explain_width(const struct lw_job *job)
{
    if (job->scalar_reason)
        lw_put_remark(job->explanation, (struct lw_remark){.kind = LW_SCALAR_REASON,
                                                           .file = {job->scalar_reason, strlen(job->scalar_reason)}});
    if (job->scalar_place.line)
        lw_put_remark(job->explanation,
                      (struct lw_remark){job->scalar_place.line, LW_SCALAR_PLACE, 0, job->scalar_place.file});
}

enum lw_status lw_generate(LLVMContextRef context, const struct lw_request *request, struct lw_result *result)
{
    result->product = LW_MAX(request->product, LW_PRODUCT_CODE);
    struct lw_kernel_info info = {0};
    struct lw_specialization specialization = request->specialization;
    struct lw_job job = {
        .module = lw_open_for_kernel(context, request->inputs[0].contents, request->kernel),
        .kernel = &info,
        .specialization = &specialization,
        .profile = request->input_count > 1 ? request->inputs[1].contents : (struct lw_bytes){0},
        .log = &result->log,
        .explanation = request->flags & LW_REQUEST_EXPLAIN ? &result->explanation : NULL,
    };
    enum lw_status status = LW_STATUS_REJECTED;
    LLVMValueRef kernel = job.module ? extract_kernel(job.module, request->kernel, &info, job.log) : NULL;
    if (kernel) {
        if (specialization.flags & LW_CODE_WARPS)
            info.uses |= LW_USES_SUB_GROUPS | LW_USES_WARPS;
        if (lw_attribute_is_true(kernel, LW_UNOPTIMIZED_ATTRIBUTE))
            specialization.flags |= LW_CODE_UNOPTIMIZED;
        if (lw_attribute_is_true(kernel, LW_FLUSH_ATTRIBUTE))
            specialization.flags |= LW_CODE_FLUSHES;
        job.machine = lw_create_machine(&specialization, !(specialization.flags & LW_CODE_UNOPTIMIZED));
        status = compile_kernel(&job, result);
        LLVMDisposeTargetMachine(job.machine);
    }
    if (status == LW_STATUS_OK && result->product == LW_PRODUCT_CODE && request->flags & LW_REQUEST_ADDRESSES) {
        if (job.explanation)
            explain_width(&job);
        lw_explain_addresses(lw_bytes_of(&result->output), &result->explanation);
    }
    if (job.is_quick && result->product == LW_PRODUCT_CODE)
        result->product = LW_PRODUCT_QUICK_CODE;
    lw_kernel_info_free(&info);
    return status;
}
