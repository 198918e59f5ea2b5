#include "tool/commands.h"
#include "tool/registry/registration.h"

#include <stdio.h>

static int unregister_driver(const struct lw_arguments *arguments)
{
    struct lw_site site;
    if (!lw_open_site(&site, lw_option_value(arguments, "root")))
        return LW_EXIT_FAILED;
    if (lw_has_option(arguments, "dry-run")) {
        printf("Would remove %s and our .icd file in %s, and bring back a hidden pocl. Nothing was changed.\n",
               site.record, site.vendors);
        return LW_EXIT_OK;
    }
    if ((lw_is_enrolled(&site) && !lw_enrol(&site)) || !lw_withdraw(&site))
        return LW_EXIT_FAILED;
    puts("Lanewise is no longer registered.");
    return LW_EXIT_OK;
}

const struct lw_subcommand lw_unregister_command = {
    .name = "unregister",
    .summary = "undo 'register'",
    .description = "Removes the .icd file and the record, and brings back a hidden pocl.\n"
                   "Upgrades leave it so. The policy is remembered for the next 'register'.\n",
    .exit_codes = "  0    the driver is not registered\n"
                  "  1    a file cannot be removed\n",
    .options =
        (const struct lw_option[]){
            {"root", "DIRECTORY", "change the system under DIRECTORY instead of this one", 0},
            {"dry-run", NULL, "change nothing", 0},
            {0},
        },
    .run = unregister_driver,
};
