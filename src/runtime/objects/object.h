/* What every OpenCL handle points to. */
#pragma once

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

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
    LW_COMMAND_BUFFER,
    LW_MUTABLE_COMMAND,
    LW_DEVICE_QUEUE,
};

/* Of OpenCL 3.1's one function. It follows those of OpenCL 3.0, where older headers end the table. */
enum { LW_SUGGESTED_SIZE_SLOT = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1 };

union lw_dispatch {
    cl_icd_dispatch named;
    void *slots[LW_SUGGESTED_SIZE_SLOT + 1];
};

/* The first member of every object. */
struct lw_object {
    const union lw_dispatch *dispatch;
    void *dispatch_data; /* a loader of cl_khr_icd 2.0 calls through this instead */
    enum lw_kind kind;
    atomic_uint references;
    cl_context context;            /* retained, in a command by its queue; NULL in platforms, devices and contexts */
    void (*destroy)(void *object); /* frees what the object owns, but not the object; may be NULL */
};

/* The table that loaders call through. The API fills it before it hands out the platform. */
extern union lw_dispatch lw_dispatch;
/* What new objects get. */
extern _Atomic(void *) lw_dispatch_data;

/* A zeroed object of `size` bytes with one reference, or NULL. */
void *lw_object_new(size_t size, enum lw_kind kind, cl_context context, void (*destroy)(void *object));

/* Whether a handle from the application is of this kind. If so, lw_fail reports to its context from now on. */
bool lw_is(const void *handle, enum lw_kind kind);

/* Both accept NULL. The last release may call the application back, so hold no lock. */
void *lw_retain(void *object);
void lw_release(void *object);
cl_uint lw_references(const void *object);
