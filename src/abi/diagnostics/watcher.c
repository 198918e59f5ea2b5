#include "abi/diagnostics/watcher.h"

#include "abi/frame.h"
#include "abi/specialization.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum lw_watch_mode lw_watch_mode;
struct lw_watch_checks lw_watch_checks;

static struct sockaddr_un watcher = {.sun_family = AF_UNIX};
static socklen_t watcher_size;

static void read_checks(void)
{
    char *value = secure_getenv(LW_CHECKS_VARIABLE);
    if (!value)
        return;
    lw_watch_checks.flags = strtoul(value, &value, 10) & (LW_CODE_RACES | LW_CODE_UNSET | LW_CODE_NOTES);
    lw_watch_checks.megabytes = *value ? (uint32_t)strtoul(value + 1, NULL, 10) : 0;
}

void lw_watch_begin(void)
{
    const char *value = secure_getenv(LW_WATCH_VARIABLE);
    const char *colon = value ? strchr(value, ':') : NULL;
    if (!colon || strlen(colon) > sizeof watcher.sun_path)
        return;
    size_t name_size = (size_t)(colon - value), address_size = strlen(colon + 1);
    memcpy(watcher.sun_path + 1, colon + 1, address_size);
    watcher_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + address_size);
    for (enum lw_watch_mode mode = 0; mode < LW_WATCH_MODES; mode++)
        if (strlen(lw_watch_names[mode]) == name_size && memcmp(lw_watch_names[mode], value, name_size) == 0)
            lw_watch_mode = mode;
    read_checks();
}

struct lw_buffer lw_watch_report(const char *type)
{
    struct lw_buffer report = {0};
    lw_report_text(&report, "type", type);
    lw_report_number(&report, "thread", gettid());
    return report;
}

static void deliver(int connection, const struct lw_buffer *report)
{
    if (TEMP_FAILURE_RETRY(connect(connection, (const struct sockaddr *)&watcher, watcher_size)) != 0)
        return;
    if (!lw_report_peer(connection) || lw_frame_send(connection, report, LW_WAIT_FOREVER) != LW_FRAME_OK)
        return;
    char nothing;
    TEMP_FAILURE_RETRY(recv(connection, &nothing, 1, 0));
}

void lw_watch_send(struct lw_buffer *report)
{
    int saved = errno;
    int connection = report->failed ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0) {
        deliver(connection, report);
        close(connection);
    }
    lw_buffer_free(report);
    errno = saved;
}
