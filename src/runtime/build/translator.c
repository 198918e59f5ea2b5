#include "runtime/build/translator.h"

#include "runtime/build/helper_process.h"
#include "support/files.h"
#include "support/log.h"
#include "support/settings.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "llvm-spirv"

/* The names of a program's libraries stand near its start. */
enum { HEAD_BYTES = 256 << 10 };

static struct lw_translator chosen;

static unsigned number_after(const char *text, size_t size, const char *prefix)
{
    const char *at = memmem(text, size, prefix, strlen(prefix));
    return at ? (unsigned)strtoul(at + strlen(prefix), NULL, 10) : 0;
}

/* Fedora's has no number in its name, and starting it would slow down every program that lists platforms. */
static unsigned version_of_libraries(const char *path)
{
    static const char *const libraries[] = {"libLLVMSPIRVLib.so.", "libLLVM.so.", "libLLVM-"};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    char *head = calloc(HEAD_BYTES + 1, 1);
    ssize_t size = head ? read(file, head, HEAD_BYTES) : 0;
    unsigned version = 0;
    for (size_t i = 0; size > 0 && !version && i < LW_COUNT(libraries); i++)
        version = number_after(head, (size_t)size, libraries[i]);
    free(head);
    close(file);
    return version;
}

bool lw_identify_translator(const char *path, struct lw_translator *translator)
{
    if (path[0] != '/' || access(path, X_OK) != 0 || lw_path(translator->path, "%s", path))
        return false;
    const char *name = strrchr(path, '/');
    translator->version = number_after(name, strlen(name), NAME "-");
    if (!translator->version)
        translator->version = version_of_libraries(path);
    return true;
}

static void consider(const char *path)
{
    struct lw_translator candidate;
    if (lw_identify_translator(path, &candidate) && candidate.version > chosen.version &&
        candidate.version >= LW_OLDEST_TRANSLATOR && candidate.version <= LW_NEWEST_TRANSLATOR)
        chosen = candidate;
}

static void search(const char *directory, size_t length, const char *below)
{
    char path[PATH_MAX];
    for (unsigned version = LW_NEWEST_TRANSLATOR; version >= LW_OLDEST_TRANSLATOR && version > chosen.version;
         version--)
        if (!lw_path(path, "%.*s%s/" NAME "-%u", (int)length, directory, below, version))
            consider(path);
    if (chosen.version < LW_NEWEST_TRANSLATOR && !lw_path(path, "%.*s%s/" NAME, (int)length, directory, below))
        consider(path);
}

/* The helper lies in PREFIX/lib, PREFIX/lib64 or PREFIX/lib/TRIPLE, in a folder of its own. */
static void search_installation(const char *helper)
{
    const char *libraries = NULL;
    for (const char *at = helper; (at = strstr(at, "/lib")); at++)
        libraries = at;
    if (!libraries)
        return;
    search(helper, (size_t)(strrchr(helper, '/') - helper), "");
    search(helper, (size_t)(libraries - helper), "/bin");
}

static void search_list(const char *directories)
{
    while (directories && *directories) {
        size_t length = strcspn(directories, ":");
        if (directories[0] == '/')
            search(directories, length, "");
        directories += length + (directories[length] == ':');
    }
}

static void choose(void)
{
    const char *named = lw_settings()->spirv_translator;
    if (!named) {
        search_installation(lw_helper_path());
        search_list("/usr/bin:/usr/local/bin");
        if (!chosen.version)
            search_list(secure_getenv("PATH"));
    } else if (!lw_identify_translator(named, &chosen) || chosen.version > LW_NEWEST_TRANSLATOR) {
        chosen.path[0] = '\0';
    }
    if (!chosen.path[0])
        lw_log("no SPIR-V, and so OpenCL 3.0: there is no " NAME " of LLVM %d to %d", LW_OLDEST_TRANSLATOR,
               LW_NEWEST_TRANSLATOR);
}

const struct lw_translator *lw_translator(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen.path[0] ? &chosen : NULL;
}
