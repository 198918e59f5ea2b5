/* The platform, its one root device, and the sub-devices cut from that. */
#pragma once

#include "abi/limits.h"
#include "cpu/variant.h"
#include "runtime/objects/object.h"
#include "runtime/pool/team.h"

enum {
    LW_MAX_GROUP_SIZE = 4096, /* in all, and in each dimension */
    LW_LOCAL_MEMORY_BYTES = 4 << 20,
    LW_CONSTANT_BUFFER_BYTES = 4 << 20, /* as reported; a larger buffer works too */
    LW_MAX_PARAMETER_BYTES = 4096,
    LW_MAX_CONSTANT_ARGUMENTS = LW_MAX_PARAMETER_BYTES / 8,
    LW_MAX_IMAGE_ARGUMENTS = 128, /* of each access qualifier */
    LW_MAX_SAMPLER_ARGUMENTS = 128,
    LW_PRINTF_BYTES = 16 << 20,
    LW_MAX_IMAGE_2D = 32768,
    LW_MAX_IMAGE_3D = 2048,
    LW_MAX_IMAGE_LAYERS = 2048,
    LW_MAX_IMAGE_BUFFER = 1 << 27,
};

struct _cl_platform_id {
    struct lw_object object;
};

struct _cl_device_id {
    struct lw_object object;
    const struct lw_variant *variant;
    unsigned lanes; /* work-items in a sub-group: the variant's, or 1 when vectorizing is off */
    unsigned compute_units;
    struct lw_team team; /* which they are */
    cl_ulong memory_bytes, max_allocation;
    cl_device_id parent;                     /* retained; NULL in the root device */
    cl_device_partition_property *partition; /* owned; the list that made a sub-device */
    size_t partition_length;
};

cl_platform_id lw_platform(void);
cl_device_id lw_root_device(void);
/* For these two, and for all objects that are made from now on. */
void lw_set_dispatch_data(void *data);

/* `partition` has `length` entries and is copied. NULL if memory runs out. */
cl_device_id lw_sub_device_new(cl_device_id parent, struct lw_units units,
                               const cl_device_partition_property *partition, size_t length);
