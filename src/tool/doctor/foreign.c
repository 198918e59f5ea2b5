#include "tool/doctor/foreign.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTEL "Intel's CPU runtime"

static const struct foreign {
    const char *name, *owner, *ours;
    /* Pairs of their value and ours. A value that is not listed gets `otherwise`, where NULL means the value itself. */
    const char *const *values, *otherwise;
} variables[] = {
    {"CL_CONFIG_CPU_TARGET_ARCH", INTEL, "LANEWISE_VARIANT",
     (const char *const[]){"corei7", "sse4.2", "corei7-avx", "avx", "core-avx2", "avx2", "skx", "avx512", NULL},
     "auto"},
    {"CL_CONFIG_USE_VECTORIZER", INTEL, "LANEWISE_VECTORIZE", (const char *const[]){"false", "0", "0", "0", NULL}, "1"},
    {"CL_CONFIG_CPU_VECTORIZER_MODE", INTEL, "LANEWISE_VECTORIZE", (const char *const[]){"1", "0", NULL}, "1"},
    {"POCL_CPU_MAX_CU_COUNT", "pocl", "LANEWISE_THREADS", NULL, NULL},
    {"POCL_MAX_PTHREAD_COUNT", "pocl", "LANEWISE_THREADS", NULL, NULL},
    {"POCL_MAX_COMPUTE_UNITS", "pocl", "LANEWISE_THREADS", NULL, NULL},
    {"POCL_CACHE_DIR", "pocl", "LANEWISE_CACHE_DIR", NULL, NULL},
    {"POCL_KERNEL_CACHE", "pocl", "LANEWISE_CACHE_SIZE", (const char *const[]){"0", "0", NULL}, "1G"},
};

static const char *value_of(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *translate(const struct foreign *variable, const char *value)
{
    for (const char *const *pair = variable->values; pair && *pair; pair += 2)
        if (strcasecmp(pair[0], value) == 0)
            return pair[1];
    return variable->otherwise ? variable->otherwise : value;
}

void lw_examine_foreign_variables(struct lw_examination *exam)
{
    for (const struct foreign *each = variables; each < variables + LW_COUNT(variables); each++) {
        const char *value = value_of(each->name);
        if (!value || value_of(each->ours))
            continue;
        char command[64];
        snprintf(command, sizeof command, "export %s=%%", each->ours);
        lw_advise(lw_find(exam, LW_NOTE, "foreign-variable",
                          "%s=%s is meant for %s. Lanewise ignores it, and reads %s.", each->name, value, each->owner,
                          each->ours),
                  command, translate(each, value));
    }
}
