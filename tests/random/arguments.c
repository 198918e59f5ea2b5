#include "random/arguments.h"

#include "support/macros.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIGN_OF_A_HALF = 0x8000,
    HALF_128 = 0x5800,        /* the generator's limit for halves in memory */
    SMALLEST_STREAM = 8 << 20 /* bytes that the driver never streams, however small the caches */
};

static const char *const kind_names[KIND_COUNT] = {"bytes",   "half",  "float",   "double", "zeros",   "tally",
                                                   "islands", "image", "scratch", "links",  "ballast", "alias",
                                                   "parcel",  "local", "sampler", "int"};

bool read_argument(struct argument *argument, const char *kind, const char *numbers)
{
    *argument = (struct argument){0};
    while (argument->kind < KIND_COUNT && strcmp(kind, kind_names[argument->kind]) != 0)
        argument->kind++;
    for (size_t at = 0; numbers && at < LW_COUNT(argument->numbers); at++) {
        char *end;
        argument->numbers[at] = strtol(numbers, &end, 10);
        if (*end != ',')
            return argument->kind < KIND_COUNT;
        numbers = end + 1;
    }
    return false;
}

bool is_compared(const struct argument *argument)
{
    return argument->kind < SCRATCH;
}

static void fill(const struct argument *argument, enum kind contents, const struct binding *binding)
{
    char *data = argument->expected.data;
    size_t step = contents == DOUBLES ? sizeof(double) : contents == HALVES ? sizeof(cl_half) : sizeof(float);
    uint32_t word = 0;
    for (size_t at = 0; at < argument->size; at += step) {
        if (binding->pattern != LONG_RUNS || at == 0 || lw_random_below(binding->random, 150) == 0)
            word = lw_random_bits(binding->random) & (binding->pattern == SMALL_NUMBERS ? 7 : UINT32_MAX);
        cl_half half = (word & SIGN_OF_A_HALF) | word % HALF_128;
        float single = (float)(int16_t)word / 4;
        double twice = single;
        const void *sources[] = {[BYTES] = &word, [HALVES] = &half, [FLOATS] = &single, [DOUBLES] = &twice};
        memcpy(data + at, sources[contents], LW_MIN(step, argument->size - at));
    }
    memcpy(argument->actual.data, data, argument->size);
}

static void fill_with_links(const struct lw_guarded *table, size_t size, const struct lw_guarded *target, long step)
{
    char **links = table->data;
    for (size_t at = 0; at < size / sizeof *links; at++)
        links[at] = (char *)target->data + at * step;
}

static bool allocate(struct argument *argument, size_t size, const struct binding *binding)
{
    enum lw_edge edge = binding->pattern == SMALL_NUMBERS ? LW_GUARD_START : LW_GUARD_END;
    argument->size = size;
    if (!lw_guarded_allocate(&argument->expected, size, edge) || !lw_guarded_allocate(&argument->actual, size, edge))
        return false;
    argument->for_reference = (uintptr_t)argument->expected.data;
    return true;
}

static cl_mem make_buffer(struct argument *argument, const struct argument *all, const struct binding *binding)
{
    size_t size = argument->kind == BALLAST ? binding->cache_size + SMALLEST_STREAM : (size_t)argument->numbers[0];
    if (!allocate(argument, size, binding))
        return NULL;
    if (argument->kind <= DOUBLES)
        fill(argument, argument->kind, binding);
    if (argument->kind == LINKS) {
        fill_with_links(&argument->expected, size, &all[argument->numbers[1]].expected, argument->numbers[2]);
        fill_with_links(&argument->actual, size, &all[argument->numbers[1]].actual, argument->numbers[2]);
    }
    return clCreateBuffer(binding->context, CL_MEM_USE_HOST_PTR, size, argument->actual.data, NULL);
}

static cl_mem make_image(struct argument *argument, const struct binding *binding)
{
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    const long *numbers = argument->numbers;
    struct reference_image *image = &argument->image;
    *image = (struct reference_image){.size = {numbers[0], LW_MAX(numbers[1], 1), LW_MAX(numbers[2], 1)},
                                      .channels = numbers[3],
                                      .channel_bytes = numbers[4]};
    if (!allocate(argument, numbers[0] * image->size[1] * image->size[2] * numbers[3] * numbers[4], binding))
        return NULL;
    cl_image_format format = {orders[image->channels], numbers[5]};
    fill(argument, numbers[5] == CL_FLOAT ? FLOATS : numbers[5] == CL_HALF_FLOAT ? HALVES : BYTES, binding);
    image->address = argument->for_reference;
    argument->for_reference = (uintptr_t)image;
    cl_image_desc shape = {.image_type = numbers[1] ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE1D,
                           .image_width = numbers[0],
                           .image_height = numbers[1],
                           .image_depth = numbers[2]};
    if (numbers[2])
        shape.image_type = CL_MEM_OBJECT_IMAGE3D;
    return clCreateImage(binding->context, CL_MEM_USE_HOST_PTR, &format, &shape, argument->actual.data, NULL);
}

static cl_sampler make_sampler(cl_context context, long value)
{
    enum { NORMALIZED = 1, ADDRESSING = 0xe, LINEAR = 0x20 };
    return clCreateSampler(context, value & NORMALIZED, CL_ADDRESS_NONE + (value & ADDRESSING) / 2,
                           value & LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
}

static bool bind_islands(struct argument *argument, cl_uint index, const struct binding *binding)
{
    const long *numbers = argument->numbers;
    struct lw_islands shape = {.size = numbers[0], .count = numbers[1], .gap = numbers[2], .origin = numbers[3]};
    argument->far_expected = argument->far_actual = shape;
    if (!allocate(argument, shape.size * shape.count, binding))
        return false;
    fill(argument, BYTES, binding);
    if (!lw_islands_scatter(&argument->far_expected, argument->expected.data) ||
        !lw_islands_scatter(&argument->far_actual, argument->actual.data))
        return false;
    void **expected = &argument->far_expected.pointer, *pointer = argument->far_actual.pointer;
    argument->for_reference = (uintptr_t)(numbers[4] == IN_BUFFER ? expected : *expected);
    if (numbers[4] == AS_POINTER)
        return !clSetKernelArgSVMPointer(binding->kernel, index, pointer);
    if (numbers[4] == IN_PARCEL)
        return !clSetKernelArg(binding->kernel, index, 2 * sizeof pointer, (void *[]){NULL, pointer});
    argument->memory = clCreateBuffer(binding->context, CL_MEM_COPY_HOST_PTR, sizeof pointer, &pointer, NULL);
    return argument->memory && !clSetKernelArg(binding->kernel, index, sizeof(cl_mem), &argument->memory);
}

bool bind_argument(struct argument *arguments, cl_uint index, const struct binding *binding)
{
    struct argument *argument = &arguments[index];
    cl_kernel kernel = binding->kernel;
    long number = argument->numbers[0];
    argument->for_reference = number;
    switch (argument->kind) {
    case INTEGER:
        return !clSetKernelArg(kernel, index, sizeof(cl_int), &(cl_int){number});
    case SAMPLER:
        argument->sampler = make_sampler(binding->context, number);
        return !clSetKernelArg(kernel, index, sizeof(cl_sampler), &argument->sampler);
    case LOCAL:
        return allocate(argument, number, binding) && !clSetKernelArg(kernel, index, number, NULL);
    case PARCEL:
        argument->for_reference = arguments[number].for_reference;
        return !clSetKernelArg(kernel, index, 2 * sizeof(void *), (void *[]){NULL, arguments[number].actual.data});
    case ISLANDS:
        return bind_islands(argument, index, binding);
    case ALIAS:
        argument->for_reference = arguments[number].for_reference;
        return !clSetKernelArg(kernel, index, sizeof(cl_mem), &arguments[number].memory);
    default:
        argument->memory =
            argument->kind == IMAGE ? make_image(argument, binding) : make_buffer(argument, arguments, binding);
        return argument->memory && !clSetKernelArg(kernel, index, sizeof(cl_mem), &argument->memory);
    }
}

static void sum_into_first(uint32_t *words, size_t size)
{
    for (size_t at = 1; at < size / sizeof *words; at++) {
        words[0] += words[at];
        words[at] = 0;
    }
}

bool fetch_argument(const struct argument *argument, cl_command_queue queue)
{
    void *data = argument->actual.data;
    if (argument->kind == ISLANDS) {
        lw_islands_gather(&argument->far_expected, argument->expected.data);
        lw_islands_gather(&argument->far_actual, data);
        return true;
    }
    if (argument->kind != IMAGE) {
        cl_int status = clEnqueueReadBuffer(queue, argument->memory, CL_TRUE, 0, argument->size, data, 0, NULL, NULL);
        if (argument->kind == TALLY) {
            sum_into_first(argument->expected.data, argument->size);
            sum_into_first(data, argument->size);
        }
        return status == CL_SUCCESS;
    }
    const int *size = argument->image.size;
    size_t origin[3] = {0}, region[3] = {size[0], size[1], size[2]};
    return !clEnqueueReadImage(queue, argument->memory, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL);
}

bool release_argument(struct argument *argument)
{
    if ((argument->memory && clReleaseMemObject(argument->memory)) ||
        (argument->sampler && clReleaseSampler(argument->sampler)))
        return false;
    if (argument->kind == ISLANDS) {
        lw_islands_free(&argument->far_expected);
        lw_islands_free(&argument->far_actual);
    }
    if (argument->size) {
        lw_guarded_free(&argument->expected);
        lw_guarded_free(&argument->actual);
    }
    return true;
}
