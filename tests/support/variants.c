#include "support/variants.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#define HAS __builtin_cpu_supports

enum lw_variant_id lw_best_host_variant(void)
{
    const bool adds[LW_VARIANT_COUNT] = {
        [LW_SSSE3] = HAS("ssse3"),
        [LW_SSE42] = HAS("sse4.2") && HAS("popcnt"),
        [LW_AVX] = HAS("avx"),
        [LW_AVX2] = HAS("avx2") && HAS("fma") && HAS("bmi2"),
        [LW_AVX512] = HAS("avx512dq") && HAS("avx512cd") && HAS("avx512bw") && HAS("avx512vl"),
    };
    enum lw_variant_id best = LW_SSE2;
    while (best + 1 < LW_VARIANT_COUNT && adds[best + 1])
        best++;
    return best;
}

/* It forks without exec, so that a child stays under qemu-user. */
static bool passes_with(const char *variable, const char *value, const char *name,
                        int (*run)(const char *name, void *context), void *context)
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        exit(setenv(variable, value, 1) != 0 || run(name, context) != 0);
    int status;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
        return true;
    (void)fprintf(stderr, "failed with %s=%s\n", variable, value);
    return false;
}

int lw_on_each_variant(int (*run)(const char *name, void *context), void *context)
{
    /* A contest may pick the vector code of any kernel, so that is what has to be right. */
    setenv("LANEWISE_DISABLE", "choose-width", 0);
    const char *asked = getenv("LANEWISE_VARIANT");
    for (unsigned id = lw_best_host_variant() + 1; id < LW_VARIANT_COUNT; id++)
        if (!asked || strcasecmp(asked, lw_variants[id].name) == 0)
            printf("[  SKIPPED ] %s: the best that this CPU runs is %s\n", lw_variants[id].name,
                   lw_variants[lw_best_host_variant()].name);
    if (asked || getenv("LANEWISE_VECTORIZE"))
        return run("as set", context) != 0;
    int failures = 0;
    for (unsigned id = 0; id <= lw_best_host_variant(); id++)
        failures += !passes_with("LANEWISE_VARIANT", lw_variants[id].name, lw_variants[id].name, run, context);
    return failures + !passes_with("LANEWISE_VECTORIZE", "0", "width 1", run, context);
}
