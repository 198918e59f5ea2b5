#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/registry/hiding.h"
#include "tool/registry/registration.h"

#include <unistd.h>

static void print_json(const struct lw_standing *standing)
{
    json_object *report = lw_json_object();
    lw_json_set_text(report, "policy", lw_policy_name(standing->policy.kind));
    lw_json_set_flag(report, "forced", standing->policy.forced);
    lw_json_set_text(report, "icd", standing->entry[0] ? standing->entry : NULL);
    lw_json_set_text(report, "pocl",
                     !standing->pocl.is_installed ? "absent"
                     : standing->pocl.visible     ? "visible"
                                                  : "hidden");
    lw_json_set_flag(report, "pocl_serves_gpu", standing->pocl.serves_gpu);
    lw_json_set_flag(report, "pocl_leads", standing->pocl_leads);
    lw_json_print(report);
}

/* While Lanewise is not registered nothing more is hidden, since that would leave no driver. */
static bool change_policy(const struct lw_site *site, struct lw_standing *standing, struct lw_policy policy)
{
    if (policy.kind == LW_EXCLUSIVE && standing->pocl.serves_gpu && !policy.forced) {
        lw_error("pocl serves a GPU, which 'exclusive' would hide. Add --force if you want that.");
        return false;
    }
    standing->policy = policy;
    if (!lw_write_policy(site, policy))
        return false;
    if (standing->entry[0])
        return lw_enrol(site) && lw_publish(site, standing);
    /* Lanewise may have been switched off while it was hiding pocl. */
    bool done =
        policy.kind == LW_EXCLUSIVE || !standing->pocl.hidden || (lw_follow_pocl(site) && lw_restore_pocl(site));
    lw_locate_pocl(site, &standing->pocl);
    return done;
}

/* A conda environment's loader reads a directory of its own, in which the package has put our .icd file. */
static bool enter_environment(struct lw_site *site)
{
    char entry[PATH_MAX], metadata[PATH_MAX];
    lw_path(entry, "%s" LW_SYSTEM_VENDORS "/lanewise.icd", lw_layout()->prefix);
    lw_path(metadata, "%s/conda-meta", lw_layout()->prefix);
    return !site->root[0] && access(entry, F_OK) == 0 && access(metadata, F_OK) == 0 &&
           !lw_path(site->vendors, "%s" LW_SYSTEM_VENDORS, lw_layout()->prefix);
}

static void print_environment(const struct lw_standing *standing)
{
    printf("This conda environment's programs find Lanewise through %s, and no policy applies.\n", standing->entry);
    if (!standing->pocl.is_installed)
        puts("The environment has no pocl.");
    else
        puts(standing->pocl_leads ? "pocl comes before Lanewise. For one program: lanewise run -- COMMAND"
                                  : "Lanewise comes before pocl.");
}

static int conflicts(const struct lw_arguments *arguments)
{
    const char *name = arguments->operands[0];
    struct lw_policy wanted = {LW_PREFER, lw_has_option(arguments, "force")};
    if (name && !lw_policy_named(name, &wanted.kind))
        return lw_usage_error(arguments->command, "'%s' is none of prefer, exclusive and coexist", name);
    if (wanted.forced && wanted.kind != LW_EXCLUSIVE)
        return lw_usage_error(arguments->command, "--force goes only with 'exclusive'");
    struct lw_site site;
    if (!lw_open_site(&site, lw_option_value(arguments, "root")))
        return LW_EXIT_FAILED;
    bool is_in_conda = enter_environment(&site);
    if (is_in_conda && name)
        return lw_error(
            "no policy applies in a conda environment. Remove pocl from it, or use 'lanewise run -- COMMAND'.");
    struct lw_standing standing = lw_find_standing(&site);
    if (name && !change_policy(&site, &standing, wanted))
        return LW_EXIT_FAILED;
    (lw_has_option(arguments, "json") ? print_json : is_in_conda ? print_environment : lw_print_standing)(&standing);
    return LW_EXIT_OK;
}

const struct lw_subcommand lw_conflicts_command = {
    .name = "conflicts",
    .summary = "show or set what is done about pocl",
    .operands = "[prefer|exclusive|coexist]",
    .most_operands = 1,
    .description = "Shows or sets the lasting policy for pocl, the other CPU driver.\n"
                   "  prefer     put Lanewise ahead of pocl, and hide nothing (the default)\n"
                   "  exclusive  hide pocl from 64-bit programs, until the policy changes or Lanewise is removed\n"
                   "  coexist    leave the order alone\n",
    .exit_codes = "  0    the policy was shown or set\n"
                  "  1    pocl serves a GPU, this is a conda environment, or a file cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"force", NULL, "hide pocl even if it serves a GPU", 0},
            {"root", "DIRECTORY", "act on the system under DIRECTORY instead of this one", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = conflicts,
};
