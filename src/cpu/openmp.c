#include "cpu/openmp.h"

#include "support/buffer.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool lw_openmp_binds(void)
{
    static const char *const variables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
    for (size_t i = 0; i < LW_COUNT(variables); i++)
        if (getenv(variables[i]))
            return true;
    return false;
}

/* Python loads libraries outside the global scope, and its wheels rename them, as in libgomp-a34b3233.so.1. */
static int list_runtime(struct dl_phdr_info *object, size_t size, void *names)
{
    (void)size;
    if (strstr(basename(object->dlpi_name), "omp"))
        lw_buffer_append(names, object->dlpi_name, strlen(object->dlpi_name) + 1);
    return 0;
}

static void add_places_of(void *runtime, struct lw_core_set *cores)
{
    int (*count_places)(void) = dlsym(runtime, "omp_get_num_places");
    int (*count_cores)(int place) = dlsym(runtime, "omp_get_place_num_procs");
    void (*list_cores)(int place, int *cores) = dlsym(runtime, "omp_get_place_proc_ids");
    int *listed = count_places && count_cores && list_cores ? calloc(LW_MOST_CORES, sizeof *listed) : NULL;
    struct lw_core_set all = {0};
    bool is_one_place = false;
    for (int place = 0; listed && place < count_places() && count_cores(place) <= LW_MOST_CORES; place++) {
        struct lw_core_set one = {0};
        list_cores(place, listed);
        for (int i = 0; i < count_cores(place); i++)
            CPU_SET_S((size_t)listed[i], sizeof one.mask, one.mask);
        is_one_place |= CPU_EQUAL_S(sizeof one.mask, one.mask, cores->mask);
        CPU_OR_S(sizeof all.mask, all.mask, all.mask, one.mask);
    }
    free(listed);
    if (is_one_place)
        *cores = all;
}

void lw_add_openmp_places(struct lw_core_set *cores)
{
    /* The question starts LLVM's runtime, so it is spared where nothing can have been pinned. */
    if (!lw_openmp_binds() || CPU_COUNT_S(sizeof cores->mask, cores->mask) >= sysconf(_SC_NPROCESSORS_ONLN))
        return;
    struct lw_buffer names = {0};
    dl_iterate_phdr(list_runtime, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        void *runtime = dlopen(names.data + at, RTLD_LAZY | RTLD_NOLOAD);
        if (runtime) {
            add_places_of(runtime, cores);
            dlclose(runtime);
        }
    }
    lw_buffer_free(&names);
}
