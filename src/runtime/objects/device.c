#include "runtime/objects/device.h"

#include "cpu/host.h"
#include "support/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MEBIBYTE = 1 << 20 };

static struct _cl_platform_id platform = {.object = {.dispatch = &lw_dispatch, .kind = LW_PLATFORM, .references = 1}};
static struct _cl_device_id root = {.object = {.dispatch = &lw_dispatch, .kind = LW_DEVICE, .references = 1}};

cl_platform_id lw_platform(void)
{
    return &platform;
}

void lw_set_dispatch_data(void *data)
{
    lw_dispatch_data = platform.object.dispatch_data = root.object.dispatch_data = data;
}

static void describe_root(void)
{
    const struct lw_host *host = lw_host();
    root.variant = host->variant;
    root.lanes = lw_settings()->vectorize ? host->variant->lanes : 1;
    root.compute_units = root.team.units.count = host->threads;
    root.memory_bytes = host->memory / MEBIBYTE * MEBIBYTE;
    /* The application and the system live in the same memory. */
    root.max_allocation = root.memory_bytes / 2;
}

cl_device_id lw_root_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, describe_root);
    return &root;
}

static void destroy(void *object)
{
    cl_device_id device = object;
    free(device->partition);
    free(device->team.tree);
    lw_release(device->parent);
}

cl_device_id lw_sub_device_new(cl_device_id parent, struct lw_units units,
                               const cl_device_partition_property *partition, size_t length)
{
    cl_device_id device = lw_object_new(sizeof *device, LW_DEVICE, NULL, destroy);
    if (!device || !(device->partition = calloc(length, sizeof *partition))) {
        lw_release(device);
        return NULL;
    }
    memcpy(device->partition, partition, length * sizeof *partition);
    device->partition_length = length;
    device->parent = lw_retain(parent);
    device->compute_units = units.count;
    device->team.units = units;
    device->variant = parent->variant;
    device->lanes = parent->lanes;
    device->memory_bytes = parent->memory_bytes;
    device->max_allocation = parent->max_allocation;
    return device;
}
