#include "tool/base/platforms.h"

#include "tool/base/child.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>

enum { MOST_HANDLES = 256, LONGEST_TEXT = 4096, LONGEST_LAST_WORDS = 400 };

typedef __typeof__(clGetPlatformIDs) platform_lister;

typedef void *function_finder(cl_platform_id platform, const char *name);

/* A driver's ways in, or the loader's. */
struct driver {
    platform_lister *list;
    function_finder *find; /* of cl_khr_icd 2.0, or NULL */
};

struct calls {
    __typeof__(clGetPlatformInfo) *get_platform_info;
    __typeof__(clGetDeviceIDs) *get_device_ids;
    __typeof__(clGetDeviceInfo) *get_device_info;
};

static const struct driver loader = {.list = clGetPlatformIDs};
static const intptr_t ICD2_TAG = 0x4F50454E434C3331;

/* The ICD extension has every handle begin with its driver's table. From version 2.0 on, that may hold only a tag. */
static const cl_icd_dispatch *table_of(cl_platform_id platform)
{
    return *(const cl_icd_dispatch *const *)platform;
}

static struct calls calls_of(const struct driver *driver, cl_platform_id platform)
{
    const cl_icd_dispatch *table = table_of(platform);
    if (driver == &loader)
        return (struct calls){clGetPlatformInfo, clGetDeviceIDs, clGetDeviceInfo};
    if (driver->find && (intptr_t)table->clGetPlatformIDs == ICD2_TAG)
        return (struct calls){driver->find(platform, "clGetPlatformInfo"), driver->find(platform, "clGetDeviceIDs"),
                              driver->find(platform, "clGetDeviceInfo")};
    return (struct calls){table->clGetPlatformInfo, table->clGetDeviceIDs, table->clGetDeviceInfo};
}

static const char *library_of(cl_platform_id platform)
{
    const cl_icd_dispatch *table = table_of(platform);
    Dl_info place = {0};
    dladdr(table->clGetDeviceIDs ? (const void *)table->clGetDeviceIDs : table, &place);
    return place.dli_fname;
}

static void set_device_text(const struct calls *calls, json_object *object, const char *key, cl_device_id device,
                            cl_device_info property)
{
    char text[LONGEST_TEXT] = "";
    calls->get_device_info(device, property, sizeof text - 1, text, NULL);
    lw_json_set_text(object, key, text);
}

static void set_platform_text(const struct calls *calls, json_object *object, const char *key, cl_platform_id platform,
                              cl_platform_info property)
{
    char text[LONGEST_TEXT] = "";
    calls->get_platform_info(platform, property, sizeof text - 1, text, NULL);
    lw_json_set_text(object, key, text);
}

static cl_ulong device_number(const struct calls *calls, cl_device_id device, cl_device_info property, size_t size)
{
    cl_ulong number = 0;
    calls->get_device_info(device, property, size, &number, NULL);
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

static json_object *describe_device(const struct calls *calls, cl_device_id device)
{
    json_object *object = lw_json_object();
    set_device_text(calls, object, "name", device, CL_DEVICE_NAME);
    lw_json_set_text(object, "type", type_name(device_number(calls, device, CL_DEVICE_TYPE, sizeof(cl_device_type))));
    set_device_text(calls, object, "version", device, CL_DEVICE_VERSION);
    set_device_text(calls, object, "driver_version", device, CL_DRIVER_VERSION);
    lw_json_set_number(object, "compute_units",
                       (int64_t)device_number(calls, device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint)));
    lw_json_set_number(object, "memory",
                       (int64_t)device_number(calls, device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof(cl_ulong)));
    return object;
}

static json_object *describe_platform(const struct calls *calls, cl_platform_id platform)
{
    json_object *object = lw_json_object();
    set_platform_text(calls, object, "name", platform, CL_PLATFORM_NAME);
    set_platform_text(calls, object, "vendor", platform, CL_PLATFORM_VENDOR);
    set_platform_text(calls, object, "version", platform, CL_PLATFORM_VERSION);
    lw_json_set_text(object, "library", library_of(platform));
    if (!table_of(platform)->clGetDeviceIDs)
        lw_json_set(object, "needs_icd2", json_object_new_boolean(true));

    json_object *list = lw_json_set(object, "devices", lw_json_array());
    cl_device_id devices[MOST_HANDLES];
    cl_uint count = 0;
    if (calls->get_device_ids(platform, CL_DEVICE_TYPE_ALL, MOST_HANDLES, devices, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < LW_MIN(count, MOST_HANDLES); i++)
            lw_json_append(list, describe_device(calls, devices[i]));
    return object;
}

static void describe_platforms(const struct driver *driver, json_object *list)
{
    cl_platform_id platforms[MOST_HANDLES];
    cl_uint count = 0;
    if (driver->list(0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    count = LW_MIN(count, MOST_HANDLES);
    if (driver->list(count, platforms, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        struct calls calls = calls_of(driver, platforms[i]);
        lw_json_append(list, describe_platform(&calls, platforms[i]));
    }
}

/* Returns zeros after writing the reason. */
static struct driver open_driver(const char *library, FILE *report)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        fputs(dlerror(), report);
        return (struct driver){0};
    }
    void *(*find)(const char *) = (void *(*)(const char *))dlsym(handle, "clGetExtensionFunctionAddress");
    void *lister = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (find && !lister)
        lister = dlsym(handle, "clIcdGetPlatformIDsKHR");
    if (!lister)
        fprintf(report, "%s is not an OpenCL driver: it lacks clIcdGetPlatformIDsKHR", library);
    return (struct driver){lister, find ? find("clIcdGetFunctionAddressForPlatformKHR") : NULL};
}

/* The report is a JSON array or, if a library is of no use, the reason. */
static int list_in_child(const void *context, FILE *report)
{
    json_object *list = lw_json_array();
    if (!context)
        describe_platforms(&loader, list);
    for (const char *const *library = context; library && *library; library++) {
        struct driver driver = open_driver(*library, report);
        if (!driver.list)
            return 0;
        describe_platforms(&driver, list);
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
