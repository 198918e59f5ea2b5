#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/registry/registration.h"

static void print_json(const struct lw_standing *standing)
{
    json_object *report = lw_json_object();
    lw_json_set_text(report, "policy", lw_policy_name(standing->policy.kind));
    lw_json_set_flag(report, "forced", standing->policy.forced);
    lw_json_set_text(report, "icd", standing->entry[0] ? standing->entry : NULL);
    lw_json_set_text(report, "pocl", standing->pocl.visible ? "visible" : standing->pocl.hidden ? "hidden" : "absent");
    lw_json_set_flag(report, "pocl_serves_gpu", standing->pocl.serves_gpu);
    lw_json_set_flag(report, "pocl_leads", standing->pocl_leads);
    lw_json_print(report);
}

/* While Lanewise is not registered the policy is only stored: hiding pocl then would leave no driver. */
static bool change_policy(const struct lw_site *site, struct lw_standing *standing, struct lw_policy policy)
{
    if (policy.kind == LW_EXCLUSIVE && standing->pocl.serves_gpu && !policy.forced) {
        lw_error("pocl serves a GPU, which 'exclusive' would hide. Add --force if you want that.");
        return false;
    }
    standing->policy = policy;
    return lw_write_policy(site, policy) && (!standing->entry[0] || (lw_enrol(site) && lw_publish(site, standing)));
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
    struct lw_standing standing = lw_find_standing(&site);
    if (name && !change_policy(&site, &standing, wanted))
        return LW_EXIT_FAILED;
    (lw_has_option(arguments, "json") ? print_json : lw_print_standing)(&standing);
    return LW_EXIT_OK;
}

const struct lw_subcommand lw_conflicts_command = {
    .name = "conflicts",
    .summary = "show or set what is done about pocl",
    .operands = "[prefer|exclusive|coexist]",
    .most_operands = 1,
    .description = "Shows or sets the lasting policy for pocl, the other CPU driver.\n"
                   "  prefer     put Lanewise ahead of pocl, and hide nothing (the default)\n"
                   "  exclusive  hide pocl, until the policy changes or Lanewise is removed\n"
                   "  coexist    leave the order alone\n",
    .exit_codes = "  0    the policy was shown or set\n"
                  "  1    pocl serves a GPU, or a file cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"force", NULL, "hide pocl even if it serves a GPU", 0},
            {"root", "DIRECTORY", "act on the system under DIRECTORY instead of this one", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = conflicts,
};
