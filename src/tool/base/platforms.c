#include "tool/base/platforms.h"

#include "tool/base/child.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>

enum { MOST_HANDLES = 256, LONGEST_TEXT = 4096, LONGEST_LAST_WORDS = 400 };

typedef __typeof__(clGetPlatformIDs) platform_lister;

/* The ICD extension has every handle begin with its driver's table. */
static const cl_icd_dispatch *calls_of(const void *handle)
{
    return *(const cl_icd_dispatch *const *)handle;
}

static void set_device_text(json_object *object, const char *key, cl_device_id device, cl_device_info property)
{
    char text[LONGEST_TEXT] = "";
    calls_of(device)->clGetDeviceInfo(device, property, sizeof text - 1, text, NULL);
    lw_json_set_text(object, key, text);
}

static void set_platform_text(json_object *object, const char *key, cl_platform_id platform, cl_platform_info property)
{
    char text[LONGEST_TEXT] = "";
    calls_of(platform)->clGetPlatformInfo(platform, property, sizeof text - 1, text, NULL);
    lw_json_set_text(object, key, text);
}

static cl_ulong device_number(cl_device_id device, cl_device_info property, size_t size)
{
    cl_ulong number = 0;
    calls_of(device)->clGetDeviceInfo(device, property, size, &number, NULL);
    return number;
}

static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

static json_object *describe_device(cl_device_id device)
{
    json_object *object = lw_json_object();
    set_device_text(object, "name", device, CL_DEVICE_NAME);
    lw_json_set_text(object, "type", type_name(device_number(device, CL_DEVICE_TYPE, sizeof(cl_device_type))));
    set_device_text(object, "version", device, CL_DEVICE_VERSION);
    set_device_text(object, "driver_version", device, CL_DRIVER_VERSION);
    lw_json_set_number(object, "compute_units",
                       (int64_t)device_number(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)));
    lw_json_set_number(object, "memory", (int64_t)device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong)));
    return object;
}

static json_object *describe_platform(cl_platform_id platform)
{
    json_object *object = lw_json_object();
    set_platform_text(object, "name", platform, CL_PLATFORM_NAME);
    set_platform_text(object, "vendor", platform, CL_PLATFORM_VENDOR);
    set_platform_text(object, "version", platform, CL_PLATFORM_VERSION);
    Dl_info place = {0};
    dladdr((void *)calls_of(platform)->clGetDeviceIDs, &place);
    lw_json_set_text(object, "library", place.dli_fname);

    json_object *list = lw_json_set(object, "devices", lw_json_array());
    cl_device_id devices[MOST_HANDLES];
    cl_uint count = 0;
    if (calls_of(platform)->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < LW_MIN(count, MOST_HANDLES); i++)
            lw_json_append(list, describe_device(devices[i]));
    return object;
}

static void describe_platforms(platform_lister *lister, json_object *list)
{
    cl_platform_id platforms[MOST_HANDLES];
    cl_uint count = 0;
    if (lister(0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    count = LW_MIN(count, MOST_HANDLES);
    if (lister(count, platforms, NULL) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            lw_json_append(list, describe_platform(platforms[i]));
}

/* Returns NULL after writing the reason. */
static platform_lister *open_driver(const char *library, FILE *report)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        fputs(dlerror(), report);
        return NULL;
    }
    void *(*find)(const char *) = (void *(*)(const char *))dlsym(handle, "clGetExtensionFunctionAddress");
    void *lister = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (find && !lister)
        lister = dlsym(handle, "clIcdGetPlatformIDsKHR");
    if (!lister)
        fprintf(report, "%s is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR", library);
    return (platform_lister *)lister;
}

/* The report is a JSON array or, if a library is of no use, the reason. */
static int list_in_child(const void *context, FILE *report)
{
    json_object *list = lw_json_array();
    if (!context)
        describe_platforms(clGetPlatformIDs, list);
    for (const char *const *library = context; library && *library; library++) {
        platform_lister *lister = open_driver(*library, report);
        if (!lister)
            return 0;
        describe_platforms(lister, list);
    }
    fputs(json_object_to_json_string(list), report);
    return 0;
}

/* A driver that aborts often says why, in the last that it prints. */
static void add_last_words(const struct lw_buffer *noise, struct lw_buffer *failure)
{
    const char *text = lw_buffer_text(noise);
    size_t length = strlen(text);
    text += length - LW_MIN(length, LONGEST_LAST_WORDS);
    for (const char *separator = ": "; *(text += strspn(text, "\r\n ")); separator = " / ") {
        length = strcspn(text, "\r\n");
        lw_buffer_printf(failure, "%s%.*s", separator, (int)length, text);
        text += length;
    }
}

struct lw_listing lw_list_libraries(const char *const libraries[], int seconds)
{
    struct lw_child child = lw_run_child(list_in_child, libraries, seconds);
    struct lw_listing listing = {.end = LW_LISTED};
    if (!lw_child_succeeded(&child) || child.report.size == 0) {
        listing.end = child.end == LW_CHILD_TIMED_OUT ? LW_HUNG : LW_CRASHED;
        lw_describe_end(&child, &listing.failure);
        add_last_words(&child.noise, &listing.failure);
    } else if (child.report.data[0] == '[') {
        listing.platforms = json_tokener_parse(child.report.data);
    } else {
        listing.end = LW_NOT_LOADED;
        lw_buffer_printf(&listing.failure, "%s", child.report.data);
    }
    if (!listing.platforms)
        listing.platforms = lw_json_array();
    lw_child_free(&child);
    return listing;
}

struct lw_listing lw_list_platforms(int seconds)
{
    return lw_list_libraries(NULL, seconds);
}

void lw_listing_free(struct lw_listing *listing)
{
    lw_buffer_free(&listing->failure);
    json_object_put(listing->platforms);
    listing->platforms = NULL;
}

unsigned lw_count_devices(json_object *platform, const char *type)
{
    json_object *devices = lw_field(platform, "devices");
    unsigned count = 0;
    for (size_t i = 0; i < lw_item_count(devices); i++)
        count += lw_field_is(lw_item(devices, i), "type", type);
    return count;
}

bool lw_is_lanewise(json_object *platform)
{
    return lw_field_is(platform, "name", "Lanewise");
}

bool lw_is_pocl(json_object *platform)
{
    return lw_field_is(platform, "name", "Portable Computing Language");
}
