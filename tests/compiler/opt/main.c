/* lanewise-opt runs some of the pipeline's passes on a file of IR, and prints the result. The kernel is the function
 * that has the calling convention spir_kernel. The compiler's log comes first, as comments. */
#include "compiler/ir/module.h"
#include "compiler/pipeline/pipeline.h"
#include "compiler/target/machine.h"

#include <getopt.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: lanewise-opt --passes=NAME|FIRST:LAST,... [OPTION...] FILE.ll\n"
    "       lanewise-opt --list\n"
    "  --variant=NAME       avx2 unless given\n"
    "  --local-size=X,Y,Z   unknown unless given\n"
    "  --set=FLAG, --clear=FLAG   of the launch; the first four are set unless cleared:\n"
    "                       small-range small-buffers distinct no-offset streams short-x short-y short-z\n"
    "                       few-items many-rows whole-rows scalar plain checked races unset notes\n"
    "                       may-be-quick small-launch counts flushes\n"
    "  --lone=INDEX         of a buffer that overlaps no other, though they are not all distinct\n"
    "  --bind=INDEX=VALUE   of an argument\n"
    "  --count=N            of the next block, for a profile\n"
    "  --plan=CANDIDATE     as the log names them, such as 1 or 8x2x1-y\n"
    "  --disable=NAME,...   optimizations, beside those of LANEWISE_DISABLE\n";

static const struct {
    const char *name;
    uint32_t flag;
} flags[] = {
    {"small-range", LW_CODE_SMALL_RANGE},
    {"small-buffers", LW_CODE_SMALL_BUFFERS},
    {"distinct", LW_CODE_DISTINCT_BUFFERS},
    {"no-offset", LW_CODE_NO_OFFSET},
    {"streams", LW_CODE_STREAMS},
    {"short-x", LW_CODE_SHORT_X},
    {"short-y", LW_CODE_SHORT_Y},
    {"short-z", LW_CODE_SHORT_Z},
    {"few-items", LW_CODE_FEW_ITEMS},
    {"many-rows", LW_CODE_MANY_ROWS},
    {"whole-rows", LW_CODE_WHOLE_ROWS},
    {"scalar", LW_CODE_SCALAR},
    {"plain", LW_CODE_PLAIN},
    {"checked", LW_CODE_CHECKED},
    {"races", LW_CODE_RACES},
    {"unset", LW_CODE_UNSET},
    {"notes", LW_CODE_NOTES},
    {"may-be-quick", LW_CODE_MAY_BE_QUICK},
    {"small-launch", LW_CODE_SMALL_LAUNCH},
    {"counts", LW_CODE_COUNTS},
    {"flushes", LW_CODE_FLUSHES},
};

static struct lw_buffer profile;

static _Noreturn void fail(const char *message)
{
    fputs(message, stderr);
    exit(EXIT_FAILURE);
}

static uint32_t flag_named(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(flags); i++)
        if (strcmp(name, flags[i].name) == 0)
            return flags[i].flag;
    fail(usage);
}

static void disable(struct lw_specialization *specialization, const char *names)
{
    lw_optimization_set set = 0;
    if (names && lw_parse_optimizations(names, &set))
        fail("lanewise-opt: no such optimization; --list gives their names\n");
    specialization->disabled |= set;
}

static void read_local_size(uint32_t size[3], char *text)
{
    for (int d = 0; d < 3; d++)
        size[d] = *text ? (uint32_t)strtoul(text + (d > 0), &text, 10) : 1;
}

static void bind(struct lw_specialization *specialization, char *text)
{
    uint64_t argument = strtoull(text, &text, 10);
    specialization->facts[specialization->fact_count++] = (struct lw_fact){argument, strtoull(text + 1, NULL, 10)};
}

static _Noreturn void list(void)
{
    for (unsigned i = 0; lw_pass_name(i); i++)
        printf("pass %s\n", lw_pass_name(i));
    for (unsigned i = 0; i < LW_OPT_COUNT; i++)
        printf("optimization %s\n", lw_optimization_names[i]);
    exit(EXIT_SUCCESS);
}

/* Returns the passes. */
static const char *read_options(int count, char **arguments, struct lw_specialization *specialization)
{
    static const struct option options[] = {{"passes", required_argument, NULL, 'p'},
                                            {"variant", required_argument, NULL, 'v'},
                                            {"local-size", required_argument, NULL, 'l'},
                                            {"set", required_argument, NULL, 's'},
                                            {"clear", required_argument, NULL, 'c'},
                                            {"disable", required_argument, NULL, 'd'},
                                            {"plan", required_argument, NULL, 'P'},
                                            {"bind", required_argument, NULL, 'b'},
                                            {"lone", required_argument, NULL, 'o'},
                                            {"count", required_argument, NULL, 'n'},
                                            {"list", no_argument, NULL, 'L'},
                                            {0}};
    const char *passes = NULL;
    for (int letter; (letter = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (letter == 'p')
            passes = optarg;
        else if (letter == 'v' && lw_variant_named(optarg))
            specialization->variant = lw_variant_named(optarg)->id;
        else if (letter == 'l')
            read_local_size(specialization->local_size, optarg);
        else if (letter == 's')
            specialization->flags |= flag_named(optarg);
        else if (letter == 'c')
            specialization->flags &= ~flag_named(optarg);
        else if (letter == 'd')
            disable(specialization, optarg);
        else if (letter == 'P')
            specialization->candidate = lw_candidate_named(optarg);
        else if (letter == 'b')
            bind(specialization, optarg);
        else if (letter == 'o')
            specialization->lone_arguments |= 1ULL << strtoul(optarg, NULL, 10) % 64;
        else if (letter == 'n')
            lw_put_u32(&profile, (uint32_t)strtoul(optarg, NULL, 10));
        else if (letter == 'L')
            list();
        else
            fail(usage);
    }
    if (!passes || optind != count - 1)
        fail(usage);
    disable(specialization, getenv("LANEWISE_DISABLE"));
    return passes;
}

/* Pointers are buffers or local memory, by their address space, and all else is a value of at most 8 bytes. */
static struct lw_kernel_info describe(LLVMValueRef kernel)
{
    static const enum lw_argument_kind kinds[] = {LW_ARGUMENT_VALUE, LW_ARGUMENT_GLOBAL, LW_ARGUMENT_CONSTANT,
                                                  LW_ARGUMENT_LOCAL};
    static struct lw_argument arguments[LW_MAX_FACTS];
    struct lw_kernel_info info = {.name = (char *)lw_symbol_of(kernel),
                                  .attributes = (char *)"",
                                  .arguments = arguments,
                                  .argument_count = LW_MIN(LLVMCountParams(kernel), LW_MAX_FACTS)};
    for (unsigned i = 0; i < info.argument_count; i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        arguments[i] = (struct lw_argument){.offset = 8 * i, .size = 8, .name = (char *)lw_symbol_of(parameter)};
        if (lw_is_pointer(LLVMTypeOf(parameter)))
            arguments[i].kind = kinds[lw_space_of(parameter) % LW_COUNT(kinds)];
    }
    info.uses = LLVMGetNamedFunction(LLVMGetGlobalParent(kernel), "lw_lane") ? LW_USES_SUB_GROUPS : 0;
    return info;
}

static void print(LLVMModuleRef module, const struct lw_buffer *log)
{
    for (const char *line = lw_buffer_text(log); *line; line += strcspn(line, "\n") + 1)
        printf("; %.*s\n", (int)strcspn(line, "\n"), line);
    char *text = LLVMPrintModuleToString(module);
    fputs(text, stdout);
    LLVMDisposeMessage(text);
}

int main(int count, char **arguments)
{
    static struct lw_specialization specialization = {.variant = LW_AVX2,
                                                      .flags = LW_CODE_SMALL_RANGE | LW_CODE_SMALL_BUFFERS |
                                                               LW_CODE_DISTINCT_BUFFERS | LW_CODE_NO_OFFSET};
    const char *passes = read_options(count, arguments, &specialization);
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef file = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(arguments[optind], &file, &message) ||
        LLVMParseIRInContext(context, file, &module, &message))
        fail(message);
    LLVMValueRef kernel = LLVMGetFirstFunction(module);
    while (kernel && !lw_is_kernel_function(kernel))
        kernel = LLVMGetNextFunction(kernel);
    if (!kernel)
        fail("lanewise-opt: no function is a spir_kernel\n");

    struct lw_kernel_info info = describe(kernel);
    info.name = strdup(info.name);
    struct lw_buffer log = {0};
    struct lw_job job = {.module = module,
                         .machine = lw_create_machine(&specialization, true),
                         .kernel = &info,
                         .specialization = &specialization,
                         .profile = lw_bytes_of(&profile),
                         .log = &log};
    bool ran = lw_run_named_passes(&job, passes);
    print(module, &log);
    lw_buffer_free(&log);
    free(info.name);
    LLVMDisposeTargetMachine(job.machine);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    return ran ? EXIT_SUCCESS : EXIT_FAILURE;
}
