#include "guest/guest.h"

#include "support/files.h"

#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>

pid_t start_child(void (*function)(void))
{
    fflush(NULL);
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child)
        return child;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(60);
    function();
    _exit(0);
}

int end_of_child(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void (*application)(void);

static void run_and_exit(void)
{
    application();
    exit(0);
}

void run_application(void **function)
{
    application = (void (*)(void))(*function);
    int status = end_of_child(start_child(run_and_exit));
    if (status == SKIPPED)
        skip();
    assert_int_equal(status, 0);
}

void open_device(void)
{
    setenv("LANEWISE_THREADS", "4", 1);
    lw_test_open(NULL);
}

void compute(void)
{
    enum { ITEMS = 1 << 18 };
    cl_kernel kernel = lw_test_kernel("kernel void k(global uint *x) { uint i = get_global_id(0); x[i] = i * i; }", "");
    cl_mem out = new_buffer(0, ITEMS * sizeof(cl_uint), NULL);
    lw_test_launch(kernel, LW_RANGE(ITEMS), LW_ARG(out));
    cl_uint *squares = lw_test_allocate(ITEMS * sizeof *squares);
    lw_test_read(out, squares, ITEMS * sizeof *squares);
    for (cl_uint i = 0; i < ITEMS; i++)
        if (squares[i] != i * i)
            fail_msg("work-item %u stored %u", i, squares[i]);
}

void start_all_workers(void)
{
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_uint units = device_info(cl_uint, CL_DEVICE_MAX_COMPUTE_UNITS);
    sem_t *both[] = {new_semaphore(), new_semaphore()};
    for (cl_uint i = 0; i < units; i++) {
        assert_cl(clEnqueueNativeKernel(queue, post_and_wait, both, sizeof both, 0, NULL, NULL, NO_EVENTS));
        sem_wait(both[0]);
    }
    for (cl_uint i = 0; i < units; i++)
        sem_post(both[1]);
    assert_cl(clFinish(queue));
}

/* A new worker still has the application's name. */
static bool is_named_otherwise(const char *thread)
{
    char path[PATH_MAX];
    struct lw_buffer name = {0};
    lw_path(path, "%s/comm", thread);
    bool is_other = lw_read_file(path, 64, &name) != 0 || strstr(lw_buffer_text(&name), "lanewise-");
    lw_buffer_free(&name);
    return is_other;
}

size_t list_workers(pid_t workers[MOST_WORKERS])
{
    glob_t threads;
    assert_int_equal(glob("/proc/self/task/*", 0, NULL, &threads), 0);
    assert_in_range(threads.gl_pathc, 1, MOST_WORKERS);
    size_t count = 0;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        pid_t thread = (pid_t)strtol(basename(threads.gl_pathv[i]), NULL, 10);
        if (thread != getpid() && !is_named_otherwise(threads.gl_pathv[i]))
            workers[count++] = thread;
    }
    globfree(&threads);
    return count;
}

const char *thread_status(pid_t thread, const char *label)
{
    char path[PATH_MAX];
    struct lw_buffer text = {0};
    lw_path(path, "/proc/self/task/%d/status", thread);
    assert_int_equal(lw_read_file(path, 1 << 16, &text), 0);
    char *line = strstr(lw_test_own(text.data, free), label);
    assert_non_null(line);
    line += strlen(label) + 1;
    return strsep(&line, "\n");
}

cl_event start_endless_kernel(cl_command_queue queue, _Atomic int *flag)
{
    cl_kernel kernel =
        lw_test_kernel("kernel void k(global atomic_int *flag) { atomic_store(flag, 1); while (atomic_load(flag)) {} }",
                       "-cl-std=CL3.0");
    assert_cl(clSetKernelArgSVMPointer(kernel, 0, (void *)flag));
    cl_event event = event_of(clEnqueueTask, queue, kernel, 0, NULL);
    while (!*flag)
        usleep(100);
    return event;
}
