#include "tool/doctor/installation.h"

#include "cpu/host.h"
#include "runtime/base/thread.h"
#include "runtime/build/cache.h"
#include "runtime/build/compiler.h"
#include "runtime/build/helper_file.h"
#include "runtime/build/system_cache.h"
#include "support/files.h"
#include "support/settings.h"
#include "tool/base/child.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/doctor/foreign.h"
#include "tool/doctor/mend.h"
#include "tool/registry/dpkg.h"
#include "tool/registry/registration.h"
#include "tool/selftest/selftest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COMPILER_SECONDS = 300 };

static int without_last_newline(const struct lw_buffer *text)
{
    return (int)text->size - (text->size > 0 && text->data[text->size - 1] == '\n');
}

/* lw_host() has read the record once and for all, and a repair may have replaced it since. */
static const struct lw_variant *examine_record(struct lw_examination *exam, const struct lw_cpu *cpu)
{
    static const char *const states[] = {[LW_RECORD_ABSENT] = "absent, so the CPU's features decide",
                                         [LW_RECORD_DAMAGED] = "damaged",
                                         [LW_RECORD_OTHER_CPU] = "from another CPU",
                                         [LW_RECORD_MATCHES] = "matches this CPU"};
    const char *path = lw_settings()->record;
    const char *fix = strcmp(path, exam->site->record) == 0 ? LW_ADVICE_TO_REGISTER : "{sudo}mv % %.old";
    struct lw_record record;
    enum lw_record_state state = lw_read_record(path, cpu, &record);
    lw_state_fact(exam, "record", "%s: %s", path, states[state]);
    if (state == LW_RECORD_DAMAGED)
        lw_offer(lw_find(exam, LW_CAUTION, "record-damaged", "%s cannot be read as a record, so the driver ignores it.",
                         path),
                 fix, path, lw_mend_record);
    if (state == LW_RECORD_OTHER_CPU)
        lw_offer(lw_find(exam, LW_CAUTION, "record-other-cpu",
                         "%s was made on another CPU (%s). The driver ignores "
                         "it, and uses a variant that has not been tested on this one (%s).",
                         path, record.signature, cpu->signature),
                 fix, path, lw_mend_record);
    return state == LW_RECORD_MATCHES ? record.variant : NULL;
}

static void examine_configuration(struct lw_examination *exam)
{
    const char *path = lw_config_path();
    lw_state_fact(exam, "configuration", "%s%s", path, access(path, F_OK) == 0 ? "" : ": absent, so the defaults hold");
    char *problems = lw_need(strdup(lw_buffer_text(&lw_settings()->problems)));
    for (char *rest = problems, *line; (line = strtok_r(rest, "\n", &rest));) {
        struct lw_finding *finding = lw_find(exam, LW_CAUTION, "bad-setting", "This is ignored: %s", line);
        bool is_in_file = strncmp(line, path, strlen(path)) == 0;
        line[strcspn(line, ":=")] = '\0';
        lw_advise(finding,
                  !is_in_file           ? "unset %"
                  : lw_takes_root(path) ? "sudoedit %"
                                        : "${EDITOR:-vi} %",
                  is_in_file ? path : line);
    }
    free(problems);
}

void lw_examine_host(struct lw_examination *exam)
{
    static const char *const reasons[] = {[LW_CHOSEN_BY_CPU] = "the best that the CPU can run",
                                          [LW_CHOSEN_BY_RECORD] = "the best that passed the self-test",
                                          [LW_CHOSEN_BY_SETTING] = "as the setting 'variant' asks"};
    const struct lw_host *host = lw_host();
    lw_state_fact(exam, "cpu", "%s, %u usable core%s", host->cpu.brand, host->cores, lw_plural(host->cores));
    lw_state_fact(exam, "variant", "%s, %s", host->variant->name, reasons[host->chosen_by]);
    const struct lw_variant *recorded = examine_record(exam, &host->cpu);
    if (recorded && host->cpu.best && recorded->id < host->cpu.best->id)
        lw_advise(lw_find(exam, LW_NOTE, "variant-lowered",
                          "The CPU can run %s, but no variant above %s passed the "
                          "self-test when Lanewise was registered.",
                          host->cpu.best->name, recorded->name),
                  LW_ADVICE_TO_REGISTER, NULL);
    examine_configuration(exam);
    lw_examine_foreign_variables(exam);
}

static const char *cache_fault(void)
{
    const char *fault = lw_cache_fault(true);
    if (fault)
        return fault;
    char path[PATH_MAX];
    int error = lw_path(path, "%s/trial", lw_cache_directory());
    if (!error)
        error = lw_replace_file(path, path, strlen(path), S_IRUSR);
    unlink(path);
    return error ? strerror(error) : NULL;
}

static void examine_cache(struct lw_examination *exam)
{
    const char *directory = lw_cache_directory(), *fault = lw_settings()->cache_size ? cache_fault() : NULL;
    lw_state_fact(exam, "cache", "%s%s", directory, fault ? ": unusable" : lw_settings()->cache_size ? "" : ": off");
    if (!fault)
        return;
    struct lw_finding *finding = lw_find(exam, LW_CAUTION, "cache-unusable",
                                         "Every program compiles its kernels at "
                                         "every start, because the cache %s cannot be used: %s",
                                         directory, fault);
    struct stat status;
    if (lstat(directory, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        (status.st_mode & ALLPERMS) != S_IRWXU)
        lw_offer(finding, "chmod 700 %", directory, lw_mend_cache);
    else
        lw_advise(finding, "export LANEWISE_CACHE_DIR=$(mktemp -d)  # or any other directory of your own", NULL);
}

static void examine_system_cache(struct lw_examination *exam)
{
    const char *directory = lw_system_cache_directory(), *fault = lw_system_cache_fault();
    if (access(directory, F_OK) == 0)
        lw_state_fact(exam, "system cache", "%s%s%s", directory, fault ? ": ignored, since " : "", fault ? fault : "");
}

static int ask_compiler(const void *context, FILE *report)
{
    (void)context;
    /* A source that tells the time is never cached, so the cache cannot answer in the compiler's place. */
    static const char source[] = "constant char now[] = __TIME__;";
    struct lw_response response =
        lw_ask_compiler((struct lw_request){.kind = LW_REQUEST_COMPILE,
                                            .inputs = &(struct lw_input){.contents = {source, strlen(source)}},
                                            .input_count = 1});
    fwrite(response.reply.log.data, 1, response.reply.log.size, report);
    return response.reply.status != LW_STATUS_OK;
}

static void advise_on_compiler(struct lw_finding *finding, const char *helper)
{
    struct lw_owner owner = lw_dpkg_owner(finding->site, helper);
    if (strstr(finding->cause, "(ulimit -"))
        lw_advise(finding, "ulimit -v \"$(ulimit -Hv)\" -d \"$(ulimit -Hd)\"", NULL);
    else if (owner.ownership == LW_OWNED)
        lw_advise(finding, "sudo apt reinstall %", owner.package);
    else
        lw_advise(finding, "# install Lanewise in % again, in the way that it came", lw_layout()->prefix);
}

static bool examine_compiler(struct lw_examination *exam)
{
    const char *helper = lw_layout()->helper;
    lw_use_helper(helper);
    struct lw_child child = lw_run_child(ask_compiler, NULL, COMPILER_SECONDS);
    bool works = lw_child_succeeded(&child);
    lw_state_fact(exam, "compiler", "%s: %s", helper, works ? "answers" : "broken");
    if (!works) {
        if (child.report.size == 0)
            lw_describe_end(&child, &child.report);
        advise_on_compiler(lw_find(exam, LW_TROUBLE, "compiler-broken", "No kernel can be built: %.*s",
                                   without_last_newline(&child.report), lw_buffer_text(&child.report)),
                           helper);
    }
    lw_child_free(&child);
    return works;
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

static int start_workers(const void *context, FILE *report)
{
    (void)context;
    for (unsigned started = 0; started < lw_host()->threads; started++) {
        int error = lw_thread_start(idle, NULL);
        if (error)
            return fprintf(report, "only %u of %u start: %s", started, lw_host()->threads, strerror(error)) > 0;
    }
    return 0;
}

static void examine_workers(struct lw_examination *exam)
{
    struct lw_child child = lw_run_child(start_workers, NULL, exam->seconds);
    bool all_start = lw_child_succeeded(&child);
    if (all_start)
        lw_buffer_printf(&child.report, "%u started", lw_host()->threads);
    else if (child.report.size == 0)
        lw_describe_end(&child, &child.report);
    lw_state_fact(exam, "workers", "%s", lw_buffer_text(&child.report));
    if (!all_start)
        lw_advise(lw_find(exam, LW_CAUTION, "workers-fail",
                          "Kernels run on fewer cores than they could, or in the application's thread. Of the worker "
                          "threads, %s. Each counts against ulimit -u and the cgroup's pids.max, takes 8 MiB of "
                          "ulimit -v, and needs a sandbox that allows clone3.",
                          lw_buffer_text(&child.report)),
                  "ulimit -u \"$(ulimit -Hu)\" -v \"$(ulimit -Hv)\"  # or lower LANEWISE_THREADS", NULL);
    lw_child_free(&child);
}

/* The record lowers the variant for all users, but only registration writes it, and only of a driver that is on. */
static void advise_on_kernels(struct lw_finding *finding, const struct lw_variant *failed)
{
    const struct lw_site *site = finding->site;
    struct lw_buffer fault = {0};
    const struct lw_variant *lower = lw_best_passing_variant((int)failed->id - 1, &fault);
    lw_buffer_free(&fault);
    bool follows_record =
        lw_host()->chosen_by != LW_CHOSEN_BY_SETTING && strcmp(lw_settings()->record, site->record) == 0;
    if (!lower)
        lw_advise(finding, "{lanewise} doctor{root} --report lanewise-report.json  # please send this file", NULL);
    else if (follows_record && lw_is_fit_to_register(site) && lw_is_enrolled(site) && !lw_is_switched_off(site))
        lw_advise(finding, LW_ADVICE_TO_REGISTER "  # steps down to %, which passes; please also report this",
                  lower->name);
    else
        lw_advise(finding, "export LANEWISE_VARIANT=%  # which passes; please also report this", lower->name);
}

static void examine_kernels(struct lw_examination *exam)
{
    struct lw_selftest test = lw_selftest(lw_host()->variant);
    int passed = 0;
    for (int i = 0; i < LW_CHECK_COUNT; i++)
        passed += test.checks[i].passed;
    lw_state_fact(exam, "kernels", "%d of %d gave the right results", passed, LW_CHECK_COUNT);
    if (!test.passed)
        advise_on_kernels(lw_find(exam, LW_TROUBLE, "kernels-fail", "The self-test fails on %s: %.*s",
                                  test.variant->name, without_last_newline(&test.fault), lw_buffer_text(&test.fault)),
                          test.variant);
    lw_buffer_free(&test.fault);
}

void lw_examine_installation(struct lw_examination *exam)
{
    examine_cache(exam);
    examine_system_cache(exam);
    examine_workers(exam);
    if (!examine_compiler(exam))
        return;
    examine_kernels(exam);
}
