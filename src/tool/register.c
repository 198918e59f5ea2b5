#include "tool/commands.h"
#include "tool/registry/qualification.h"

static int register_driver(const struct lw_arguments *arguments)
{
    struct lw_registration_request request = {
        .root = lw_option_value(arguments, "root"),
        .refresh = lw_has_option(arguments, "refresh"),
        .retest = lw_has_option(arguments, "retest"),
        .dry_run = lw_has_option(arguments, "dry-run"),
    };
    return lw_test_and_register(&request) ? LW_EXIT_OK : LW_EXIT_FAILED;
}

const struct lw_subcommand lw_register_command = {
    .name = "register",
    .summary = "test the driver and make it known to every program",
    .description = "Runs the self-test on the CPU's best variant, steps down until one passes, and records it,\n"
                   "with a measurement of whether the gather instruction beats scalar loads.\n"
                   "Then writes the .icd file in /etc/OpenCL/vendors, under the policy of 'lanewise conflicts'.\n"
                   "The packages run it for you, and it is safe to run again.\n",
    .exit_codes = "  0    the driver is registered, or --refresh had nothing to do\n"
                  "  1    no variant passes, or a file cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"root", "DIRECTORY", "change the system under DIRECTORY instead of this one", 0},
            {"dry-run", NULL, "test, but change nothing", 0},
            {"refresh", NULL, "leave a driver that is switched off, and test only if the CPU has changed", 0},
            {"retest", NULL, "with --refresh, test in any case, as after an upgrade", 0},
            {0},
        },
    .run = register_driver,
};
