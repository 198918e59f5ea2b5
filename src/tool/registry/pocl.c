#include "tool/registry/pocl.h"

#include "support/files.h"
#include "tool/base/platforms.h"
#include "tool/base/scratch.h"
#include "tool/base/word_size.h"
#include "tool/registry/hiding.h"
#include "tool/registry/vendors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { POCL_SECONDS = 120 };

/* pocl has no devices unless it can make its cache, which should not stay behind in root's home. */
static struct lw_listing list_pocl(const struct lw_site *site, const char *library)
{
    char cache[PATH_MAX], inside[PATH_MAX];
    bool has_cache = lw_make_scratch(cache) == 0;
    if (has_cache)
        setenv("POCL_CACHE_DIR", cache, 1);
    if (library[0] == '/' && !lw_path(inside, "%s%s", site->root, library) && access(inside, F_OK) == 0)
        library = inside;
    struct lw_listing listing = lw_list_libraries((const char *[]){library, NULL}, POCL_SECONDS);
    if (has_cache)
        lw_remove_scratch(cache);
    return listing;
}

/* This process cannot tell where another root's programs would look for a soname. */
static bool is_not_found(const struct lw_site *site, const char *library, const struct lw_listing *listing)
{
    char words[PATH_MAX], path[PATH_MAX];
    return (!site->root[0] || library[0] == '/') && listing->end == LW_NOT_LOADED &&
           !lw_find_32_bit_library(site->root, library, path) &&
           !lw_path(words, "%s: cannot open shared object file: No such", library) &&
           strstr(lw_buffer_text(&listing->failure), words);
}

static void count_devices(struct lw_pocl *pocl, const struct lw_site *site, const char *library)
{
    struct lw_listing listing = list_pocl(site, library);
    pocl->is_installed |= !is_not_found(site, library, &listing);
    for (size_t i = 0; i < json_object_array_length(listing.platforms); i++) {
        json_object *platform = json_object_array_get_idx(listing.platforms, i);
        pocl->serves_gpu |= lw_count_devices(platform, "gpu") > 0;
        pocl->has_more_devices |= lw_count_devices(platform, "cpu") &&
                                  json_object_array_length(json_object_object_get(platform, "devices")) > 1;
    }
    lw_listing_free(&listing);
}

static const char *const suffixes[] = {".icd", LW_RENAMED_SUFFIX, LW_DIVERTED_SUFFIX};

static bool has_file(const struct lw_site *site, const char *suffix)
{
    struct lw_vendors vendors = lw_list_vendors(site->vendors, suffix);
    bool found = lw_first_vendor(&vendors, LW_VENDOR_POCL) != NULL;
    lw_vendors_free(&vendors);
    return found;
}

void lw_locate_pocl(const struct lw_site *site, struct lw_pocl *pocl)
{
    pocl->visible = has_file(site, ".icd");
    pocl->hidden = has_file(site, LW_RENAMED_SUFFIX) || has_file(site, LW_DIVERTED_SUFFIX);
}

struct lw_pocl lw_survey_pocl(const struct lw_site *site)
{
    struct lw_pocl pocl = {0};
    lw_locate_pocl(site, &pocl);
    for (size_t s = 0; s < LW_COUNT(suffixes); s++) {
        struct lw_vendors vendors = lw_list_vendors(site->vendors, suffixes[s]);
        for (size_t i = 0; i < vendors.count; i++)
            if (vendors.entries[i].kind == LW_VENDOR_POCL && vendors.entries[i].library[0])
                count_devices(&pocl, site, vendors.entries[i].library);
        lw_vendors_free(&vendors);
    }
    return pocl;
}

bool lw_is_uninstalled(const struct lw_site *site, const char *library)
{
    if (site->root[0] || !library[0])
        return false;
    struct lw_listing listing = list_pocl(site, library);
    bool is_gone = is_not_found(site, library, &listing);
    lw_listing_free(&listing);
    return is_gone;
}
