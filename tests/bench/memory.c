/* Prints what one driver takes for creating, filling and copying memory: "KIND OPERATION BYTES MICROSECONDS".
 * Usage: memory BYTES. Each time is the median of its rounds, and results are checked. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PIXEL = 4, LITTLE = 1024, FEWEST_ROUNDS = 3, MOST_ROUNDS = 2001, VALUE = 0x01020304 };
static const double SECONDS_PER_LINE = 0.02;

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static bool is_image;
static size_t bytes, width, height; /* the sides are in pixels, also of a buffer */
static cl_uint *host;
static cl_mem object, other;
static const size_t origin[3];

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "memory: %s failed\n", what);
        exit(1);
    }
}

#define CALL(function, ...) require(function(queue, __VA_ARGS__, 0, NULL, NULL) == CL_SUCCESS, #function)

static cl_mem create(cl_uint *contents)
{
    cl_mem_flags flags = contents ? CL_MEM_COPY_HOST_PTR : 0;
    cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    cl_mem made = is_image ? clCreateImage2D(context, flags, &format, width, height, 0, contents, NULL)
                           : clCreateBuffer(context, flags, bytes, contents, NULL);
    require(made, "creating");
    return made;
}

static void write_to(cl_mem memory, size_t size)
{
    size_t row = size / PIXEL < width ? size / PIXEL : width, region[] = {row, size / PIXEL / row, 1};
    if (is_image)
        CALL(clEnqueueWriteImage, memory, CL_TRUE, origin, region, 0, 0, host);
    else
        CALL(clEnqueueWriteBuffer, memory, CL_TRUE, 0, size, host);
}

static void create_release(void)
{
    clReleaseMemObject(create(NULL));
}

static void create_from_host(void)
{
    clReleaseMemObject(create(host));
}

static void touch(size_t size)
{
    cl_mem memory = create(NULL);
    write_to(memory, size);
    clReleaseMemObject(memory);
}

static void touch_1k(void)
{
    touch(LITTLE);
}

static void first_write(void)
{
    touch(bytes);
}

static void first_kernel(void)
{
    cl_mem memory = create(NULL);
    clSetKernelArg(kernel, 0, sizeof memory, &memory);
    CALL(clEnqueueNDRangeKernel, kernel, 2, NULL, ((size_t[]){width, height}), NULL);
    clFinish(queue);
    clReleaseMemObject(memory);
}

static void write_all(void)
{
    write_to(object, bytes);
}

static void read_all(void)
{
    if (is_image)
        CALL(clEnqueueReadImage, object, CL_TRUE, origin, ((size_t[]){width, height, 1}), 0, 0, host);
    else
        CALL(clEnqueueReadBuffer, object, CL_TRUE, 0, bytes, host);
}

static void fill(void)
{
    static const cl_uint colour[4] = {VALUE};
    if (is_image)
        CALL(clEnqueueFillImage, object, colour, origin, ((size_t[]){width, height, 1}));
    else
        CALL(clEnqueueFillBuffer, object, colour, PIXEL, 0, bytes);
    clFinish(queue);
}

static void map(void)
{
    size_t pitch, region[] = {width, height, 1};
    cl_map_flags flags = CL_MAP_READ | CL_MAP_WRITE;
    cl_uint *mapped =
        is_image ? clEnqueueMapImage(queue, object, CL_TRUE, flags, origin, region, &pitch, NULL, 0, NULL, NULL, NULL)
                 : clEnqueueMapBuffer(queue, object, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, NULL);
    require(mapped && *mapped == VALUE, "mapping");
    CALL(clEnqueueUnmapMemObject, object, mapped);
    clFinish(queue);
}

static void copy_columns(size_t columns)
{
    size_t pitch = width * PIXEL;
    if (is_image)
        CALL(clEnqueueCopyImage, other, object, origin, origin, ((size_t[]){columns, height, 1}));
    else
        CALL(clEnqueueCopyBufferRect, other, object, origin, origin, ((size_t[]){columns * PIXEL, height, 1}), pitch, 0,
             pitch, 0);
    clFinish(queue);
}

static void copy(void)
{
    copy_columns(width);
}

static void copy_half_rows(void)
{
    copy_columns(width / 2);
}

static void copy_column(void)
{
    copy_columns(1);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(const char *name, void (*operation)(void))
{
    static double times[MOST_ROUNDS];
    size_t rounds = 0;
    for (double begun = now(); rounds < FEWEST_ROUNDS || (rounds < MOST_ROUNDS && now() - begun < SECONDS_PER_LINE);) {
        double start = now();
        operation();
        times[rounds++] = now() - start;
    }
    qsort(times, rounds, sizeof *times, compare);
    printf("%s %s %zu %g\n", is_image ? "image" : "buffer", name, bytes, times[rounds / 2] * 1e6);
}

#define MEASURE(operation) measure(#operation, operation)

static void check_object(void)
{
    memset(host, 0, bytes);
    read_all();
    for (size_t i = 0; i < bytes / PIXEL; i++)
        require(host[i] == VALUE, "the result check");
}

static void measure_all(cl_program program)
{
    kernel = clCreateKernel(program, is_image ? "paint" : "store", NULL);
    first_kernel();
    MEASURE(create_release);
    MEASURE(touch_1k);
    MEASURE(create_from_host);
    MEASURE(first_write);
    MEASURE(first_kernel);
    object = create(NULL);
    MEASURE(fill);
    check_object();
    other = create(host);
    MEASURE(write_all);
    MEASURE(read_all);
    MEASURE(map);
    MEASURE(copy);
    MEASURE(copy_half_rows);
    MEASURE(copy_column);
    check_object();
    clReleaseMemObject(object);
    clReleaseMemObject(other);
}

int main(int argc, char **argv)
{
    require(argc == 2 && (bytes = strtoul(argv[1], NULL, 10)) >= LITTLE && !(bytes & (bytes - 1)), "reading the size");
    for (width = 1; width * width * PIXEL < bytes;)
        width *= 2;
    height = bytes / PIXEL / width;
    require(host = malloc(bytes), "malloc");
    memset(host, 1, bytes);

    cl_platform_id platform;
    cl_device_id device;
    size_t widest;
    require(!clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "finding a device");
    clGetDeviceInfo(device, CL_DEVICE_IMAGE2D_MAX_WIDTH, sizeof widest, &widest, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    const char *source =
        "kernel void store(global uint *x) { x[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1; }"
        "kernel void paint(write_only image2d_t x) { write_imageui(x, (int2)(get_global_id(0), get_global_id(1)), 1); "
        "}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build");
    measure_all(program);
    is_image = true;
    if (width <= widest)
        measure_all(program);
    return 0;
}
