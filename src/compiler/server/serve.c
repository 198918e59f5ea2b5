#include "compiler/server/serve.h"

#include "abi/dependencies.h"
#include "abi/program_info.h"
#include "compiler/backend/generate.h"
#include "compiler/frontend/options.h"
#include "compiler/frontend/source.h"
#include "compiler/frontend/spirv/read.h"
#include "compiler/program/bitcode.h"
#include "compiler/program/executable.h"
#include "compiler/server/watchdog.h"

#include <link.h>
#include <llvm-c/Core.h>
#include <string.h>
#include <unistd.h>

static void log_error(LLVMDiagnosticInfoRef diagnostic, void *result_pointer)
{
    struct lw_result *result = result_pointer;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    lw_reject(&result->log, "%s", text);
    LLVMDisposeMessage(text);
    result->status = LW_STATUS_REJECTED;
}

static enum lw_product product_of(const struct lw_request *request, const struct lw_options *options)
{
    if (request->kind == LW_REQUEST_LINK)
        return options->flags & LW_OPTION_CREATE_LIBRARY ? LW_PRODUCT_LIBRARY : LW_PRODUCT_EXECUTABLE;
    return request->flags & LW_REQUEST_EXECUTABLE ? LW_PRODUCT_EXECUTABLE : LW_PRODUCT_OBJECT;
}

static LLVMModuleRef read_inputs(LLVMContextRef context, const struct lw_request *request,
                                 const struct lw_options *options, struct lw_result *result)
{
    switch (request->kind) {
    case LW_REQUEST_COMPILE:
        return lw_compile_source(context, request, options, result);
    case LW_REQUEST_TRANSLATE:
        return lw_read_spirv(context, request, options, &result->log);
    default:
        return lw_link_bitcode(context, request->inputs, request->input_count);
    }
}

static bool write_program(LLVMModuleRef module, struct lw_result *result)
{
    struct lw_program_info info = {0};
    bool written = result->product != LW_PRODUCT_EXECUTABLE || lw_make_executable(module, &info, &result->log);
    if (written) {
        lw_program_info_encode(&info, &result->info);
        lw_write_bitcode(module, &result->output);
    }
    lw_program_info_free(&info);
    return written;
}

static enum lw_status build(LLVMContextRef context, const struct lw_request *request, struct lw_result *result)
{
    struct lw_options options;
    enum lw_option_stage stage = request->kind == LW_REQUEST_LINK ? LW_STAGE_LINK : LW_STAGE_COMPILE;
    enum lw_status status = LW_STATUS_BAD_OPTIONS;
    if (lw_options_parse(request->options, stage, &options, &result->log)) {
        result->product = product_of(request, &options);
        LLVMModuleRef module = read_inputs(context, request, &options, result);
        status = module && write_program(module, result) ? LW_STATUS_OK : LW_STATUS_REJECTED;
    }
    lw_options_free(&options);
    return status;
}

/* An application may run in a directory that is gone or closed to it. Only its relative includes must then fail. */
static void enter(const char *directory)
{
    if (chdir(directory) != 0 && chdir("/") != 0)
        lw_watchdog_give_up("the compiler cannot enter the root directory");
}

static int note_library(struct dl_phdr_info *library, size_t size, void *dependencies)
{
    (void)size;
    static const char *const names[] = {"/libLLVM", "/libclang", "/liblld"};
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (strstr(library->dlpi_name, names[i]))
            lw_depend_on_library(dependencies, library->dlpi_name);
    return 0;
}

/* An upgrade may replace them and leave this program as it is. They are looked at once, while they are still those
 * that this process has loaded. */
static void depend_on_libraries(struct lw_buffer *dependencies)
{
    static struct lw_buffer libraries;
    if (!libraries.size)
        dl_iterate_phdr(note_library, &libraries);
    lw_buffer_append(dependencies, libraries.data, libraries.size);
    dependencies->failed |= libraries.failed;
}

void lw_serve(const struct lw_request *request, struct lw_result *result)
{
    depend_on_libraries(&result->dependencies);
    enter(request->directory);
    /* The context owns every module that is made in it. */
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, log_error, result);
    enum lw_status status =
        request->kind == LW_REQUEST_GENERATE ? lw_generate(context, request, result) : build(context, request, result);
    if (status != LW_STATUS_OK)
        result->status = status;
    LLVMContextDispose(context);
    /* An idle helper must not keep a file system from being unmounted. */
    enter("/");
}
