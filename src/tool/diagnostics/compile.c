#include "abi/program_info.h"
#include "cpu/host.h"
#include "runtime/build/binary.h"
#include "runtime/build/helper_process.h"
#include "tool/base/json_fields.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/compile/captured.h"
#include "tool/diagnostics/compile/executable.h"
#include "tool/diagnostics/compile/explanation.h"
#include "tool/diagnostics/compile/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const struct form {
    const char *name;
    enum lw_product product; /* that is made of each kernel */
} forms[] = {{"binary", LW_PRODUCT_CODE}, {"ir", LW_PRODUCT_IR}, {"asm", LW_PRODUCT_ASSEMBLY}};

struct job {
    const struct form *form;
    const char *output_path, *kernel; /* may be NULL */
    bool explains, as_json, is_capture;
    struct lw_assumed_launch launch;
    struct lw_buffer log, output;
    json_object *kernels;
};

/* Makes a value one word of the build options. Between single quotes nothing is special, not even a backslash. */
static void add_word(struct lw_buffer *options, char letter, const char *value)
{
    char quote = strchr(value, '\'') ? '"' : '\'';
    lw_buffer_printf(options, "-%c %c", letter, quote);
    for (; *value; value++)
        lw_buffer_printf(options, "%s%c", *value == quote ? "\\" : "", *value);
    lw_buffer_printf(options, "%c ", quote);
}

static void collect_build_options(const struct lw_arguments *arguments, struct lw_buffer *options)
{
    for (const struct lw_given_option *each = arguments->given; each < arguments->given + arguments->given_count;
         each++)
        if (strcmp(each->option->name, "options") == 0)
            lw_buffer_printf(options, "%s ", each->value);
        else if (each->option->letter == 'D' || each->option->letter == 'I')
            add_word(options, each->option->letter, each->value);
        else if (each->option->letter == 'g')
            lw_buffer_printf(options, "-g ");
}

/* A capture has its own options and sizes, and may hold many programs. */
static int check_capture(const struct lw_arguments *arguments, const struct job *job)
{
    static const char *const unfit[] = {"options", "define", "include", "debug", "global-size", "local-size"};
    for (size_t i = 0; i < LW_COUNT(unfit); i++)
        if (lw_has_option(arguments, unfit[i]))
            return lw_usage_error(arguments->command, "--%s does not go with a capture", unfit[i]);
    if (job->output_path && job->form->product == LW_PRODUCT_CODE)
        return lw_usage_error(arguments->command, "a capture gives no binary: use --emit ir or --emit asm");
    return LW_EXIT_OK;
}

static int read_job(const struct lw_arguments *arguments, struct job *job)
{
    const char *form = lw_option_value(arguments, "emit"), *name = lw_option_value(arguments, "variant");
    const char *local_size = lw_option_value(arguments, "local-size");
    const char *global_size = lw_option_value(arguments, "global-size");
    const struct lw_variant *variant = name ? lw_variant_named(name) : lw_host()->variant;
    *job = (struct job){.output_path = lw_option_value(arguments, "output"),
                        .kernel = lw_option_value(arguments, "kernel"),
                        .explains = lw_has_option(arguments, "explain"),
                        .as_json = lw_has_option(arguments, "json")};
    for (size_t i = 0; i < LW_COUNT(forms); i++)
        if (strcasecmp(form ? form : "binary", forms[i].name) == 0)
            job->form = &forms[i];
    if (!job->form)
        return lw_usage_error(arguments->command, "--emit takes binary, ir or asm, not '%s'", form);
    if (!variant)
        return lw_usage_error(arguments->command, "unknown variant '%s'", name);
    if (local_size && !lw_read_sizes(local_size, LW_MAX_GROUP_SIZE, job->launch.local_size))
        return lw_usage_error(arguments->command,
                              "--local-size takes up to three sizes, with at most %d work-items "
                              "in all, not '%s'",
                              LW_MAX_GROUP_SIZE, local_size);
    if (global_size && !lw_read_sizes(global_size, INT64_MAX, job->launch.global_size))
        return lw_usage_error(arguments->command, "--global-size takes up to three sizes, not '%s'", global_size);
    job->launch.variant = variant;
    struct stat status;
    job->is_capture =
        arguments->operand_count == 1 && stat(arguments->operands[0], &status) == 0 && S_ISDIR(status.st_mode);
    return job->is_capture ? check_capture(arguments, job) : LW_EXIT_OK;
}

/* Takes over `notes`. Returns the kernel's entry in the report, or NULL. */
static json_object *generate(struct job *job, const struct lw_kernel_info *kernel, struct lw_bytes bitcode,
                             const struct lw_specialization *specialization, json_object *notes)
{
    struct lw_request request = {
        .kind = LW_REQUEST_GENERATE,
        .flags = job->explains ? LW_REQUEST_EXPLAIN : 0,
        .inputs = &(struct lw_input){.contents = bitcode},
        .input_count = 1,
        .kernel = kernel->name,
        .product = job->form->product,
        .specialization = *specialization,
    };
    struct lw_response response = lw_ask_compiler(request);
    bool made = response.reply.status == LW_STATUS_OK;
    if (made)
        lw_json_append(job->kernels, lw_describe_kernel(kernel->name, &response.reply, job->explains ? notes : NULL));
    else
        lw_buffer_append(&job->log, response.reply.log.data, response.reply.log.size);
    if (made && job->form->product != LW_PRODUCT_CODE)
        lw_buffer_append(&job->output, response.reply.output.data, response.reply.output.size);
    lw_buffer_free(&response.storage);
    json_object_put(notes);
    return made ? lw_item(job->kernels, lw_item_count(job->kernels) - 1) : NULL;
}

static bool generate_captured(void *job, const struct lw_captured_code *code)
{
    json_object *kernel = generate(job, code->kernel, code->bitcode, &code->specialization, lw_json_array());
    if (!kernel)
        return false;
    lw_json_set_number(kernel, "launch", (int64_t)code->launch);
    for (size_t i = 0; i < lw_item_count(lw_field(kernel, "operations")); i++) {
        json_object *operation = lw_item(lw_field(kernel, "operations"), i);
        lw_json_set_text(operation, "file", lw_path_as_captured(code, lw_text_field(operation, "file")));
    }
    return true;
}

static bool make_output(struct job *job, const struct lw_reply *program)
{
    struct lw_program_info info;
    bool made = lw_program_info_decode(program->info, &info), found = !job->kernel;
    if (!made)
        lw_buffer_printf(&job->log, "error: the program's description of its kernels is damaged\n");
    for (uint32_t i = 0; i < lw_named_kernel_count(&info); i++)
        if (!job->kernel || strcmp(job->kernel, info.kernels[i].name) == 0) {
            found = true;
            struct lw_specialization specialization = {0};
            json_object *notes = lw_assume_launch(&job->launch, &info.kernels[i], &specialization);
            made &= generate(job, &info.kernels[i], program->output, &specialization, notes) != NULL;
        }
    lw_program_info_free(&info);
    if (!found)
        lw_buffer_printf(&job->log, "error: the program has no kernel '%s'\n", job->kernel);
    if (job->form->product == LW_PRODUCT_CODE)
        lw_binary_encode(&(struct lw_binary){program->product, program->info, program->output}, &job->output);
    lw_need(job->output.failed ? NULL : job);
    return made && found;
}

static bool write_output(struct job *job)
{
    FILE *file = fopen(job->output_path, "we");
    if (file)
        fwrite(lw_buffer_text(&job->output), 1, job->output.size, file);
    if (file && !(ferror(file) | fclose(file)))
        return true;
    lw_buffer_printf(&job->log, "error: cannot write %s: %s\n", job->output_path, strerror(errno));
    return false;
}

static void print_outcome(const struct job *job, bool made)
{
    bool prints_code = made && !job->output_path && job->form->product != LW_PRODUCT_CODE;
    if (job->as_json) {
        json_object *report = lw_json_object();
        lw_json_set_flag(report, "success", made);
        lw_json_set_text(report, "variant", job->launch.variant->name);
        lw_json_set_text(report, "log", lw_buffer_text(&job->log));
        lw_json_set(report, "kernels", json_object_get(job->kernels));
        if (prints_code)
            lw_json_set_text(report, "code", lw_buffer_text(&job->output));
        lw_json_print(report);
        return;
    }
    fputs(lw_buffer_text(&job->log), stderr);
    if (prints_code)
        fputs(lw_buffer_text(&job->output), stdout);
    if (job->explains || (!job->output_path && !prints_code))
        for (size_t i = 0; i < lw_item_count(job->kernels); i++)
            lw_print_kernel(prints_code ? stderr : stdout, lw_item(job->kernels, i));
}

static bool compile_files(struct job *job, const struct lw_arguments *arguments, uint32_t flags)
{
    struct lw_buffer options = {0};
    collect_build_options(arguments, &options);
    struct lw_request model = {.options = lw_buffer_text(&options), .flags = flags};
    struct lw_response program = lw_build_files(arguments->operands, arguments->operand_count, model, &job->log);
    bool made = program.reply.status == LW_STATUS_OK && make_output(job, &program.reply);
    lw_buffer_free(&program.storage);
    lw_buffer_free(&options);
    return made;
}

static int compile(const struct lw_arguments *arguments)
{
    struct job job;
    int code = read_job(arguments, &job);
    if (code != LW_EXIT_OK)
        return code;
    lw_warn_of_settings();
    lw_use_helper(lw_layout()->helper);

    job.kernels = lw_json_array();
    uint32_t flags = job.explains ? LW_REQUEST_LINES : 0;
    struct lw_capture_walk walk = {arguments->operands[0], job.kernel, job.launch.variant, flags, &job.log,
                                   generate_captured,      &job};
    bool made = job.is_capture ? lw_walk_capture(&walk) : compile_files(&job, arguments, flags);
    made = made && (!job.output_path || write_output(&job));
    print_outcome(&job, made);

    json_object_put(job.kernels);
    lw_buffer_free(&job.log);
    lw_buffer_free(&job.output);
    return made ? LW_EXIT_OK : LW_EXIT_FAILED;
}

const struct lw_subcommand lw_compile_command = {
    .name = "compile",
    .summary = "compile kernels offline, and explain their code",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = LW_ANY_NUMBER,
    .description = "Compiles and links OpenCL C or SPIR-V files, or takes a program binary, and makes every\n"
                   "kernel's code as for a usual launch: a large range, and buffers below 2 GiB that do not overlap.\n"
                   "Given a capture's directory, it makes the code that its launches get, and runs nothing.\n"
                   "A binary loads with clCreateProgramWithBinary on any variant and any later release.\n"
                   "Without --output, IR and assembly go to stdout, and for a binary only widths are shown.\n",
    .exit_codes = "  0    every kernel was compiled\n"
                  "  1    a file or a build option is wrong, or the output cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"output", "FILE", "write the result to FILE", 'o'},
            {"emit", "binary|ir|asm", "make a program binary (the default), LLVM IR or assembly", 0},
            {"options", "OPTIONS", "build options, as for clBuildProgram", 0},
            {"define", "NAME[=VALUE]", "define a macro", 'D'},
            {"include", "DIRECTORY", "look for headers in DIRECTORY too", 'I'},
            {"debug", NULL, "keep debug information", 'g'},
            {"variant", "VARIANT", "compile for sse2, ssse3, sse4.2, avx, avx2 or avx512 instead of this CPU", 0},
            {"kernel", "NAME", "make the code of this kernel only", 0},
            {"global-size", "X[,Y[,Z]]", "make code for this range, as a launch does", 0},
            {"local-size", "X[,Y[,Z]]", "make code for this work-group size, as a launch does", 0},
            {"explain", NULL, "give each kernel's width, and its slow operations by source line, costliest first", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = compile,
};
