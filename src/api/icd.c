/* How loaders find the driver. */
#include "api/icd.h"

#include "api/checks.h"
#include "api/trace.h"
#include "runtime/base/watcher.h"
#include "runtime/watch/watch.h"

#include <pthread.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static const struct {
    const char *name;
    void *function;
} functions_by_name[] = {
#define ROW(khronos, ours) {#khronos, (void *)lw_api_##ours},
    LW_EXTENSION_ENTRY_POINTS(ROW)
    /* Loaders ask for this one before they have a platform to dispatch through. */
    ROW(clGetPlatformInfo, get_platform_info)
#undef ROW
};

static void fill_dispatch_table(void)
{
#define FILL(khronos, ours) lw_dispatch.khronos = lw_api_##ours;
    LW_ENTRY_POINTS(FILL)
#undef FILL
    lw_dispatch.clGetKernelSubGroupInfoKHR = lw_api_get_kernel_sub_group_info;
    lw_dispatch.clCreateSubDevicesEXT = lw_api_create_sub_devices_ext;
    lw_dispatch.clRetainDeviceEXT = lw_api_retain_device;
    lw_dispatch.clReleaseDeviceEXT = lw_api_release_device;
    lw_watch_begin();
    if (lw_watch_mode)
        lw_launch_supervisor = lw_run_watched;
    if (lw_watch_mode == LW_WATCH_TRACE)
        lw_trace_install();
}

void lw_icd_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_dispatch_table);
}

void *lw_api_get_extension_function_address(const char *name)
{
    for (size_t i = 0; name && i < LW_COUNT(functions_by_name); i++)
        if (strcmp(name, functions_by_name[i].name) == 0)
            return functions_by_name[i].function;
    return NULL;
}

void *lw_api_get_extension_function_address_for_platform(cl_platform_id platform, const char *name)
{
    return lw_check(platform, LW_PLATFORM) == CL_SUCCESS ? lw_api_get_extension_function_address(name) : NULL;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    return lw_api_get_extension_function_address(func_name);
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    return lw_api_get_platform_ids(num_entries, platforms, num_platforms);
}
