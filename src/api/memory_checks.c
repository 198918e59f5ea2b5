#include "api/memory_checks.h"

static bool several(cl_bitfield bits)
{
    return bits & (bits - 1);
}

cl_int lw_check_memory_flags(cl_mem_flags flags)
{
    if (flags & ~(LW_KERNEL_ACCESS_FLAGS | LW_HOST_ACCESS_FLAGS | LW_HOST_POINTER_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE))
        return lw_fail(CL_INVALID_VALUE, "0x%lx has bits that are not flags of memory objects", flags);
    if (several(flags & LW_KERNEL_ACCESS_FLAGS) || several(flags & LW_HOST_ACCESS_FLAGS))
        return lw_fail(CL_INVALID_VALUE, "the access flags in 0x%lx exclude each other", flags);
    if (flags & CL_MEM_USE_HOST_PTR && several(flags & LW_HOST_POINTER_FLAGS))
        return lw_fail(CL_INVALID_VALUE, "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

cl_int lw_check_new_memory(cl_context context, cl_mem_flags flags, const void *host_pointer)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    LW_TRY(lw_check_memory_flags(flags));
    bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    if (needs_pointer && !host_pointer)
        return lw_fail(CL_INVALID_HOST_PTR, "the flags ask for a host pointer, but it is NULL");
    if (!needs_pointer && host_pointer)
        return lw_fail(CL_INVALID_HOST_PTR, "a host pointer needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

cl_int lw_inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    LW_TRY(lw_check_memory_flags(*flags));
    if (*flags & LW_HOST_POINTER_FLAGS)
        return lw_fail(CL_INVALID_VALUE, "an object made from another takes its host pointer flags from that");
    cl_mem_flags kernel = *flags & LW_KERNEL_ACCESS_FLAGS, parent_kernel = parent->flags & LW_KERNEL_ACCESS_FLAGS;
    cl_mem_flags host = *flags & LW_HOST_ACCESS_FLAGS, parent_host = parent->flags & LW_HOST_ACCESS_FLAGS;
    if ((kernel && parent_kernel & ~CL_MEM_READ_WRITE && kernel != parent_kernel) ||
        (host & ~CL_MEM_HOST_NO_ACCESS && parent_host && host != parent_host))
        return lw_fail(CL_INVALID_VALUE, "the flags 0x%lx allow more than the parent's, 0x%lx", *flags, parent->flags);
    *flags |= (kernel ? 0 : parent_kernel) | (host ? 0 : parent_host) | (parent->flags & LW_HOST_POINTER_FLAGS);
    return CL_SUCCESS;
}

cl_int lw_out_of_storage(size_t size)
{
    return lw_fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no room for an object of %zu bytes", size);
}

cl_int lw_check_allocation(size_t size, cl_uint alignment)
{
    cl_ulong limit = lw_root_device()->max_allocation;
    if (size == 0 || size > limit)
        return lw_fail(CL_INVALID_BUFFER_SIZE, "an allocation has from 1 to %lu bytes, not %zu", limit, size);
    if (several(alignment) || alignment > LW_MAX_SVM_ALIGNMENT)
        return lw_fail(CL_INVALID_VALUE, "alignment %u is not a power of two up to %d", alignment,
                       LW_MAX_SVM_ALIGNMENT);
    return CL_SUCCESS;
}

cl_int lw_check_pointer(const void *pointer, size_t size)
{
    if (!pointer)
        return lw_fail(CL_INVALID_VALUE, "a pointer is NULL");
    struct lw_svm_extent extent = lw_svm_find(pointer);
    if (extent.start && size > extent.size - (size_t)((const unsigned char *)pointer - extent.start))
        return lw_fail(CL_INVALID_VALUE, "%zu bytes at %p reach past the end of their allocation", size, pointer);
    return CL_SUCCESS;
}

cl_int lw_check_buffer(cl_command_queue queue, cl_mem buffer)
{
    if (!lw_is_buffer(buffer))
        return lw_fail(CL_INVALID_MEM_OBJECT, "%p is no buffer, or has been released", (void *)buffer);
    return lw_check_same_context(queue, buffer);
}

cl_int lw_check_image(cl_command_queue queue, cl_mem image)
{
    if (!lw_is_image(image))
        return lw_fail(CL_INVALID_MEM_OBJECT, "%p is no image, or has been released", (void *)image);
    return lw_check_same_context(queue, image);
}

cl_int lw_check_host_access(cl_mem memory, cl_map_flags use)
{
    if (use & CL_MAP_READ && memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
        return lw_fail(CL_INVALID_OPERATION, "the object's flags forbid the host to read it");
    if (use & ~CL_MAP_READ && memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
        return lw_fail(CL_INVALID_OPERATION, "the object's flags forbid the host to write it");
    return CL_SUCCESS;
}

cl_int lw_check_map_flags(cl_map_flags flags)
{
    if (flags & ~(CL_MAP_READ | CL_MAP_WRITE) && flags != CL_MAP_WRITE_INVALIDATE_REGION)
        return lw_fail(CL_INVALID_VALUE, "0x%lx is not a valid set of map flags", flags);
    return CL_SUCCESS;
}

cl_int lw_check_migration_flags(cl_mem_migration_flags flags)
{
    if (flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return lw_fail(CL_INVALID_VALUE, "0x%lx is not a valid set of migration flags", flags);
    return CL_SUCCESS;
}

cl_int lw_check_pattern(const void *pattern, size_t pattern_size, uintptr_t start, size_t size)
{
    if (!pattern)
        return lw_fail(CL_INVALID_VALUE, "the pattern is NULL");
    if (pattern_size == 0 || several(pattern_size) || pattern_size > LW_MAX_PATTERN_BYTES)
        return lw_fail(CL_INVALID_VALUE, "the pattern's size, %zu, is not a power of two up to 128", pattern_size);
    if (start % pattern_size || size % pattern_size)
        return lw_fail(CL_INVALID_VALUE, "start and size must be multiples of the pattern's %zu bytes", pattern_size);
    return CL_SUCCESS;
}

cl_int lw_check_apart(struct lw_place a, struct lw_place b, struct lw_box box)
{
    return lw_places_overlap(a, b, box) ? lw_fail(CL_MEM_COPY_OVERLAP, "source and destination overlap") : CL_SUCCESS;
}

size_t lw_extent(struct lw_box box, size_t row_pitch, size_t slice_pitch)
{
    size_t rows, slices, extent;
    if (__builtin_mul_overflow(box.rows - 1, row_pitch, &rows) ||
        __builtin_mul_overflow(box.slices - 1, slice_pitch, &slices) || __builtin_add_overflow(rows, slices, &extent) ||
        __builtin_add_overflow(extent, box.width, &extent))
        return SIZE_MAX;
    return extent;
}

cl_int lw_locate_range(cl_mem buffer, size_t offset, size_t size, struct lw_place *place)
{
    if (offset > buffer->size || size > buffer->size - offset)
        return lw_fail(CL_INVALID_VALUE, "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset,
                       buffer->size);
    *place = (struct lw_place){.start = buffer->data + offset, .memory = buffer};
    return CL_SUCCESS;
}

cl_int lw_enqueue_host_transfer(const struct lw_order *order, cl_command_type type, cl_map_flags use,
                                struct lw_place object, struct lw_place host, struct lw_box box)
{
    if (!host.start)
        return lw_fail(CL_INVALID_VALUE, "the host pointer is NULL");
    LW_TRY(lw_check_host_access(object.memory, use));
    if (use == CL_MAP_WRITE)
        return lw_enqueue_copy(order, type, object, host, box);
    return lw_enqueue_copy(order, type, host, object, box);
}

cl_int lw_enqueue_map(const struct lw_order *order, cl_command_type type, cl_map_flags flags, struct lw_place place,
                      struct lw_box box)
{
    LW_TRY(lw_check_map_flags(flags));
    LW_TRY(lw_check_host_access(place.memory, flags));
    if (!lw_memory_add_map(place.memory, place.start))
        return lw_out_of_memory();
    /* Programs stray beyond what they have mapped. */
    struct lw_storage *storage = lw_storage_of(place.memory);
    lw_memory_prepare(place.memory, storage->data, storage->size, LW_NEEDS_LITTLE);
    /* Only a map that keeps nothing says that the host will write it all. */
    lw_memory_prepare(place.memory, place.start, lw_span(place, box),
                      flags == CL_MAP_WRITE_INVALIDATE_REGION                            ? LW_NEEDS_ALL
                      : flags == CL_MAP_READ || lw_span(place, box) < LW_HUGE_PAGE_BYTES ? LW_NEEDS_LITTLE
                                                                                         : LW_MAY_NEED_MUCH);
    cl_int status = lw_enqueue_nothing(order, type);
    if (status != CL_SUCCESS)
        lw_memory_remove_map(place.memory, place.start);
    return status;
}
