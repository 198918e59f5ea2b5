/* An application may fork, exit or lose its compiler while tuned code is being made for it. Each test is an application
 * of its own, with no cache. */
#include "support/test.h"

#include "support/buffer.h"
#include "support/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 4096, STIRS = 256, PATIENCE_SECONDS = 100, LONGEST_LOG = 1 << 20 };

static const char source[] = "#define STIR at = (at ^ at >> 7) * 5 + 1;\n"
                             "#define FOUR(x) x x x x\n" LW_SOURCE(kernel void stir(global uint *out) {
                                 uint at = get_global_id(0);
                                 FOUR(FOUR(FOUR(FOUR(STIR))))
                                 out[get_global_id(0)] = at;
                             });

static char log_path[] = "/tmp/lanewise-background-XXXXXX";
static cl_kernel kernel;
static cl_mem out;

static void launch_and_check(void)
{
    static cl_uint values[ITEMS];
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out));
    lw_test_read(out, values, sizeof values);
    for (cl_uint id = 0; id < ITEMS; id += 97) {
        cl_uint at = id;
        for (int i = 0; i < STIRS; i++)
            at = (at ^ at >> 7) * 5 + 1;
        assert_int_equal(values[id], at);
    }
}

/* Returns how often the log has the text, and gives the number that follows it last. */
static int count_in_log(const char *text, long *number)
{
    struct lw_buffer log = {0};
    int count = 0;
    lw_read_file(log_path, LONGEST_LOG, &log);
    for (const char *at = lw_buffer_text(&log); (at = strstr(at, text)); at++, count++)
        *number = strtol(at + strlen(text), NULL, 10);
    lw_buffer_free(&log);
    return count;
}

static int codes_made(void)
{
    return count_in_log("runs at width", &(long){0});
}

/* Returns the compiler process that the background has started, which is then at work on the tuned code. */
static pid_t begin_background_work(void)
{
    long process = 0;
    lw_test_open(NULL);
    kernel = lw_test_kernel(source, NULL);
    out = lw_test_buffer(NULL, ITEMS * sizeof(cl_uint));
    launch_and_check();
    assert_int_equal(count_in_log("quick code", &process), 1);
    int started = count_in_log(" as process ", &process);
    assert_cl(clUnloadPlatformCompiler(lw_test.platform));
    while (count_in_log(" as process ", &process) == started && codes_made() < 2)
        launch_and_check();
    return (pid_t)process;
}

static void assert_success(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void launch_until_tuned(int codes)
{
    while (codes_made() < codes)
        launch_and_check();
    launch_and_check();
}

/* The parent's compiler stands still meanwhile, so the child has to make its own tuned code. */
static void forking(void)
{
    pid_t compiler = begin_background_work();
    kill(compiler, SIGSTOP);
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        launch_until_tuned(2);
        _exit(0);
    }
    assert_success(child);
    kill(compiler, SIGCONT);
    launch_until_tuned(2);
}

/* A compiler that is stopped would keep an exit waiting for ever, if that waited. */
static void exiting(void)
{
    kill(begin_background_work(), SIGSTOP);
}

static void losing_the_compiler(void)
{
    kill(begin_background_work(), SIGKILL);
    launch_until_tuned(2);
}

static void run_application(void **function)
{
    assert_int_equal(truncate(log_path, 0), 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        alarm(PATIENCE_SECONDS);
        ((void (*)(void))(*function))();
        exit(0);
    }
    assert_success(child);
    long compiler = 0;
    /* To one that is ending, the signal could cancel the stop for which LeakSanitizer then waits for ever. */
    if (*function == (void *)exiting && count_in_log(" as process ", &compiler))
        kill((pid_t)compiler, SIGCONT);
}

int main(void)
{
    close(mkstemp(log_path));
    setenv("LANEWISE_BACKGROUND", "1", 1);
    setenv("LANEWISE_CACHE_SIZE", "0", 1);
    setenv("LANEWISE_LOG", log_path, 1);
    const struct CMUnitTest tests[] = {
        {.name = "forking", .test_func = run_application, .initial_state = (void *)forking},
        {.name = "exiting", .test_func = run_application, .initial_state = (void *)exiting},
        {.name = "losing_the_compiler", .test_func = run_application, .initial_state = (void *)losing_the_compiler},
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(log_path);
    return failures;
}
