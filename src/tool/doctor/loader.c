#include "tool/doctor/loader.h"

#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/registry/vendors.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_LOADER = 64 << 20 };

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void list_variables(struct lw_examination *exam)
{
    static const char steering[] =
        "@(OCL_ICD_*|OPENCL_*|LANEWISE_*|POCL_*|CL_CONFIG_*|LD_PRELOAD|LD_LIBRARY_PATH|CONDA_PREFIX)";
    for (char **entry = environ; *entry; entry++) {
        char *name = lw_need(strndup(*entry, strcspn(*entry, "=")));
        if (fnmatch(steering, name, FNM_EXTMATCH) == 0)
            lw_json_set_text(exam->variables, name, getenv(name));
        free(name);
    }
}

/* Asking a loader for its name would make it load every driver. The variables that it reads stand in its file. */
static bool reads(const struct lw_buffer *loader, const char *name)
{
    return loader->size > 0 && memmem(loader->data, loader->size, name, strlen(name) + 1);
}

static bool holds_lanewise(const char *directory)
{
    struct lw_vendors vendors = lw_list_vendors(directory, ".icd");
    bool found = lw_first_vendor(&vendors, LW_VENDOR_LANEWISE) != NULL;
    lw_vendors_free(&vendors);
    return found;
}

/* Programs from a conda environment find its loader through their RPATH, whichever one this tool has. Its package
 * ocl-icd-system links the system's directory in. conda and mamba leave their path in a variable; micromamba's shell
 * hook does not. */
static void examine_conda(struct lw_examination *exam, const char *prefix)
{
    char loader[PATH_MAX], vendors[PATH_MAX], linked[PATH_MAX];
    lw_path(loader, "%s/lib/libOpenCL.so.1", prefix);
    lw_path(vendors, "%s/etc/OpenCL/vendors", prefix);
    lw_path(linked, "%s/ocl-icd-system", vendors);
    if (access(loader, F_OK) != 0 || holds_lanewise(vendors) || holds_lanewise(linked))
        return;
    bool steered = variable("OCL_ICD_VENDORS") || variable("OPENCL_VENDOR_PATH");
    lw_advise(lw_find(exam, steered ? LW_NOTE : LW_CAUTION, "conda-loader",
                      "Programs from the conda environment use its own loader, %s. %s looks for drivers only in %s, "
                      "where Lanewise is not.",
                      loader, steered ? "Without the variable that now steers it, it" : "It", vendors),
              holds_lanewise(exam->site->vendors)
                  ? "\"${CONDA_EXE:-${MAMBA_EXE:-micromamba}}\" install --prefix % --channel conda-forge ocl-icd-system"
                  : LW_ADVICE_TO_RUN,
              prefix);
}

/* Sets the default place, which differs for a loader that conda installed. */
static void examine_origin(struct lw_examination *exam, const char *loader, struct lw_search *search)
{
    char prefix[PATH_MAX], metadata[PATH_MAX];
    const char *lib = strstr(loader, "/lib/libOpenCL.so"), *active = variable("CONDA_PREFIX");
    lw_path(prefix, "%.*s", lib ? (int)(lib - loader) : 0, loader);
    lw_path(metadata, "%s/conda-meta", prefix);
    bool is_condas = lib && is_directory(metadata);
    lw_path(search->place, "%s%s", is_condas ? prefix : "", LW_SYSTEM_VENDORS);
    if (is_condas || active)
        examine_conda(exam, is_condas ? prefix : active);
}

/* Beyond a directory, ocl-icd takes an .icd file, which without a slash may be in the usual place, or a library. */
static void follow_vendors_variable(struct lw_search *search, const char *value, bool takes_files)
{
    char usual[PATH_MAX];
    lw_path(usual, "%s/%s", search->place, value);
    search->variable = "OCL_ICD_VENDORS";
    if (takes_files && !is_directory(value) && fnmatch("*.icd", value, 0) == 0)
        search->kind = LW_SEARCH_ICD_FILE;
    else if (takes_files && !is_directory(value) && (strstr(basename(value), ".so") || access(value, F_OK) == 0))
        search->kind = LW_SEARCH_LIBRARY;
    bool is_usual = search->kind == LW_SEARCH_ICD_FILE && !strchr(value, '/') && access(usual, F_OK) == 0;
    lw_path(search->place, "%s", is_usual ? usual : value);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

struct lw_search lw_examine_loader(struct lw_examination *exam)
{
    Dl_info loader = {.dli_fname = "unknown"};
    struct lw_buffer contents = {0};
    dladdr((void *)clGetPlatformIDs, &loader);
    lw_read_file(loader.dli_fname, LARGEST_LOADER, &contents);
    bool is_ocl_icd = reads(&contents, "OCL_ICD_PLATFORM_SORT"), is_khronos = reads(&contents, "OCL_ICD_ENABLE_TRACE");
    lw_state_fact(exam, "loader", "%s (%s)", loader.dli_fname,
                  is_ocl_icd   ? "ocl-icd"
                  : is_khronos ? "Khronos"
                               : "neither ocl-icd nor Khronos's");
    list_variables(exam);

    struct lw_search search = {.kind = LW_SEARCH_DIRECTORY};
    examine_origin(exam, loader.dli_fname, &search);
    if (variable("OPENCL_VENDOR_PATH") && reads(&contents, "OPENCL_VENDOR_PATH")) {
        search.variable = "OPENCL_VENDOR_PATH";
        lw_path(search.place, "%s", variable(search.variable));
    }
    if (variable("OCL_ICD_VENDORS") && reads(&contents, "OCL_ICD_VENDORS"))
        follow_vendors_variable(&search, variable("OCL_ICD_VENDORS"), is_ocl_icd);
    if (reads(&contents, "OCL_ICD_FILENAMES"))
        search.more_libraries = variable("OCL_ICD_FILENAMES");
    search.is_system =
        strcmp(search.place, exam->site->vendors) == 0 || is_same_file(search.place, exam->site->vendors);
    if (search.is_system)
        search.variable = NULL;
    lw_buffer_free(&contents);
    return search;
}
