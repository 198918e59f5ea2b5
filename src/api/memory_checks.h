/* Checks that buffers, images and shared virtual memory have in common. */
#pragma once

#include "api/checks.h"
#include "runtime/objects/memory.h"
#include "runtime/schedule/transfer.h"

enum {
    LW_KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    LW_HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    LW_HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

cl_int lw_check_memory_flags(cl_mem_flags flags);
/* What clCreateBuffer and clCreateImage are both given. */
cl_int lw_check_new_memory(cl_context context, cl_mem_flags flags, const void *host_pointer);
/* Checks the flags of a view of `parent`, and adds those that it inherits. */
cl_int lw_inherit_flags(cl_mem parent, cl_mem_flags *flags);
cl_int lw_out_of_storage(size_t size);

/* Of shared virtual memory and unified shared memory. */
cl_int lw_check_allocation(size_t size, cl_uint alignment);
/* That the bytes lie within their allocation. The size of memory that the driver did not allocate is unknown. */
cl_int lw_check_pointer(const void *pointer, size_t size);

/* That the handle is a buffer, or an image, of the queue's context. */
cl_int lw_check_buffer(cl_command_queue queue, cl_mem buffer);
cl_int lw_check_image(cl_command_queue queue, cl_mem image);

/* `use` is CL_MAP_READ for a read and CL_MAP_WRITE for a write. */
cl_int lw_check_host_access(cl_mem memory, cl_map_flags use);
cl_int lw_check_map_flags(cl_map_flags flags);
cl_int lw_check_migration_flags(cl_mem_migration_flags flags);
cl_int lw_check_pattern(const void *pattern, size_t pattern_size, uintptr_t start, size_t size);
cl_int lw_check_apart(struct lw_place a, struct lw_place b, struct lw_box box);

/* The bytes from a box's first to its last, or SIZE_MAX if that is too many to count. */
size_t lw_extent(struct lw_box box, size_t row_pitch, size_t slice_pitch);
/* The place of `size` bytes of a buffer, if they lie within it. */
cl_int lw_locate_range(cl_mem buffer, size_t offset, size_t size, struct lw_place *place);

/* Enqueues a read, or a write if `use` is CL_MAP_WRITE, between a memory object and the host. */
cl_int lw_enqueue_host_transfer(const struct lw_order *order, cl_command_type type, cl_map_flags use,
                                struct lw_place object, struct lw_place host, struct lw_box box);
/* Enqueues a map of a place in a memory object. */
cl_int lw_enqueue_map(const struct lw_order *order, cl_command_type type, cl_map_flags flags, struct lw_place place,
                      struct lw_box box);
