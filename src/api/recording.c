/* Recording the commands that cannot be updated. */
#include "api/recording.h"

cl_int lw_begin_recording(struct lw_recording *recording, cl_command_buffer_khr commands, cl_command_queue queue,
                          cl_uint wait_count, const cl_sync_point_khr *wait_list)
{
    LW_TRY(lw_check(commands, LW_COMMAND_BUFFER));
    if (queue)
        return lw_fail(CL_INVALID_COMMAND_QUEUE, "a command buffer has one queue, so a command's queue must be NULL");
    if (commands->is_final)
        return lw_fail(CL_INVALID_OPERATION, "the command buffer has been finalized");
    LW_TRY(lw_check_list(wait_list, wait_count, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "list of sync points"));
    for (cl_uint i = 0; i < wait_count; i++)
        if (wait_list[i] == 0 || wait_list[i] > commands->length)
            return lw_fail(CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "%u is no sync point of this command buffer",
                           wait_list[i]);
    *recording = (struct lw_recording){.order = {.queue = commands->queue, .step = &recording->step}};
    return CL_SUCCESS;
}

cl_int lw_read_bits_properties(const cl_properties *properties, const struct lw_bits_property known[2], size_t *length)
{
    for (const cl_properties *property = properties; property && *property; property += 2) {
        const struct lw_bits_property *row = &known[*property == known[1].name];
        if (*property != row->name)
            return lw_fail(CL_INVALID_VALUE, "0x%lx is not a property of this call", *property);
        if (property[1] & ~row->allowed)
            return lw_fail(CL_INVALID_VALUE, "0x%lx has bits that property 0x%lx does not take", property[1],
                           *property);
        *row->value = property[1];
    }
    return lw_check_property_names(properties, CL_INVALID_VALUE, length);
}

static cl_int begin(struct lw_recording *recording, cl_command_buffer_khr commands, cl_command_queue queue,
                    const cl_properties *properties, cl_uint wait_count, const cl_sync_point_khr *wait_list,
                    const cl_mutable_command_khr *handle)
{
    LW_TRY(lw_begin_recording(recording, commands, queue, wait_count, wait_list));
    if (handle || (properties && *properties))
        return lw_fail(CL_INVALID_VALUE, "only the launch of a kernel has properties or a mutable handle");
    return CL_SUCCESS;
}

cl_int lw_api_command_barrier(cl_command_buffer_khr commands, cl_command_queue queue, const cl_properties *properties,
                              cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                              cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_enqueue_nothing(&recording.order, CL_COMMAND_BARRIER));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_copy_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                  const cl_properties *properties, cl_mem source, cl_mem target, size_t source_offset,
                                  size_t target_offset, size_t size, cl_uint wait_count,
                                  const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                  cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_copy_buffer(&recording.order, source, target, source_offset, target_offset, size));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_copy_buffer_rect(cl_command_buffer_khr commands, cl_command_queue queue,
                                       const cl_properties *properties, cl_mem source, cl_mem target,
                                       const size_t *source_origin, const size_t *target_origin, const size_t *region,
                                       size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                                       size_t target_slice_pitch, cl_uint wait_count,
                                       const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                       cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_copy_buffer_rect(&recording.order, source, target, source_origin, target_origin, region, source_row_pitch,
                               source_slice_pitch, target_row_pitch, target_slice_pitch));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_copy_buffer_to_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                           const cl_properties *properties, cl_mem buffer, cl_mem image, size_t offset,
                                           const size_t *origin, const size_t *region, cl_uint wait_count,
                                           const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                           cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(
        lw_copy_with_buffer(&recording.order, CL_COMMAND_COPY_BUFFER_TO_IMAGE, image, origin, region, buffer, offset));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_copy_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem source, cl_mem target,
                                 const size_t *source_origin, const size_t *target_origin, const size_t *region,
                                 cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                 cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_copy_image(&recording.order, source, target, source_origin, target_origin, region));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_copy_image_to_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                           const cl_properties *properties, cl_mem image, cl_mem buffer,
                                           const size_t *origin, const size_t *region, size_t offset,
                                           cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                           cl_sync_point_khr *point, cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(
        lw_copy_with_buffer(&recording.order, CL_COMMAND_COPY_IMAGE_TO_BUFFER, image, origin, region, buffer, offset));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_fill_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                  const cl_properties *properties, cl_mem buffer, const void *pattern,
                                  size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                                  const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                  cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_fill_buffer(&recording.order, buffer, pattern, pattern_size, offset, size));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_fill_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem image, const void *color, const size_t *origin,
                                 const size_t *region, cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                 cl_sync_point_khr *point, cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_fill_image(&recording.order, image, color, origin, region));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_svm_memcpy(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, void *target, const void *source, size_t size,
                                 cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                 cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_copy_pointers(&recording.order, CL_COMMAND_SVM_MEMCPY, target, source, size));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}

cl_int lw_api_command_svm_mem_fill(cl_command_buffer_khr commands, cl_command_queue queue,
                                   const cl_properties *properties, void *pointer, const void *pattern,
                                   size_t pattern_size, size_t size, cl_uint wait_count,
                                   const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                   cl_mutable_command_khr *handle)
{
    struct lw_recording recording;
    LW_TRY(begin(&recording, commands, queue, properties, wait_count, wait_list, handle));
    LW_TRY(lw_fill_pointer(&recording.order, CL_COMMAND_SVM_MEMFILL, pointer, pattern, pattern_size, size));
    return lw_command_buffer_add(commands, recording.step, NULL, point);
}
