/* cl_khr_command_buffer 0.9.8 and cl_khr_command_buffer_mutable_dispatch 0.9.5. Their types have changed from revision
 * to revision, so they are not taken from the headers. */
#pragma once

#include "api/newer_names.h"

enum {
    LW_MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                        CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                        CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
    LW_DISPATCH_CONFIG = 0, /* CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR */
};

/* cl_mutable_dispatch_config_khr. */
struct lw_dispatch_config {
    cl_mutable_command_khr command;
    cl_uint argument_count, pointer_count, exec_info_count, dimensions;
    const cl_mutable_dispatch_arg_khr *arguments, *pointers;
    const cl_mutable_dispatch_exec_info_khr *exec_infos;
    const size_t *offset, *global, *local;
};

cl_command_buffer_khr lw_api_create_command_buffer(cl_uint queue_count, const cl_command_queue *queues,
                                                   const cl_properties *properties, cl_int *status_out);
cl_int lw_api_retain_command_buffer(cl_command_buffer_khr commands);
cl_int lw_api_release_command_buffer(cl_command_buffer_khr commands);
cl_int lw_api_finalize_command_buffer(cl_command_buffer_khr commands);
cl_int lw_api_enqueue_command_buffer(cl_uint queue_count, cl_command_queue *queues, cl_command_buffer_khr commands,
                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event);
cl_int lw_api_get_command_buffer_info(cl_command_buffer_khr commands, cl_uint name, size_t size, void *value,
                                      size_t *size_out);
cl_int lw_api_command_barrier(cl_command_buffer_khr commands, cl_command_queue queue, const cl_properties *properties,
                              cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                              cl_mutable_command_khr *handle);
cl_int lw_api_command_copy_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                  const cl_properties *properties, cl_mem source, cl_mem target, size_t source_offset,
                                  size_t target_offset, size_t size, cl_uint wait_count,
                                  const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                  cl_mutable_command_khr *handle);
cl_int lw_api_command_copy_buffer_rect(cl_command_buffer_khr commands, cl_command_queue queue,
                                       const cl_properties *properties, cl_mem source, cl_mem target,
                                       const size_t *source_origin, const size_t *target_origin, const size_t *region,
                                       size_t source_row_pitch, size_t source_slice_pitch, size_t target_row_pitch,
                                       size_t target_slice_pitch, cl_uint wait_count,
                                       const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                       cl_mutable_command_khr *handle);
cl_int lw_api_command_copy_buffer_to_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                           const cl_properties *properties, cl_mem buffer, cl_mem image, size_t offset,
                                           const size_t *origin, const size_t *region, cl_uint wait_count,
                                           const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                           cl_mutable_command_khr *handle);
cl_int lw_api_command_copy_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem source, cl_mem target,
                                 const size_t *source_origin, const size_t *target_origin, const size_t *region,
                                 cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                 cl_mutable_command_khr *handle);
cl_int lw_api_command_copy_image_to_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                           const cl_properties *properties, cl_mem image, cl_mem buffer,
                                           const size_t *origin, const size_t *region, size_t offset,
                                           cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                           cl_sync_point_khr *point, cl_mutable_command_khr *handle);
cl_int lw_api_command_fill_buffer(cl_command_buffer_khr commands, cl_command_queue queue,
                                  const cl_properties *properties, cl_mem buffer, const void *pattern,
                                  size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                                  const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                  cl_mutable_command_khr *handle);
cl_int lw_api_command_fill_image(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, cl_mem image, const void *color, const size_t *origin,
                                 const size_t *region, cl_uint wait_count, const cl_sync_point_khr *wait_list,
                                 cl_sync_point_khr *point, cl_mutable_command_khr *handle);
cl_int lw_api_command_svm_memcpy(cl_command_buffer_khr commands, cl_command_queue queue,
                                 const cl_properties *properties, void *target, const void *source, size_t size,
                                 cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                 cl_mutable_command_khr *handle);
cl_int lw_api_command_svm_mem_fill(cl_command_buffer_khr commands, cl_command_queue queue,
                                   const cl_properties *properties, void *pointer, const void *pattern,
                                   size_t pattern_size, size_t size, cl_uint wait_count,
                                   const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                   cl_mutable_command_khr *handle);
cl_int lw_api_command_nd_range_kernel(cl_command_buffer_khr commands, cl_command_queue queue,
                                      const cl_properties *properties, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *offset, const size_t *global, const size_t *local,
                                      cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *point,
                                      cl_mutable_command_khr *handle);
cl_int lw_api_update_mutable_commands(cl_command_buffer_khr commands, cl_uint count, const cl_uint *types,
                                      const void **configs);
cl_int lw_api_get_mutable_command_info(cl_mutable_command_khr command, cl_uint name, size_t size, void *value,
                                       size_t *size_out);
