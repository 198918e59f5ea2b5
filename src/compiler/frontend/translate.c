#include "compiler/frontend/translate.h"

#include "abi/limits.h"
#include "abi/spirv.h"
#include "compiler/frontend/portable.h"
#include "compiler/frontend/spirv_check.h"
#include "compiler/frontend/spirv_dot.h"
#include "compiler/frontend/spirv_ids.h"
#include "compiler/frontend/spirv_rewrite.h"
#include "compiler/frontend/spirv_strip.h"
#include "compiler/ir/module.h"
#include "compiler/named_memory.h"
#include "compiler/program/bitcode.h"
#include "compiler/result.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Clang's for spir64. The translator spells the same layout in another way, which would keep modules from linking. */
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

enum { NOT_STARTED = 127 };

struct translation {
    const char *translator;
    struct lw_named_memory input;
    int output, complaints;
    uint32_t megabytes;
};

static _Noreturn void become_translator(const struct translation *translation)
{
    const char *arguments[] = {translation->translator,          "-r",   "--spirv-target-env=CL2.0", "--spirv-ext=+all",
                               "--spirv-gen-kernel-arg-name-md", "-o=-", translation->input.path,    NULL};
    const char *environment[] = {"LLVM_DISABLE_SYMBOLIZATION=1", NULL};
    rlim_t bytes = (rlim_t)translation->megabytes << 20;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (dup2(translation->output, STDOUT_FILENO) >= 0 && dup2(translation->complaints, STDERR_FILENO) >= 0)
        execve(arguments[0], (char **)arguments, (char **)environment);
    _exit(NOT_STARTED);
}

/* What follows the first line is a plea for a bug report, and a stack. */
static bool report_failure(const struct translation *translation, int status, struct lw_buffer *log)
{
    struct lw_buffer complaints = {0};
    lw_read_back(translation->complaints, &complaints);
    const char *text = lw_buffer_text(&complaints);
    int length = (int)strcspn(text, "\n");
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_STARTED)
        lw_reject(log, "the SPIR-V translator %s cannot be started%s%.*s", translation->translator, length ? ": " : "",
                  length, text);
    else
        lw_reject(log, "the SPIR-V module is invalid, or beyond %s: %.*s", translation->translator, length, text);
    lw_buffer_free(&complaints);
    return false;
}

static bool run_translator(const struct translation *translation, struct lw_buffer *bitcode, struct lw_buffer *log)
{
    pid_t child = translation->output < 0 || translation->complaints < 0 ? -1 : fork();
    if (child == 0)
        become_translator(translation);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return lw_reject(log, "cannot run the SPIR-V translator: %s", strerror(errno));
    if (status != 0)
        return report_failure(translation, status, log);
    int error = lw_read_back(translation->output, bitcode);
    return !error || lw_reject(log, "cannot read the SPIR-V translator's output: %s", strerror(error));
}

static bool translate(const struct lw_request *request, struct lw_buffer *bitcode, struct lw_buffer *log)
{
    struct lw_buffer stripped = {0}, words = {0};
    struct translation translation = {
        .translator = request->translator,
        .output = memfd_create("bitcode", MFD_CLOEXEC),
        .complaints = memfd_create("complaints", MFD_CLOEXEC),
        .megabytes = request->megabytes ? request->megabytes : LW_DEFAULT_BUILD_MEGABYTES,
    };
    bool translated =
        lw_strip_spirv(request->inputs[0].contents, &stripped, log) &&
        lw_rewrite_spirv(lw_bytes_of(&stripped), request->constants, request->constant_count, &words, log) &&
        lw_named_memory_open(&translation.input, lw_bytes_of(&words), log) &&
        run_translator(&translation, bitcode, log);
    lw_named_memory_close(&translation.input);
    close(translation.output);
    close(translation.complaints);
    lw_buffer_free(&stripped);
    lw_buffer_free(&words);
    return translated;
}

static bool verify(LLVMModuleRef module, struct lw_buffer *log)
{
    char *faults = NULL;
    bool valid = !LLVMVerifyModule(module, LLVMReturnStatusAction, &faults) ||
                 lw_reject(log, "the SPIR-V module is invalid: %s", faults);
    LLVMDisposeMessage(faults);
    return valid;
}

static bool adopt(LLVMModuleRef module, const struct lw_options *options, struct lw_buffer *log)
{
    LLVMSetDataLayout(module, DATA_LAYOUT);
    lw_each_global(variable, module)
        if (lw_space_of(variable) == LW_SPACE_CONSTANT)
            LLVMSetGlobalConstant(variable, true);
    lw_define_dot_products(module);
    lw_make_portable(module, options);
    return lw_define_spirv_ids(module, log);
}

LLVMModuleRef lw_translate_spirv(LLVMContextRef context, const struct lw_request *request,
                                 const struct lw_options *options, struct lw_buffer *log)
{
    if (!*request->translator) {
        lw_reject(log, "SPIR-V needs the translator llvm-spirv; `lanewise doctor` says which one");
        return NULL;
    }
    struct lw_bytes spirv = request->inputs[0].contents;
    const char *fault = spirv.size > LW_MAX_SOURCE_BYTES ? "it is past the size limit" : lw_spirv_fault(spirv);
    if (fault) {
        lw_reject(log, "the SPIR-V module cannot be used: %s", fault);
        return NULL;
    }
    struct lw_buffer bitcode = {0};
    LLVMModuleRef module = NULL;
    if (lw_check_spirv(spirv, log) && translate(request, &bitcode, log))
        module = lw_read_bitcode(context, lw_bytes_of(&bitcode));
    lw_buffer_free(&bitcode);
    return module && verify(module, log) && adopt(module, options, log) ? module : NULL;
}
