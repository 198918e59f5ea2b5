/* Fills the system cache. The command runs first, and its driver leaves the requests that it makes of the compiler.
 * Those for machine code are then made anew for each CPU that is asked for, which this one need not be able to run. */
#include "abi/frame.h"
#include "cpu/host.h"
#include "runtime/build/cache_entries.h"
#include "runtime/build/compiler.h"
#include "runtime/build/helper_file.h"
#include "runtime/build/system_cache.h"
#include "support/files.h"
#include "tool/base/child.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/base/scratch.h"
#include "tool/commands.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A launch's code follows the work-items that a thread gets. No choice holds for less than a fourfold span of them, so
 * these counts stand for all between them. */
static const char *const thread_counts[] = {"1", "4", "16"};

struct warming {
    char *const *command;
    const struct lw_variant *variant; /* NULL for this machine alone */
    unsigned tunings;                 /* a bit for each enum lw_tuning_id */
    bool saw_launch;
};

static bool compile(const struct lw_request *request)
{
    struct lw_response response = {0};
    int error = lw_compile_for_system(request, &response);
    /* A refusal is no failure: programs try what the compiler may refuse. */
    bool is_fault = response.reply.status == LW_STATUS_FAULT;
    if (is_fault)
        lw_error("the compiler failed: %.*s", (int)response.reply.log.size, response.reply.log.data);
    if (error)
        lw_error("cannot write to %s: %s", lw_system_cache_directory(), strerror(error));
    lw_buffer_free(&response.storage);
    return !error && !is_fault;
}

/* Machines of one variant differ in their tuning, in the speed of their gathers, and in what their caches hold. */
static bool compile_for_variant(const struct warming *warming, struct lw_request request)
{
    struct lw_specialization *target = &request.specialization;
    int verdicts = warming->variant->id >= LW_AVX2 ? LW_GATHERS_COUNT : 1;
    bool done = true;
    target->variant = warming->variant->id;
    for (int tuning = 0; tuning < LW_TUNING_COUNT; tuning++) {
        for (int gathers = 0; gathers < verdicts && (warming->tunings >> tuning & 1); gathers++) {
            target->tuning = (uint8_t)tuning;
            target->gathers = (uint8_t)gathers;
            done = done && compile(&request);
            target->flags ^= LW_CODE_STREAMS;
            done = done && compile(&request);
        }
    }
    return done;
}

static bool compile_file(struct warming *warming, const char *path)
{
    struct lw_buffer message = {0};
    struct lw_request request = {0};
    bool done =
        lw_read_file(path, LW_MAX_FRAME_BYTES, &message) == 0 && lw_request_decode(lw_bytes_of(&message), &request);
    bool is_code = request.kind == LW_REQUEST_GENERATE;
    warming->saw_launch |= is_code;
    if (done)
        done = is_code && warming->variant ? compile_for_variant(warming, request) : compile(&request);
    else
        lw_error("the command left a damaged request");
    lw_request_free(&request);
    lw_buffer_free(&message);
    return done;
}

/* Drafts have a dot in their names. */
static bool compile_all(struct warming *warming, const char *requests)
{
    DIR *directory = opendir(requests);
    if (!directory)
        return true;
    char path[PATH_MAX];
    bool done = true;
    for (const struct dirent *file; done && (file = readdir(directory));)
        if (!strchr(file->d_name, '.') && !lw_path(path, "%s/%s", requests, file->d_name))
            done = compile_file(warming, path);
    closedir(directory);
    return done;
}

/* A program's choices may follow the device's width, so it runs on each variant, or on the best that this CPU has. */
static bool run_command(const struct warming *warming, const char *requests, const char *threads)
{
    fflush(NULL);
    pid_t process = fork();
    if (process == 0) {
        lw_choose_own_driver();
        setenv(LW_REQUESTS_VARIABLE, requests, 1);
        setenv("LANEWISE_BACKGROUND", "0", 1);
        if (warming->variant) {
            setenv("LANEWISE_VARIANT", warming->variant->name, 1);
            setenv("LANEWISE_THREADS", threads, 1);
        }
        _exit(lw_execute(warming->command));
    }
    int status;
    bool succeeded = process > 0 && waitpid(process, &status, 0) == process && status == 0;
    if (!succeeded)
        lw_error("%s failed, so its kernels are left out", warming->command[0]);
    return succeeded;
}

static bool warm_variant(struct warming *warming)
{
    char requests[PATH_MAX];
    int error = lw_make_scratch(requests);
    if (error) {
        lw_error("cannot make %s: %s", requests, strerror(error));
        return false;
    }
    bool done = true;
    for (size_t i = 0; i < (warming->variant ? LW_COUNT(thread_counts) : 1) && done; i++)
        done = run_command(warming, requests, thread_counts[i]);
    done = done && compile_all(warming, requests);
    lw_remove_scratch(requests);
    return done;
}

static const char *variant_name(int id)
{
    return lw_variants[id].name;
}

static const char *tuning_name(int id)
{
    return lw_tuning_names[id];
}

/* Sets a bit for each name in the option's lists. Returns false after a message. */
static bool read_names(const struct lw_arguments *arguments, const char *option, const char *(*name_of)(int), int count,
                       unsigned *chosen)
{
    for (int i = 0; i < arguments->given_count; i++) {
        if (strcmp(arguments->given[i].option->name, option) != 0)
            continue;
        char names[PATH_MAX];
        lw_path(names, "%s", arguments->given[i].value);
        for (char *rest = names, *name; (name = strsep(&rest, ","));) {
            unsigned named = 0;
            for (int id = 0; id < count; id++)
                named |= (unsigned)(strcasecmp(name, name_of(id)) == 0 || strcasecmp(name, "all") == 0) << id;
            if (!named) {
                lw_usage_error(arguments->command, "there is no %s '%s'", option, name);
                return false;
            }
            *chosen |= named;
        }
    }
    return true;
}

static const char *open_cache(void)
{
    const char *directory = lw_system_cache_directory();
    mode_t mask = umask(022);
    int error = *directory ? lw_make_directories(directory, 0755) : 0;
    umask(mask);
    if (!error && *directory && access(directory, W_OK) != 0)
        error = errno;
    if (error)
        return error == EACCES ? "Permission denied (run it with sudo)" : strerror(error);
    return lw_system_cache_fault();
}

static int warm(const struct lw_arguments *arguments)
{
    struct warming warming = {.command = arguments->operands};
    unsigned variants = 0;
    if (!read_names(arguments, "variant", variant_name, LW_VARIANT_COUNT, &variants) ||
        !read_names(arguments, "tuning", tuning_name, LW_TUNING_COUNT, &warming.tunings))
        return LW_EXIT_USAGE;
    if (warming.tunings && !variants)
        return lw_usage_error(arguments->command, "--tuning goes only with --variant");
    warming.tunings = warming.tunings ? warming.tunings : ~0u;
    lw_warn_of_settings();
    lw_use_helper(lw_layout()->helper);
    const char *fault = open_cache();
    if (fault)
        return lw_error("the system cache %s cannot be filled: %s", lw_system_cache_directory(), fault);

    bool done = variants || warm_variant(&warming);
    for (int id = 0; id < LW_VARIANT_COUNT && done; id++) {
        warming.variant = &lw_variants[id];
        done = !(variants >> id & 1) || warm_variant(&warming);
    }
    if (!done)
        return LW_EXIT_FAILED;
    if (!warming.saw_launch)
        return lw_error("%s launched no kernel on Lanewise", warming.command[0]);
    struct lw_cache_usage usage = lw_trim_entries(lw_system_cache_directory(), UINT64_MAX);
    printf("%s now holds %" PRIu64 " entries (%.1f MiB).\n", lw_system_cache_directory(), usage.entries,
           (double)usage.bytes / (1 << 20));
    return LW_EXIT_OK;
}

const struct lw_subcommand lw_warm_command = {
    .name = "warm",
    .summary = "compile a program's kernels into the cache for all users",
    .operands = "-- COMMAND [ARGUMENT...]",
    .least_operands = 1,
    .most_operands = LW_ANY_NUMBER,
    .takes_command = true,
    .description = "Runs COMMAND on Lanewise, and adds the kernels that it launched to the system cache, which\n"
                   "every user can read. They are compiled for this machine, or for all CPUs of the given\n"
                   "variants; COMMAND then runs 3 times for each. It takes root, unless the cache is your own.\n",
    .exit_codes = "  0    the kernels are in the cache\n"
                  "  1    COMMAND or the compiler failed, no kernel ran, or the cache cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"variant", "NAME,...", "sse2, ssse3, sse4.2, avx, avx2, avx512 or all", 0},
            {"tuning", "NAME,...", "only for these of generic, atom, core, xeon, zen and zen5", 0},
            {0},
        },
    .run = warm,
};
