/* The platforms and devices that drivers offer. They are asked in a child process, since a driver may crash or hang. */
#pragma once

#include "support/buffer.h"

#include <json.h>
#include <stdbool.h>

enum lw_listing_end {
    LW_LISTED,
    LW_NOT_LOADED, /* a library cannot be opened, or is no OpenCL driver */
    LW_CRASHED,
    LW_HUNG,
};

struct lw_listing {
    enum lw_listing_end end;
    struct lw_buffer failure; /* unless listed: dlerror's text, or words such as "died of signal 6 (Aborted): ..." */
    /* An array, empty unless listed. Each has name, vendor, version, library and devices; each device has name, type
     * ("cpu", "gpu", "accelerator" or "custom"), version, driver_version, compute_units and memory. One that has only
     * the dispatch of cl_khr_icd 2.0 also has needs_icd2. */
    json_object *platforms;
};

enum { LW_LISTING_SECONDS = 10 };

/* Loads these libraries together, as a loader would. The list ends with NULL. */
struct lw_listing lw_list_libraries(const char *const libraries[], int seconds);
/* Asks the loader, and so gives the order that programs see. */
struct lw_listing lw_list_platforms(int seconds);
void lw_listing_free(struct lw_listing *listing);

/* How many devices of a type a platform has. */
unsigned lw_count_devices(json_object *platform, const char *type);
bool lw_is_lanewise(json_object *platform);
bool lw_is_pocl(json_object *platform);
