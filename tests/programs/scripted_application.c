/* An OpenCL application that takes the steps given as its arguments, each NAME or NAME=VALUE; see `steps`. */
#include "support/buffer.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 37, THREADS = 6, DESCRIPTORS = 64 };

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static const char *options = "", *prefix = "";

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s failed\n", what);
        exit(1);
    }
}

static cl_int launch(cl_program program, int *values)
{
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_mem out = clCreateBuffer(context, 0, ITEMS * sizeof *values, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    cl_int status = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = clEnqueueReadBuffer(queue, out, CL_TRUE, 0, ITEMS * sizeof *values, values, 0, NULL, NULL);
    for (int i = 0; i < ITEMS && status == CL_SUCCESS; i++)
        require(values[i] == values[0] + i, "the comparison of the work-items");
    clReleaseKernel(kernel);
    clReleaseMemObject(out);
    clReleaseCommandQueue(queue);
    return status;
}

/* Prints the value of an OpenCL C expression, or the call that failed and its code; then the build log. */
static void run(const char *expression)
{
    struct lw_buffer source = {0};
    lw_buffer_printf(&source, "%s\nkernel void fill(global int *out) { int i = get_global_id(0); out[i] = i + (%s); }",
                     prefix, expression);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&source.data, NULL, NULL);
    lw_buffer_free(&source);
    int values[ITEMS] = {0};
    cl_int built = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    cl_int launched = built == CL_SUCCESS ? launch(program, values) : CL_SUCCESS;
    char log[1 << 14] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    clReleaseProgram(program);
    if (built || launched)
        printf("=> %s %d\n%s", built ? "build" : "launch", built ? built : launched, log);
    else
        printf("=> %d\n%s", values[0], log);
    fflush(stdout);
}

static void *run_in_thread(void *expression)
{
    run(expression);
    return NULL;
}

/* Runs the expressions 0 to 5 at once. */
static void run_in_threads(const char *unused)
{
    (void)unused;
    pthread_t threads[THREADS];
    char expressions[THREADS][2] = {0};
    for (int i = 0; i < THREADS; i++) {
        expressions[i][0] = (char)('0' + i);
        require(pthread_create(&threads[i], NULL, run_in_thread, expressions[i]) == 0, "pthread_create");
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void set_options(const char *value)
{
    options = value;
}

static void set_prefix(const char *value)
{
    prefix = value;
}

static void change_directory(const char *path)
{
    require(chdir(path) == 0, "chdir");
}

/* Waits for a line on the standard input. */
static void pause_for_test(const char *unused)
{
    (void)unused;
    puts("paused");
    fflush(stdout);
    getchar();
}

static void run_in_child(const char *expression)
{
    pid_t child = fork();
    if (child == 0) {
        run(expression);
        _exit(0);
    }
    int status;
    require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

/* The child stays until the standard input ends. */
static void leave_child_behind(const char *unused)
{
    (void)unused;
    if (fork() == 0) {
        while (getchar() != EOF)
            continue;
        _exit(0);
    }
}

static void handle_children(const char *how)
{
    if (strcmp(how, "ignore") == 0)
        signal(SIGCHLD, SIG_IGN);
    else
        require(wait(NULL) > 0, "wait");
}

/* Closes what it did not open and reuses the numbers, so that a stray write shows on the standard output. */
static void replace_descriptors(const char *unused)
{
    (void)unused;
    for (int number = 3; number < DESCRIPTORS; number++)
        require(dup2(STDOUT_FILENO, number) == number, "dup2");
}

static void check_descriptors(const char *unused)
{
    (void)unused;
    for (int number = 3; number < DESCRIPTORS; number++)
        require(close(number) == 0, "a descriptor of the application");
}

static void close_descriptor(const char *number)
{
    require(close((int)strtol(number, NULL, 10)) == 0, "close");
}

static void limit_file_size(const char *bytes)
{
    rlim_t limit = strtoul(bytes, NULL, 10);
    require(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, limit}) == 0, "setrlimit");
}

static void load_library(const char *name)
{
    require(dlopen(name, RTLD_NOW | RTLD_GLOBAL), name);
}

static void use_locale(const char *name)
{
    require(setlocale(LC_ALL, name), name);
}

static void unload_compiler(const char *unused)
{
    (void)unused;
    require(clUnloadPlatformCompiler(platform) == CL_SUCCESS, "clUnloadPlatformCompiler");
}

/* Runs the expressions 0, 1 and so on, each with a new compiler process, and one more once the file exists. */
static void run_until(const char *path)
{
    bool is_last = false;
    for (int number = 0; !is_last; number++) {
        char expression[16];
        is_last = access(path, F_OK) == 0;
        snprintf(expression, sizeof expression, "%d", number);
        run(expression);
        unload_compiler(NULL);
    }
}

/* Later steps run on the platform of this name. */
static void use_platform(const char *wanted)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(LW_COUNT(platforms), platforms, &count);
    platform = NULL;
    for (cl_uint i = 0; i < LW_MIN(count, LW_COUNT(platforms)); i++) {
        char name[128] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strcmp(name, wanted) == 0)
            platform = platforms[i];
    }
    require(platform && clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS, wanted);
    if (context)
        clReleaseContext(context);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}

static const struct step {
    const char *name;
    void (*take)(const char *value);
} steps[] = {
    {"run", run},
    {"run-in-threads", run_in_threads},
    {"run-in-child", run_in_child},
    {"run-until", run_until},
    {"options", set_options},
    {"prefix", set_prefix},
    {"chdir", change_directory},
    {"pause", pause_for_test},
    {"leave-child-behind", leave_child_behind},
    {"children", handle_children},
    {"replace-descriptors", replace_descriptors},
    {"check-descriptors", check_descriptors},
    {"close", close_descriptor},
    {"limit-file-size", limit_file_size},
    {"load", load_library},
    {"locale", use_locale},
    {"unload-compiler", unload_compiler},
    {"platform", use_platform},
};

int main(int argc, char **argv)
{
    use_platform("Lanewise");
    for (int i = 1; i < argc; i++) {
        const char *name = strsep(&argv[i], "=");
        size_t step = 0;
        while (step < LW_COUNT(steps) && strcmp(steps[step].name, name) != 0)
            step++;
        require(step < LW_COUNT(steps), name);
        steps[step].take(argv[i]);
    }
    return 0;
}
