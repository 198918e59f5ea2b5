#include "compiler/named_memory.h"

#include "abi/frame.h"
#include "compiler/result.h"
#include "support/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool lw_named_memory_open(struct lw_named_memory *file, struct lw_bytes contents, struct lw_buffer *log)
{
    /* The chroots in which packages are installed often have no /proc. */
    file->on_disk = access("/proc/self/fd", F_OK) != 0;
    if (file->on_disk) {
        lw_path(file->path, "/tmp/lanewise-XXXXXX");
        file->descriptor = mkstemp(file->path);
    } else {
        file->descriptor = memfd_create("input", 0);
        lw_path(file->path, "/proc/self/fd/%d", file->descriptor);
    }
    file->open = file->descriptor >= 0;
    int error = file->open ? lw_write_all(file->descriptor, contents.data, contents.size) : errno;
    return !error || lw_reject(log, "cannot write %s: %s", file->path, strerror(error));
}

void lw_named_memory_close(struct lw_named_memory *file)
{
    if (!file->open)
        return;
    if (file->on_disk)
        unlink(file->path);
    close(file->descriptor);
    file->open = false;
}

int lw_read_back(int descriptor, struct lw_buffer *contents)
{
    return lseek(descriptor, 0, SEEK_SET) < 0 ? errno : lw_read_all(descriptor, LW_MAX_FRAME_BYTES, contents);
}
