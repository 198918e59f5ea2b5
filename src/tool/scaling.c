#include "cpu/host.h"
#include "support/settings.h"
#include "tool/base/machine.h"
#include "tool/base/output.h"
#include "tool/commands.h"
#include "tool/scaling/measure.h"

enum { SIZE_STEP = 4096, ARRAY_PER_CACHE = 4, SMALLEST_DEFAULT = 64 << 20, MEMORY_PER_ARRAY = 8 };

static const char *const keys[] = {[LW_ARITHMETIC] = "gflops",
                                   [LW_TRIAD] = "triad_gb_per_second",
                                   [LW_COPY] = "copy_gb_per_second",
                                   [LW_LAUNCH] = "launch_microseconds"};

static void set_real(json_object *object, const char *key, double value)
{
    char text[32];
    snprintf(text, sizeof text, "%.5g", value);
    lw_json_set(object, key, lw_need(json_object_new_double_s(value, text)));
}

/* Adds each run to `runs`, or prints it if that is NULL. */
static int measure_all(uint64_t bytes, json_object *runs)
{
    double alone = 0, figures[LW_FIGURE_COUNT];
    for (unsigned threads = 1, most = lw_host()->threads;; threads = LW_MIN(2 * threads, most)) {
        struct lw_buffer fault = {0};
        if (!lw_measure_scaling(threads, bytes, figures, &fault)) {
            lw_error("the measurement with LANEWISE_THREADS=%u: %s", threads, lw_buffer_text(&fault));
            lw_buffer_free(&fault);
            return LW_EXIT_FAILED;
        }
        alone = threads == 1 ? figures[LW_ARITHMETIC] : alone;
        if (runs) {
            json_object *run = lw_json_append(runs, lw_json_object());
            lw_json_set_number(run, "threads", threads);
            set_real(run, "speedup", figures[LW_ARITHMETIC] / alone);
            for (size_t i = 0; i < LW_COUNT(keys); i++)
                set_real(run, keys[i], figures[i]);
        } else {
            printf("%7u%10.1f%10.2f%12.1f%11.1f%11.1f\n", threads, figures[LW_ARITHMETIC],
                   figures[LW_ARITHMETIC] / alone, figures[LW_TRIAD], figures[LW_COPY], figures[LW_LAUNCH]);
            fflush(stdout);
        }
        if (threads == most)
            return LW_EXIT_OK;
    }
}

static int scaling(const struct lw_arguments *arguments)
{
    lw_warn_of_settings();
    const struct lw_host *host = lw_host();
    uint64_t bytes = LW_MAX(ARRAY_PER_CACHE * host->cache_size, SMALLEST_DEFAULT),
             most = host->memory / MEMORY_PER_ARRAY;
    const char *size = lw_option_value(arguments, "size"), *reason = size ? lw_parse_size(size, &bytes) : NULL;
    if (reason || (size && (bytes < SIZE_STEP || bytes > most)))
        return lw_usage_error(arguments->command, "--size: %s",
                              reason ? reason : "expected from 4K to an eighth of memory");
    bytes = LW_MIN(bytes, most) / SIZE_STEP * SIZE_STEP;

    json_object *report = lw_json_object(), *topology = lw_json_set(report, "topology", lw_describe_topology());
    int code;
    if (lw_has_option(arguments, "json")) {
        lw_json_set_text(report, "brand", host->cpu.brand);
        lw_json_set_text(report, "variant", host->variant->name);
        lw_json_set_number(report, "array_bytes", (int64_t)bytes);
        if ((code = measure_all(bytes, lw_json_set(report, "runs", lw_json_array()))) == LW_EXIT_OK)
            lw_json_print(json_object_get(report));
    } else {
        printf("%s, variant %s, arrays of %.4g MiB\n", host->cpu.brand, host->variant->name, (double)bytes / (1 << 20));
        lw_print_topology("Topology: ", topology);
        puts("\nThreads   GFLOP/s   Speedup  Triad GB/s  Copy GB/s  Launch us");
        fflush(stdout);
        code = measure_all(bytes, NULL);
    }
    json_object_put(report);
    return code;
}

const struct lw_subcommand lw_scaling_command = {
    .name = "scaling",
    .summary = "measure how speed and bandwidth grow with the threads",
    .description = "Measures arithmetic, the bandwidth of a triad kernel and of a copy, and a short launch,\n"
                   "on 1, 2, 4 and so on up to all threads. The launch has the same work for each thread,\n"
                   "so its time grows only by what starting and ending them costs.\n",
    .exit_codes = "  0    all was measured\n"
                  "  1    a measurement failed\n",
    .options =
        (const struct lw_option[]){
            {"size", "SIZE", "of each of three arrays; by default four times the caches", 0},
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = scaling,
};
