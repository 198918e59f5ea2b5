#include "api/platform.h"

#include "api/icd.h"
#include "support/settings.h"

#include <stdio.h>

cl_int lw_answer_names(struct lw_query query, const struct lw_feature *features)
{
    struct lw_buffer text = {0};
    for (; features->name; features++)
        lw_buffer_printf(&text, "%s%s", text.size ? " " : "", features->name);
    lw_buffer_append(&text, "", 1);
    return lw_answer_buffer(query, &text);
}

cl_int lw_answer_versions(struct lw_query query, const struct lw_feature *features)
{
    struct lw_buffer array = {0};
    for (; features->name; features++) {
        cl_name_version entry = {.version = CL_MAKE_VERSION(features->major, features->minor, features->patch)};
        snprintf(entry.name, sizeof entry.name, "%s", features->name);
        lw_buffer_append(&array, &entry, sizeof entry);
    }
    return lw_answer_buffer(query, &array);
}

cl_int lw_check_platform(cl_platform_id platform)
{
    return platform ? lw_check(platform, LW_PLATFORM) : CL_SUCCESS;
}

cl_device_type lw_device_type(void)
{
    return lw_settings()->device_type_is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

cl_int lw_check_device_type(cl_device_type type)
{
    cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                           CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    /* Bindings that keep CL_DEVICE_TYPE_ALL in an int pass it with all 64 bits set. */
    if (type == 0 || (type & ~known && (cl_uint)type != CL_DEVICE_TYPE_ALL))
        return lw_fail(CL_INVALID_DEVICE_TYPE, "0x%lx is not a device type", type);
    if (type & (CL_DEVICE_TYPE_DEFAULT | lw_device_type()))
        return CL_SUCCESS;
    if (lw_device_type() == CL_DEVICE_TYPE_GPU)
        return lw_fail(CL_DEVICE_NOT_FOUND, "the only device of Lanewise is a GPU, as the setting device_type says");
    return lw_fail(CL_DEVICE_NOT_FOUND, "the only device of Lanewise is a CPU%s",
                   type & CL_DEVICE_TYPE_GPU ? "; 'lanewise run --as-gpu' makes it a GPU" : "");
}

static cl_int check_list(cl_uint capacity, const void *list, const cl_uint *count)
{
    if (list && capacity == 0)
        return lw_fail(CL_INVALID_VALUE, "the list has room for no entries");
    if (!list && !count)
        return lw_fail(CL_INVALID_VALUE, "neither the list nor its length is asked for");
    return CL_SUCCESS;
}

cl_int lw_api_get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    lw_icd_start();
    LW_TRY(check_list(capacity, platforms, count));
    if (platforms)
        platforms[0] = lw_platform();
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int lw_api_get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                             cl_uint *count)
{
    LW_TRY(lw_check_platform(platform));
    LW_TRY(check_list(capacity, devices, count));
    cl_int status = lw_check_device_type(type);
    if (devices && status == CL_SUCCESS)
        devices[0] = lw_root_device();
    if (count)
        *count = status == CL_SUCCESS;
    return status;
}

cl_int lw_api_get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                                size_t *size_out)
{
    LW_TRY(lw_check_platform(platform));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return lw_answer_text(query, LW_NAME);
    case CL_PLATFORM_PROFILE:
        return lw_answer_text(query, LW_PROFILE);
    case CL_PLATFORM_VERSION:
        return lw_answer_text(query, LW_OPENCL_VERSION_TEXT);
    case CL_PLATFORM_NUMERIC_VERSION:
        return LW_ANSWER(query, cl_version, LW_OPENCL_VERSION);
    case CL_PLATFORM_EXTENSIONS:
        return lw_answer_names(query, lw_extensions);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return lw_answer_versions(query, lw_extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return LW_ANSWER(query, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return lw_answer_text(query, "LW");
    default:
        return lw_unknown_query(name);
    }
}
