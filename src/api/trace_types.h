/* The result and the parameters of the entry points that have both. Filling the dispatch table checks them. */
#pragma once

#include <CL/cl_icd.h>

typedef void lw_context_error_callback(const char *, const void *, size_t, void *);
typedef void lw_program_callback(cl_program, void *);
typedef void lw_native_callback(void *);
typedef void lw_event_callback(cl_event, cl_int, void *);
typedef void lw_memory_callback(cl_mem, void *);
typedef void lw_svm_free_callback(cl_command_queue, cl_uint, void **, void *);
typedef void lw_context_callback(cl_context, void *);

#define LW_ENTRY_POINT_TYPES(X) \
    X(get_platform_ids, cl_int, cl_uint, cl_platform_id *, cl_uint *) \
    X(get_platform_info, cl_int, cl_platform_id, cl_platform_info, size_t, void *, size_t *) \
    X(get_device_ids, cl_int, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *) \
    X(get_device_info, cl_int, cl_device_id, cl_device_info, size_t, void *, size_t *) \
    X(create_context, cl_context, const cl_context_properties *, cl_uint, const cl_device_id *, \
      lw_context_error_callback *, void *, cl_int *) \
    X(create_context_from_type, cl_context, const cl_context_properties *, cl_device_type, \
      lw_context_error_callback *, void *, cl_int *) \
    X(retain_context, cl_int, cl_context) \
    X(release_context, cl_int, cl_context) \
    X(get_context_info, cl_int, cl_context, cl_context_info, size_t, void *, size_t *) \
    X(create_command_queue, cl_command_queue, cl_context, cl_device_id, cl_command_queue_properties, cl_int *) \
    X(retain_command_queue, cl_int, cl_command_queue) \
    X(release_command_queue, cl_int, cl_command_queue) \
    X(get_command_queue_info, cl_int, cl_command_queue, cl_command_queue_info, size_t, void *, size_t *) \
    X(set_command_queue_property, cl_int, cl_command_queue, cl_command_queue_properties, cl_bool, \
      cl_command_queue_properties *) \
    X(create_buffer, cl_mem, cl_context, cl_mem_flags, size_t, void *, cl_int *) \
    X(create_image_2d, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, void *, \
      cl_int *) \
    X(create_image_3d, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t, size_t, size_t, size_t, \
      size_t, void *, cl_int *) \
    X(retain_mem_object, cl_int, cl_mem) \
    X(release_mem_object, cl_int, cl_mem) \
    X(get_supported_image_formats, cl_int, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, \
      cl_uint *) \
    X(get_mem_object_info, cl_int, cl_mem, cl_mem_info, size_t, void *, size_t *) \
    X(get_image_info, cl_int, cl_mem, cl_image_info, size_t, void *, size_t *) \
    X(create_sampler, cl_sampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode, cl_int *) \
    X(retain_sampler, cl_int, cl_sampler) \
    X(release_sampler, cl_int, cl_sampler) \
    X(get_sampler_info, cl_int, cl_sampler, cl_sampler_info, size_t, void *, size_t *) \
    X(create_program_with_source, cl_program, cl_context, cl_uint, const char **, const size_t *, cl_int *) \
    X(create_program_with_binary, cl_program, cl_context, cl_uint, const cl_device_id *, const size_t *, \
      const unsigned char **, cl_int *, cl_int *) \
    X(retain_program, cl_int, cl_program) \
    X(release_program, cl_int, cl_program) \
    X(build_program, cl_int, cl_program, cl_uint, const cl_device_id *, const char *, lw_program_callback *, void *) \
    X(get_program_info, cl_int, cl_program, cl_program_info, size_t, void *, size_t *) \
    X(get_program_build_info, cl_int, cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *) \
    X(create_kernel, cl_kernel, cl_program, const char *, cl_int *) \
    X(create_kernels_in_program, cl_int, cl_program, cl_uint, cl_kernel *, cl_uint *) \
    X(retain_kernel, cl_int, cl_kernel) \
    X(release_kernel, cl_int, cl_kernel) \
    X(set_kernel_arg, cl_int, cl_kernel, cl_uint, size_t, const void *) \
    X(get_kernel_info, cl_int, cl_kernel, cl_kernel_info, size_t, void *, size_t *) \
    X(get_kernel_work_group_info, cl_int, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, \
      size_t *) \
    X(wait_for_events, cl_int, cl_uint, const cl_event *) \
    X(get_event_info, cl_int, cl_event, cl_event_info, size_t, void *, size_t *) \
    X(retain_event, cl_int, cl_event) \
    X(release_event, cl_int, cl_event) \
    X(get_event_profiling_info, cl_int, cl_event, cl_profiling_info, size_t, void *, size_t *) \
    X(flush, cl_int, cl_command_queue) \
    X(finish, cl_int, cl_command_queue) \
    X(enqueue_read_buffer, cl_int, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_write_buffer, cl_int, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_copy_buffer, cl_int, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_read_image, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, \
      void *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_write_image, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, size_t, size_t, \
      const void *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_copy_image, cl_int, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, const size_t *, \
      cl_uint, const cl_event *, cl_event *) \
    X(enqueue_copy_image_to_buffer, cl_int, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t, \
      cl_uint, const cl_event *, cl_event *) \
    X(enqueue_copy_buffer_to_image, cl_int, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *, \
      cl_uint, const cl_event *, cl_event *) \
    X(enqueue_map_buffer, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t, cl_uint, \
      const cl_event *, cl_event *, cl_int *) \
    X(enqueue_map_image, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, const size_t *, const size_t *, \
      size_t *, size_t *, cl_uint, const cl_event *, cl_event *, cl_int *) \
    X(enqueue_unmap_mem_object, cl_int, cl_command_queue, cl_mem, void *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_nd_range_kernel, cl_int, cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *, \
      const size_t *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_task, cl_int, cl_command_queue, cl_kernel, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_native_kernel, cl_int, cl_command_queue, lw_native_callback *, void *, size_t, cl_uint, const cl_mem *, \
      const void **, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_marker, cl_int, cl_command_queue, cl_event *) \
    X(enqueue_wait_for_events, cl_int, cl_command_queue, cl_uint, const cl_event *) \
    X(enqueue_barrier, cl_int, cl_command_queue) \
    X(get_extension_function_address, void *, const char *) \
    X(create_from_gl_buffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint, cl_int *) \
    X(create_from_gl_texture_2d, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *) \
    X(create_from_gl_texture_3d, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *) \
    X(create_from_gl_renderbuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint, cl_int *) \
    X(get_gl_object_info, cl_int, cl_mem, cl_gl_object_type *, cl_GLuint *) \
    X(get_gl_texture_info, cl_int, cl_mem, cl_gl_texture_info, size_t, void *, size_t *) \
    X(enqueue_acquire_gl_objects, cl_int, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_release_gl_objects, cl_int, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, \
      cl_event *) \
    X(get_gl_context_info, cl_int, const cl_context_properties *, cl_gl_context_info, size_t, void *, size_t *) \
    X(set_event_callback, cl_int, cl_event, cl_int, lw_event_callback *, void *) \
    X(create_sub_buffer, cl_mem, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *, cl_int *) \
    X(set_mem_object_destructor_callback, cl_int, cl_mem, lw_memory_callback *, void *) \
    X(create_user_event, cl_event, cl_context, cl_int *) \
    X(set_user_event_status, cl_int, cl_event, cl_int) \
    X(enqueue_read_buffer_rect, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, \
      const size_t *, size_t, size_t, size_t, size_t, void *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_write_buffer_rect, cl_int, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *, \
      const size_t *, size_t, size_t, size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_copy_buffer_rect, cl_int, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, \
      const size_t *, size_t, size_t, size_t, size_t, cl_uint, const cl_event *, cl_event *) \
    X(create_event_from_gl_sync, cl_event, cl_context, cl_GLsync, cl_int *) \
    X(create_sub_devices, cl_int, cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, \
      cl_uint *) \
    X(retain_device, cl_int, cl_device_id) \
    X(release_device, cl_int, cl_device_id) \
    X(create_image, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *, \
      cl_int *) \
    X(create_program_with_built_in_kernels, cl_program, cl_context, cl_uint, const cl_device_id *, const char *, \
      cl_int *) \
    X(compile_program, cl_int, cl_program, cl_uint, const cl_device_id *, const char *, cl_uint, const cl_program *, \
      const char **, lw_program_callback *, void *) \
    X(link_program, cl_program, cl_context, cl_uint, const cl_device_id *, const char *, cl_uint, const cl_program *, \
      lw_program_callback *, void *, cl_int *) \
    X(unload_platform_compiler, cl_int, cl_platform_id) \
    X(get_kernel_arg_info, cl_int, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *) \
    X(enqueue_fill_buffer, cl_int, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_fill_image, cl_int, cl_command_queue, cl_mem, const void *, const size_t *, const size_t *, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_migrate_mem_objects, cl_int, cl_command_queue, cl_uint, const cl_mem *, cl_mem_migration_flags, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_marker_with_wait_list, cl_int, cl_command_queue, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_barrier_with_wait_list, cl_int, cl_command_queue, cl_uint, const cl_event *, cl_event *) \
    X(get_extension_function_address_for_platform, void *, cl_platform_id, const char *) \
    X(create_from_gl_texture, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int *) \
    X(create_from_egl_image, cl_mem, cl_context, CLeglDisplayKHR, CLeglImageKHR, cl_mem_flags, \
      const cl_egl_image_properties_khr *, cl_int *) \
    X(enqueue_acquire_egl_objects, cl_int, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_release_egl_objects, cl_int, cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, \
      cl_event *) \
    X(create_event_from_egl_sync, cl_event, cl_context, CLeglSyncKHR, CLeglDisplayKHR, cl_int *) \
    X(create_command_queue_with_properties, cl_command_queue, cl_context, cl_device_id, const cl_queue_properties *, \
      cl_int *) \
    X(create_pipe, cl_mem, cl_context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties *, cl_int *) \
    X(get_pipe_info, cl_int, cl_mem, cl_pipe_info, size_t, void *, size_t *) \
    X(svm_alloc, void *, cl_context, cl_svm_mem_flags, size_t, cl_uint) \
    X(enqueue_svm_free, cl_int, cl_command_queue, cl_uint, void **, lw_svm_free_callback *, void *, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_svm_memcpy, cl_int, cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_svm_mem_fill, cl_int, cl_command_queue, void *, const void *, size_t, size_t, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_svm_map, cl_int, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_svm_unmap, cl_int, cl_command_queue, void *, cl_uint, const cl_event *, cl_event *) \
    X(create_sampler_with_properties, cl_sampler, cl_context, const cl_sampler_properties *, cl_int *) \
    X(set_kernel_arg_svm_pointer, cl_int, cl_kernel, cl_uint, const void *) \
    X(set_kernel_exec_info, cl_int, cl_kernel, cl_kernel_exec_info, size_t, const void *) \
    X(clone_kernel, cl_kernel, cl_kernel, cl_int *) \
    X(create_program_with_il, cl_program, cl_context, const void *, size_t, cl_int *) \
    X(enqueue_svm_migrate_mem, cl_int, cl_command_queue, cl_uint, const void **, const size_t *, \
      cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *) \
    X(get_device_and_host_timer, cl_int, cl_device_id, cl_ulong *, cl_ulong *) \
    X(get_host_timer, cl_int, cl_device_id, cl_ulong *) \
    X(get_kernel_sub_group_info, cl_int, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t, const void *, \
      size_t, void *, size_t *) \
    X(set_default_device_command_queue, cl_int, cl_context, cl_device_id, cl_command_queue) \
    X(set_program_release_callback, cl_int, cl_program, lw_program_callback *, void *) \
    X(set_program_specialization_constant, cl_int, cl_program, cl_uint, size_t, const void *) \
    X(create_buffer_with_properties, cl_mem, cl_context, const cl_mem_properties *, cl_mem_flags, size_t, void *, \
      cl_int *) \
    X(create_image_with_properties, cl_mem, cl_context, const cl_mem_properties *, cl_mem_flags, \
      const cl_image_format *, const cl_image_desc *, void *, cl_int *) \
    X(set_context_destructor_callback, cl_int, cl_context, lw_context_callback *, void *) \
    X(get_kernel_suggested_local_work_size, cl_int, cl_command_queue, cl_kernel, cl_uint, const size_t *, \
      const size_t *, size_t *) \
    X(host_mem_alloc, void *, cl_context, const cl_mem_properties_intel *, size_t, cl_uint, cl_int *) \
    X(device_mem_alloc, void *, cl_context, cl_device_id, const cl_mem_properties_intel *, size_t, cl_uint, cl_int *) \
    X(shared_mem_alloc, void *, cl_context, cl_device_id, const cl_mem_properties_intel *, size_t, cl_uint, cl_int *) \
    X(mem_free, cl_int, cl_context, void *) \
    X(mem_blocking_free, cl_int, cl_context, void *) \
    X(get_mem_alloc_info, cl_int, cl_context, const void *, cl_mem_info_intel, size_t, void *, size_t *) \
    X(set_kernel_arg_mem_pointer, cl_int, cl_kernel, cl_uint, const void *) \
    X(enqueue_mem_fill, cl_int, cl_command_queue, void *, const void *, size_t, size_t, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_memset, cl_int, cl_command_queue, void *, cl_int, size_t, cl_uint, const cl_event *, cl_event *) \
    X(enqueue_memcpy, cl_int, cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint, const cl_event *, \
      cl_event *) \
    X(enqueue_migrate_mem, cl_int, cl_command_queue, const void *, size_t, cl_mem_migration_flags, cl_uint, \
      const cl_event *, cl_event *) \
    X(enqueue_mem_advise, cl_int, cl_command_queue, const void *, size_t, cl_mem_advice_intel, cl_uint, \
      const cl_event *, cl_event *) \
    X(set_kernel_arg_device_pointer, cl_int, cl_kernel, cl_uint, cl_ulong) \
    X(create_command_buffer, cl_command_buffer_khr, cl_uint, const cl_command_queue *, const cl_properties *, \
      cl_int *) \
    X(retain_command_buffer, cl_int, cl_command_buffer_khr) \
    X(release_command_buffer, cl_int, cl_command_buffer_khr) \
    X(finalize_command_buffer, cl_int, cl_command_buffer_khr) \
    X(enqueue_command_buffer, cl_int, cl_uint, cl_command_queue *, cl_command_buffer_khr, cl_uint, const cl_event *, \
      cl_event *) \
    X(get_command_buffer_info, cl_int, cl_command_buffer_khr, cl_uint, size_t, void *, size_t *) \
    X(command_barrier, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_uint, \
      const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(command_copy_buffer, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, cl_mem, \
      size_t, size_t, size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(command_copy_buffer_rect, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, \
      cl_mem, const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t, cl_uint, \
      const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(command_copy_buffer_to_image, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, \
      cl_mem, size_t, const size_t *, const size_t *, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, \
      cl_mutable_command_khr *) \
    X(command_copy_image, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, cl_mem, \
      const size_t *, const size_t *, const size_t *, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, \
      cl_mutable_command_khr *) \
    X(command_copy_image_to_buffer, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, \
      cl_mem, const size_t *, const size_t *, size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, \
      cl_mutable_command_khr *) \
    X(command_fill_buffer, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, \
      const void *, size_t, size_t, size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, \
      cl_mutable_command_khr *) \
    X(command_fill_image, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_mem, \
      const void *, const size_t *, const size_t *, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, \
      cl_mutable_command_khr *) \
    X(command_svm_memcpy, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, void *, \
      const void *, size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(command_svm_mem_fill, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, void *, \
      const void *, size_t, size_t, cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(command_nd_range_kernel, cl_int, cl_command_buffer_khr, cl_command_queue, const cl_properties *, cl_kernel, \
      cl_uint, const size_t *, const size_t *, const size_t *, cl_uint, const cl_sync_point_khr *, \
      cl_sync_point_khr *, cl_mutable_command_khr *) \
    X(update_mutable_commands, cl_int, cl_command_buffer_khr, cl_uint, const cl_uint *, const void **) \
    X(get_mutable_command_info, cl_int, cl_mutable_command_khr, cl_uint, size_t, void *, size_t *)
