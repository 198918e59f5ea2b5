#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/diagnostics/replay/program.h"
#include "tool/diagnostics/replay/report.h"
#include "tool/diagnostics/replay/session.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_REPEATS = 1000000 };

struct replay {
    const struct lw_arguments *arguments;
    struct lw_session session;
    unsigned long launch, device;
    uint64_t *numbers; /* owned; of the chosen launches, ended by 0 */
};

static char last_words[1024];

/* The handler is gone once it has run, so the fault comes again and ends the tool. */
static void on_crash(int number)
{
    (void)number;
    if (write(STDERR_FILENO, last_words, strlen(last_words)) < 0)
        last_words[0] = '\0';
}

static void watch_for_crash(const struct lw_launch_file *file)
{
    static const int faults[] = {SIGSEGV, SIGBUS};
    const char *caveat = file->launch.caveat;
    snprintf(last_words, sizeof last_words,
             "lanewise: launch %llu of kernel %.200s crashed%s%.400s. Try 'lanewise check -- lanewise replay ...'.\n",
             (unsigned long long)file->number, file->launch.kernel, *caveat ? "; " : "", caveat);
    for (size_t i = 0; i < LW_COUNT(faults); i++)
        sigaction(faults[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = SA_RESETHAND}, NULL);
}

static bool read_number(const struct lw_arguments *arguments, const char *name, unsigned long least, unsigned long most,
                        unsigned long *number)
{
    const char *text = lw_option_value(arguments, name);
    if (!text)
        return true;
    char *end;
    *number = strtoul(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && *number >= least && *number <= most)
        return true;
    lw_usage_error(arguments->command, "--%s takes a number from %lu to %lu, not '%s'", name, least, most, text);
    return false;
}

static bool read_options(struct replay *replay)
{
    const struct lw_arguments *arguments = replay->arguments;
    const char *tolerance = lw_option_value(arguments, "tolerance");
    char *end = "";
    replay->session.tolerance = tolerance ? strtod(tolerance, &end) : 0;
    if (tolerance && (*end || !(replay->session.tolerance > 0))) {
        lw_usage_error(arguments->command, "--tolerance takes a positive number such as 1e-4, not '%s'", tolerance);
        return false;
    }
    return read_number(arguments, "launch", 1, UINT32_MAX, &replay->launch) &&
           read_number(arguments, "device", 0, UINT8_MAX, &replay->device) &&
           read_number(arguments, "repeat", 1, MOST_REPEATS, &replay->session.repeats);
}

static bool is_chosen(const struct lw_arguments *arguments, const char *kernel)
{
    for (int i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, "kernel") == 0 && strcmp(arguments->given[i].value, kernel) == 0)
            return true;
    return !lw_has_option(arguments, "kernel");
}

/* Reads every record, so that a damaged one is named before any has run. */
static bool choose_launches(struct replay *replay)
{
    uint64_t *kept = replay->numbers = lw_list_launches(replay->session.directory);
    bool is_sound = kept;
    for (const uint64_t *number = kept; is_sound && *number; number++) {
        if (replay->launch && replay->launch != *number)
            continue;
        struct lw_launch_file file;
        is_sound = lw_read_launch(replay->session.directory, *number, &file);
        if (is_sound && is_chosen(replay->arguments, file.launch.kernel))
            *kept++ = *number;
        lw_launch_file_free(&file);
    }
    if (!is_sound)
        return false;
    *kept = 0;
    if (kept == replay->numbers)
        lw_error("%s holds no such launch", replay->session.directory);
    return kept > replay->numbers;
}

static bool print_program(const struct replay *replay, const struct lw_launch_file *file, json_object *seen)
{
    char key[40];
    const uint64_t *hash = file->launch.program.words;
    snprintf(key, sizeof key, "%llx-%llx", (unsigned long long)hash[0], (unsigned long long)hash[1]);
    if (lw_field(seen, key))
        return true;
    lw_json_set_flag(seen, key, true);
    struct lw_program_file program;
    bool is_sound = lw_read_program(replay->session.directory, file->launch.program, &program);
    if (is_sound) {
        printf("// the program of launch %llu, kernel %s\n", (unsigned long long)file->number, file->launch.kernel);
        lw_print_steps(stdout, &program.steps);
    }
    lw_program_file_free(&program);
    return is_sound;
}

static bool print_sources(const struct replay *replay)
{
    json_object *seen = lw_json_object();
    bool is_sound = true;
    for (const uint64_t *number = replay->numbers; is_sound && *number; number++) {
        struct lw_launch_file file;
        is_sound = lw_read_launch(replay->session.directory, *number, &file) && print_program(replay, &file, seen);
        lw_launch_file_free(&file);
    }
    json_object_put(seen);
    return is_sound;
}

static bool replay_launch(struct replay *replay, uint64_t number, json_object *outcome)
{
    struct lw_launch_file file;
    bool is_sound = lw_read_launch(replay->session.directory, number, &file);
    if (is_sound) {
        watch_for_crash(&file);
        is_sound = lw_replay_launch(&replay->session, &file, outcome);
        last_words[0] = '\0';
    }
    lw_launch_file_free(&file);
    return is_sound;
}

/* False if the capture is damaged. */
static bool replay_launches(struct replay *replay, json_object *report, bool as_json)
{
    json_object *launches = lw_json_set(report, "launches", lw_json_array()), *kernels = lw_json_object();
    bool is_sound = true, agrees = true;
    for (const uint64_t *number = replay->numbers; is_sound && *number; number++) {
        json_object *outcome = lw_json_append(launches, lw_json_object());
        is_sound = replay_launch(replay, *number, outcome);
        if (is_sound && lw_count_outcome(kernels, outcome) && !as_json)
            lw_print_outcome(outcome);
        agrees &= !lw_field_is(outcome, "result", "different") && !lw_field_is(outcome, "result", "failed");
    }
    lw_json_set(report, "kernels", lw_json_values(kernels));
    lw_json_set_flag(report, "success", agrees);
    json_object_put(kernels);
    return is_sound;
}

static bool replay_and_report(struct replay *replay)
{
    struct lw_replay_device *device = &replay->session.device;
    bool as_json = lw_has_option(replay->arguments, "json");
    /* What kernels and drivers print must not spoil the JSON. */
    int output = as_json ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    if (output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    json_object *report = lw_json_object();
    bool is_done = lw_open_device(device, lw_option_value(replay->arguments, "platform"), replay->device);
    lw_json_set_text(report, "platform", device->platform_name);
    lw_json_set_text(report, "device", device->name);
    is_done = is_done && replay_launches(replay, report, as_json);
    lw_session_free(&replay->session);
    if (output >= 0) {
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
        close(output);
    }
    if (is_done && as_json)
        lw_json_print(json_object_get(report));
    else if (is_done)
        lw_print_totals(report);
    bool agrees = is_done && lw_number_field(report, "success");
    json_object_put(report);
    return agrees;
}

static int run(const struct lw_arguments *arguments)
{
    struct replay replay = {.arguments = arguments, .session = {.directory = arguments->operands[0], .repeats = 1}};
    if (!read_options(&replay))
        return LW_EXIT_USAGE;
    bool is_done = choose_launches(&replay) &&
                   (lw_has_option(arguments, "sources") ? print_sources(&replay) : replay_and_report(&replay));
    free(replay.numbers);
    return is_done ? LW_EXIT_OK : LW_EXIT_FAILED;
}

const struct lw_subcommand lw_replay_command = {
    .name = "replay",
    .summary = "run captured launches again, on any platform",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Runs the launches that 'trace --capture' or 'verify --capture' saved in DIR, each on the\n"
                   "memory that it had, and compares results and times with those of the capture.\n"
                   "check, verify and profile take it as their COMMAND. A capture is a program, which can do\n"
                   "all that you can: replay only those that you trust.\n",
    .exit_codes = "  0    all results are the same, or differ only in rounding\n"
                  "  1    a result differs, a launch cannot be replayed, or the capture is damaged\n",
    .options =
        (const struct lw_option[]){
            {"platform", "NAME", "use this platform, by a part of its name or its number in 'lanewise devices'", 0},
            {"device", "NUMBER", "use this device of the platform (default: 0)", 0},
            {"kernel", "NAME", "replay only this kernel; may be repeated", 0},
            {"launch", "NUMBER", "replay only this launch", 0},
            {"repeat", "COUNT", "run each launch so many times, and take its best time", 0},
            {"tolerance", "FRACTION", "allow floating-point errors up to this part of the largest value", 0},
            {"sources", NULL, "run nothing, and print the options, sources and headers", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = run,
};
