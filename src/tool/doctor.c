#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/base/platforms.h"
#include "tool/commands.h"
#include "tool/doctor/bug_report.h"
#include "tool/doctor/drivers.h"
#include "tool/doctor/installation.h"

#include <stdlib.h>

enum { MOST_SECONDS = 3600, MOST_REPAIR_ROUNDS = 3 };

static const struct {
    const char *name;
    enum lw_style style;
} severities[] = {
    [LW_NOTE] = {"note", LW_BOLD},
    [LW_CAUTION] = {"warning", LW_WARNING},
    [LW_TROUBLE] = {"error", LW_BAD},
};

static struct lw_examination examine(const struct lw_site *site, int seconds)
{
    struct lw_examination exam = lw_examination_new(site, seconds);
    lw_examine_host(&exam);
    struct lw_search search = lw_examine_loader(&exam);
    lw_examine_drivers(&exam, &search);
    lw_examine_installation(&exam);
    return exam;
}

static json_object *describe_finding(const struct lw_finding *finding)
{
    json_object *object = lw_json_object();
    lw_json_set_text(object, "id", finding->id);
    lw_json_set_text(object, "severity", severities[finding->severity].name);
    lw_json_set_text(object, "cause", finding->cause);
    lw_json_set_text(object, "fix", finding->fix);
    lw_json_set_flag(object, "fixable", finding->mend != NULL);
    return object;
}

/* One repair may uncover the next fault, so the system is examined again after each round. */
static void repair(struct lw_examination *exam, json_object *fixed)
{
    for (int round = 0; round < MOST_REPAIR_ROUNDS; round++) {
        size_t before = lw_item_count(fixed);
        for (const struct lw_finding *each = exam->findings; each < exam->findings + exam->finding_count; each++)
            if (each->mend && each->mend(exam->site, each->path))
                lw_json_append(fixed, describe_finding(each));
        if (lw_item_count(fixed) == before)
            return;
        struct lw_examination next = examine(exam->site, exam->seconds);
        lw_examination_free(exam);
        *exam = next;
    }
}

static size_t count_problems(const struct lw_examination *exam)
{
    size_t count = 0;
    for (size_t i = 0; i < exam->finding_count; i++)
        count += exam->findings[i].severity != LW_NOTE;
    return count;
}

static json_object *describe(const struct lw_examination *exam, json_object *fixed)
{
    json_object *report = lw_json_object();
    lw_json_set_text(report, "version", LW_VERSION);
    lw_json_set_flag(report, "healthy", count_problems(exam) == 0);
    lw_json_set(report, "facts", json_object_get(exam->facts));
    lw_json_set(report, "variables", json_object_get(exam->variables));
    lw_json_set(report, "drivers", json_object_get(exam->drivers));
    lw_json_set(report, "platforms", json_object_get(exam->platforms));
    json_object *findings = lw_json_set(report, "findings", lw_json_array());
    for (size_t i = 0; i < exam->finding_count; i++)
        lw_json_append(findings, describe_finding(&exam->findings[i]));
    lw_json_set(report, "fixed", json_object_get(fixed));
    return report;
}

static void print_facts(const struct lw_examination *exam)
{
    json_object_object_foreach(exam->facts, topic, fact)
        printf("%-14s %s\n", topic, json_object_get_string(fact));
    json_object_object_foreach(exam->variables, name, value)
        printf("%-14s %s=%s\n", "variable", name, json_object_get_string(value));
    for (size_t i = 0; i < lw_item_count(exam->drivers); i++) {
        json_object *driver = lw_item(exam->drivers, i);
        printf("%-14s %s: %s\n", "driver", lw_text_field(driver, lw_field(driver, "icd") ? "icd" : "library"),
               lw_text_field(driver, "state"));
    }
    for (size_t i = 0; i < lw_item_count(exam->platforms); i++)
        printf("platform %-5zu %s\n", i, lw_text_field(lw_item(exam->platforms, i), "name"));
}

static void print_text(const struct lw_examination *exam, json_object *fixed)
{
    const char *plain = lw_style(stdout, LW_PLAIN), *good = lw_style(stdout, LW_GOOD);
    print_facts(exam);
    for (size_t i = 0; i < lw_item_count(fixed); i++)
        printf("\n%sfixed%s (%s): %s\n", good, plain, lw_text_field(lw_item(fixed, i), "id"),
               lw_text_field(lw_item(fixed, i), "cause"));
    for (const struct lw_finding *each = exam->findings; each < exam->findings + exam->finding_count; each++)
        printf("\n%s%s%s (%s): %s\n  fix: %s\n", lw_style(stdout, severities[each->severity].style),
               severities[each->severity].name, plain, each->id, each->cause, each->fix);
    size_t problems = count_problems(exam);
    if (problems)
        printf("\n%zu problem%s found.\n", problems, lw_plural((long long)problems));
    else
        printf("\n%sNo problems found.%s\n", good, plain);
}

static int write_report(json_object *report, const char *path)
{
    int error = lw_write_bug_report(report, path);
    json_object_put(report);
    if (error)
        return lw_error("cannot write %s: %s", path, strerror(error));
    fflush(stdout);
    fprintf(stderr, "Wrote %s, without user and host names. Look through it before you share it.\n", path);
    return LW_EXIT_OK;
}

static int doctor(const struct lw_arguments *arguments)
{
    const char *timeout = lw_option_value(arguments, "timeout"), *path = lw_option_value(arguments, "report");
    char *end = NULL;
    long seconds = timeout ? strtol(timeout, &end, 10) : LW_LISTING_SECONDS;
    if (seconds < 1 || seconds > MOST_SECONDS || (end && *end))
        return lw_usage_error(arguments->command, "--timeout takes 1 to %d seconds, not '%s'", MOST_SECONDS, timeout);

    struct lw_site site;
    if (!lw_open_site(&site, lw_option_value(arguments, "root")))
        return LW_EXIT_FAILED;
    if (site.root[0]) {
        setenv("OCL_ICD_VENDORS", site.vendors, 1);
        setenv("LANEWISE_RECORD", site.record, 1);
    }
    struct lw_examination exam = examine(&site, (int)seconds);
    json_object *fixed = lw_json_array();
    if (lw_has_option(arguments, "fix"))
        repair(&exam, fixed);
    if (lw_has_option(arguments, "json"))
        lw_json_print(describe(&exam, fixed));
    else
        print_text(&exam, fixed);
    bool failed = path && write_report(describe(&exam, fixed), path) != LW_EXIT_OK;
    failed |= count_problems(&exam) > 0;
    json_object_put(fixed);
    lw_examination_free(&exam);
    return failed ? LW_EXIT_FAILED : LW_EXIT_OK;
}

const struct lw_subcommand lw_doctor_command = {
    .name = "doctor",
    .summary = "find out why OpenCL does not work, and how to fix it",
    .description = "Examines the CPU, the record, the configuration, the loader and its variables, every\n"
                   "driver alone and with the others, the platform order, the compiler and the cache,\n"
                   "and then runs checked kernels. Each finding has a cause and a command that fixes it.\n",
    .exit_codes = "  0    nothing was found, or only notes\n"
                  "  1    an error or a warning remains, or the report cannot be written\n",
    .options =
        (const struct lw_option[]){
            {"fix", NULL, "mend Lanewise's own files; never those of another driver", 0},
            {"report", "FILE", "also write a file for a bug report, without user and host names", 0},
            {"root", "DIRECTORY", "take the .icd files and the record from the system under DIRECTORY", 0},
            {"timeout", "SECONDS", "take a driver as hung after this long (default 10)", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = doctor,
};
