/* What clGetDeviceInfo answers. */
#include "abi/diagnostics/ledger.h"
#include "abi/diagnostics/watcher.h"
#include "abi/launch.h"
#include "abi/release.h"
#include "abi/sub_group_size.h"
#include "api/device.h"
#include "api/platform.h"
#include "cpu/host.h"
#include "runtime/launch/as_gpu.h"
#include "runtime/objects/device_queue.h"
#include "runtime/objects/pipe.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

/* Of cl_khr_spirv_queries, which is newer than Debian 12's headers. */
#ifndef CL_DEVICE_SPIRV_EXTENSIONS_KHR
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR 0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR 0x12BB
#endif

enum {
    IEEE_754 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
    ALL_ATOMICS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
                  CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
                  CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    ALL_FLOAT_ATOMICS = 0x70007, /* load and store, add, and min and max, in global and in local memory */
    ALL_CLOCKS = 7,              /* of the device, the work-group and the sub-group */
    ALL_SVM = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM |
              CL_DEVICE_SVM_ATOMICS,
    ALL_USM = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
              CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
              CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
};

struct constant {
    cl_device_info name;
    const void *value;
    size_t size;
};

/* clang-format off */
#define VALUES(name, type, ...) {name, (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})}
#define UINT(name, value) VALUES(name, cl_uint, value)
#define ULONG(name, value) VALUES(name, cl_ulong, value)
#define SIZE(name, value) VALUES(name, size_t, value)
#define TEXT(name, text) {name, text, sizeof(text)}
/* Lanewise vectorizes across work-items, so a kernel gains nothing from vector types. */
#define VECTOR_WIDTHS(type) \
    UINT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, 1), UINT(CL_DEVICE_NATIVE_VECTOR_WIDTH_##type, 1)
/* clang-format on */

static const struct constant constants[] = {
    /* Programs take the vendor for a GPU's maker, and switch on that maker's tricks. No maker has the id 0. */
    TEXT(CL_DEVICE_VENDOR, LW_NAME),
    UINT(CL_DEVICE_VENDOR_ID, 0),
    TEXT(CL_DEVICE_PROFILE, LW_PROFILE),
    TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 2.0 " LW_NAME),
    UINT(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_MAKE_VERSION(2, 0, 0)),
    UINT(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, CL_MAKE_VERSION(1, 0, 0)),
    /* The form that means "none". */
    TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    UINT(CL_DEVICE_AVAILABLE, CL_TRUE),
    UINT(CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE),
    UINT(CL_DEVICE_LINKER_AVAILABLE, CL_TRUE),
    UINT(CL_DEVICE_ENDIAN_LITTLE, CL_TRUE),
    UINT(CL_DEVICE_ADDRESS_BITS, 64),
    UINT(CL_DEVICE_LUID_VALID_KHR, CL_FALSE),
    VALUES(CL_DEVICE_LUID_KHR, cl_uchar, [CL_LUID_SIZE_KHR - 1] = 0),
    UINT(CL_DEVICE_NODE_MASK_KHR, 0),

    ULONG(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    ULONG(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, LW_QUEUE_FLAGS),
    SIZE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1),
    ULONG(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                                         CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
                                                         CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR),
    ULONG(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, LW_QUEUE_FLAGS),
    ULONG(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0),
    ULONG(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, LW_MUTABLE_FIELDS),
    UINT(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, CL_TRUE),

    UINT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3),
    UINT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE),
    UINT(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE),
    UINT(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE),
    ULONG(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, ALL_CLOCKS),
    VALUES(CL_DEVICE_SUB_GROUP_SIZES_INTEL, size_t, LW_SMALLEST_SUB_GROUP, 8, 16, 32, LW_LARGEST_SUB_GROUP),
    UINT(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE),
    SIZE(CL_DEVICE_MAX_PARAMETER_SIZE, LW_MAX_PARAMETER_BYTES),
    UINT(CL_DEVICE_MAX_CONSTANT_ARGS, LW_MAX_CONSTANT_ARGUMENTS),
    SIZE(CL_DEVICE_PRINTF_BUFFER_SIZE, LW_PRINTF_BYTES),

    VECTOR_WIDTHS(CHAR),
    VECTOR_WIDTHS(SHORT),
    VECTOR_WIDTHS(INT),
    VECTOR_WIDTHS(LONG),
    VECTOR_WIDTHS(HALF),
    VECTOR_WIDTHS(FLOAT),
    VECTOR_WIDTHS(DOUBLE),
    ULONG(CL_DEVICE_HALF_FP_CONFIG, CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST),
    /* The specification demands CL_FP_FMA of every device with doubles, even where that is done in software. */
    ULONG(CL_DEVICE_DOUBLE_FP_CONFIG, IEEE_754 | CL_FP_FMA),
    ULONG(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
          CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR),
    VALUES(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
           cl_device_integer_dot_product_acceleration_properties_khr, {0}),
    VALUES(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR,
           cl_device_integer_dot_product_acceleration_properties_khr, {0}),

    UINT(CL_DEVICE_HOST_UNIFIED_MEMORY, CL_TRUE),
    UINT(CL_DEVICE_ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE),
    UINT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * LW_ALIGNMENT),
    UINT(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, LW_ALIGNMENT),
    UINT(CL_DEVICE_LOCAL_MEM_TYPE, CL_GLOBAL),
    ULONG(CL_DEVICE_LOCAL_MEM_SIZE, LW_LOCAL_MEMORY_BYTES),
    ULONG(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, LW_CONSTANT_BUFFER_BYTES),
    SIZE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, LW_MAX_VARIABLE_BYTES),
    SIZE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, LW_MAX_VARIABLE_BYTES),
    ULONG(CL_DEVICE_SVM_CAPABILITIES, ALL_SVM),
    ULONG(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, ALL_USM),
    ULONG(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, ALL_USM),
    ULONG(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, ALL_USM),
    ULONG(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, ALL_USM),
    ULONG(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, ALL_USM),
    ULONG(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, ALL_ATOMICS),
    ULONG(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, ALL_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    ULONG(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, ALL_FLOAT_ATOMICS),
    ULONG(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, ALL_FLOAT_ATOMICS),
    ULONG(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, ALL_FLOAT_ATOMICS),
    UINT(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 64),
    UINT(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 64),
    UINT(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),

    UINT(CL_DEVICE_IMAGE_SUPPORT, CL_TRUE),
    UINT(CL_DEVICE_MAX_READ_IMAGE_ARGS, LW_MAX_IMAGE_ARGUMENTS),
    UINT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, LW_MAX_IMAGE_ARGUMENTS),
    UINT(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, LW_MAX_IMAGE_ARGUMENTS),
    UINT(CL_DEVICE_MAX_SAMPLERS, LW_MAX_SAMPLER_ARGUMENTS),
    SIZE(CL_DEVICE_IMAGE2D_MAX_WIDTH, LW_MAX_IMAGE_2D),
    SIZE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, LW_MAX_IMAGE_2D),
    SIZE(CL_DEVICE_IMAGE3D_MAX_WIDTH, LW_MAX_IMAGE_3D),
    SIZE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, LW_MAX_IMAGE_3D),
    SIZE(CL_DEVICE_IMAGE3D_MAX_DEPTH, LW_MAX_IMAGE_3D),
    SIZE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, LW_MAX_IMAGE_LAYERS),
    SIZE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, LW_MAX_IMAGE_BUFFER),
    UINT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 1),
    UINT(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 1),

    /* Intel's text describes GPUs only. Here the one sub-slice has an execution unit for each compute unit. */
    UINT(CL_DEVICE_IP_VERSION_INTEL, 0),
    UINT(CL_DEVICE_ID_INTEL, 0),
    UINT(CL_DEVICE_NUM_SLICES_INTEL, 1),
    UINT(CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, 1),
    UINT(CL_DEVICE_NUM_THREADS_PER_EU_INTEL, 1),
    ULONG(CL_DEVICE_FEATURE_CAPABILITIES_INTEL, 0),

    UINT(CL_DEVICE_PIPE_SUPPORT, CL_TRUE),
    UINT(CL_DEVICE_MAX_PIPE_ARGS, LW_MAX_PIPE_ARGUMENTS),
    UINT(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, LW_MAX_PIPE_RESERVATIONS),
    UINT(CL_DEVICE_PIPE_MAX_PACKET_SIZE, LW_MAX_PACKET_BYTES),
    ULONG(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
    ULONG(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, LW_QUEUE_FLAGS),
    UINT(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, LW_PREFERRED_DEVICE_QUEUE_BYTES),
    UINT(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, LW_MAX_DEVICE_QUEUE_BYTES),
    UINT(CL_DEVICE_MAX_ON_DEVICE_QUEUES, LW_MAX_DEVICE_QUEUES),
    UINT(CL_DEVICE_MAX_ON_DEVICE_EVENTS, LW_MAX_DEVICE_EVENTS),

    /* What Lanewise does not have. */
    TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
    {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, NULL, 0},
};

/* RFC 9562's version 8: a hash of the name. */
static cl_int answer_uuid(struct lw_query query, const char *name)
{
    XXH128_canonical_t uuid;
    XXH128_canonicalFromHash(&uuid, XXH3_128bits(name, strlen(name)));
    uuid.digest[6] = 0x80 | (uuid.digest[6] & 0x0f);
    uuid.digest[8] = 0x80 | (uuid.digest[8] & 0x3f);
    return lw_answer(query, uuid.digest, CL_UUID_SIZE_KHR);
}

static cl_int answer_il_version(struct lw_query query)
{
    struct lw_buffer text = {0};
    for (const struct lw_feature *il = lw_il_versions; il->name; il++)
        lw_buffer_printf(&text, "%s%s_%u.%u", text.size ? " " : "", il->name, il->major, il->minor);
    lw_buffer_append(&text, "", 1);
    return lw_answer_buffer(query, &text);
}

static cl_int answer_pointers(struct lw_query query, const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    return lw_answer(query, names, count * sizeof *names);
}

static cl_int answer_features(struct lw_query query, cl_device_info name)
{
    switch (name) {
    case CL_DEVICE_EXTENSIONS:
        return lw_answer_names(query, lw_extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return lw_answer_versions(query, lw_extensions);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return lw_answer_versions(query, lw_language_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return lw_answer_versions(query, lw_language_features);
    case CL_DEVICE_IL_VERSION:
        return answer_il_version(query);
    case CL_DEVICE_ILS_WITH_VERSION:
        return lw_answer_versions(query, lw_il_versions);
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
        return answer_pointers(query, lw_spirv_instruction_sets);
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
        return answer_pointers(query, lw_spirv_extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
        return lw_answer(query, lw_spirv_capabilities, lw_spirv_capability_count * sizeof(cl_uint));
    default:
        return lw_unknown_query(name);
    }
}

/* Applications keep binaries by this version. Those of a newer LLVM do not load, and those from outside a check lack
 * its line tables. */
static cl_int answer_driver_version(struct lw_query query)
{
    char version[64];
    snprintf(version, sizeof version, "%s%s%s", lw_driver_version, lw_watch_needs_lines() ? "+check" : "",
             lw_ledger() ? "+capture" : "");
    return lw_answer_text(query, version);
}

static cl_int answer_host(struct lw_query query, cl_device_info name)
{
    const struct lw_host *host = lw_host();
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return lw_answer_handle(query, lw_platform());
    case CL_DEVICE_VERSION:
        return lw_answer_text(query, LW_OPENCL_VERSION_TEXT);
    case CL_DEVICE_NUMERIC_VERSION:
        return LW_ANSWER(query, cl_version, LW_OPENCL_VERSION);
    case CL_DRIVER_VERSION:
        return answer_driver_version(query);
    case CL_DEVICE_NAME:
        return lw_answer_text(query, host->cpu.brand);
    case CL_DEVICE_TYPE:
        return LW_ANSWER(query, cl_device_type, lw_device_type());
    case CL_DEVICE_UUID_KHR:
        return answer_uuid(query, host->cpu.signature);
    case CL_DRIVER_UUID_KHR:
        return answer_uuid(query, LW_NAME " " LW_VERSION);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return LW_ANSWER(query, cl_uint, lw_host_clock());
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return LW_ANSWER(query, cl_uint, host->cache_line);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return LW_ANSWER(query, cl_ulong, host->cache_size);
    default:
        return answer_features(query, name);
    }
}

static cl_int answer_device(struct lw_query query, cl_device_id device, cl_device_info name)
{
    static const cl_device_partition_property ways[] = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS,
                                                        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN};
    bool divisible = device->compute_units > 1;
    size_t items = lw_reported_group_size(NULL), sizes[] = {items, items, items};
    switch (name) {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return LW_ANSWER(query, size_t, items);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return lw_answer(query, sizes, sizeof sizes);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
    case CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL:
        return LW_ANSWER(query, cl_uint, device->compute_units);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return LW_ANSWER(query, cl_ulong, device->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return LW_ANSWER(query, cl_ulong, device->max_allocation);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return LW_ANSWER(query, size_t, lw_preferred_multiple(NULL, device));
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return LW_ANSWER(query, cl_uint, items / LW_MIN(device->lanes, LW_SMALLEST_SUB_GROUP));
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return LW_ANSWER(query, cl_device_fp_config,
                         IEEE_754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
                             (device->variant->id >= LW_AVX2 ? CL_FP_FMA : 0));
    case CL_DEVICE_PARENT_DEVICE:
        return lw_answer_handle(query, device->parent);
    case CL_DEVICE_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, device->parent ? lw_references(device) : 1);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return LW_ANSWER(query, cl_uint, divisible ? device->compute_units : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        if (!divisible)
            return LW_ANSWER(query, cl_device_partition_property, 0);
        return lw_answer(query, ways, sizeof ways - (lw_affinity_domains(device) ? 0 : sizeof *ways));
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
        return LW_ANSWER(query, cl_device_affinity_domain, lw_affinity_domains(device));
    case CL_DEVICE_PARTITION_TYPE:
        if (!device->parent)
            return LW_ANSWER(query, cl_device_partition_property, 0);
        return lw_answer(query, device->partition, device->partition_length * sizeof *device->partition);
    default:
        return answer_host(query, name);
    }
}

cl_int lw_api_get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(device, LW_DEVICE));
    struct lw_query query = {size, value, size_out};
    for (size_t i = 0; i < LW_COUNT(constants); i++)
        if (constants[i].name == name)
            return lw_answer(query, constants[i].value, constants[i].size);
    return answer_device(query, device, name);
}
