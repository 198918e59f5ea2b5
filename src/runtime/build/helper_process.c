#include "runtime/build/helper_process.h"

#include "abi/frame.h"
#include "cpu/resources.h"
#include "runtime/build/background.h"
#include "support/clock.h"
#include "support/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_FREE_DESCRIPTOR = 3 };
enum { LONGEST_HOLD = 2000000000 }; /* nanoseconds, after which a compilation takes little of the kernels' time */

/* In the new process, a helper that has been replaced gets the first free descriptor. */
#define REPLACED_HELPER "/proc/self/fd/3"

static char **first_environment; /* owned, with its strings; constant once it is set */

static void copy_environment(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    first_environment = calloc(count + 1, sizeof *first_environment);
    for (size_t i = 0; first_environment && i < count; i++)
        if (!(first_environment[i] = strdup(environ[i])))
            break;
}

void lw_keep_environment(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, copy_environment);
}

static char **known_environment(void)
{
    if (getauxval(AT_SECURE))
        return NULL;
    return lw_is_in_background() ? first_environment : environ;
}

const char *lw_helper_variable(const char *name)
{
    size_t length = strlen(name);
    for (char **at = known_environment(); at && *at; at++)
        if (strncmp(*at, name, length) == 0 && (*at)[length] == '=')
            return *at + length + 1;
    return NULL;
}

/* Libraries that were chosen for the application, such as an old libstdc++, could break the helper. */
static char **helper_environment(void)
{
    char **all = known_environment();
    size_t count = 0, kept = 0;
    while (all && all[count])
        count++;
    char **variables = calloc(count + 1, sizeof *variables);
    for (size_t i = 0; variables && i < count; i++)
        if (strncmp(all[i], "LD_", strlen("LD_")) != 0)
            variables[kept++] = all[i];
    return variables;
}

static int arrange_descriptors(posix_spawn_file_actions_t *actions, int socket, int complaints, int replaced)
{
    /* A bare chroot has no /dev/null. Writes to a directory go nowhere just as well. */
    bool has_null = access("/dev/null", W_OK) == 0;
    bool failed = posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO) ||
                  posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, has_null ? "/dev/null" : "/",
                                                   has_null ? O_WRONLY : O_PATH, 0) ||
                  posix_spawn_file_actions_adddup2(
                      actions, complaints < FIRST_FREE_DESCRIPTOR ? STDOUT_FILENO : complaints, STDERR_FILENO) ||
                  (replaced >= 0 && posix_spawn_file_actions_adddup2(actions, replaced, FIRST_FREE_DESCRIPTOR)) ||
                  posix_spawn_file_actions_addclosefrom_np(actions, FIRST_FREE_DESCRIPTOR + (replaced >= 0));
    return failed ? ENOMEM : 0;
}

/* In a process group of its own, it is safe from Ctrl-C and can be killed with its children. */
static void arrange_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

static int spawn(pid_t *process, int socket, int complaints, int replaced)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    arrange_signals(&attributes);
    char **environment = helper_environment(), *words[] = {(char *)lw_helper_path(), NULL};
    int error = environment ? arrange_descriptors(&actions, socket, complaints, replaced) : ENOMEM;
    if (!error)
        error =
            posix_spawn(process, replaced < 0 ? words[0] : REPLACED_HELPER, &actions, &attributes, words, environment);
    free(environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* If the application has closed its stdout, our socket must not become that. */
static int keep_socket(struct lw_helper *helper, int end)
{
    int kept = fcntl(end, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
    struct stat status;
    if (kept < 0 || fstat(kept, &status) != 0)
        return errno;
    helper->socket = kept;
    helper->socket_device = status.st_dev;
    helper->socket_inode = status.st_ino;
    return 0;
}

static int start(struct lw_helper *helper, int complaints, int replaced)
{
    int ends[2], error = lw_helper_identify(&helper->build);
    if (error)
        return error;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    error = keep_socket(helper, ends[0]);
    close(ends[0]);
    if (!error)
        error = spawn(&helper->process, ends[1], complaints, replaced);
    close(ends[1]);
    if (error)
        lw_helper_forget(helper);
    else
        lw_log("started %s as process %d", lw_helper_path(), (int)helper->process);
    return error;
}

int lw_helper_start(struct lw_helper *helper, int complaints)
{
    int replaced = lw_replaced_helper(), error = start(helper, complaints, replaced);
    if (replaced >= 0)
        return error;
    /* An upgrade may have come between the look and the start. */
    replaced = lw_replaced_helper();
    if (replaced >= 0 && !error)
        lw_helper_kill(helper);
    return replaced < 0 ? error : start(helper, complaints, replaced);
}

/* Linux often starts two processes on one CPU, and takes longer to part them than they take to start. */
void lw_helper_step_aside(const struct lw_helper *helper)
{
    struct lw_core_set allowed;
    if (!helper->process || sched_getaffinity(helper->process, sizeof allowed.mask, allowed.mask) != 0)
        return;
    struct lw_core_set others = allowed;
    CPU_CLR_S(sched_getcpu(), sizeof others.mask, others.mask);
    if (sched_setaffinity(helper->process, sizeof others.mask, others.mask) == 0)
        sched_setaffinity(helper->process, sizeof allowed.mask, allowed.mask);
}

/* A compiler that takes turns with a worker stalls the whole launch for each of its time slices. A lower priority
 * would do as well, but could not be raised again once the application waits for the result. */
void lw_helper_give_way(const struct lw_helper *helper)
{
    struct pollfd answer = {.fd = helper->socket, .events = POLLIN};
    uint64_t end = lw_now() + LONGEST_HOLD;
    unsigned seen = 0;
    lw_must_give_way(&seen);
    for (bool is_held = false, goes_on = true; goes_on;) {
        goes_on = lw_may_give_way() && lw_now() < end && poll(&answer, 1, 1) == 0;
        bool holds = goes_on && lw_must_give_way(&seen);
        if ((holds || is_held) && !(answer.revents & POLLHUP))
            kill(helper->process, holds ? LW_HOLD_SIGNAL : LW_RELEASE_SIGNAL);
        is_held = holds;
    }
}

static bool has_socket(const struct lw_helper *helper)
{
    struct stat status;
    return helper->socket >= FIRST_FREE_DESCRIPTOR && fstat(helper->socket, &status) == 0 &&
           status.st_dev == helper->socket_device && status.st_ino == helper->socket_inode;
}

bool lw_helper_is_waiting(const struct lw_helper *helper)
{
    return has_socket(helper) && poll(&(struct pollfd){.fd = helper->socket, .events = POLLIN}, 1, 0) <= 0;
}

int lw_helper_kill(struct lw_helper *helper)
{
    /* The signal is refused if the application has changed its user since. Then the closed socket ends the helper. */
    pid_t process = helper->process;
    int patience = kill(-process, SIGKILL) == 0 ? 0 : WNOHANG;
    lw_helper_forget(helper);
    int status;
    return TEMP_FAILURE_RETRY(waitpid(process, &status, patience)) == process ? status : -1;
}

void lw_helper_stop(struct lw_helper *helper)
{
    if (lw_helper_is_waiting(helper))
        lw_helper_kill(helper);
    else if (helper->process)
        waitpid(helper->process, NULL, WNOHANG);
    lw_helper_forget(helper);
}

void lw_helper_forget(struct lw_helper *helper)
{
    if (has_socket(helper))
        close(helper->socket);
    *helper = (struct lw_helper){0};
}
