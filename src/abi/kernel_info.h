/* What the compiler tells the runtime about a program's kernels. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each kind says what stands in the launch's argument block. */
enum lw_argument_kind {
    LW_ARGUMENT_VALUE,    /* the bytes of the number, vector, struct or union */
    LW_ARGUMENT_GLOBAL,   /* a pointer; to a pipe, if the type's qualifiers say so */
    LW_ARGUMENT_CONSTANT, /* a pointer */
    LW_ARGUMENT_LOCAL,    /* a 64-bit offset into local memory */
    LW_ARGUMENT_IMAGE,    /* a pointer to a struct lw_image */
    LW_ARGUMENT_SAMPLER,  /* enum lw_sampler_bits, in 64 bits */
    LW_ARGUMENT_QUEUE,    /* the handle of a queue on the device, in 64 bits */
};

/* The letters of lw_argument.floats. */
enum { LW_WORD_FLOAT = 'f', LW_WORD_DOUBLE = 'd', LW_WORD_OTHER = '.', LW_MOST_FLOAT_WORDS = 4096 };

struct lw_argument {
    enum lw_argument_kind kind;
    uint32_t offset, size;    /* in the argument block */
    uint32_t image_type;      /* a cl_mem_object_type, for images */
    uint32_t access;          /* a cl_kernel_arg_access_qualifier */
    uint32_t type_qualifiers; /* a cl_kernel_arg_type_qualifier */
    char *name, *type_name;   /* owned */
    /* Owned. For a pointer of OpenCL C to a type that holds floats or doubles, a letter for each 4 bytes of that type.
     * Otherwise empty or NULL. */
    char *floats;
};

/* What a kernel may do, itself or in what it calls. */
enum lw_kernel_use {
    LW_USES_GROUPS = 1 << 0, /* local memory, barriers, group functions, local or group ids, sizes or counts */
    LW_USES_SUB_GROUPS = 1 << 1,
    LW_USES_PRINTF = 1 << 2, /* or assert(), or another way to fail the launch */
    LW_USES_ATOMICS = 1 << 3,
    LW_USES_CLOCK = 1 << 4,
    LW_USES_INTEL_SUB_GROUPS = 1 << 5, /* from OpenCL C */
    LW_USES_WARPS = 1 << 6,            /* only within the compiler, under LW_CODE_WARPS */
    LW_USES_PIPES = 1 << 7,
    LW_USES_CHILDREN = 1 << 8, /* any function of device-side enqueue */
};

struct lw_kernel_info {
    char *name, *attributes;       /* owned */
    struct lw_argument *arguments; /* owned */
    uint32_t argument_count, argument_bytes;
    uint32_t required_size[3]; /* reqd_work_group_size, or zeros */
    uint32_t uses;             /* enum lw_kernel_use */
    uint64_t local_bytes;      /* of its local variables */
    uint64_t private_bytes;    /* of one work-item's variables */
    bool uniform_groups;       /* the local size must divide the global size */
};

/* A part of lw_launch.variables that the host may read and write. */
struct lw_host_variable {
    char *name; /* owned */
    uint64_t offset, size;
};

struct lw_program_info {
    struct lw_kernel_info *kernels; /* owned */
    uint32_t kernel_count;
    uint32_t block_count; /* the last so many kernels are blocks, which only other kernels can enqueue */
    /* The size of lw_launch.variables. If there are any, the runtime zeroes them and runs LW_INITIALIZER, a kernel
     * with no arguments, on one work-item before any other kernel, and keeps its code loaded. */
    uint64_t variable_bytes;
    struct lw_host_variable *host_variables; /* owned */
    uint32_t host_variable_count;
};

static inline uint32_t lw_named_kernel_count(const struct lw_program_info *info)
{
    return info->kernel_count - info->block_count;
}

#define LW_INITIALIZER "lw.initialize"
