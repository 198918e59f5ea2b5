#include "tool/base/child.h"
#include "tool/commands.h"

static int run(const struct lw_arguments *arguments)
{
    lw_prepare_command(arguments);
    return lw_execute(arguments->operands);
}

const struct lw_subcommand lw_run_command = {
    .name = "run",
    .summary = "run a program on Lanewise alone",
    .operands = "-- COMMAND [ARGUMENT...]",
    .least_operands = 1,
    .most_operands = LW_ANY_NUMBER,
    .takes_command = true,
    .description = "Runs COMMAND with Lanewise as its only OpenCL platform, registered or not.\n"
                   "Other programs are not affected.\n",
    .exit_codes = "  *    that of COMMAND\n"
                  "  126  COMMAND cannot be executed\n"
                  "  127  COMMAND was not found\n",
    .options = (const struct lw_option[]){LW_AS_GPU_OPTION, {0}},
    .run = run,
};
