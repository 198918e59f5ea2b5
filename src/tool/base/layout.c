#include "tool/base/layout.h"

#include "support/buffer.h"
#include "tool/base/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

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
        char *libraries = library_directory(layout.tool);
        layout.driver = joined(libraries, "liblanewise.so.1");
        layout.helper = joined(libraries, "lanewise/lanewise-cc");
        layout.vendors = joined(libraries, "lanewise/vendors");
        layout.icd = joined(layout.vendors, "lanewise.icd");
        free(libraries);
    }
    return &layout;
}

void lw_choose_own_driver(void)
{
    setenv("OCL_ICD_VENDORS", lw_layout()->vendors, 1);
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
}
