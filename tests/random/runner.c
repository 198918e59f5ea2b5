/* Runs generated kernels on the driver and on their reference build, and compares every buffer.
 *
 * Usage: random_runner SOURCE REFERENCE_LIBRARY BUILD_OPTIONS KERNELS_TO_SKIP
 * A line of the source launches a kernel:
 *     // run NAME SEED DIMENSIONS SIZE... LOCAL_SIZE... OFFSET... (KIND NUMBER)...
 * Each line of output is "NAME STATE [DETAILS]". The last state of a kernel is its verdict, or where it crashed. */
#include "support/guarded.h"
#include "support/macros.h"
#include "support/random.h"
#include "support/reference.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { CPU_SECONDS_A_KERNEL = 20 };

/* Every kernel runs once on each. The last two make whole vectors agree on branches. */
enum pattern { RANDOM_BITS, SMALL_NUMBERS, LONG_RUNS, PATTERN_COUNT };

enum kind { BYTES, FLOATS, DOUBLES, ALIAS, LOCAL, INTEGER, KIND_COUNT };
static const char *const kind_names[KIND_COUNT] = {"bytes", "float", "double", "alias", "local", "int"};

struct argument {
    enum kind kind;
    long number; /* a size in bytes, the index of another argument, or the value */
    struct lw_guarded expected, actual;
    cl_mem buffer;
};

struct run {
    const char *name;
    struct lw_random random;
    cl_uint dimensions, argument_count;
    bool has_local_size;
    struct reference_launch launch;
    struct argument arguments[MAX_ARGUMENTS];
    cl_kernel kernel;
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void print_build_log(void)
{
    static char log[1 << 20];
    if (program && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        (void)fputs(log, stderr);
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        print_build_log();
        (void)fprintf(stderr, "random_runner: failed to %s\n", what);
        exit(1);
    }
}

static const char *next_word(char **line)
{
    return strtok_r(NULL, " \n", line);
}

static long next_number(char **line)
{
    const char *word = next_word(line);
    require(word, "read a launch");
    return strtol(word, NULL, 10);
}

static void read_sizes(char **line, size_t *sizes, cl_uint dimensions, size_t otherwise)
{
    for (cl_uint at = 0; at < 3; at++)
        sizes[at] = at < dimensions ? (size_t)next_number(line) : otherwise;
}

static void read_run(struct run *run, char *text)
{
    char *line;
    *run = (struct run){.name = strtok_r(text, " ", &line)};
    run->random.state = next_number(&line);
    run->dimensions = next_number(&line);
    read_sizes(&line, run->launch.size, run->dimensions, 1);
    read_sizes(&line, run->launch.local_size, run->dimensions, 1);
    read_sizes(&line, run->launch.offset, run->dimensions, 0);
    run->has_local_size = run->launch.local_size[0] != 0;
    for (int at = 0; at < 3 && !run->has_local_size; at++)
        run->launch.local_size[at] = 1;
    for (const char *word; (word = next_word(&line));) {
        enum kind kind = BYTES;
        while (kind < KIND_COUNT && strcmp(word, kind_names[kind]) != 0)
            kind++;
        require(kind < KIND_COUNT && run->argument_count < MAX_ARGUMENTS, "read an argument");
        run->arguments[run->argument_count++] = (struct argument){.kind = kind, .number = next_number(&line)};
    }
}

static void fill(const struct argument *argument, enum pattern pattern, struct lw_random *random)
{
    char *data = argument->expected.data;
    size_t size = argument->number, step = argument->kind == DOUBLES ? sizeof(double) : sizeof(float);
    uint32_t word = 0;
    for (size_t at = 0; at < size; at += step) {
        if (pattern != LONG_RUNS || at == 0 || lw_random_below(random, 150) == 0)
            word = pattern == SMALL_NUMBERS ? lw_random_below(random, 8) : lw_random_bits(random);
        float single = (float)(int16_t)word / 4;
        double twice = single;
        const void *sources[] = {[BYTES] = &word, [FLOATS] = &single, [DOUBLES] = &twice};
        memcpy(data + at, sources[argument->kind], LW_MIN(step, size - at));
    }
}

static bool is_buffer(const struct argument *argument)
{
    return argument->kind <= DOUBLES;
}

static void allocate(struct argument *argument, enum pattern pattern, struct lw_random *random)
{
    enum lw_edge edge = pattern == SMALL_NUMBERS ? LW_GUARD_START : LW_GUARD_END;
    require(lw_guarded_allocate(&argument->expected, argument->number, edge), "allocate");
    if (!is_buffer(argument))
        return;
    fill(argument, pattern, random);
    require(lw_guarded_allocate(&argument->actual, argument->number, edge), "allocate");
    memcpy(argument->actual.data, argument->expected.data, argument->number);
    argument->buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, argument->number, argument->actual.data, NULL);
    require(argument->buffer, "create a buffer");
}

static void set_argument(struct run *run, cl_uint index, enum pattern pattern)
{
    struct argument *argument = &run->arguments[index];
    if (argument->kind == INTEGER) {
        cl_int value = (cl_int)argument->number;
        run->launch.arguments[index] = value;
        require(!clSetKernelArg(run->kernel, index, sizeof value, &value), "set an integer");
        return;
    }
    if (argument->kind == ALIAS)
        argument = &run->arguments[argument->number];
    else
        allocate(argument, pattern, &run->random);
    run->launch.arguments[index] = (uintptr_t)argument->expected.data;
    if (argument->kind == LOCAL)
        require(!clSetKernelArg(run->kernel, index, argument->number, NULL), "set local memory");
    else
        require(!clSetKernelArg(run->kernel, index, sizeof(cl_mem), (void *)&argument->buffer), "set a buffer");
}

static void release(struct argument *argument)
{
    if (is_buffer(argument)) {
        require(!clReleaseMemObject(argument->buffer), "release a buffer");
        lw_guarded_free(&argument->actual);
    }
    if (is_buffer(argument) || argument->kind == LOCAL)
        lw_guarded_free(&argument->expected);
}

static uint32_t word_at(const struct lw_guarded *memory, size_t at, size_t size)
{
    uint32_t word = 0;
    memcpy(&word, (const char *)memory->data + at, LW_MIN(sizeof word, size - at));
    return word;
}

static bool agrees(const struct run *run, cl_uint index, enum pattern pattern)
{
    const struct argument *argument = &run->arguments[index];
    size_t size = argument->number, first = 0, count = 0;
    require(!clEnqueueReadBuffer(queue, argument->buffer, CL_TRUE, 0, size, argument->actual.data, 0, NULL, NULL),
            "read a buffer");
    if (memcmp(argument->actual.data, argument->expected.data, size) == 0)
        return true;
    for (size_t at = 0; at < size; at += sizeof(uint32_t))
        if (word_at(&argument->actual, at, size) != word_at(&argument->expected, at, size) && count++ == 0)
            first = at;
    printf("%s wrong argument %u, word %zu is %#x, not %#x; %zu of %zu words differ; pattern %d\n", run->name, index,
           first / sizeof(uint32_t), word_at(&argument->actual, first, size), word_at(&argument->expected, first, size),
           count, LW_DIVIDE_UP(size, sizeof(uint32_t)), pattern);
    return false;
}

static void launch_on_driver(const struct run *run)
{
    const struct reference_launch *launch = &run->launch;
    cl_event done;
    require(!clEnqueueNDRangeKernel(queue, run->kernel, run->dimensions, launch->offset, launch->size,
                                    run->has_local_size ? launch->local_size : NULL, 0, NULL, &done),
            "enqueue the kernel");
    require(!clWaitForEvents(1, &done) && !clReleaseEvent(done), "run the kernel");
}

static bool agrees_on(struct run *run, enum pattern pattern)
{
    for (cl_uint index = 0; index < run->argument_count; index++)
        set_argument(run, index, pattern);
    printf("%s undefined\n", run->name);
    reference_run(&run->launch);
    printf("%s crashed\n", run->name);
    launch_on_driver(run);
    bool same = true;
    for (cl_uint index = 0; index < run->argument_count; index++) {
        same = same && (!is_buffer(&run->arguments[index]) || agrees(run, index, pattern));
        release(&run->arguments[index]);
    }
    return same;
}

static void check(char *launch_text, void *library)
{
    struct run run;
    read_run(&run, launch_text);
    printf("%s crashed\n", run.name);
    require(!setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_A_KERNEL}, NULL), "set a timer");
    run.kernel = clCreateKernel(program, run.name, NULL);
    run.launch.kernel = dlsym(library, run.name);
    require(run.kernel && run.launch.kernel, "find the kernel");
    /* A driver without sub-groups refuses, and then no kernel uses the size. */
    clGetKernelSubGroupInfo(run.kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                            run.dimensions * sizeof(size_t), run.launch.local_size, sizeof(size_t),
                            &run.launch.sub_group_size, NULL);
    enum pattern pattern = 0;
    while (pattern < PATTERN_COUNT && agrees_on(&run, pattern))
        pattern++;
    if (pattern == PATTERN_COUNT)
        printf("%s right\n", run.name);
    print_build_log();
    require(!clReleaseKernel(run.kernel), "release the kernel");
}

static void build(const char *source, const char *options)
{
    cl_platform_id platform;
    require(!clGetPlatformIDs(1, &platform, NULL) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL),
            "find a device");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(queue && !clBuildProgram(program, 1, &device, options, NULL, NULL), "build the program");
}

int main(int argc, char **argv)
{
    require(argc == 5, "understand the arguments: SOURCE REFERENCE_LIBRARY BUILD_OPTIONS KERNELS_TO_SKIP");
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    FILE *file = fopen(argv[1], "r");
    char *source = NULL;
    require(file && getdelim(&source, &(size_t){0}, '\0', file) > 0 && fclose(file) == 0, "read the source");
    void *library = dlopen(argv[2], RTLD_NOW);
    require(library, "load the reference");
    build(source, argv[3]);

    static const char marker[] = "// run ";
    long skip = strtol(argv[4], NULL, 10);
    char *rest;
    for (char *line = strtok_r(source, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, marker, strlen(marker)) == 0 && skip-- <= 0)
            check(line + strlen(marker), library);
    free(source);
    return clReleaseProgram(program) || clReleaseCommandQueue(queue) || clReleaseContext(context);
}
