/* Runs generated kernels on the driver, and compares every buffer with a reference.
 *
 * Usage: random_runner SOURCE BUILD_OPTIONS KERNELS_TO_SKIP ROLE PATH
 *     host LIBRARY     compares with the same kernels, built for the host
 *     record FOLDER    compares nothing, and saves the buffers
 *     replay FOLDER    compares with what was saved
 * RANDOM_SPIRV may name a module that is built instead of the source.
 * A line of the source launches a kernel:
 *     // run NAME MODE SEED DIMENSIONS SIZE... LOCAL_SIZE... OFFSET... (KIND NUMBERS)...
 * Each line of output is "NAME STATE [DETAILS]". The last state of a kernel is its verdict, or where it crashed. */
#include "random/arguments.h"
#include "support/macros.h"
#include "support/reference.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { CPU_SECONDS_A_KERNEL = 20 };

enum role { HOST, RECORD, REPLAY, ROLE_COUNT };
static const char *const role_names[ROLE_COUNT] = {"host", "record", "replay"};

struct run {
    const char *name;
    struct lw_random random;
    cl_uint dimensions, argument_count;
    bool has_local_size;
    struct reference_launch launch;
    struct argument arguments[MAX_ARGUMENTS];
    cl_kernel kernel;
};

static enum role role;
static const char *folder;
static void *library;
static cl_ulong cache_size;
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
    next_word(&line); /* the mode, which has chosen our role and options */
    run->random.state = next_number(&line);
    run->dimensions = next_number(&line);
    read_sizes(&line, run->launch.size, run->dimensions, 1);
    read_sizes(&line, run->launch.local_size, run->dimensions, 1);
    read_sizes(&line, run->launch.offset, run->dimensions, 0);
    run->has_local_size = run->launch.local_size[0] != 0;
    for (int at = 0; at < 3 && !run->has_local_size; at++)
        run->launch.local_size[at] = 1;
    for (const char *kind; (kind = next_word(&line));) {
        require(run->argument_count < MAX_ARGUMENTS, "take so many arguments");
        require(read_argument(&run->arguments[run->argument_count++], kind, next_word(&line)), "read an argument");
    }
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
    size_t size = argument->size, first = 0, count = 0;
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

/* Saves the driver's results, or loads the saved ones as those that are expected. */
static void use_record(const struct run *run, enum pattern pattern)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s.%d", folder, run->name, pattern);
    FILE *file = fopen(path, role == RECORD ? "w" : "r");
    require(file, "open a record");
    for (const struct argument *argument = run->arguments; argument < run->arguments + run->argument_count; argument++)
        if (is_compared(argument))
            require(role == RECORD ? fwrite(argument->actual.data, argument->size, 1, file)
                                   : fread(argument->expected.data, argument->size, 1, file),
                    "use a record");
    require(fclose(file) == 0, "close a record");
}

static bool agrees_on(struct run *run, enum pattern pattern)
{
    struct binding binding = {context, run->kernel, cache_size, pattern, &run->random};
    for (cl_uint index = 0; index < run->argument_count; index++) {
        require(bind_argument(run->arguments, index, &binding), "set an argument");
        run->launch.arguments[index] = run->arguments[index].for_reference;
    }
    if (role == HOST) {
        printf("%s undefined\n", run->name);
        reference_run(&run->launch);
        printf("%s crashed\n", run->name);
    }
    launch_on_driver(run);
    for (cl_uint index = 0; index < run->argument_count; index++)
        require(!is_compared(&run->arguments[index]) || fetch_argument(&run->arguments[index], queue), "read back");
    if (role != HOST)
        use_record(run, pattern);
    bool same = true;
    for (cl_uint index = 0; index < run->argument_count; index++) {
        same = same && (role == RECORD || !is_compared(&run->arguments[index]) || agrees(run, index, pattern));
        require(release_argument(&run->arguments[index]), "release an argument");
    }
    return same;
}

static void check(char *launch_text)
{
    struct run run;
    read_run(&run, launch_text);
    printf("%s crashed\n", run.name);
    require(!setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_A_KERNEL}, NULL), "set a timer");
    run.kernel = clCreateKernel(program, run.name, NULL);
    run.launch.kernel = library ? dlsym(library, run.name) : NULL;
    require(run.kernel && (role != HOST || run.launch.kernel), "find the kernel");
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

static cl_program read_module(const char *path)
{
    static char module[1 << 25];
    FILE *file = fopen(path, "r");
    require(file, "open the module");
    size_t size = fread(module, 1, sizeof module, file);
    require(fclose(file) == 0, "read the module");
    return clCreateProgramWithIL(context, module, size, NULL);
}

static void build(const char *source, const char *options)
{
    cl_platform_id platform;
    require(!clGetPlatformIDs(1, &platform, NULL) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL),
            "find a device");
    require(!clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache_size, &cache_size, NULL),
            "ask for the size of the caches");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *module = getenv("RANDOM_SPIRV");
    program = module ? read_module(module) : clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(queue && !clBuildProgram(program, 1, &device, options, NULL, NULL), "build the program");
}

int main(int argc, char **argv)
{
    while (argc == 6 && role < ROLE_COUNT && strcmp(argv[4], role_names[role]) != 0)
        role++;
    require(argc == 6 && role < ROLE_COUNT, "understand the arguments: SOURCE BUILD_OPTIONS KERNELS_TO_SKIP ROLE PATH");
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    FILE *file = fopen(argv[1], "r");
    char *source = NULL;
    require(file && getdelim(&source, &(size_t){0}, '\0', file) > 0 && fclose(file) == 0, "read the source");
    folder = argv[5];
    library = role == HOST ? dlopen(argv[5], RTLD_NOW) : NULL;
    require(role != HOST || library, "load the reference");
    build(source, argv[2]);

    static const char marker[] = "// run ";
    long skip = strtol(argv[3], NULL, 10);
    char *rest;
    for (char *line = strtok_r(source, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strncmp(line, marker, strlen(marker)) == 0 && skip-- <= 0)
            check(line + strlen(marker));
    free(source);
    return clReleaseProgram(program) || clReleaseCommandQueue(queue) || clReleaseContext(context);
}
