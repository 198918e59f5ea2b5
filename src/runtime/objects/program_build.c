#include "runtime/objects/program_build.h"

#include "abi/sub_group_size.h"
#include "runtime/base/lock.h"
#include "runtime/build/cache.h"
#include "runtime/build/compiler.h"
#include "runtime/objects/device.h"
#include "runtime/objects/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The error codes of an entry point. */
struct codes {
    cl_int bad_options, failure;
};

__typeof__(lw_module_observer) lw_module_observer;

static const struct codes build_codes = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE};
static const struct codes compile_codes = {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE};
static const struct codes link_codes = {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE};

/* Claims the program until finish(), and copies its specialization constants. */
static cl_int begin(cl_program program, struct lw_buffer *constants)
{
    lw_lock(LW_LOCK_PROGRAMS);
    bool busy = program->build.status == CL_BUILD_IN_PROGRESS, has_kernels = program->kernel_count;
    if (!busy && !has_kernels) {
        program->build.status = CL_BUILD_IN_PROGRESS;
        lw_buffer_append(constants, lw_buffer_text(&program->constants), program->constants.size);
    }
    lw_unlock(LW_LOCK_PROGRAMS);
    if (busy)
        return lw_fail(CL_INVALID_OPERATION, "the program is already being built");
    return has_kernels ? lw_fail(CL_INVALID_OPERATION, "the program still has kernel objects") : CL_SUCCESS;
}

/* Takes the module over. NULL is a failure, after which a binary stays as it was given. */
static void finish(cl_program program, const char *options, struct lw_bytes log, struct lw_module *module)
{
    struct lw_build_state next = {.status = module ? CL_BUILD_SUCCESS : CL_BUILD_ERROR, .module = module};
    lw_buffer_printf(&next.options, "%s", options ? options : "");
    lw_buffer_append(&next.log, log.data, log.size);
    lw_lock(LW_LOCK_PROGRAMS);
    struct lw_build_state last = program->build;
    if (!module && program->origin == LW_FROM_BINARY)
        next.module = lw_module_retain(last.module);
    program->build = next;
    lw_unlock(LW_LOCK_PROGRAMS);
    lw_build_state_free(&last);
}

/* Takes the module and the log over. */
static cl_int refuse(cl_program program, const char *options, struct lw_module *module, struct lw_buffer *log,
                     const struct codes *codes)
{
    lw_module_release(module);
    finish(program, options, lw_bytes_of(log), NULL);
    cl_int status = lw_fail(codes->failure, "%s", lw_from_first_error(lw_buffer_text(log)));
    lw_buffer_free(log);
    return status;
}

static struct lw_module *module_of(const struct lw_reply *reply)
{
    return reply->status == LW_STATUS_OK
               ? lw_module_new(&(struct lw_binary){reply->product, reply->info, reply->output})
               : NULL;
}

/* Takes the reply's module over. */
static cl_int take_reply(cl_program program, const char *options, const struct lw_reply *reply,
                         struct lw_module *module, const struct codes *codes)
{
    struct lw_buffer unfit = {0};
    if (module && !lw_check_sub_group_sizes(&module->info, program->devices[0]->lanes, &unfit))
        return refuse(program, options, module, &unfit, codes);
    finish(program, options, reply->log, module);
    if (reply->status == LW_STATUS_OK)
        return module ? CL_SUCCESS : lw_out_of_memory();
    return lw_fail(reply->status == LW_STATUS_BAD_OPTIONS ? codes->bad_options : codes->failure, "%s",
                   lw_from_first_error(reply->log.data));
}

static bool asks_for_debugging(const char *options)
{
    for (const char *at = options; at && (at = strstr(at, "-g")); at++)
        if ((at == options || isspace((unsigned char)at[-1])) && (!at[2] || isspace((unsigned char)at[2])))
            return true;
    return false;
}

/* A debugger shows lines only from a file, so under -g the source gets one, and goes by its name. */
static struct lw_response ask(struct lw_request request)
{
    char path[PATH_MAX];
    bool is_named = request.kind == LW_REQUEST_COMPILE && asks_for_debugging(request.options) &&
                    lw_cache_write_file(request.inputs[0].contents, ".cl", path);
    if (is_named)
        request.inputs[0].name = path;
    struct lw_response response = lw_ask_compiler(request);
    if (is_named)
        request.inputs[0].name = NULL;
    return response;
}

/* `options` are those to remember; the request has those to use. `linked` are the inputs of a link. */
static cl_int run(cl_program program, const char *options, struct lw_request request, struct lw_module *const *linked,
                  const struct codes *codes)
{
    struct lw_buffer constants = {0};
    cl_int status = begin(program, &constants);
    if (status != CL_SUCCESS)
        return status;
    if (constants.failed) {
        finish(program, options, (struct lw_bytes){"", 0}, NULL);
        status = lw_out_of_memory();
    } else {
        request.constants = (struct lw_constant *)constants.data;
        request.constant_count = constants.size / sizeof *request.constants;
        struct lw_response response = ask(request);
        struct lw_module *module = module_of(&response.reply);
        if (module && lw_module_observer)
            lw_module_observer(module, &request, response.reply.dependencies, linked);
        status = take_reply(program, options, &response.reply, module, codes);
        lw_buffer_free(&response.storage);
    }
    lw_buffer_free(&constants);
    return status;
}

/* An executable gets a new module, and with it new variables. */
static cl_int renew_executable(cl_program program, const char *options, const struct lw_binary *binary)
{
    struct lw_buffer constants = {0};
    cl_int status = begin(program, &constants);
    lw_buffer_free(&constants);
    struct lw_reply same = {
        .product = binary->product, .log = {"", 0}, .info = binary->info, .output = binary->bitcode};
    return status == CL_SUCCESS ? take_reply(program, options, &same, module_of(&same), &build_codes) : status;
}

/* The options are for a compiler that has already run. */
static cl_int build_binary(cl_program program, const char *options)
{
    struct lw_module *module = lw_program_module(program);
    struct lw_input input = {.contents = module->binary.bitcode};
    struct lw_request link = {.kind = LW_REQUEST_LINK, .inputs = &input, .input_count = 1};
    cl_int status = lw_module_is_executable(module) ? renew_executable(program, options, &module->binary)
                                                    : run(program, options, link, &module, &build_codes);
    lw_module_release(module);
    return status;
}

/* Fills in the first input. */
static struct lw_request request_for_text(cl_program program, const char *options, struct lw_input *inputs)
{
    inputs[0] = (struct lw_input){.contents = lw_bytes_of(&program->text)};
    enum lw_request_kind kind = program->origin == LW_FROM_IL ? LW_REQUEST_TRANSLATE : LW_REQUEST_COMPILE;
    return (struct lw_request){.kind = kind, .options = options, .inputs = inputs, .input_count = 1};
}

cl_int lw_program_build(cl_program program, const char *options)
{
    if (program->origin == LW_FROM_BINARY)
        return build_binary(program, options);
    struct lw_input input;
    struct lw_request request = request_for_text(program, options, &input);
    request.flags = LW_REQUEST_EXECUTABLE;
    return run(program, options, request, NULL, &build_codes);
}

cl_int lw_program_compile(cl_program program, const char *options, const cl_program *headers,
                          const char *const *header_names, cl_uint header_count)
{
    struct lw_input *inputs = calloc((size_t)header_count + 1, sizeof *inputs);
    if (!inputs)
        return lw_out_of_memory();
    struct lw_request request = request_for_text(program, options, inputs);
    for (cl_uint i = 0; i < header_count && program->origin == LW_FROM_SOURCE; i++)
        inputs[request.input_count++] = (struct lw_input){header_names[i], lw_bytes_of(&headers[i]->text)};
    cl_int status = run(program, options, request, NULL, &compile_codes);
    free(inputs);
    return status;
}

cl_int lw_program_link(cl_program program, const char *options, struct lw_module *const *modules, cl_uint count)
{
    struct lw_input *inputs = calloc(count, sizeof *inputs);
    if (!inputs)
        return lw_out_of_memory();
    for (cl_uint i = 0; i < count; i++)
        inputs[i].contents = modules[i]->binary.bitcode;
    struct lw_request request = {.kind = LW_REQUEST_LINK, .options = options, .inputs = inputs, .input_count = count};
    cl_int status = run(program, options, request, modules, &link_codes);
    free(inputs);
    return status;
}
