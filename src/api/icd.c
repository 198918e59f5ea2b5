/* How loaders find the driver. */
#include "api/icd.h"

#include "abi/diagnostics/watcher.h"
#include "api/checks.h"
#include "runtime/diagnostics/watch.h"

#include <pthread.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static void *get_function_address(cl_platform_id platform, const char *name);

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    LW_TRY(lw_check(platform, LW_PLATFORM));
    lw_set_dispatch_data(data);
    return CL_SUCCESS;
}

static const struct {
    const char *name;
    void *function;
} functions_by_name[] = {{"clIcdGetFunctionAddressForPlatformKHR", (void *)get_function_address},
                         {"clIcdSetPlatformDispatchDataKHR", (void *)set_dispatch_data},
#define ROW(khronos, ours, ...) {#khronos, (void *)lw_api_##ours},
                         LW_EXTENSION_ENTRY_POINTS(ROW) LW_ALIASES(ROW)
                         /* Loaders ask for this one before they have a platform to dispatch through. */
                         ROW(clGetPlatformInfo, get_platform_info)
#undef ROW
};

static const struct {
    const char *name;
    size_t offset;
} slots_by_name[] = {
#define ROW(khronos, ours, ...) {#khronos, offsetof(cl_icd_dispatch, khronos)},
    LW_ENTRY_POINTS(ROW) ROW(clCreateSubDevicesEXT, ) ROW(clRetainDeviceEXT, ) ROW(clReleaseDeviceEXT, )
#undef ROW
};

/* The table as it is before two of its slots get the tag of cl_khr_icd 2.0. */
static union lw_dispatch untagged;

/* A loader of cl_khr_icd 2.0 fills a table of its own with this. */
static void *get_function_address(cl_platform_id platform, const char *name)
{
    if (lw_check(platform, LW_PLATFORM) != CL_SUCCESS || !name)
        return NULL;
    for (size_t i = 0; i < LW_COUNT(slots_by_name); i++)
        if (strcmp(name, slots_by_name[i].name) == 0)
            return untagged.slots[slots_by_name[i].offset / sizeof(void *)];
    void *function = lw_api_get_extension_function_address(name);
    return lw_watch_mode == LW_WATCH_TRACE ? lw_traced_twin(function) : function;
}

static void fill_dispatch_table(void)
{
#define FILL(khronos, ours, ...) lw_dispatch.named.khronos = lw_api_##ours;
    LW_ENTRY_POINTS(FILL)
#undef FILL
    lw_dispatch.named.clGetKernelSubGroupInfoKHR = lw_api_get_kernel_sub_group_info;
    lw_dispatch.named.clCreateSubDevicesEXT = lw_api_create_sub_devices_ext;
    lw_dispatch.named.clRetainDeviceEXT = lw_api_retain_device;
    lw_dispatch.named.clReleaseDeviceEXT = lw_api_release_device;
    lw_dispatch.slots[LW_SUGGESTED_SIZE_SLOT] = (void *)lw_api_get_kernel_suggested_local_work_size;
    lw_diagnostics_begin();
    if (lw_watch_mode == LW_WATCH_TRACE)
        lw_trace_install();

    /* No loader dispatches these two, which take no object. */
    untagged = lw_dispatch;
    lw_dispatch.named.clGetPlatformIDs = (__typeof__(clGetPlatformIDs) *)CL_ICD2_TAG_KHR;
    lw_dispatch.named.clUnloadCompiler = (__typeof__(clUnloadCompiler) *)CL_ICD2_TAG_KHR;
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
