/* Sub-devices and timers. A sub-device limits how many threads share each of its commands. */
#include "api/checks.h"
#include "runtime/base/clock.h"

struct partition {
    const cl_device_partition_property *list;
    size_t length; /* with the final 0 */
    cl_uint parts;
};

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
    else
        return lw_fail(CL_INVALID_VALUE, "a device is partitioned equally or by counts, not by 0x%lx",
                       partition->list[0]);
    if (partition->list[partition->length - 1] != 0)
        return lw_fail(CL_INVALID_VALUE, "the list goes on after its first partition");
    return CL_SUCCESS;
}

static cl_int make_parts(cl_device_id device, const struct partition *partition, cl_device_id *parts)
{
    for (cl_uint i = 0; i < partition->parts; i++) {
        unsigned units = partition->list[partition->list[0] == CL_DEVICE_PARTITION_EQUALLY ? 1 : 1 + i];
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
