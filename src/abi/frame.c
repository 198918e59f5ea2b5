#include "abi/frame.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

/* Count this up with every change to a message. */
#define PROTOCOL "2"

struct header {
    char signature[40];
    uint64_t size;
};

static const struct header own_header = {.signature = "lanewise " LW_DRIVER_VERSION " protocol " PROTOCOL};

static enum lw_frame_result transfer(int socket, short direction, char *data, size_t size, int timeout_ms)
{
    while (size) {
        ssize_t done = direction == POLLOUT ? send(socket, data, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                            : recv(socket, data, size, MSG_DONTWAIT);
        if (done > 0) {
            data += done;
            size -= (size_t)done;
        } else if (done == 0 || (errno != EAGAIN && errno != EINTR)) {
            return LW_FRAME_CLOSED;
        } else if (poll(&(struct pollfd){.fd = socket, .events = direction}, 1, timeout_ms) == 0) {
            return LW_FRAME_LATE;
        }
    }
    return LW_FRAME_OK;
}

static bool is_own(const struct header *header)
{
    return memcmp(header->signature, own_header.signature, sizeof header->signature) == 0;
}

bool lw_frame_is_foreign(int socket, int timeout_ms)
{
    struct header header;
    return poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, timeout_ms) > 0 &&
           recv(socket, &header, sizeof header, MSG_PEEK | MSG_DONTWAIT) == sizeof header && !is_own(&header);
}

enum lw_frame_result lw_frame_send(int socket, const struct lw_buffer *message, int timeout_ms)
{
    if (message->failed || message->size > LW_MAX_FRAME_BYTES)
        return LW_FRAME_NO_MEMORY;
    struct header header = own_header;
    header.size = message->size;
    enum lw_frame_result result = transfer(socket, POLLOUT, (char *)&header, sizeof header, timeout_ms);
    return result == LW_FRAME_OK ? transfer(socket, POLLOUT, message->data, message->size, timeout_ms) : result;
}

enum lw_frame_result lw_frame_receive(int socket, struct lw_buffer *message, int timeout_ms)
{
    struct header header = {0};
    enum lw_frame_result result = transfer(socket, POLLIN, (char *)&header, sizeof header, timeout_ms);
    if (result != LW_FRAME_OK)
        return result;
    if (!is_own(&header) || header.size > LW_MAX_FRAME_BYTES)
        return LW_FRAME_FOREIGN;
    char *data = lw_buffer_extend(message, header.size);
    return data ? transfer(socket, POLLIN, data, header.size, timeout_ms) : LW_FRAME_NO_MEMORY;
}
