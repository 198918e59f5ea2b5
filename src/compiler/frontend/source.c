#include "compiler/frontend/source.h"

#include "abi/features.h"
#include "abi/limits.h"
#include "compiler/frontend/clang.h"
#include "compiler/frontend/intel_sub_groups.h"
#include "compiler/frontend/portable.h"

#include <string.h>

#define PRELUDE "/<lanewise>/prelude.h"
#define BASE_HEADER "/<lanewise>/opencl-c-base.h"

static const char base_header[] = {
#include "opencl-c-base.inc"
    0};

static const char *const fixed_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-include",
    PRELUDE,
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    /* No pass runs here, but only when optimizing does Clang give inline functions bodies and variables lifetimes. */
    "-O2",
    "-disable-llvm-passes",
    "-disable-llvm-verifier",
    /* Real programs pun types and pass on variables that they have not set. */
    "-relaxed-aliasing",
    "-no-enable-noundef-analysis",
    "-ffp-contract=on",
    "-Wno-unknown-warning-option",
    "-ferror-limit",
    "20",
    /* Seeing these, Clang's header would claim every optional feature. */
    "-U__SPIR__",
    "-U__SPIR64__",
    "-U__SPIR",
    "-U__SPIR64",
};

/* Older compilers, which most OpenCL programs were written for, only warn of these. */
static const char *const tolerated[] = {"int-conversion", "implicit-int", "incompatible-pointer-types"};

/* The macro gives Clang's built-ins their overloads for generic pointers, which the atomics of OpenCL 1.x lack. */
static const char generic_builtins[] =
    "#define __opencl_c_generic_address_space 1\n"
    "#define __lw_atomic(T, name, ...) \\\n"
    "    __attribute__((overloadable)) T atomic_##name(volatile T *, ##__VA_ARGS__), \\\n"
    "    atom_##name(volatile T *, ##__VA_ARGS__);\n"
    "#define __lw_atomics(T) __lw_atomic(T, add, T) __lw_atomic(T, sub, T) __lw_atomic(T, inc) \\\n"
    "    __lw_atomic(T, dec) __lw_atomic(T, min, T) __lw_atomic(T, max, T) __lw_atomic(T, and, T) \\\n"
    "    __lw_atomic(T, or, T) __lw_atomic(T, xor, T) __lw_atomic(T, xchg, T) __lw_atomic(T, cmpxchg, T, T)\n"
    "__lw_atomics(int) __lw_atomics(uint) __lw_atomics(long) __lw_atomics(ulong) __lw_atomic(float, xchg, float)\n";

/* Clang lacks the overload for half, and would take that for int. One that is declared hides its others. */
static const char atomic_init_overloads[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define __lw_init(T) __attribute__((overloadable)) void atomic_init(volatile atomic_##T *, T);\n"
    "__lw_init(int) __lw_init(uint) __lw_init(long) __lw_init(ulong) __lw_init(half) __lw_init(float) "
    "__lw_init(double)\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n";

/* Clang takes no plain 0 as the queue of enqueue_kernel. */
static const char null_queue[] = "#undef CLK_NULL_QUEUE\n#define CLK_NULL_QUEUE __builtin_astype(0UL, queue_t)\n";

/* What Clang calls around the first initialization of a function's static variable. Its own test reads the low byte. */
static const char static_guards[] =
    "extern \"C\" inline int __cxa_guard_acquire(global long *guard) {\n"
    "    long state;\n"
    "    do state = __sync_val_compare_and_swap(guard, 0, 256); while (state == 256);\n"
    "    return !state; }\n"
    "extern \"C\" inline void __cxa_guard_release(global long *guard) { __sync_swap(guard, 1); }\n";

static bool check_sizes(const struct lw_request *request, struct lw_buffer *log)
{
    for (uint32_t i = 0; i < request->input_count; i++)
        if (request->inputs[i].contents.size > LW_MAX_SOURCE_BYTES)
            return lw_reject(log, "the source has %zu bytes, and the limit is %d", request->inputs[i].contents.size,
                             LW_MAX_SOURCE_BYTES);
    return true;
}

static void offer(const char *name, struct lw_buffer *arguments)
{
    lw_add_argument(arguments, "-cl-ext=+%s", name);
    lw_add_argument(arguments, "-D%s=1", name);
}

/* Extensions use their feature macros in every version of the language. */
static bool belongs_to_extension(const char *feature)
{
    return strstr(feature, "integer_dot_product") || strstr(feature, "_c_ext_") || strstr(feature, "kernel_clock");
}

static void offer_features(unsigned version, struct lw_buffer *arguments)
{
    lw_add_argument(arguments, "-cl-ext=-all");
    for (const struct lw_feature *extension = lw_extensions; extension->name; extension++)
        offer(extension->name, arguments);
    for (const struct lw_feature *feature = lw_language_features; feature->name; feature++)
        if (version >= 200 || belongs_to_extension(feature->name))
            offer(feature->name, arguments);
    if (version >= 200)
        lw_add_argument(arguments, "-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=%d", LW_MAX_VARIABLE_BYTES);
    lw_add_argument(arguments, "-D__OPENCL_VERSION__=310");
    lw_add_argument(arguments, "-DCL_VERSION_3_1=310");
}

static void make_arguments(const struct lw_request *request, const struct lw_options *options,
                           struct lw_buffer *arguments)
{
    for (size_t i = 0; i < LW_COUNT(fixed_arguments); i++)
        lw_add_argument(arguments, "%s", fixed_arguments[i]);
    lw_add_argument(arguments, options->language->is_cxx ? "-xclcpp" : "-xcl");
    lw_add_argument(arguments, "-cl-std=%s", options->language->clang);
    offer_features(options->language->version, arguments);
    for (size_t i = 0; i < LW_COUNT(tolerated) && !(options->flags & LW_OPTION_WARNINGS_FAIL); i++)
        lw_add_argument(arguments, "-Wno-error=%s", tolerated[i]);
    if (options->flags & LW_OPTION_DEBUG || request->flags & LW_REQUEST_LINES) {
        lw_add_argument(arguments, "-debug-info-kind=%s",
                        options->flags & LW_OPTION_DEBUG ? "limited" : "line-tables-only");
        lw_add_argument(arguments, "-dwarf-version=4");
        /* Clang cuts from a file's path the part that it shares with this directory. After "/." nothing is shared. */
        lw_add_argument(arguments, "-fdebug-compilation-dir=/.%s", request->directory);
    } else {
        lw_add_argument(arguments, "-discard-value-names");
    }
    /* The request's headers seem to lie in the current directory, and must win over those of -I. */
    if (request->input_count > 1)
        lw_add_argument(arguments, "-I.");
    lw_buffer_append(arguments, options->clang.data, options->clang.size);
    lw_add_argument(arguments, "-I.");
    lw_add_argument(arguments, "--embed-dir=.");
}

/* "begin" makes Clang accept the pragmas of an extension that it does not know. */
static void make_prelude(struct lw_buffer *prelude, const struct lw_clang_job *job)
{
    lw_buffer_printf(prelude, "#pragma clang system_header\n");
    for (const struct lw_feature *extension = lw_extensions; extension->name; extension++)
        lw_buffer_printf(prelude, "#pragma OPENCL EXTENSION %s : begin\n", extension->name);
    lw_buffer_printf(prelude, "#include \"" BASE_HEADER "\"\n%s", job->generic_pointers ? generic_builtins : "");
    if (job->language->version >= 200)
        lw_buffer_printf(prelude, "%s%s", atomic_init_overloads, null_queue);
    if (job->language->version > 300)
        lw_buffer_printf(prelude, "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ %u\n",
                         job->language->version);
    if (job->language->is_cxx)
        lw_buffer_printf(prelude, "%s", static_guards);
    if (job->intel_sub_groups)
        lw_declare_intel_sub_groups(prelude, job->language->version >= 200);
}

static LLVMModuleRef attempt(LLVMContextRef context, struct lw_clang_job job, struct lw_buffer *log)
{
    struct lw_buffer prelude = {0};
    make_prelude(&prelude, &job);
    const struct lw_input own_headers[] = {
        {PRELUDE, lw_bytes_of(&prelude)},
        {BASE_HEADER, {base_header, sizeof base_header - 1}},
    };
    job.own_headers = own_headers;
    job.own_header_count = LW_COUNT(own_headers);
    job.log = log;
    lw_buffer_free(log);
    log->failed = prelude.failed;
    LLVMModuleRef module = log->failed ? NULL : lw_run_clang(context, &job);
    lw_buffer_free(&prelude);
    return module;
}

/* Few programs call these, and every build would take longer with their declarations. */
static LLVMModuleRef attempt_declarations(LLVMContextRef context, struct lw_clang_job job, struct lw_buffer *log)
{
    static const char prefix[] = LW_INTEL_SUB_GROUP_PREFIX;
    job.intel_sub_groups = strstr(job.inputs[0].contents.data, prefix);
    LLVMModuleRef module = attempt(context, job, log);
    if (module || job.intel_sub_groups || !strstr(lw_buffer_text(log), prefix))
        return module;
    job.intel_sub_groups = true;
    return attempt(context, job, log);
}

/* A program may count on its overloads to hide the built-ins, which make some of its calls ambiguous. */
static LLVMModuleRef attempt_overloads(LLVMContextRef context, struct lw_clang_job job, struct lw_buffer *log)
{
    bool shown = false;
    job.builtins_shown = &shown;
    LLVMModuleRef module = attempt_declarations(context, job, log);
    if (module || !shown)
        return module;
    struct lw_buffer second_log = {0};
    job.builtins_shown = NULL;
    module = attempt_declarations(context, job, &second_log);
    lw_buffer_free(module ? log : &second_log);
    if (module)
        *log = second_log;
    return module;
}

/* Only a program that OpenCL C 1.2 refuses gets generic pointers, so that a valid one means what it says. */
static LLVMModuleRef attempt_pointers(LLVMContextRef context, struct lw_clang_job job, const struct lw_options *options,
                                      struct lw_buffer *log)
{
    LLVMModuleRef module = attempt_overloads(context, job, log);
    if (module || options->flags & LW_OPTION_VERSION || !strstr(lw_buffer_text(log), "address space"))
        return module;
    job.generic_pointers = true;
    module = attempt_overloads(context, job, log);
    lw_buffer_printf(log, "note: the program mixes address spaces, so pointers with no qualifier were made generic\n");
    return module;
}

static LLVMModuleRef attempt_language(LLVMContextRef context, const struct lw_request *request,
                                      const struct lw_options *options, struct lw_result *result, struct lw_buffer *log)
{
    struct lw_buffer arguments = {0};
    make_arguments(request, options, &arguments);
    struct lw_clang_job job = {
        .arguments = lw_bytes_of(&arguments),
        .inputs = request->inputs,
        .input_count = request->input_count,
        .dependencies = &result->dependencies,
        .language = options->language,
    };
    LLVMModuleRef module = arguments.failed ? NULL : attempt_pointers(context, job, options, log);
    if (module)
        lw_make_portable(module, options);
    result->log.failed |= arguments.failed || log->failed;
    lw_buffer_free(&arguments);
    return module;
}

static unsigned count_errors(const struct lw_buffer *log)
{
    unsigned count = 0;
    for (const char *at = lw_buffer_text(log); (at = strstr(at, "error: ")); at++)
        count++;
    return count;
}

/* With no version given, other drivers offer every feature that they have. Only a program that OpenCL C 1.2 refuses
 * gets them here. If it fails again, the log with fewer errors is the one that points at its faults. */
static LLVMModuleRef attempt_latest(LLVMContextRef context, const struct lw_request *request, struct lw_options options,
                                    struct lw_result *result, struct lw_buffer *log)
{
    struct lw_buffer second_log = {0};
    options.language = lw_language_named("CL3.0");
    options.flags |= LW_OPTION_UNIFORM_GROUPS;
    LLVMModuleRef module = attempt_language(context, request, &options, result, &second_log);
    bool is_better = module || count_errors(&second_log) < count_errors(log);
    lw_buffer_free(is_better ? log : &second_log);
    if (is_better) {
        *log = second_log;
        lw_buffer_printf(log, "note: the program is not OpenCL C 1.2, so it was taken for OpenCL C 3.0\n");
    }
    return module;
}

LLVMModuleRef lw_compile_source(LLVMContextRef context, const struct lw_request *request,
                                const struct lw_options *options, struct lw_result *result)
{
    if (!check_sizes(request, &result->log))
        return NULL;
    struct lw_buffer log = {0};
    LLVMModuleRef module = attempt_language(context, request, options, result, &log);
    if (!module && !(options->flags & LW_OPTION_VERSION))
        module = attempt_latest(context, request, *options, result, &log);
    lw_buffer_append(&result->log, lw_buffer_text(&log), log.size);
    result->log.failed |= log.failed;
    lw_buffer_free(&log);
    return module;
}
