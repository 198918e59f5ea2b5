#include "runtime/build/helper_death.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMPLAINT = 600, LOADER_FAILURE = 127 };

void lw_describe_death(int status, int complaints, struct lw_buffer *text)
{
    char words[LONGEST_COMPLAINT + 1] = "";
    ssize_t length = pread(complaints, words, LONGEST_COMPLAINT, 0);
    while (length > 0 && words[length - 1] == '\n')
        words[--length] = '\0';
    /* The dynamic linker exits so, and its complaint may be all that tells if the application reaps its children. */
    bool is_unloadable = status < 0 ? strstr(words, "loading shared libraries") != NULL
                                    : WIFEXITED(status) && WEXITSTATUS(status) == LOADER_FAILURE;
    lw_buffer_printf(text, is_unloadable ? "cannot be started" : "died without an answer");
    if (status >= 0 && WIFSIGNALED(status))
        lw_buffer_printf(text, " (signal %d, %s%s)", WTERMSIG(status), sigdescr_np(WTERMSIG(status)) ?: "unknown",
                         WTERMSIG(status) == SIGKILL ? ", as when the system is out of memory" : "");
    else if (status >= 0 && !is_unloadable)
        lw_buffer_printf(text, " (exit code %d)", WEXITSTATUS(status));
    lw_buffer_printf(text, "%s%s", length > 0 ? ": " : "", words);
}

bool lw_describe_memory_limits(struct lw_buffer *log)
{
    static const struct {
        int resource;
        const char *what, *option;
    } limits[] = {{RLIMIT_AS, "address space", "-v"}, {RLIMIT_DATA, "room for data", "-d"}};
    size_t before = log->size;
    for (size_t i = 0; i < LW_COUNT(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            lw_buffer_printf(log,
                             "%snote: the compiler may have run out of %s, which is limited to %llu MiB (ulimit %s)\n",
                             log->size && log->data[log->size - 1] != '\n' ? "\n" : "", limits[i].what,
                             (unsigned long long)limit.rlim_cur >> 20, limits[i].option);
    }
    return log->size > before;
}
