#include "tool/base/child.h"

#include "support/files.h"
#include "tool/base/layout.h"
#include "tool/base/output.h"
#include "tool/base/subcommand.h"
#include "tool/base/word_size.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 16 << 20 };

static _Noreturn void be_child(int (*work)(const void *, FILE *), const void *context, int report, int noise)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(noise, STDOUT_FILENO);
    dup2(noise, STDERR_FILENO);
    FILE *stream = lw_need(fdopen(report, "w"));
    setvbuf(stream, NULL, _IOLBF, 0);
    int code = work(context, stream);
    fflush(NULL);
    _exit(code);
}

/* SIGCHLD is blocked, so that it stays pending until it is waited for. */
static void await(struct lw_child *child, pid_t process, const sigset_t *signals, int seconds)
{
    int status = 0;
    while (waitpid(process, &status, WNOHANG) == 0) {
        if (sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = seconds}) < 0 && errno == EAGAIN) {
            kill(process, SIGKILL);
            waitpid(process, NULL, 0);
            *child = (struct lw_child){.end = LW_CHILD_TIMED_OUT, .code = seconds};
            return;
        }
    }
    child->end = WIFSIGNALED(status) ? LW_CHILD_KILLED : LW_CHILD_EXITED;
    child->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

static void collect(int file, struct lw_buffer *text)
{
    if (file < 0)
        return;
    lseek(file, 0, SEEK_SET);
    lw_read_all(file, OUTPUT_LIMIT, text);
    close(file);
}

struct lw_child lw_run_child(int (*work)(const void *context, FILE *report), const void *context, int seconds)
{
    sigset_t signals, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);
    fflush(NULL);

    int report = memfd_create("report", MFD_CLOEXEC), noise = memfd_create("noise", MFD_CLOEXEC);
    pid_t process = report < 0 || noise < 0 ? -1 : fork();
    struct lw_child child = {.end = LW_CHILD_NOT_STARTED, .code = errno};
    if (process > 0)
        await(&child, process, &signals, seconds);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (process == 0)
        be_child(work, context, report, noise);
    collect(report, &child.report);
    collect(noise, &child.noise);
    return child;
}

bool lw_child_succeeded(const struct lw_child *child)
{
    return child->end == LW_CHILD_EXITED && child->code == 0;
}

void lw_describe_end(const struct lw_child *child, struct lw_buffer *text)
{
    switch (child->end) {
    case LW_CHILD_EXITED:
        lw_buffer_printf(text, "exited with code %d", child->code);
        break;
    case LW_CHILD_KILLED:
        lw_buffer_printf(text, "died of signal %d (%s)", child->code, strsignal(child->code));
        break;
    case LW_CHILD_TIMED_OUT:
        lw_buffer_printf(text, "did not finish in %d second%s", child->code, lw_plural(child->code));
        break;
    case LW_CHILD_NOT_STARTED:
        lw_buffer_printf(text, "could not start: %s", strerror(child->code));
        break;
    }
}

void lw_child_free(struct lw_child *child)
{
    lw_buffer_free(&child->report);
    lw_buffer_free(&child->noise);
}

int lw_execute(char *const command[])
{
    lw_warn_of_32_bits(command[0]);
    fflush(NULL);
    execvp(command[0], command);
    int error = errno;
    lw_error("cannot run %s: %s", command[0], strerror(error));
    return error == ENOENT ? LW_EXIT_NOT_FOUND : LW_EXIT_CANNOT_RUN;
}

void lw_prepare_command(const struct lw_arguments *arguments)
{
    if (lw_has_option(arguments, "as-gpu"))
        setenv("LANEWISE_DEVICE_TYPE", "gpu", 1);
    lw_warn_of_settings();
    lw_choose_own_driver();
}
