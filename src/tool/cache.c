#include "runtime/build/cache_entries.h"
#include "runtime/build/system_cache.h"
#include "support/settings.h"
#include "tool/base/output.h"
#include "tool/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

struct shelf {
    const char *directory, *fault;
    uint64_t limit; /* 0 for the system's, which has none */
    struct lw_cache_usage before, after;
};

static const char *entries(uint64_t count)
{
    return count == 1 ? "entry" : "entries";
}

static void print_json(const struct shelf *shelf)
{
    json_object *report = lw_json_object();
    lw_json_set_text(report, "directory", shelf->directory);
    lw_json_set_number(report, "entries", (int64_t)shelf->after.entries);
    lw_json_set_number(report, "bytes", (int64_t)shelf->after.bytes);
    lw_json_set_number(report, "limit", (int64_t)shelf->limit);
    lw_json_set_number(report, "removed", (int64_t)(shelf->before.entries - shelf->after.entries));
    lw_json_set_text(report, "fault", shelf->fault);
    lw_json_print(report);
}

static void print_usage(const struct shelf *shelf)
{
    printf("Directory: %s\nEntries:   %" PRIu64 "\nSize:      %.1f MiB", shelf->directory, shelf->after.entries,
           mebibytes(shelf->after.bytes));
    if (shelf->limit)
        printf(", of at most %.1f MiB", mebibytes(shelf->limit));
    putchar('\n');
}

static void print_removal(const struct shelf *shelf)
{
    uint64_t removed = shelf->before.entries - shelf->after.entries;
    printf("Removed %" PRIu64 " %s (%.1f MiB) from %s.\n", removed, entries(removed),
           mebibytes(shelf->before.bytes - shelf->after.bytes), shelf->directory);
}

/* A system cache that nobody has filled is merely empty. */
static struct shelf system_shelf(void)
{
    const char *directory = lw_system_cache_directory();
    bool is_unfilled = *directory && access(directory, F_OK) != 0 && errno == ENOENT;
    return (struct shelf){.directory = directory, .fault = is_unfilled ? NULL : lw_system_cache_fault()};
}

static struct shelf own_shelf(void)
{
    return (struct shelf){
        .directory = lw_cache_directory(), .fault = lw_cache_fault(true), .limit = lw_settings()->cache_size};
}

static int cache(const struct lw_arguments *arguments)
{
    const char *action = arguments->operand_count ? arguments->operands[0] : "show";
    bool clears = strcmp(action, "clear") == 0;
    if (!clears && strcmp(action, "show") != 0)
        return lw_usage_error(arguments->command, "unknown action '%s'", action);
    lw_warn_of_settings();

    struct shelf shelf = lw_has_option(arguments, "system") ? system_shelf() : own_shelf();
    shelf.before = lw_trim_entries(shelf.directory, UINT64_MAX);
    shelf.after = clears ? lw_trim_entries(shelf.directory, 0) : shelf.before;
    (lw_has_option(arguments, "json") ? print_json : clears ? print_removal : print_usage)(&shelf);
    if (clears && shelf.after.entries > 0)
        return lw_error("%" PRIu64 " %s cannot be removed from %s", shelf.after.entries, entries(shelf.after.entries),
                        shelf.directory);
    return shelf.fault ? lw_error("the cache %s cannot be used: %s", shelf.directory, shelf.fault) : LW_EXIT_OK;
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
            {"system", NULL, "take the cache for all users, which 'lanewise warm' fills", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = cache,
};
