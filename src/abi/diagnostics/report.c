#include "abi/diagnostics/report.h"

#include <sys/socket.h>
#include <unistd.h>

const char *const lw_watch_names[LW_WATCH_MODES] = {"off", "trace", "check", "verify"};

static void begin_field(struct lw_buffer *report, enum lw_field_type type, const char *name)
{
    lw_put_u32(report, type);
    lw_put_text(report, name);
}

void lw_report_text(struct lw_buffer *report, const char *name, const char *text)
{
    begin_field(report, LW_FIELD_TEXT, name);
    lw_put_text(report, text);
}

void lw_report_number(struct lw_buffer *report, const char *name, int64_t number)
{
    begin_field(report, LW_FIELD_NUMBER, name);
    lw_put_u64(report, (uint64_t)number);
}

void lw_report_numbers(struct lw_buffer *report, const char *name, const uint64_t *numbers, uint32_t count)
{
    begin_field(report, LW_FIELD_NUMBERS, name);
    lw_put_u32(report, count);
    for (uint32_t i = 0; i < count; i++)
        lw_put_u64(report, numbers[i]);
}

void lw_report_group(struct lw_buffer *report, const char *name)
{
    begin_field(report, LW_FIELD_GROUP, name);
}

pid_t lw_report_peer(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return 0;
    /* Root may watch, and be watched by, anyone: the command may be one that changes its user. */
    return peer.uid == geteuid() || peer.uid == 0 || geteuid() == 0 ? peer.pid : 0;
}
