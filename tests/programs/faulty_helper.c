/* Stands between the driver and the real helper, which REAL_HELPER names, and fails as FAULT says on the requests that
 * FAULT_ON names. */
#include "abi/frame.h"
#include "abi/message.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static bool is(const char *variable, const char *value)
{
    const char *set = getenv(variable);
    return set && strcmp(set, value) == 0;
}

static bool is_doomed(const struct lw_request *request)
{
    uint32_t flags = request->specialization.flags;
    if (request->kind != LW_REQUEST_GENERATE)
        return is("FAULT_ON", "source");
    if (flags & LW_CODE_UNOPTIMIZED)
        return is("FAULT_ON", "all code");
    if (flags & LW_CODE_PLAIN)
        return is("FAULT_ON", "all code") || is("FAULT_ON", "optimized code");
    return !is("FAULT_ON", "source");
}

static void send_reply(const struct lw_reply *reply)
{
    struct lw_buffer message = {0};
    lw_reply_encode(reply, &message);
    lw_frame_send(STDIN_FILENO, &message, LW_WAIT_FOREVER);
    lw_buffer_free(&message);
}

static void fail(void)
{
    static const char other_header[64] = "lanewise 99.0.0 protocol 99";
    if (is("FAULT", "crash"))
        raise(SIGKILL);
    else if (is("FAULT", "hang"))
        pause();
    else if (is("FAULT", "other version"))
        send(STDIN_FILENO, other_header, sizeof other_header, 0);
    else if (is("FAULT", "bad code"))
        send_reply(&(struct lw_reply){.product = LW_PRODUCT_CODE, .output = {"no ELF", 6}});
    else
        send_reply(&(struct lw_reply){.status = LW_STATUS_FAULT, .log = {"out of memory\n", 14}});
}

static int start_real_helper(void)
{
    const char *path = getenv("REAL_HELPER");
    int ends[2];
    if (!path || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        exit(1);
    if (fork() == 0) {
        dup2(ends[1], STDIN_FILENO);
        execl(path, path, NULL);
        _exit(1);
    }
    close(ends[1]);
    return ends[0];
}

static void pass_on(struct lw_buffer *message)
{
    static int real;
    if (!real)
        real = start_real_helper();
    lw_frame_send(real, message, LW_WAIT_FOREVER);
    lw_buffer_free(message);
    lw_frame_receive(real, message, LW_WAIT_FOREVER);
    lw_frame_send(STDIN_FILENO, message, LW_WAIT_FOREVER);
}

int main(void)
{
    struct lw_buffer message = {0};
    struct lw_request request;
    while (lw_frame_receive(STDIN_FILENO, &message, LW_WAIT_FOREVER) == LW_FRAME_OK &&
           lw_request_decode(lw_bytes_of(&message), &request)) {
        if (is_doomed(&request))
            fail();
        else
            pass_on(&message);
        lw_request_free(&request);
        lw_buffer_free(&message);
    }
    return 0;
}
