#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/base/platforms.h"
#include "tool/commands.h"

#include <ctype.h>

enum { LONGEST_SELECTOR = 4200 };

/* Where a device stands in the lists that programs count through. */
struct place {
    size_t platform, device;
    size_t overall; /* among the devices of all platforms, from 1 */
};

static void set_selector(json_object *selectors, const char *program, const char *format, ...) LW_PRINTF(3, 4);

static void set_selector(json_object *selectors, const char *program, const char *format, ...)
{
    char text[LONGEST_SELECTOR];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    lw_json_set_text(selectors, program, text);
}

/* The vendor's field is a regular expression, in which a dot stands for whatever would need escaping. */
static void set_libreoffice_selector(json_object *selectors, json_object *platform)
{
    char vendor[LONGEST_SELECTOR];
    snprintf(vendor, sizeof vendor, "%s", lw_text_field(platform, "vendor"));
    for (char *next = vendor; *next; next++)
        if (!isalnum((unsigned char)*next) && *next != ' ')
            *next = '.';
    set_selector(selectors, "LibreOffice", "Linux//%s// in OpenCLAllowList", vendor);
}

/* GEGL takes the first device of a type, so it cannot be sent to any other but by hiding those before. */
static void set_gegl_selector(json_object *selectors, json_object *platforms, struct place place)
{
    json_object *platform = lw_item(platforms, place.platform), *devices = lw_field(platform, "devices");
    const char *type = lw_text_field(lw_item(devices, place.device), "type");
    unsigned earlier = 0;
    for (size_t i = 0; i < place.platform; i++)
        earlier += lw_count_devices(lw_item(platforms, i), type);
    for (size_t i = 0; i < place.device; i++)
        earlier += lw_field_is(lw_item(devices, i), "type", type);
    if ((!earlier && strcmp(type, "custom") != 0) || lw_is_lanewise(platform))
        set_selector(selectors, "GEGL", "GEGL_USE_OPENCL=%s%s", type, earlier ? " lanewise run --" : "");
}

/* OpenCV takes the first platform whose name holds the given text, and counts only its devices of the given type. */
static void set_opencv_selector(json_object *selectors, json_object *platform, size_t device)
{
    json_object *devices = lw_field(platform, "devices");
    const char *type = lw_text_field(lw_item(devices, device), "type"), *name = lw_text_field(platform, "name");
    unsigned index = 0;
    for (size_t i = 0; i < device; i++)
        index += lw_field_is(lw_item(devices, i), "type", type);
    char capitals[sizeof "accelerator"] = "";
    for (size_t i = 0; type[i]; i++)
        capitals[i] = (char)toupper(type[i]);
    int length = (int)strcspn(name, ":'");
    const char *quote = strpbrk(name, " ()&;<>|$`\\\"") ? "'" : "";
    set_selector(selectors, "OpenCV", "OPENCV_OPENCL_DEVICE=%s%.*s:%s:%u%s", quote, length, name, capitals, index,
                 quote);
}

static void add_selectors(json_object *platforms, struct place place)
{
    json_object *platform = lw_item(platforms, place.platform);
    json_object *device = lw_item(lw_field(platform, "devices"), place.device);
    json_object *selectors = lw_json_set(device, "selectors", lw_json_object());
    int hashcat_type = lw_field_is(device, "type", "cpu") ? 1 : lw_field_is(device, "type", "gpu") ? 2 : 3;
    set_selector(selectors, "fosphor", "FOSPHOR_CL_DEV=%zu:%zu", place.platform, place.device);
    /* PyOpenCL refuses an answer to a question that it did not have to ask. */
    if (lw_item_count(lw_field(platform, "devices")) == 1)
        set_selector(selectors, "PyOpenCL", "PYOPENCL_CTX=%zu", place.platform);
    else
        set_selector(selectors, "PyOpenCL", "PYOPENCL_CTX=%zu:%zu", place.platform, place.device);
    set_selector(selectors, "hashcat", "--backend-ignore-cuda --backend-ignore-hip -D %d -d %zu", hashcat_type,
                 place.overall);
    set_selector(selectors, "ffmpeg", "-init_hw_device opencl=cl:%zu.%zu -filter_hw_device cl", place.platform,
                 place.device);
    set_opencv_selector(selectors, platform, place.device);
    set_selector(selectors, "John", "--devices=%zu", place.overall);
    set_selector(selectors, "SatDump", "\"opencl_device\": {\"platform\": %zu, \"device\": %zu}", place.platform,
                 place.device);
    set_gegl_selector(selectors, platforms, place);
    set_libreoffice_selector(selectors, platform);
    /* DPC++ brings a loader of its own, whose order may be another, so the other platforms are hidden instead. */
    if (lw_is_lanewise(platform))
        set_selector(selectors, "SYCL", "lanewise run --");
}

static void print_device(json_object *device, size_t index)
{
    printf("  Device %zu: %s (%s, %lld compute units, %.1f GiB)\n", index, lw_text_field(device, "name"),
           lw_text_field(device, "type"), lw_number_field(device, "compute_units"),
           (double)lw_number_field(device, "memory") / (1 << 30));
    json_object_object_foreach(lw_field(device, "selectors"), program, selector)
        printf("    %-11s %s\n", program, json_object_get_string(selector));
}

static void print_platform(json_object *platform, size_t index)
{
    json_object *devices = lw_field(platform, "devices");
    printf("%s%sPlatform %zu: %s%s (%s)\n", index ? "\n" : "", lw_style(stdout, LW_BOLD), index,
           lw_text_field(platform, "name"), lw_style(stdout, LW_PLAIN), lw_text_field(platform, "library"));
    if (lw_item_count(devices) == 0)
        puts("  No devices");
    for (size_t i = 0; i < lw_item_count(devices); i++)
        print_device(lw_item(devices, i), i);
}

static int show(json_object *platforms, bool as_json)
{
    struct place place = {0};
    for (; place.platform < lw_item_count(platforms); place.platform++) {
        json_object *platform = lw_item(platforms, place.platform);
        for (place.device = 0; place.device < lw_item_count(lw_field(platform, "devices")); place.device++) {
            place.overall++;
            add_selectors(platforms, place);
        }
        if (!as_json)
            print_platform(platform, place.platform);
    }
    if (as_json) {
        json_object *report = lw_json_object();
        lw_json_set(report, "platforms", json_object_get(platforms));
        lw_json_print(report);
    }
    return place.overall ? LW_EXIT_OK : lw_error("there is no OpenCL device; 'lanewise doctor' says why");
}

static int devices(const struct lw_arguments *arguments)
{
    struct lw_listing listing = lw_list_platforms(LW_LISTING_SECONDS);
    int code = listing.end == LW_LISTED ? show(listing.platforms, lw_has_option(arguments, "json"))
                                        : lw_error("listing the platforms %s\n'lanewise doctor' finds the driver.",
                                                   lw_buffer_text(&listing.failure));
    lw_listing_free(&listing);
    return code;
}

const struct lw_subcommand lw_devices_command = {
    .name = "devices",
    .summary = "list platforms and devices, and how to choose each",
    .description = "Lists the OpenCL platforms and devices in the order that programs see, with what\n"
                   "makes fosphor, PyOpenCL, hashcat, ffmpeg, OpenCV, John the Ripper, SatDump, GEGL,\n"
                   "LibreOffice and SYCL programs of DPC++ choose each device, where they can.\n",
    .exit_codes = "  0    there is at least one device\n"
                  "  1    there is none, or a driver crashed or hung\n",
    .options =
        (const struct lw_option[]){
            {"json", NULL, "print JSON", 0},
            {0},
        },
    .run = devices,
};
