/* lanewise-cc answers the driver's requests, one at a time, on the socket that is its standard input. */
#include "abi/frame.h"
#include "compiler/server/serve.h"
#include "compiler/server/watchdog.h"
#include "support/files.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    IDLE_MS = 10000,
    /* Past either of these the process leaves, which returns to the system all that LLVM has kept or scattered. */
    RETIREMENT_MEGABYTES = 400,
    RETIREMENT_REQUESTS = 2000,
    HEAP_STEP_BYTES = 4 << 20,
    /* The heap keeps what is smaller, since pages that come and go with each request cost a twentieth of its time. */
    LARGE_BYTES = 32 << 20,
};

static bool send_result(const struct lw_result *result)
{
    struct lw_buffer message = {0};
    lw_result_encode(result, &message);
    if (message.failed)
        lw_watchdog_give_up("the compiler ran out of memory");
    lw_watchdog_stop();
    bool sent = lw_frame_send(STDIN_FILENO, &message, LW_WAIT_FOREVER) == LW_FRAME_OK;
    lw_buffer_free(&message);
    return sent;
}

static bool answer(struct lw_bytes message)
{
    struct lw_request request = {0};
    struct lw_result result = {0};
    bool understood = lw_request_decode(message, &request);
    lw_watchdog_start(request.seconds ? request.seconds : LW_DEFAULT_BUILD_SECONDS,
                      request.megabytes ? request.megabytes : LW_DEFAULT_BUILD_MEGABYTES);
    if (!understood)
        lw_watchdog_give_up("the compiler got a damaged request");
    lw_serve(&request, &result);
    bool sent = send_result(&result);
    lw_result_free(&result);
    lw_request_free(&request);
    return sent;
}

static bool answer_next(void)
{
    struct lw_buffer message = {0};
    enum lw_frame_result received = lw_frame_receive(STDIN_FILENO, &message, IDLE_MS);
    /* The header of any frame tells a driver of another version what it is talking to. */
    if (received == LW_FRAME_FOREIGN)
        lw_frame_send(STDIN_FILENO, &(struct lw_buffer){0}, IDLE_MS);
    bool answered = received == LW_FRAME_OK && answer(lw_bytes_of(&message));
    lw_buffer_free(&message);
    return answered;
}

/* The drivers of releases 1.0 and 1.1 start whatever has this program's path, so the packages keep the compiler of such
 * a release through an upgrade, for the programs that are running. */
static void yield_to_previous(const char *own_path)
{
    char previous[PATH_MAX];
    if (!lw_path(previous, "%s.previous", own_path) && access(previous, X_OK) == 0 &&
        lw_frame_is_foreign(STDIN_FILENO, IDLE_MS))
        execl(previous, previous, NULL);
}

int main(int argc, char **argv)
{
    struct stat input;
    if (fstat(STDIN_FILENO, &input) != 0 || !S_ISSOCK(input.st_mode)) {
        fputs("lanewise-cc is started by the Lanewise driver. To compile a file, use `lanewise compile`.\n", stderr);
        return EXIT_FAILURE;
    }
    if (argc > 0)
        yield_to_previous(argv[0]);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, LARGE_BYTES);
    lw_watchdog_install();
    for (int requests = 0; requests < RETIREMENT_REQUESTS; requests++)
        if (!answer_next() || lw_resident_megabytes() > RETIREMENT_MEGABYTES)
            break;
    return EXIT_SUCCESS;
}
