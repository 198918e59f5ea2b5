#include "support/log.h"

#include "support/buffer.h"
#include "support/files.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool lw_log_enabled(void)
{
    return lw_settings()->log != NULL;
}

/* A file is opened for each line, since the application may close any descriptor that we keep. */
static void write_line(const char *destination, const struct lw_buffer *line)
{
    if (destination[0] != '/') {
        lw_write_all(STDERR_FILENO, line->data, line->size);
        return;
    }
    int file = open(destination, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file >= 0) {
        lw_write_all(file, line->data, line->size);
        close(file);
    }
}

void lw_log(const char *format, ...)
{
    int saved = errno;
    if (lw_log_enabled()) {
        struct lw_buffer line = {0};
        va_list values;
        va_start(values, format);
        lw_buffer_printf(&line, "lanewise: ");
        lw_buffer_vprintf(&line, format, values);
        lw_buffer_append(&line, "\n", 1);
        va_end(values);
        write_line(lw_settings()->log, &line);
        lw_buffer_free(&line);
    }
    errno = saved;
}
