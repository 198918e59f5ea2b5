/* Messages on the stream socket that is lanewise-cc's standard input. Each request gets one reply. */
#pragma once

#include "abi/wire.h"

#include <signal.h>

/* A helper sleeps from the first until the second. One that is still starting ignores them. If both are pending, the
 * lower comes first. */
enum { LW_HOLD_SIGNAL = SIGURG, LW_RELEASE_SIGNAL = SIGWINCH };

enum { LW_MAX_FRAME_BYTES = 1 << 30, LW_WAIT_FOREVER = -1 };

enum lw_frame_result {
    LW_FRAME_OK,
    LW_FRAME_CLOSED,  /* the other end has gone; the helper leaves when idle, so start another and send again */
    LW_FRAME_LATE,    /* the other end stood still for the whole timeout */
    LW_FRAME_FOREIGN, /* the other end is of another version, or no part of Lanewise */
    LW_FRAME_NO_MEMORY,
};

/* Waits for a frame, and leaves it unread. */
bool lw_frame_is_foreign(int socket, int timeout_ms);

/* Neither raises SIGPIPE. After any result but LW_FRAME_OK, the socket is of no more use. */
enum lw_frame_result lw_frame_send(int socket, const struct lw_buffer *message, int timeout_ms);
/* `message` must be empty. The caller frees it, whatever the result. */
enum lw_frame_result lw_frame_receive(int socket, struct lw_buffer *message, int timeout_ms);
