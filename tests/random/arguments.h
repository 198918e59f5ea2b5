/* The arguments of a generated kernel. Memory exists twice: for the reference, and for the driver. */
#pragma once

#include "random/islands.h"
#include "random/reference_image.h"
#include "support/guarded.h"
#include "support/random.h"

#include <CL/cl.h>

/* Every kernel runs once on each. The last two make whole vectors agree on branches. */
enum pattern { RANDOM_BITS, SMALL_NUMBERS, LONG_RUNS, PATTERN_COUNT };

/* Each comment lists the numbers that follow the kind in a launch. */
enum kind {
    BYTES,   /* size */
    HALVES,  /* size */
    FLOATS,  /* size */
    DOUBLES, /* size */
    ZEROS,   /* size */
    TALLY,   /* size: zeros, of which only the sum of the words is compared */
    ISLANDS, /* size of one, count, bytes from each to the next, the one that the pointer is to, enum passing */
    IMAGE,   /* width, height or 0, depth or 0, channels, bytes of a channel, cl_channel_type */
    SCRATCH, /* size; it is not compared, nor is any kind below */
    LINKS,   /* size, an earlier argument, a step in bytes: pointers into that argument */
    BALLAST, /* 0: a buffer larger than the caches, which nothing touches */
    ALIAS,   /* an earlier argument */
    PARCEL,  /* an earlier argument: a struct that points to it */
    LOCAL,   /* size */
    SAMPLER, /* its value in OpenCL C */
    INTEGER, /* value */
    KIND_COUNT
};

/* How the driver's kernel gets a pointer to system memory. */
enum passing { AS_POINTER, IN_BUFFER, IN_PARCEL };

struct argument {
    enum kind kind;
    long numbers[6];
    size_t size;
    struct lw_guarded expected, actual;
    struct lw_islands far_expected, far_actual; /* `expected` and `actual` hold them side by side */
    struct reference_image image;
    cl_mem memory;
    cl_sampler sampler;
    uintptr_t for_reference;
};

struct binding {
    cl_context context;
    cl_kernel kernel;
    size_t cache_size;
    enum pattern pattern;
    struct lw_random *random;
};

/* `numbers` are separated by commas. */
bool read_argument(struct argument *argument, const char *kind, const char *numbers);
/* Makes and fills the memory of one of the arguments, and hands it to the driver's kernel. */
bool bind_argument(struct argument *arguments, cl_uint index, const struct binding *binding);
bool is_compared(const struct argument *argument);
/* Brings `actual` up to date, and both into the form in which they are compared. */
bool fetch_argument(const struct argument *argument, cl_command_queue queue);
bool release_argument(struct argument *argument);
