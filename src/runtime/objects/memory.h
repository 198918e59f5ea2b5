/* Buffers and images. Both are plain host memory that never moves, so a map copies nothing. */
#pragma once

#include "abi/image.h"
#include "runtime/objects/destructors.h"
#include "runtime/objects/object.h"
#include "runtime/storage/storage.h"

/* CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, its value, and the final 0. */
enum { LW_MAX_MEMORY_PROPERTIES = 3 };

struct _cl_mem {
    struct lw_object object;
    cl_mem_object_type type;
    cl_mem_flags flags;  /* with those inherited from the parent */
    unsigned char *data; /* aligned to LW_ALIGNMENT, unless it is the application's own */
    size_t size;
    struct lw_storage storage; /* none if `data` is the application's or the parent's; see lw_memory_prepare */
    cl_mem parent;             /* retained; what a sub-buffer or an image was made from */
    size_t origin;             /* of a sub-buffer in its parent */
    struct lw_image image;     /* images only */
    cl_mem_properties properties[LW_MAX_MEMORY_PROPERTIES]; /* as the application gave them */
    size_t property_length;
    bool has_address; /* the application may ask where it lies */
    bool is_listed;   /* among the allocations of svm.h */
    void **maps;      /* owned; the pointers that are mapped; guarded by LW_LOCK_MEMORY */
    size_t map_count, map_capacity;
    lw_destructors destructors;
};

static inline bool lw_is_buffer(cl_mem memory)
{
    return lw_is(memory, LW_MEMORY) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool lw_is_image(cl_mem memory)
{
    return lw_is(memory, LW_MEMORY) && memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

/* An object over `data`, or over new storage if that is NULL. Returns NULL if memory runs out. */
cl_mem lw_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *data);

/* The object's own or its parent's. It is none in the application's memory. */
static inline struct lw_storage *lw_storage_of(cl_mem memory)
{
    while (memory->parent)
        memory = memory->parent;
    return &memory->storage;
}

/* lw_storage_prepare, outside any command. */
void lw_memory_prepare(cl_mem memory, unsigned char *start, size_t size, enum lw_need need);

/* False if memory runs out. */
bool lw_memory_add_map(cl_mem memory, void *pointer);
/* False if the pointer is not mapped. */
bool lw_memory_remove_map(cl_mem memory, const void *pointer);
size_t lw_memory_map_count(cl_mem memory);
