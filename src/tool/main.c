/* The `lanewise` command. */
#include "tool/base/output.h"
#include "tool/commands.h"

#include <errno.h>
#include <string.h>

static const struct lw_subcommand *const commands[] = {
    &lw_selftest_command, &lw_probe_command,   &lw_register_command, &lw_unregister_command, &lw_conflicts_command,
    &lw_run_command,      &lw_devices_command, &lw_trace_command,    &lw_doctor_command,     &lw_check_command,
    &lw_verify_command,   &lw_replay_command,  &lw_profile_command,  &lw_compile_command,    &lw_cache_command,
    &lw_scaling_command,  &lw_warm_command,
};

static void print_overview(FILE *stream)
{
    fputs("Usage: lanewise SUBCOMMAND [ARGUMENT...]\n"
          "       lanewise --help | --version\n\n"
          "Sets up, tests and examines Lanewise, the OpenCL driver for x86-64 CPUs.\n\n"
          "Subcommands:\n",
          stream);
    for (size_t i = 0; i < LW_COUNT(commands); i++)
        fprintf(stream, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'lanewise SUBCOMMAND --help' gives its options and exit codes.\n", stream);
}

static int invoke_named(int argc, char **argv)
{
    for (size_t i = 0; i < LW_COUNT(commands); i++)
        if (strcmp(argv[0], commands[i]->name) == 0)
            return lw_invoke(commands[i], argc, argv);
    lw_error("unknown subcommand '%s'\nTry 'lanewise --help'.", argv[0]);
    return LW_EXIT_USAGE;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return LW_EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("lanewise " LW_VERSION);
        return LW_EXIT_OK;
    }
    if (strcmp(argv[1], "--help") != 0 && strcmp(argv[1], "-h") != 0 && strcmp(argv[1], "help") != 0)
        return invoke_named(argc - 1, argv + 1);
    if (argc > 2)
        return invoke_named(2, (char *[]){argv[2], "--help", NULL});
    print_overview(stdout);
    return LW_EXIT_OK;
}

int main(int argc, char **argv)
{
    int code = dispatch(argc, argv);
    if (fflush(stdout) || ferror(stdout))
        return lw_error("cannot write the output: %s", strerror(errno));
    return code;
}
