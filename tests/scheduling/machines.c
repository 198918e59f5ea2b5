#include "scheduling/machines.h"

#include "support/files.h"
#include "support/test.h"

#include <hwloc.h>
#include <stdlib.h>
#include <sys/mman.h>

void become_two_sockets(void)
{
    setenv("HWLOC_SYNTHETIC", "package:2 [numa] l3:8 l2:8 core:1 pu:2", 1);
    setenv("LANEWISE_THREADS", "256", 1);
}

void become_n95(void)
{
    setenv("HWLOC_SYNTHETIC", "package:1 l3:1 l2:1 core:4 pu:1", 1);
    setenv("LANEWISE_THREADS", "4", 1);
}

/* It is cut from a machine of 12 clusters of 4 cores with 2 threads. One fast core has a higher clock than the rest. */
void become_hybrid(void)
{
    static const char *const kinds[][2] = {
        {"0-1", "5300"},
        {"8-9,16-17,24-25,32-33,40-41,48-49,56-57", "5100"},
        {"64,66,68,70,72,74,76,78,80,82,84,86,88,90,92,94", "3900"},
    };
    hwloc_topology_t machine;
    hwloc_bitmap_t kept = hwloc_bitmap_alloc(), cpus = hwloc_bitmap_alloc();
    assert_int_equal(hwloc_topology_init(&machine), 0);
    assert_int_equal(hwloc_topology_set_synthetic(machine, "package:1 l3:1 l2:12 core:4 pu:2"), 0);
    assert_int_equal(hwloc_topology_load(machine), 0);
    for (size_t i = 0; i < LW_COUNT(kinds); i++) {
        struct hwloc_info_s clock = {"FrequencyMaxMHz", (char *)kinds[i][1]};
        hwloc_bitmap_list_sscanf(cpus, kinds[i][0]);
        hwloc_bitmap_or(kept, kept, cpus);
        assert_int_equal(hwloc_cpukinds_register(machine, cpus, -1, 1, &clock, 0), 0);
    }
    assert_int_equal(hwloc_topology_restrict(machine, kept, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS), 0);
    char path[PATH_MAX];
    lw_path(path, "/proc/self/fd/%d", memfd_create("machine.xml", 0));
    assert_int_equal(hwloc_topology_export_xml(machine, path, 0), 0);
    setenv("HWLOC_XMLFILE", path, 1);
    setenv("LANEWISE_THREADS", "32", 1);
    hwloc_bitmap_free(kept);
    hwloc_bitmap_free(cpus);
    hwloc_topology_destroy(machine);
}
