#include "tool/diagnostics/replay/device.h"

#include "runtime/objects/error.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_HANDLES = 256 };

bool lw_give_up(struct lw_replay_device *device, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    lw_buffer_vprintf(&device->failure, format, values);
    va_end(values);
    return false;
}

bool lw_succeeded(struct lw_replay_device *device, const char *call, cl_int status)
{
    if (status != CL_SUCCESS)
        lw_give_up(device, "%s: %s", call, *device->complaint ? device->complaint : lw_error_name(status));
    device->complaint[0] = '\0';
    return status == CL_SUCCESS;
}

static void CL_CALLBACK keep_complaint(const char *text, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size;
    struct lw_replay_device *device = user_data;
    snprintf(device->complaint, sizeof device->complaint, "%s", text);
}

static bool is_named(const char *wanted, cl_uint index, const char *name)
{
    char *end;
    unsigned long number = strtoul(wanted, &end, 10);
    return end > wanted && !*end ? number == index : strcasestr(name, wanted) != NULL;
}

static cl_platform_id find_platform(struct lw_replay_device *device, const char *wanted)
{
    cl_platform_id platforms[MOST_HANDLES], found = NULL;
    cl_uint count = 0;
    struct lw_buffer names = {0};
    clGetPlatformIDs(MOST_HANDLES, platforms, &count);
    for (cl_uint i = 0; i < LW_MIN(count, MOST_HANDLES) && !found; i++) {
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof device->platform_name - 1, device->platform_name,
                          NULL);
        lw_buffer_printf(&names, "\n  %u: %s", i, device->platform_name);
        if (is_named(wanted, i, device->platform_name))
            found = platforms[i];
    }
    if (!found)
        lw_error("there is no platform '%s'. The loader offers%s%s", wanted, count ? ":" : " none.",
                 lw_buffer_text(&names));
    lw_buffer_free(&names);
    return found;
}

static void ask_abilities(struct lw_replay_device *device)
{
    cl_uint alignment_bits = 0;
    cl_device_svm_capabilities svm = 0;
    char languages[4096] = "";
    clGetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof device->name - 1, device->name, NULL);
    clGetDeviceInfo(device->id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof alignment_bits, &alignment_bits, NULL);
    clGetDeviceInfo(device->id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    clGetDeviceInfo(device->id, CL_DEVICE_IL_VERSION, sizeof languages - 1, languages, NULL);
    device->alignment = LW_MAX(alignment_bits / 8, 1);
    device->has_svm = svm;
    device->takes_spirv = strstr(languages, "SPIR-V");
    device->is_lanewise = strcmp(device->platform_name, "Lanewise") == 0;
}

bool lw_open_device(struct lw_replay_device *device, const char *platform, unsigned long index)
{
    *device = (struct lw_replay_device){0};
    if (!platform) {
        lw_choose_own_driver();
        dlopen(lw_layout()->driver, RTLD_NOW);
    }
    cl_platform_id found = find_platform(device, platform ? platform : "Lanewise");
    if (!found)
        return false;
    cl_device_id devices[MOST_HANDLES];
    cl_uint count = 0;
    clGetDeviceIDs(found, CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count);
    if (index >= LW_MIN(count, MOST_HANDLES)) {
        lw_error("%s has no device %lu", device->platform_name, index);
        return false;
    }
    device->id = devices[index];
    ask_abilities(device);
    cl_int status;
    device->context = clCreateContext(NULL, 1, &device->id, keep_complaint, device, &status);
    if (device->context)
        device->queue = clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (!device->queue)
        lw_error("cannot use %s of %s: %s", device->name, device->platform_name, lw_error_name(status));
    return device->queue;
}

void lw_close_device(struct lw_replay_device *device)
{
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->context)
        clReleaseContext(device->context);
    lw_buffer_free(&device->failure);
}
