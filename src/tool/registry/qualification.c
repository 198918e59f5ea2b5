#include "tool/registry/qualification.h"

#include "cpu/gathers.h"
#include "cpu/record.h"
#include "support/files.h"
#include "support/settings.h"
#include "tool/base/output.h"
#include "tool/registry/hiding.h"
#include "tool/registry/registration.h"
#include "tool/selftest/selftest.h"

#include <errno.h>
#include <unistd.h>

/* Tests the driver and says how it went. Returns false if it is known not to work. `*passed` stays NULL in a chroot
 * that is too bare to run kernels: the system that boots from it will test for itself. */
static bool test_driver(const struct lw_cpu *cpu, const struct lw_variant **passed)
{
    struct lw_buffer fault = {0};
    *passed = lw_best_passing_variant(cpu->best ? (int)cpu->best->id : LW_SSE2, &fault);
    bool is_bare = access("/proc/self", F_OK) != 0;
    if (*passed && fault.size)
        printf("%s: variant %s passed the self-test. Higher ones failed; see 'lanewise selftest --all'.\n", cpu->brand,
               (*passed)->name);
    else if (*passed)
        printf("%s: variant %s passed the self-test.\n", cpu->brand, (*passed)->name);
    else if (is_bare)
        printf("%s: the self-test cannot run without /proc, and is left for the next boot.\n", cpu->brand);
    else
        lw_error("no variant passes the self-test on %s, so Lanewise is not registered:\n%s"
                 "'lanewise doctor' looks for the cause.",
                 cpu->brand, lw_buffer_text(&fault));
    lw_buffer_free(&fault);
    return *passed || is_bare;
}

static bool write_record(const struct lw_site *site, const struct lw_cpu *cpu, const struct lw_variant *variant,
                         enum lw_gathers gathers)
{
    if (!variant) {
        unlink(site->record);
        return true;
    }
    struct lw_buffer text = {0};
    lw_format_record(&text, cpu, variant, gathers);
    int error = lw_make_directories(site->state, 0755);
    if (!error)
        error = lw_update_file(site->record, &text);
    lw_buffer_free(&text);
    if (error == EROFS)
        printf("%s is read-only, so the record is left for the next boot.\n", site->state);
    return !error || error == EROFS || lw_site_failure("write", site->record, error);
}

/* A record that was edited may name a variant that the CPU cannot run. */
static enum lw_gathers measure_gathers(const struct lw_cpu *cpu, const struct lw_variant *variant,
                                       enum lw_gathers earlier)
{
    if (!variant || !cpu->best)
        return LW_GATHERS_UNKNOWN;
    return lw_judge_gathers(lw_time_gathers(variant->id < cpu->best->id ? variant : cpu->best), earlier);
}

/* New microcode changes the speed of gathers, but not the CPU's signature. The driver works with a stale verdict too,
 * so a failure to write is only reported. */
static void refresh_record(const struct lw_site *site, const struct lw_cpu *cpu, const struct lw_record *record)
{
    enum lw_gathers gathers = measure_gathers(cpu, record->variant, record->gathers);
    if (gathers != record->gathers)
        write_record(site, cpu, record->variant, gathers);
}

static bool test_and_record(const struct lw_site *site, const struct lw_cpu *cpu)
{
    const struct lw_variant *passed;
    if (test_driver(cpu, &passed))
        return write_record(site, cpu, passed, measure_gathers(cpu, passed, LW_GATHERS_UNKNOWN));
    lw_unpublish(site);
    return false;
}

static bool rehearse(const struct lw_site *site, const struct lw_cpu *cpu)
{
    const struct lw_variant *passed;
    if (!test_driver(cpu, &passed))
        return false;
    printf("Would write %s and lanewise.icd in %s, under the policy %s. Nothing was changed.\n", site->record,
           site->vendors, lw_policy_name(lw_read_policy(site).kind));
    return true;
}

static bool carry_out(const struct lw_site *site, const struct lw_cpu *cpu, bool trust_record)
{
    struct lw_record record;
    if (!lw_enrol(site))
        return false;
    if (trust_record && lw_read_record(site->record, cpu, &record) == LW_RECORD_MATCHES)
        refresh_record(site, cpu, &record);
    else if (!test_and_record(site, cpu))
        return false;
    struct lw_standing standing = lw_find_standing(site);
    if (!lw_publish(site, &standing))
        return false;
    printf("Registered as %s.\n", standing.entry);
    if (standing.pocl.visible || standing.pocl.hidden)
        lw_print_standing(&standing);
    return true;
}

static void warn_of_configuration(const struct lw_site *site)
{
    char path[PATH_MAX];
    struct lw_settings settings;
    lw_path(path, "%s%s", site->root, site->root[0] ? LW_CONFIG_PATH : lw_config_path());
    lw_settings_read(&settings, path);
    lw_warn_of_ignored(&settings.problems);
    lw_settings_free(&settings);
}

bool lw_test_and_register(const struct lw_registration_request *request)
{
    struct lw_site site;
    if (!lw_open_site(&site, request->root))
        return false;
    if (request->refresh && !lw_is_enrolled(&site))
        return true;
    if (request->refresh && lw_is_switched_off(&site)) {
        puts("Lanewise has been switched off, and stays so. To switch it on: sudo lanewise register");
        return request->dry_run || (lw_enrol(&site) && lw_follow_pocl(&site));
    }
    warn_of_configuration(&site);
    struct lw_cpu cpu;
    lw_identify_cpu(&cpu);
    return request->dry_run ? rehearse(&site, &cpu) : carry_out(&site, &cpu, request->refresh && !request->retest);
}
