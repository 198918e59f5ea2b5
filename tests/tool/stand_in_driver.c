/* Another vendor's driver. Words in the name of its file choose how it behaves, so a test copies it to plant a fault:
 * aborts, hangs, jealous (aborts beside another jealous one), absent (no platform), empty (no devices), pocl, gpu,
 * homebound (no devices, like pocl, unless its cache can be written and POCL_DEVICES is unset), tagged (has only the
 * dispatch of cl_khr_icd 2.0). */
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

static cl_icd_dispatch calls;
static struct {
    const cl_icd_dispatch *table;
    void *loader_data;
} platform = {&calls, NULL}, devices[] = {{&calls, NULL}, {&calls, NULL}};

static bool is(const char *word)
{
    Dl_info self;
    return dladdr(&calls, &self) && strstr(basename(self.dli_fname), word);
}

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id self, cl_platform_info name, size_t room, void *out, size_t *size_out)
{
    (void)self;
    const char *text = is("pocl") ? "Portable Computing Language" : "Stand-in \"caf\xe9\"";
    if (name != CL_PLATFORM_NAME)
        text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "OpenCL 1.2 ";
    return answer(text, strlen(text) + 1, room, out, size_out);
}

static cl_device_type device_type(void)
{
    return is("gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

static bool is_stranded(void)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    return is("homebound") && (!cache || access(cache, W_OK) != 0 || getenv("POCL_DEVICES"));
}

/* With two devices it comes before Lanewise under ocl-icd, whatever the order of the files. */
static cl_int get_device_ids(cl_platform_id self, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count)
{
    (void)self;
    cl_uint found = !is("empty") && !is_stranded() && (type & device_type()) ? 2 : 0;
    for (cl_uint i = 0; out && i < found && i < room; i++)
        out[i] = (cl_device_id)&devices[i];
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int get_device_info(cl_device_id self, cl_device_info name, size_t room, void *out, size_t *size_out)
{
    (void)self;
    cl_device_type type = device_type();
    if (name == CL_DEVICE_TYPE)
        return answer(&type, sizeof type, room, out, size_out);
    return name == CL_DEVICE_NAME ? answer("stand-in", sizeof "stand-in", room, out, size_out) : CL_INVALID_VALUE;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *out, cl_uint *count)
{
    if (out && room > 0)
        *out = (cl_platform_id)&platform;
    if (count)
        *count = !is("absent");
    return is("absent") ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

static void *get_function(cl_platform_id self, const char *name)
{
    (void)self;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)get_platform_info;
    if (strcmp(name, "clGetDeviceIDs") == 0)
        return (void *)get_device_ids;
    return strcmp(name, "clGetDeviceInfo") == 0 ? (void *)get_device_info : NULL;
}

static cl_int set_dispatch_data(cl_platform_id self, void *data)
{
    (void)self;
    platform.loader_data = devices[0].loader_data = devices[1].loader_data = data;
    return CL_SUCCESS;
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    if (is("tagged") && strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)get_function;
    if (is("tagged") && strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return (void *)set_dispatch_data;
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return (void *)get_platform_info;
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)get_platform_ids : NULL;
}

__attribute__((constructor)) static void load(void)
{
    calls.clGetPlatformInfo = get_platform_info;
    calls.clGetDeviceIDs = get_device_ids;
    calls.clGetDeviceInfo = get_device_info;
    if (is("tagged"))
        calls = (cl_icd_dispatch){.clGetPlatformIDs = (void *)0x4F50454E434C3331,
                                  .clUnloadCompiler = (void *)0x4F50454E434C3331};
    if (is("aborts") || (is("jealous") && getenv("STAND_IN_LOADED"))) {
        fputs("Option 'h' registered more than once!\n", stderr);
        abort();
    }
    if (is("jealous"))
        setenv("STAND_IN_LOADED", "1", 1);
    while (is("hangs"))
        pause();
}
