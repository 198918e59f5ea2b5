#include "cpu/host.h"

#include "cpu/caches.h"
#include "cpu/resources.h"
#include "support/log.h"
#include "support/settings.h"

#include <libcpuid.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* Assumed where nothing tells the size. */
enum { SMALLEST_CACHE_BYTES = 256 << 10 };

static struct lw_host host;

static void lower_variant(const struct lw_variant *limit, enum lw_variant_source source)
{
    if (limit && limit->id < host.variant->id) {
        host.variant = limit;
        host.chosen_by = source;
    }
}

static void choose_variant(const struct lw_settings *settings, const struct lw_record *record)
{
    /* Whatever CPUID claims, a CPU that runs this code has the baseline. */
    host.variant = host.cpu.best ? host.cpu.best : &lw_variants[LW_SSE2];
    if (host.record_state == LW_RECORD_MATCHES)
        lower_variant(record->variant, LW_CHOSEN_BY_RECORD);
    if (settings->variant)
        lower_variant(lw_variant_named(settings->variant), LW_CHOSEN_BY_SETTING);
}

static void choose_tuning(const struct lw_settings *settings, const struct lw_record *record)
{
    host.tuning = settings->tuning ? lw_tuning_named(settings->tuning) : lw_tuning_of(&host.cpu);
    if (host.record_state == LW_RECORD_MATCHES && host.variant->id >= LW_AVX2)
        host.gathers = record->gathers;
}

static void measure_caches(const struct lw_core_set *allowed)
{
    host.cache_size = lw_last_level_bytes("/sys/devices/system/cpu", allowed, LW_MIN(host.threads, host.cores));
    if (!host.cache_size) {
        long level2 = sysconf(_SC_LEVEL2_CACHE_SIZE), level3 = sysconf(_SC_LEVEL3_CACHE_SIZE);
        host.cache_size = (uint64_t)LW_MAX(LW_MAX(level2, level3), SMALLEST_CACHE_BYTES);
    }
    long line = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
    host.cache_line = line > 0 ? (unsigned)line : 64;
}

static void log_findings(const struct lw_settings *settings)
{
    for (const char *line = lw_buffer_text(&settings->problems); *line;) {
        const char *end = strchrnul(line, '\n');
        lw_log("ignored: %.*s", (int)(end - line), line);
        line = *end ? end + 1 : end;
    }
    lw_log("%s: variant %s, threads %u, tuning %s, gathers %s", host.cpu.brand, host.variant->name, host.threads,
           lw_tuning_names[host.tuning], lw_gathers_names[host.gathers]);
}

static void examine_host(void)
{
    const struct lw_settings *settings = lw_settings();
    lw_identify_cpu(&host.cpu);
    struct lw_record record;
    host.record_state = lw_read_record(settings->record, &host.cpu, &record);
    choose_variant(settings, &record);
    choose_tuning(settings, &record);
    struct lw_core_set allowed = lw_allowed_cores();
    struct lw_resources resources = lw_usable_resources(&allowed);
    host.cores = resources.cores;
    host.memory = resources.memory;
    host.threads = settings->threads ? (unsigned)settings->threads : host.cores;
    measure_caches(&allowed);
    log_findings(settings);
}

const struct lw_host *lw_host(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, examine_host);
    return &host;
}

unsigned lw_host_clock(void)
{
    int megahertz = cpu_clock_by_os();
    return megahertz > 0 ? (unsigned)megahertz : 0;
}
