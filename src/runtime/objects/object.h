/* What every OpenCL handle points to. */
#pragma once

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The values are unlikely to be met behind a wrong pointer. */
enum lw_kind {
    LW_PLATFORM = 0x4c570001,
    LW_DEVICE,
    LW_CONTEXT,
    LW_QUEUE,
    LW_EVENT,
    LW_MEMORY,
    LW_SAMPLER,
    LW_PROGRAM,
    LW_KERNEL,
};

/* The first member of every object. */
struct lw_object {
    const cl_icd_dispatch *dispatch;
    enum lw_kind kind;
    atomic_uint references;
    cl_context context;            /* retained; NULL in platforms, devices and contexts */
    void (*destroy)(void *object); /* frees what the object owns, but not the object; may be NULL */
};

/* The table that loaders call through. The API fills it before it hands out the platform. */
extern cl_icd_dispatch lw_dispatch;

/* A zeroed object of `size` bytes with one reference, or NULL. */
void *lw_object_new(size_t size, enum lw_kind kind, cl_context context, void (*destroy)(void *object));

/* Whether a handle from the application is of this kind. If so, lw_fail reports to its context from now on. */
bool lw_is(const void *handle, enum lw_kind kind);

/* Both accept NULL. The last release may call the application back, so hold no lock. */
void *lw_retain(void *object);
void lw_release(void *object);
cl_uint lw_references(const void *object);
