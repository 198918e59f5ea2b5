#include "tool/registry/vendors.h"

#include "support/files.h"
#include "tool/base/output.h"
#include "tool/base/word_size.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *read_library(const char *directory, const char *name)
{
    char path[PATH_MAX];
    struct lw_buffer text = {0};
    if (!lw_path(path, "%s/%s", directory, name))
        lw_read_file(path, PATH_MAX, &text);
    const char *start = lw_buffer_text(&text);
    start += strspn(start, " \t");
    size_t length = strcspn(start, "\r\n");
    while (length && strchr(" \t", start[length - 1]))
        length--;
    char *library = lw_need(strndup(start, length));
    lw_buffer_free(&text);
    return library;
}

static enum lw_vendor_kind kind_of(const char *name, const char *library)
{
    if (fnmatch("lanewise?(-+([0-9])).icd", name, FNM_EXTMATCH) == 0)
        return LW_VENDOR_LANEWISE;
    char path[PATH_MAX];
    if (strcmp(name, LW_32_BIT_ENTRY) == 0 || (library[0] == '/' && lw_find_32_bit_library("", library, path)))
        return LW_VENDOR_OTHER;
    bool is_pocl = fnmatch("pocl.icd*", name, 0) == 0 || fnmatch("*libpocl.so*", library, 0) == 0;
    return is_pocl ? LW_VENDOR_POCL : LW_VENDOR_OTHER;
}

static bool is_switched_off(const char *directory, const char *name, const char *library)
{
    char path[PATH_MAX];
    struct stat status;
    return !library[0] || library[0] == '#' || lw_path(path, "%s/%s", directory, name) || stat(path, &status) != 0 ||
           !(status.st_mode & S_IROTH);
}

static bool ends_with(const char *name, const char *suffix)
{
    return strlen(name) >= strlen(suffix) && strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

struct lw_vendors lw_list_vendors(const char *directory, const char *suffix)
{
    struct lw_vendors vendors = {0};
    DIR *stream = opendir(directory);
    if (!stream)
        return vendors;
    for (const struct dirent *file; (file = readdir(stream));) {
        if (!ends_with(file->d_name, suffix) || fnmatch("@(.|..)", file->d_name, FNM_EXTMATCH) == 0)
            continue;
        char *library = read_library(directory, file->d_name);
        bool is_off = is_switched_off(directory, file->d_name, library);
        vendors.entries = lw_need(reallocarray(vendors.entries, vendors.count + 1, sizeof *vendors.entries));
        vendors.entries[vendors.count++] =
            (struct lw_vendor){lw_need(strdup(file->d_name)), library, kind_of(file->d_name, library), is_off};
    }
    closedir(stream);
    return vendors;
}

void lw_vendors_free(struct lw_vendors *vendors)
{
    for (size_t i = 0; i < vendors->count; i++) {
        free(vendors->entries[i].name);
        free(vendors->entries[i].library);
    }
    free(vendors->entries);
    *vendors = (struct lw_vendors){0};
}

const struct lw_vendor *lw_first_vendor(const struct lw_vendors *vendors, enum lw_vendor_kind kind)
{
    for (size_t i = 0; i < vendors->count; i++)
        if (vendors->entries[i].kind == kind)
            return &vendors->entries[i];
    return NULL;
}

const struct lw_vendor *lw_own_vendor(const struct lw_vendors *vendors)
{
    for (size_t i = 0; i < vendors->count; i++)
        if (vendors->entries[i].kind == LW_VENDOR_LANEWISE && !vendors->entries[i].is_switched_off)
            return &vendors->entries[i];
    return NULL;
}
