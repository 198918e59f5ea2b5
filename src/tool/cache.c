#include "runtime/build/cache.h"

#include "support/settings.h"
#include "tool/base/output.h"
#include "tool/commands.h"

#include <inttypes.h>
#include <string.h>

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

static void print_json(struct lw_cache_usage usage, uint64_t removed, const char *fault)
{
    json_object *report = lw_json_object();
    lw_json_set_text(report, "directory", lw_cache_directory());
    lw_json_set_number(report, "entries", (int64_t)usage.entries);
    lw_json_set_number(report, "bytes", (int64_t)usage.bytes);
    lw_json_set_number(report, "limit", (int64_t)lw_settings()->cache_size);
    lw_json_set_number(report, "removed", (int64_t)removed);
    lw_json_set_text(report, "fault", fault);
    lw_json_print(report);
}

static int cache(const struct lw_arguments *arguments)
{
    const char *action = arguments->operand_count ? arguments->operands[0] : "show", *directory = lw_cache_directory();
    bool clears = strcmp(action, "clear") == 0;
    if (!clears && strcmp(action, "show") != 0)
        return lw_usage_error(arguments->command, "unknown action '%s'", action);
    lw_warn_of_settings();

    const char *fault = lw_cache_fault(true);
    struct lw_cache_usage before = lw_cache_trim(UINT64_MAX), after = clears ? lw_cache_trim(0) : before;
    if (lw_has_option(arguments, "json"))
        print_json(after, before.entries - after.entries, fault);
    else if (clears)
        printf("Removed %" PRIu64 " entries (%.1f MiB) from %s.\n", before.entries - after.entries,
               mebibytes(before.bytes - after.bytes), directory);
    else
        printf("Directory: %s\nEntries:   %" PRIu64 "\nSize:      %.1f MiB, of at most %.1f MiB\n", directory,
               after.entries, mebibytes(after.bytes), mebibytes(lw_settings()->cache_size));
    if (clears && after.entries > 0)
        return lw_error("%" PRIu64 " entries cannot be removed from %s", after.entries, directory);
    return fault ? lw_error("the cache %s cannot be used: %s", directory, fault) : LW_EXIT_OK;
}

const struct lw_subcommand lw_cache_command = {
    .name = "cache",
    .summary = "show or clear the cache of compiled kernels",
    .operands = "[show|clear]",
    .most_operands = 1,
    .description = "Shows where this user's compiled kernels are kept and how much room they take, or removes\n"
                   "them. Clearing is always safe, even while programs run.\n",
    .exit_codes = "  0    done\n"
                  "  1    the cache cannot be used, or entries cannot be removed\n",
    .options =
        (const struct lw_option[]){
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = cache,
};
