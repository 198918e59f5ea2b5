/* Sub-devices and timers. A sub-device has neighbouring compute units of its parent, and its commands run on those. */
#include "api/device.h"

#include "api/checks.h"
#include "runtime/base/clock.h"
#include "runtime/pool/layout.h"

#include <string.h>

/* From the outermost on. Only the threads of one core share a first-level cache. */
static const struct affinity {
    cl_device_affinity_domain name;
    enum lw_domain domain;
} affinities[] = {{CL_DEVICE_AFFINITY_DOMAIN_NUMA, LW_NODE},
                  {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, LW_LEVEL_3},
                  {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, LW_LEVEL_2},
                  {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, LW_CORE}};

struct partition {
    const cl_device_partition_property *list;
    size_t length; /* with the final 0 */
    cl_uint parts;
    const struct affinity *affinity;        /* or NULL */
    cl_device_partition_property chosen[3]; /* the list, with the domain that is the next partitionable */
};

/* 1 where the domain does not divide the device, or is not known. */
static unsigned count_domains(cl_device_id device, enum lw_domain domain)
{
    const struct lw_unit_layout *layout = lw_unit_layout();
    if (!layout || (domain == LW_CORE && !layout->units[0].domains[LW_LEVEL_2]))
        return 1;
    return lw_count_domains(layout->units + device->team.units.first, device->compute_units, domain);
}

cl_device_affinity_domain lw_affinity_domains(cl_device_id device)
{
    cl_device_affinity_domain domains = 0;
    for (size_t i = 0; i < LW_COUNT(affinities); i++)
        if (count_domains(device, affinities[i].domain) > 1)
            domains |= affinities[i].name | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    return domains;
}

static cl_int read_affinity(cl_device_id device, struct partition *partition)
{
    cl_device_affinity_domain wanted = partition->list[1];
    for (const struct affinity *affinity = affinities; affinity < affinities + LW_COUNT(affinities); affinity++) {
        partition->parts = count_domains(device, affinity->domain);
        if (partition->parts > 1 &&
            (wanted == affinity->name || wanted == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE)) {
            memcpy(partition->chosen, partition->list, sizeof partition->chosen);
            partition->chosen[1] = (cl_device_partition_property)affinity->name;
            partition->list = partition->chosen;
            partition->length = LW_COUNT(partition->chosen);
            partition->affinity = affinity;
            return CL_SUCCESS;
        }
    }
    return lw_fail(CL_INVALID_VALUE, "the affinity domain 0x%lx is not among those that divide this device, 0x%lx",
                   wanted, lw_affinity_domains(device));
}

static cl_int read_equal_parts(cl_device_id device, struct partition *partition)
{
    cl_device_partition_property units = partition->list[1];
    if (units <= 0 || units > device->compute_units)
        return lw_fail(units ? CL_INVALID_DEVICE_PARTITION_COUNT : CL_INVALID_VALUE,
                       "cannot cut parts of %ld from %u compute units", units, device->compute_units);
    if (units == device->compute_units)
        return lw_fail(CL_DEVICE_PARTITION_FAILED, "a part of %ld compute units is the whole device", units);
    partition->parts = device->compute_units / units;
    partition->length = 3;
    return CL_SUCCESS;
}

static cl_int read_counted_parts(cl_device_id device, struct partition *partition)
{
    cl_device_partition_property left = device->compute_units;
    for (const cl_device_partition_property *units = partition->list + 1; *units; left -= *units++) {
        if (*units < 0 || *units > left)
            return lw_fail(CL_INVALID_DEVICE_PARTITION_COUNT, "part %u asks for %ld compute units, and %ld are left",
                           partition->parts, *units, left);
        partition->parts++;
    }
    partition->length = partition->parts + 3;
    return partition->parts ? CL_SUCCESS : lw_fail(CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
}

static cl_int read_partition(cl_device_id device, struct partition *partition)
{
    if (!partition->list)
        return lw_fail(CL_INVALID_VALUE, "the partition is NULL");
    if (device->compute_units == 1)
        return lw_fail(CL_INVALID_VALUE, "a device of one compute unit cannot be partitioned");
    if (partition->list[0] == CL_DEVICE_PARTITION_EQUALLY)
        LW_TRY(read_equal_parts(device, partition));
    else if (partition->list[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        LW_TRY(read_counted_parts(device, partition));
    else if (partition->list[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)
        LW_TRY(read_affinity(device, partition));
    else
        return lw_fail(CL_INVALID_VALUE,
                       "a device is partitioned equally, by counts or by affinity domain, not by 0x%lx",
                       partition->list[0]);
    if (partition->list[partition->length - 1] != 0)
        return lw_fail(CL_INVALID_VALUE, "the list goes on after its first partition");
    return CL_SUCCESS;
}

/* Of the part that begins at the unit `first`. */
static unsigned size_of_part(cl_device_id device, const struct partition *partition, cl_uint part, unsigned first)
{
    if (!partition->affinity)
        return partition->list[partition->list[0] == CL_DEVICE_PARTITION_EQUALLY ? 1 : 1 + part];
    const struct lw_logical_cpu *units = lw_unit_layout()->units + first;
    unsigned count = 1;
    while (lw_units_hold(device->team.units, first + count) &&
           lw_count_domains(units + count - 1, 2, partition->affinity->domain) == 1)
        count++;
    return count;
}

static cl_int make_parts(cl_device_id device, const struct partition *partition, cl_device_id *parts)
{
    struct lw_units units = {device->team.units.first, 0};
    for (cl_uint i = 0; i < partition->parts; i++) {
        units.first += units.count;
        units.count = size_of_part(device, partition, i, units.first);
        parts[i] = lw_sub_device_new(device, units, partition->list, partition->length);
        if (!parts[i]) {
            while (i > 0)
                lw_release(parts[--i]);
            return lw_out_of_memory();
        }
    }
    return CL_SUCCESS;
}

cl_int lw_api_create_sub_devices(cl_device_id device, const cl_device_partition_property *properties, cl_uint capacity,
                                 cl_device_id *parts, cl_uint *count)
{
    LW_TRY(lw_check(device, LW_DEVICE));
    struct partition partition = {.list = properties};
    LW_TRY(read_partition(device, &partition));
    if (parts && capacity < partition.parts)
        return lw_fail(CL_INVALID_VALUE, "there are %u sub-devices, and room for %u", partition.parts, capacity);
    if (parts)
        LW_TRY(make_parts(device, &partition, parts));
    if (count)
        *count = partition.parts;
    return CL_SUCCESS;
}

cl_int lw_api_retain_device(cl_device_id device)
{
    LW_TRY(lw_check(device, LW_DEVICE));
    if (device->parent)
        lw_retain(device);
    return CL_SUCCESS;
}

cl_int lw_api_release_device(cl_device_id device)
{
    LW_TRY(lw_check(device, LW_DEVICE));
    if (device->parent)
        lw_release(device);
    return CL_SUCCESS;
}

cl_int lw_api_get_host_timer(cl_device_id device, cl_ulong *host_time)
{
    LW_TRY(lw_check(device, LW_DEVICE));
    if (!host_time)
        return lw_fail(CL_INVALID_VALUE, "the place for the host's time is NULL");
    *host_time = lw_now();
    return CL_SUCCESS;
}

cl_int lw_api_get_device_and_host_timer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    LW_TRY(lw_api_get_host_timer(device, host_time));
    if (!device_time)
        return lw_fail(CL_INVALID_VALUE, "the place for the device's time is NULL");
    *device_time = *host_time;
    return CL_SUCCESS;
}
