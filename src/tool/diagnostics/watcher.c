#include "tool/diagnostics/watcher.h"

#include "abi/frame.h"
#include "tool/base/child.h"
#include "tool/base/json_fields.h"
#include "tool/base/output.h"
#include "tool/diagnostics/capturing.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STALL_MS = 10000, SIGNAL_EXIT_BASE = 128 };

struct watching {
    const struct lw_watcher *watcher;
    long (*tick)(void *state, pid_t command); /* may be NULL */
    void *state;
    FILE *out;
    bool as_json;
    int listener, timer;
    long long shown, launches;
    struct lw_capturing capturing;
};

bool lw_is_first(json_object *seen, json_object *report, const char *const fields[])
{
    struct lw_buffer key = {0};
    for (; *fields; fields++)
        lw_buffer_printf(&key, "%s\n", lw_text_field(report, *fields));
    bool is_first = !lw_field(seen, lw_buffer_text(&key));
    lw_json_set_flag(seen, lw_buffer_text(&key), true);
    lw_buffer_free(&key);
    return is_first;
}

void lw_print_tuple(FILE *out, json_object *numbers)
{
    for (size_t i = 0; i < lw_item_count(numbers); i++)
        fprintf(out, "%s%lld", i ? ", " : "(", (long long)json_object_get_int64(lw_item(numbers, i)));
    fputc(')', out);
}

static json_object *decode_numbers(struct lw_reader *reader)
{
    json_object *numbers = lw_json_array();
    for (uint32_t count = lw_get_u32(reader); count > 0 && !reader->failed; count--)
        lw_json_append(numbers, lw_need(json_object_new_int64((int64_t)lw_get_u64(reader))));
    return numbers;
}

static json_object *decode(struct lw_bytes message)
{
    struct lw_reader reader = {.rest = message};
    json_object *report = lw_json_object(), *group = report;
    while (reader.rest.size > 0 && !reader.failed) {
        enum lw_field_type type = lw_get_below(&reader, LW_FIELD_TYPES);
        const char *name = lw_get_text(&reader);
        if (type == LW_FIELD_TEXT)
            lw_json_set_text(group, name, lw_get_text(&reader));
        else if (type == LW_FIELD_NUMBER)
            lw_json_set_number(group, name, (int64_t)lw_get_u64(&reader));
        else if (type == LW_FIELD_NUMBERS)
            lw_json_set(group, name, decode_numbers(&reader));
        else
            group = *name ? lw_json_set(report, name, lw_json_object()) : report;
    }
    return report;
}

static const char *one_line(json_object *object)
{
    return lw_need((void *)json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE));
}

static void handle(struct watching *watching, json_object *report)
{
    watching->launches += lw_field_is(report, "type", "launch");
    if (lw_receive_captured(&watching->capturing, report) || !watching->watcher->receive(watching->state, report))
        return;
    if (watching->as_json)
        fprintf(watching->out, "%s\n%s", watching->shown++ ? "," : "", one_line(report));
    else
        watching->watcher->print_report(watching->out, report);
    fflush(watching->out);
}

static void receive(struct watching *watching)
{
    int connection = accept4(watching->listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return;
    struct lw_buffer message = {0};
    pid_t sender = lw_report_peer(connection);
    if (sender && lw_frame_receive(connection, &message, STALL_MS) == LW_FRAME_OK) {
        json_object *report = decode(lw_bytes_of(&message));
        lw_json_set_number(report, "process", sender);
        handle(watching, report);
        json_object_put(report);
    }
    lw_buffer_free(&message);
    close(connection);
}

/* Lets the kernel choose an abstract address, and puts it in the environment. */
static bool listen_for_reports(struct watching *watching)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    watching->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (watching->listener < 0 || bind(watching->listener, (struct sockaddr *)&address, sizeof address.sun_family) ||
        listen(watching->listener, SOMAXCONN) || getsockname(watching->listener, (struct sockaddr *)&address, &size))
        return false;
    char value[2 * sizeof address];
    snprintf(value, sizeof value, "%s:%s", lw_watch_names[watching->watcher->mode], address.sun_path + 1);
    return setenv(LW_WATCH_VARIABLE, value, 1) == 0;
}

static bool start_ticking(struct watching *watching)
{
    watching->timer = watching->tick ? timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC) : -1;
    return !watching->tick || watching->timer >= 0;
}

/* Setting the timer also clears it. */
static void call_tick(struct watching *watching, pid_t command)
{
    struct itimerspec next = {.it_value.tv_nsec = watching->tick(watching->state, command)};
    timerfd_settime(watching->timer, 0, &next, NULL);
}

/* The terminal's signals reach COMMAND anyway, and those meant for the tool alone are passed on. Either way the tool
 * stays to print its summary. Returns COMMAND's wait status. */
static int serve(struct watching *watching, pid_t command, int signals)
{
    int status = 0;
    struct pollfd sources[] = {{watching->listener, POLLIN, 0}, {signals, POLLIN, 0}, {watching->timer, POLLIN, 0}};
    for (;;) {
        struct signalfd_siginfo caught;
        poll(sources, LW_COUNT(sources), -1);
        if (sources[0].revents)
            receive(watching);
        if (watching->tick && (sources[0].revents || sources[2].revents))
            call_tick(watching, command);
        if (!sources[1].revents || read(signals, &caught, sizeof caught) != sizeof caught)
            continue;
        if (waitpid(command, &status, WNOHANG) != 0)
            return status;
        if (caught.ssi_signo != SIGCHLD && caught.ssi_signo != SIGPIPE && caught.ssi_code != SI_KERNEL)
            kill(command, (int)caught.ssi_signo);
    }
}

/* Returns COMMAND's wait status, or -1. */
static int run_command(struct watching *watching, char *const command[])
{
    static const int caught[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
    sigset_t blocked, before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < LW_COUNT(caught); i++)
        sigaddset(&blocked, caught[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    fflush(NULL);

    int signals = signalfd(-1, &blocked, SFD_CLOEXEC);
    pid_t process = signals < 0 ? -1 : fork();
    if (process == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        if (watching->out == stdout)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        _exit(lw_execute(command));
    }
    int status = process < 0 ? -1 : serve(watching, process, signals);
    close(signals);
    return status;
}

static void print_summary(const struct watching *watching, json_object *summary)
{
    if (watching->as_json) {
        fprintf(watching->out, "%s%s\n", watching->watcher->list_name ? "\n],\n" : "{",
                one_line(summary) + strlen("{"));
        return;
    }
    watching->watcher->print_summary(watching->out, summary);
    lw_print_capture(watching->out, summary);
    int ending = (int)lw_number_field(summary, "signal");
    if (ending)
        fprintf(watching->out, "The command died of signal %d (%s).\n", ending, strsignal(ending));
}

static int conclude(struct watching *watching, int status)
{
    int code = WIFSIGNALED(status) ? SIGNAL_EXIT_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    json_object *summary = lw_json_object();
    lw_json_set_number(summary, "launches", watching->launches);
    lw_json_set_number(summary, "exit_code", code);
    lw_json_set_number(summary, "signal", WIFSIGNALED(status) ? WTERMSIG(status) : 0);
    bool failed = watching->watcher->summarize(watching->state, summary) || watching->capturing.has_failed;
    lw_end_capturing(&watching->capturing, summary);
    print_summary(watching, summary);
    json_object_put(summary);
    return failed ? LW_EXIT_FAILED : code;
}

int lw_watch_closely(const struct lw_watcher *watcher, long (*tick)(void *state, pid_t command), void *state,
                     const struct lw_arguments *arguments)
{
    /* A report reaches stderr in one piece. */
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    const char *path = lw_option_value(arguments, "output");
    struct watching watching = {
        .watcher = watcher, .tick = tick, .state = state, .as_json = lw_has_option(arguments, "json")};
    int refusal = lw_begin_capturing(&watching.capturing, arguments);
    if (refusal)
        return refusal;
    watching.out = path ? fopen(path, "we") : watching.as_json ? stdout : stderr;
    if (!watching.out)
        return lw_error("cannot write %s: %s", path, strerror(errno));

    lw_prepare_command(arguments);
    if (watching.as_json && watcher->list_name)
        fprintf(watching.out, "{\"%s\":[", watcher->list_name);
    int status =
        listen_for_reports(&watching) && start_ticking(&watching) ? run_command(&watching, arguments->operands) : -1;
    int code = status < 0 ? lw_error("cannot start the command: %s", strerror(errno)) : conclude(&watching, status);
    close(watching.listener);
    if (path && (ferror(watching.out) | fclose(watching.out)))
        return lw_error("cannot write %s: %s", path, strerror(errno));
    return code;
}

int lw_watch(const struct lw_watcher *watcher, void *state, const struct lw_arguments *arguments)
{
    return lw_watch_closely(watcher, NULL, state, arguments);
}
