#include "tool/base/layout.h"

#include "support/files.h"
#include "tool/base/output.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define SONAME "liblanewise.so.1"

/* A chroot may have no /proc. */
static char *own_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    return lw_need(path ? path : realpath((const char *)getauxval(AT_EXECFN), NULL));
}

static char *joined(const char *directory, const char *name)
{
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "%s/%s", directory, name);
    return lw_need(path.data);
}

static char *library_directory(const char *tool)
{
    char *directory = lw_need(strdup(tool));
    const char *relative = LW_LIBDIR_FROM_BINDIR;
    *strrchr(directory, '/') = '\0';
    for (; strncmp(relative, "../", 3) == 0 && strchr(directory, '/'); relative += 3)
        *strrchr(directory, '/') = '\0';
    char *libraries = joined(directory, relative);
    free(directory);
    return libraries;
}

const struct lw_layout *lw_layout(void)
{
    static struct lw_layout layout;
    if (!layout.tool) {
        layout.tool = own_path();
        layout.prefix = dirname(dirname(lw_need(strdup(layout.tool))));
        char *libraries = library_directory(layout.tool);
        layout.driver = joined(libraries, SONAME);
        layout.helper = joined(libraries, "lanewise/lanewise-cc");
        layout.vendors = joined(libraries, "lanewise/vendors");
        layout.icd = joined(layout.vendors, "lanewise.icd");
        free(libraries);
    }
    return &layout;
}

/* A tree that may be unpacked anywhere has only the soname in its .icd file, which is enough under /usr alone. */
static bool is_relocatable(void)
{
    struct lw_buffer text = {0};
    lw_read_file(lw_layout()->icd, PATH_MAX, &text);
    bool has_soname = strcmp(lw_buffer_text(&text), SONAME "\n") == 0;
    lw_buffer_free(&text);
    return has_soname && strcmp(lw_layout()->prefix, "/usr") != 0;
}

int lw_read_own_icd(struct lw_buffer *text)
{
    if (!is_relocatable())
        return lw_read_file(lw_layout()->icd, PATH_MAX, text);
    lw_buffer_printf(text, "%s\n", lw_layout()->driver);
    return 0;
}

/* The driver is the only library in its directory, so nothing else of a program changes. */
static void lead_to_driver(void)
{
    const char *driver = lw_layout()->driver, *others = getenv("LD_LIBRARY_PATH");
    struct lw_buffer path = {0};
    lw_buffer_printf(&path, "%.*s", (int)(strrchr(driver, '/') - driver), driver);
    if (others && *others)
        lw_buffer_printf(&path, ":%s", others);
    setenv("LD_LIBRARY_PATH", lw_need(path.data), 1);
    lw_buffer_free(&path);
}

void lw_choose_own_driver(void)
{
    if (is_relocatable())
        lead_to_driver();
    setenv("OCL_ICD_VENDORS", lw_layout()->vendors, 1);
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
    /* DPC++ otherwise hides every OpenCL device but Intel's. */
    setenv("SYCL_DEVICE_ALLOWLIST", "BackendName:opencl", 0);
}
