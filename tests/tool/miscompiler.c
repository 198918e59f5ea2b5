/* Stands in for lanewise-cc, and passes each request on to the real one, which $REAL_HELPER names. Where the driver
 * asks for a kernel's vectorized code, it asks for that of the kernel $WRONG_KERNEL instead. $WRONG_VARIANT confines
 * that to one variant. */
#include "abi/frame.h"
#include "abi/message.h"
#include "cpu/variant.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static int start_real_helper(void)
{
    const char *path = getenv("REAL_HELPER");
    int ends[2];
    if (!path || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    if (fork() == 0) {
        dup2(ends[1], STDIN_FILENO);
        _exit(execl(path, path, (char *)NULL));
    }
    close(ends[1]);
    return ends[0];
}

static bool relay(int helper)
{
    struct lw_buffer asked = {0}, changed = {0}, reply = {0};
    struct lw_request request = {0};
    bool done = lw_frame_receive(STDIN_FILENO, &asked, LW_WAIT_FOREVER) == LW_FRAME_OK &&
                lw_request_decode(lw_bytes_of(&asked), &request);
    const char *variant = getenv("WRONG_VARIANT");
    bool is_spared = request.specialization.flags & (LW_CODE_SCALAR | LW_CODE_PLAIN) ||
                     (variant && lw_variant_named(variant)->id != request.specialization.variant);
    if (request.kind == LW_REQUEST_GENERATE && !is_spared)
        request.kernel = getenv("WRONG_KERNEL");
    lw_request_encode(&request, &changed);
    done = done && lw_frame_send(helper, &changed, LW_WAIT_FOREVER) == LW_FRAME_OK &&
           lw_frame_receive(helper, &reply, LW_WAIT_FOREVER) == LW_FRAME_OK &&
           lw_frame_send(STDIN_FILENO, &reply, LW_WAIT_FOREVER) == LW_FRAME_OK;
    lw_request_free(&request);
    lw_buffer_free(&asked);
    lw_buffer_free(&changed);
    lw_buffer_free(&reply);
    return done;
}

int main(void)
{
    int helper = start_real_helper();
    while (relay(helper))
        continue;
    return 0;
}
