#include "cpu/dump.h"
#include "cpu/host.h"
#include "support/settings.h"
#include "tool/base/machine.h"
#include "tool/base/output.h"
#include "tool/commands.h"

struct verdict {
    const struct lw_cpu *cpu;
    const struct lw_variant *variant; /* NULL if unsupported */
    enum lw_tuning_id tuning;
    const struct lw_host *host; /* NULL for a dump */
};

static const char *const class_phrases[] = {
    [LW_CPU_OTHER] = "of no family that Lanewise knows, which does not limit it",
    [LW_CPU_ATOM] = "Intel, with Atom cores",
    [LW_CPU_CORE] = "Intel, of the Core family",
    [LW_CPU_XEON] = "Intel Xeon",
    [LW_CPU_AMD] = "AMD",
};

static const char *const gathers_phrases[LW_GATHERS_COUNT] = {
    [LW_GATHERS_UNKNOWN] = "",
    [LW_GATHERS_FAST] = "; gathers were measured to be faster than scalar loads",
    [LW_GATHERS_SLOW] = "; gathers were measured to be no faster than scalar loads",
};

static void explain(const struct verdict *verdict, struct lw_buffer *reason)
{
    const struct lw_cpu *cpu = verdict->cpu;
    enum lw_variant_source source = verdict->host ? verdict->host->chosen_by : LW_CHOSEN_BY_CPU;
    if (!cpu->best)
        lw_buffer_printf(reason, "Lanewise needs an x86-64 CPU, and this one lacks %s.", cpu->lacks);
    else if (source == LW_CHOSEN_BY_SETTING)
        lw_buffer_printf(reason, "The CPU can run %s, but LANEWISE_VARIANT or %s asks for less.", cpu->best->name,
                         lw_config_path());
    else if (source == LW_CHOSEN_BY_RECORD)
        lw_buffer_printf(reason, "The CPU has the features for %s, but no variant above %s passed the self-test.",
                         cpu->best->name, verdict->variant->name);
    else if (cpu->lacks[0])
        lw_buffer_printf(reason, "The next variant, %s, would need %s.", cpu->best[1].name, cpu->lacks);
    else
        lw_buffer_printf(reason, "The CPU has all that the highest variant needs.");
}

static const char *name_of(const struct lw_variant *variant)
{
    return variant ? variant->name : "unsupported";
}

static void print_text(const struct verdict *verdict, const char *reason)
{
    const struct lw_cpu *cpu = verdict->cpu;
    printf("CPU:      %s\n", cpu->brand);
    printf("Class:    %s (%s)%s%s\n", lw_cpu_class_name(cpu->cpu_class), class_phrases[cpu->cpu_class],
           cpu->hybrid ? ", with both performance and efficiency cores" : "",
           cpu->is_virtual ? ", in a virtual machine" : "");
    if (verdict->host)
        printf("Usable:   %u logical core%s, %.1f GiB, %.4g MiB of last-level cache\n", verdict->host->cores,
               lw_plural(verdict->host->cores), (double)verdict->host->memory / (1 << 30),
               (double)verdict->host->cache_size / (1 << 20));
    if (verdict->host) {
        json_object *topology = lw_describe_topology();
        lw_print_topology("Topology: ", topology);
        json_object_put(topology);
    }
    printf("Variant:  %s%s%s", lw_style(stdout, LW_BOLD), name_of(verdict->variant), lw_style(stdout, LW_PLAIN));
    if (verdict->variant)
        printf(" (%u floats in a register)", verdict->variant->lanes);
    printf("\nWhy:      %s\n", reason);
    printf("Tuning:   %s%s%s\n", lw_tuning_names[verdict->tuning],
           verdict->tuning == lw_tuning_of(cpu) ? "" : ", as the setting asks",
           gathers_phrases[verdict->host ? verdict->host->gathers : LW_GATHERS_UNKNOWN]);
}

static void print_json(const struct verdict *verdict, const char *reason)
{
    const struct lw_cpu *cpu = verdict->cpu;
    json_object *report = lw_json_object();
    lw_json_set_text(report, "brand", cpu->brand);
    lw_json_set_text(report, "vendor", cpu->vendor);
    lw_json_set_text(report, "class", lw_cpu_class_name(cpu->cpu_class));
    lw_json_set_number(report, "family", cpu->family);
    lw_json_set_number(report, "model", cpu->model);
    lw_json_set_flag(report, "hybrid", cpu->hybrid);
    lw_json_set_flag(report, "virtual", cpu->is_virtual);
    lw_json_set_text(report, "signature", cpu->signature);
    lw_json_set_text(report, "variant", name_of(verdict->variant));
    lw_json_set_text(report, "best_variant", name_of(cpu->best));
    lw_json_set_number(report, "lanes", verdict->variant ? verdict->variant->lanes : 0);
    lw_json_set_text(report, "reason", reason);
    lw_json_set_text(report, "tuning", lw_tuning_names[verdict->tuning]);
    if (verdict->host) {
        lw_json_set_number(report, "cores", verdict->host->cores);
        lw_json_set_number(report, "memory", (int64_t)verdict->host->memory);
        lw_json_set_number(report, "last_level_cache", (int64_t)verdict->host->cache_size);
        lw_json_set(report, "topology", lw_describe_topology());
        lw_json_set_text(report, "gathers", lw_gathers_names[verdict->host->gathers]);
    }
    lw_json_print(report);
}

static int print_verdict(const struct verdict *verdict, bool as_json)
{
    struct lw_buffer reason = {0};
    explain(verdict, &reason);
    (as_json ? print_json : print_text)(verdict, lw_buffer_text(&reason));
    lw_buffer_free(&reason);
    return LW_EXIT_OK;
}

static int probe(const struct lw_arguments *arguments)
{
    bool as_json = lw_has_option(arguments, "json");
    const char *dump = lw_option_value(arguments, "dump");
    if (!dump) {
        lw_warn_of_settings();
        const struct lw_host *host = lw_host();
        return print_verdict(&(struct verdict){&host->cpu, host->variant, host->tuning, host}, as_json);
    }
    struct lw_cpu cpu;
    struct lw_buffer fault = {0};
    if (lw_identify_dump(dump, &cpu, &fault))
        return print_verdict(&(struct verdict){&cpu, cpu.best, lw_tuning_of(&cpu), NULL}, as_json);
    lw_error("cannot use the dump %s: %s", dump, lw_buffer_text(&fault));
    lw_buffer_free(&fault);
    return LW_EXIT_FAILED;
}

const struct lw_subcommand lw_probe_command = {
    .name = "probe",
    .summary = "say what the CPU is and which variant it gets",
    .description = "Says what the CPU is, which instruction set its kernels are compiled for and why,\n"
                   "and which family of CPUs they are tuned for.\n",
    .exit_codes = "  0    a verdict was printed, even if it is \"unsupported\"\n"
                  "  1    the dump is unreadable or damaged\n",
    .options =
        (const struct lw_option[]){
            {"dump", "FILE", "judge a CPUID dump from cpuid_tool or AIDA64 instead", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = probe,
};
