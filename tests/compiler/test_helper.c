/* lanewise-cc as the driver meets it: on its socket. */
#include "abi/dependencies.h"
#include "abi/frame.h"
#include "abi/limits.h"
#include "abi/message.h"
#include "abi/program_info.h"
#include "support/files.h"

#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum { PATIENCE_MS = 120000, HOLD_MS = 300 };

#define TENFOLD(inner, outer) \
    "#define " outer " " inner " " inner " " inner " " inner " " inner " " inner " " inner " " inner " " inner \
    " " inner "\n"
#define BILLION_TIMES(text) \
    "#define A " text "\n" TENFOLD("A", "B") TENFOLD("B", "C") TENFOLD("C", "D") TENFOLD("D", "E") TENFOLD("E", "F") \
        TENFOLD("F", "G") TENFOLD("G", "H") TENFOLD("H", "I") TENFOLD("I", "J")

static const char endless[] = BILLION_TIMES("") "J J J J J J J J J J";

static struct {
    pid_t process;
    int socket;
    struct lw_buffer message; /* of the last reply */
    char directory[PATH_MAX];
} helper;

static pid_t start_on(int socket)
{
    pid_t process = fork();
    if (process == 0) {
        dup2(socket, STDIN_FILENO);
        execl(HELPER, HELPER, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    return process;
}

static int start_helper(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    helper.process = start_on(ends[1]);
    helper.socket = ends[0];
    close(ends[1]);
    lw_path(helper.directory, "/tmp/lanewise test XXXXXX");
    assert_non_null(mkdtemp(helper.directory));
    return chdir(helper.directory);
}

/* This would hang if a helper outlived its socket. */
static int stop_helper(void **state)
{
    (void)state;
    static const char *const leftovers[] = {"first/value.h", "second/value.h", "first", "second", "pipe.h"};
    close(helper.socket);
    while (wait(NULL) > 0)
        continue;
    lw_buffer_free(&helper.message);
    for (size_t i = 0; i < LW_COUNT(leftovers); i++)
        remove(leftovers[i]);
    return rmdir(helper.directory);
}

static void send_request(struct lw_request request, struct lw_bytes input)
{
    struct lw_buffer message = {0};
    request.inputs = &(struct lw_input){.contents = input};
    request.input_count = 1;
    request.flags = LW_REQUEST_EXECUTABLE;
    request.directory = helper.directory;
    lw_request_encode(&request, &message);
    assert_int_equal(lw_frame_send(helper.socket, &message, PATIENCE_MS), LW_FRAME_OK);
    lw_buffer_free(&message);
}

static struct lw_reply receive_reply(void)
{
    struct lw_reply reply;
    lw_buffer_free(&helper.message);
    assert_int_equal(lw_frame_receive(helper.socket, &helper.message, PATIENCE_MS), LW_FRAME_OK);
    assert_true(lw_reply_decode(lw_bytes_of(&helper.message), &reply));
    return reply;
}

static struct lw_reply build(struct lw_request request, const char *source)
{
    send_request(request, (struct lw_bytes){source, strlen(source)});
    return receive_reply();
}

static void assert_reply(struct lw_reply reply, enum lw_status status, const char *words)
{
    if (reply.status != status || !strstr(reply.log.data, words))
        fail_msg("expected status %d and '%s', got %d and '%s'", status, words, reply.status, reply.log.data);
}

static void write_header(const char *directory, const char *text)
{
    char path[PATH_MAX];
    mkdir(directory, 0700);
    lw_path(path, "%s/value.h", directory);
    assert_int_equal(lw_replace_file(path, text, strlen(text), 0600), 0);
}

static void an_overrun_of_time_is_a_reply(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){.seconds = 1}, endless), LW_STATUS_FAULT, "time limit of 1 s");
}

static void an_overrun_of_memory_is_a_reply(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){.megabytes = 200}, BILLION_TIMES("1,") "constant int all[] = {J};"),
                 LW_STATUS_FAULT, "memory limit of 200 MiB");
}

static void a_crash_is_a_reply(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){0}, "#pragma clang __debug crash"), LW_STATUS_FAULT, "crashed");
}

static void a_fatal_error_of_llvm_is_a_reply_with_its_reason(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){0}, "#pragma clang __debug llvm_fatal_error"), LW_STATUS_FAULT,
                 "LLVM ERROR: #pragma clang __debug llvm_fatal_error");
}

static void nesting_past_the_stack_is_a_reply(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){0}, BILLION_TIMES("!") "constant int deep = J 1;"), LW_STATUS_FAULT,
                 "nested too deeply");
}

static void a_source_past_the_limit_is_refused(void **state)
{
    (void)state;
    char *blanks = calloc(LW_MAX_SOURCE_BYTES + 2, 1);
    assert_non_null(blanks);
    memset(blanks, ' ', LW_MAX_SOURCE_BYTES + 1);
    assert_reply(build((struct lw_request){0}, blanks), LW_STATUS_REJECTED, "the limit is");
    free(blanks);
}

static void damaged_bitcode_is_refused_and_the_helper_goes_on(void **state)
{
    (void)state;
    assert_reply(build((struct lw_request){.kind = LW_REQUEST_LINK}, "no bitcode"), LW_STATUS_REJECTED, "error");
    assert_reply(build((struct lw_request){.kind = LW_REQUEST_GENERATE}, "no bitcode"), LW_STATUS_REJECTED, "error");
    assert_reply(build((struct lw_request){0}, "kernel void k() {}"), LW_STATUS_OK, "");
}

static void another_version_is_answered_with_the_own_signature(void **state)
{
    (void)state;
    char header[48] = "lanewise 0.0.1 protocol 0";
    assert_int_equal(write(helper.socket, header, sizeof header), sizeof header);
    assert_int_equal(recv(helper.socket, header, sizeof header, MSG_WAITALL), sizeof header);
    assert_non_null(strstr(header, "lanewise " LW_VERSION));
}

static void a_hang_up_ends_the_helper_in_mid_build(void **state)
{
    (void)state;
    int status;
    send_request((struct lw_request){0}, (struct lw_bytes){endless, strlen(endless)});
    shutdown(helper.socket, SHUT_RDWR);
    assert_int_equal(waitpid(helper.process, &status, 0), helper.process);
    assert_int_equal(status, 0);
}

static void a_held_helper_answers_once_it_is_released(void **state)
{
    (void)state;
    struct pollfd answer = {.fd = helper.socket, .events = POLLIN};
    assert_reply(build((struct lw_request){0}, ""), LW_STATUS_OK, "");
    kill(helper.process, LW_HOLD_SIGNAL);
    send_request((struct lw_request){0}, (struct lw_bytes){"", 0});
    assert_int_equal(poll(&answer, 1, HOLD_MS), 0);
    kill(helper.process, LW_RELEASE_SIGNAL);
    assert_int_equal(poll(&answer, 1, PATIENCE_MS), 1);
}

/* The socket stays open here, as it does in a child that the application has forked. */
static void an_orphan_ends_in_mid_build(void **state)
{
    (void)state;
    int ends[2], status;
    close(helper.socket);
    assert_int_equal(waitpid(helper.process, NULL, 0), helper.process);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    helper.socket = ends[0];
    pid_t application = fork();
    if (application == 0) {
        start_on(ends[1]);
        pause();
    }
    close(ends[1]);
    assert_reply(build((struct lw_request){0}, ""), LW_STATUS_OK, "");
    send_request((struct lw_request){0}, (struct lw_bytes){endless, strlen(endless)});
    kill(application, SIGKILL);
    assert_int_equal(waitpid(application, NULL, 0), application);
    assert_true(wait(&status) > 0);
    assert_int_equal(status, 0);
}

static void dependencies_notice_a_changed_header(void **state)
{
    (void)state;
    write_header("second", "#define VALUE 1");
    struct lw_reply reply = build((struct lw_request){.options = "-I second"}, "#include <value.h>");
    assert_true(lw_dependencies_hold(reply.dependencies));
    write_header("second", "#define VALUE 2");
    assert_false(lw_dependencies_hold(reply.dependencies));
    write_header("second", "#define VALUE 1");
    assert_true(lw_dependencies_hold(reply.dependencies));
}

static void dependencies_notice_a_header_that_comes_to_hide_another(void **state)
{
    (void)state;
    write_header("second", "");
    for (int first_exists = 0; first_exists < 2; first_exists++) {
        struct lw_reply reply = build((struct lw_request){.options = "-I first -I second"}, "#include <value.h>");
        assert_true(lw_dependencies_hold(reply.dependencies));
        write_header("first", "");
        assert_false(lw_dependencies_hold(reply.dependencies));
        remove("first/value.h");
    }
}

static void dependencies_notice_the_clock(void **state)
{
    (void)state;
    assert_false(lw_dependencies_hold(build((struct lw_request){0}, "constant char t[] = __TIME__;").dependencies));
    assert_true(lw_dependencies_hold(build((struct lw_request){0}, "constant char t[] = \"__TIME__\";").dependencies));
}

static void including_a_pipe_fails_at_once(void **state)
{
    (void)state;
    assert_int_equal(mkfifo("pipe.h", 0600), 0);
    assert_reply(build((struct lw_request){0}, "#include \"pipe.h\""), LW_STATUS_REJECTED, "pipe.h");
}

static void kernels_are_described_with_what_they_call(void **state)
{
    (void)state;
    struct lw_reply reply =
        build((struct lw_request){0}, "void say(void) { volatile int room[100]; printf(\"%d\", room[0]); }"
                                      "kernel void plain(char c, float4 v, global int *p) { p[get_global_id(0)] = c; }"
                                      "kernel void shared(void) { local int a[10]; atomic_inc(a); say(); }"
                                      "kernel void lanes(global int *p) { *p = get_sub_group_size(); }");
    struct lw_program_info info;
    assert_reply(reply, LW_STATUS_OK, "");
    assert_true(lw_program_info_decode(reply.info, &info));
    assert_int_equal(info.kernel_count, 3);
    assert_int_equal(info.kernels[0].uses, 0);
    assert_int_equal(info.kernels[0].arguments[1].offset, 16);
    assert_int_equal(info.kernels[0].argument_bytes, 40);
    assert_int_equal(info.kernels[1].uses, LW_USES_GROUPS | LW_USES_ATOMICS | LW_USES_PRINTF);
    assert_int_equal(info.kernels[1].local_bytes, 40);
    assert_int_equal(info.kernels[1].private_bytes, 400);
    assert_int_equal(info.kernels[2].uses, LW_USES_GROUPS | LW_USES_SUB_GROUPS);
    lw_program_info_free(&info);
}

#define WITH_HELPER(test) cmocka_unit_test_setup_teardown(test, start_helper, stop_helper)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_HELPER(an_overrun_of_time_is_a_reply),
        WITH_HELPER(an_overrun_of_memory_is_a_reply),
        WITH_HELPER(a_crash_is_a_reply),
        WITH_HELPER(a_fatal_error_of_llvm_is_a_reply_with_its_reason),
        WITH_HELPER(nesting_past_the_stack_is_a_reply),
        WITH_HELPER(a_source_past_the_limit_is_refused),
        WITH_HELPER(damaged_bitcode_is_refused_and_the_helper_goes_on),
        WITH_HELPER(another_version_is_answered_with_the_own_signature),
        WITH_HELPER(a_hang_up_ends_the_helper_in_mid_build),
        WITH_HELPER(a_held_helper_answers_once_it_is_released),
        WITH_HELPER(an_orphan_ends_in_mid_build),
        WITH_HELPER(dependencies_notice_a_changed_header),
        WITH_HELPER(dependencies_notice_a_header_that_comes_to_hide_another),
        WITH_HELPER(dependencies_notice_the_clock),
        WITH_HELPER(including_a_pipe_fails_at_once),
        WITH_HELPER(kernels_are_described_with_what_they_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
