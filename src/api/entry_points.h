/* Every entry point, once: Khronos's name, ours, the result and the parameters. Ours is lw_api_NAME. The declarations,
 * the dispatch table, the names that applications look up and the trace's wrappers all come from these rows. */
#pragma once

#include "api/command_buffer_types.h"
#include "api/parameters.h"

/* Those with a slot in the dispatch table. The two that take or return nothing have only their names. */
#define LW_ENTRY_POINTS(X) X(clUnloadCompiler, unload_compiler, ) X(clSVMFree, svm_free, ) LW_TYPED_ENTRY_POINTS(X)

#define LW_TYPED_ENTRY_POINTS(X) \
    X(clGetPlatformIDs, get_platform_ids, cl_int, (cl_uint, num_entries, u), (cl_platform_id *, platforms, L), \
      (cl_uint *, num_platforms, C)) \
    X(clGetPlatformInfo, get_platform_info, cl_int, (cl_platform_id, platform), (cl_platform_info, param_name, n), \
      LW_P_QUERY) \
    X(clGetDeviceIDs, get_device_ids, cl_int, (cl_platform_id, platform), (cl_device_type, device_type, t), \
      (cl_uint, num_entries, u), (cl_device_id *, devices, L), (cl_uint *, num_devices, C)) \
    X(clGetDeviceInfo, get_device_info, cl_int, (cl_device_id, device), (cl_device_info, param_name, n), LW_P_QUERY) \
    X(clCreateContext, create_context, cl_context, (const cl_context_properties *, properties, o), \
      (cl_uint, num_devices, u), (const cl_device_id *, devices, l), (lw_context_error_handler *, pfn_notify), \
      (void *, user_data), LW_P_ERRCODE) \
    X(clCreateContextFromType, create_context_from_type, cl_context, (const cl_context_properties *, properties, o), \
      (cl_device_type, device_type, t), (lw_context_error_handler *, pfn_notify), (void *, user_data), LW_P_ERRCODE) \
    X(clRetainContext, retain_context, cl_int, LW_P_CONTEXT) \
    X(clReleaseContext, release_context, cl_int, LW_P_CONTEXT) \
    X(clGetContextInfo, get_context_info, cl_int, LW_P_CONTEXT, (cl_context_info, param_name, n), LW_P_QUERY) \
    X(clCreateCommandQueue, create_command_queue, cl_command_queue, LW_P_CONTEXT, (cl_device_id, device), \
      (cl_command_queue_properties, properties, q), LW_P_ERRCODE) \
    X(clRetainCommandQueue, retain_command_queue, cl_int, LW_P_QUEUE) \
    X(clReleaseCommandQueue, release_command_queue, cl_int, LW_P_QUEUE) \
    X(clGetCommandQueueInfo, get_command_queue_info, cl_int, LW_P_QUEUE, (cl_command_queue_info, param_name, n), \
      LW_P_QUERY) \
    X(clSetCommandQueueProperty, set_command_queue_property, cl_int, LW_P_QUEUE, \
      (cl_command_queue_properties, properties, q), (cl_bool, enable, u), \
      (cl_command_queue_properties *, old_properties)) \
    X(clCreateBuffer, create_buffer, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (size_t, size, z), (void *, host_ptr), \
      LW_P_ERRCODE) \
    X(clCreateImage2D, create_image_2d, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (const cl_image_format *, image_format, f), \
      (size_t, image_width, z), (size_t, image_height, z), (size_t, image_row_pitch, z), (void *, host_ptr), \
      LW_P_ERRCODE) \
    X(clCreateImage3D, create_image_3d, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (const cl_image_format *, image_format, f), \
      (size_t, image_width, z), (size_t, image_height, z), (size_t, image_depth, z), (size_t, image_row_pitch, z), \
      (size_t, image_slice_pitch, z), (void *, host_ptr), LW_P_ERRCODE) \
    X(clRetainMemObject, retain_mem_object, cl_int, (cl_mem, memobj)) \
    X(clReleaseMemObject, release_mem_object, cl_int, (cl_mem, memobj)) \
    X(clGetSupportedImageFormats, get_supported_image_formats, cl_int, LW_P_CONTEXT, LW_P_FLAGS, \
      (cl_mem_object_type, image_type, n), (cl_uint, num_entries, u), (cl_image_format *, image_formats), \
      (cl_uint *, num_image_formats, U)) \
    X(clGetMemObjectInfo, get_mem_object_info, cl_int, (cl_mem, memobj), (cl_mem_info, param_name, n), LW_P_QUERY) \
    X(clGetImageInfo, get_image_info, cl_int, (cl_mem, image), (cl_image_info, param_name, n), LW_P_QUERY) \
    X(clCreateSampler, create_sampler, cl_sampler, LW_P_CONTEXT, (cl_bool, normalized_coords, u), \
      (cl_addressing_mode, addressing_mode, n), (cl_filter_mode, filter_mode, n), LW_P_ERRCODE) \
    X(clRetainSampler, retain_sampler, cl_int, (cl_sampler, sampler)) \
    X(clReleaseSampler, release_sampler, cl_int, (cl_sampler, sampler)) \
    X(clGetSamplerInfo, get_sampler_info, cl_int, (cl_sampler, sampler), (cl_sampler_info, param_name, n), LW_P_QUERY) \
    X(clCreateProgramWithSource, create_program_with_source, cl_program, LW_P_CONTEXT, (cl_uint, count, u), \
      (const char **, strings), (const size_t *, lengths), LW_P_ERRCODE) \
    X(clCreateProgramWithBinary, create_program_with_binary, cl_program, LW_P_CONTEXT, LW_P_DEVICES, \
      (const size_t *, lengths), (const unsigned char **, binaries), (cl_int *, binary_status), LW_P_ERRCODE) \
    X(clRetainProgram, retain_program, cl_int, (cl_program, program)) \
    X(clReleaseProgram, release_program, cl_int, (cl_program, program)) \
    X(clBuildProgram, build_program, cl_int, (cl_program, program), LW_P_DEVICES, (const char *, options, s), \
      (lw_program_handler *, pfn_notify), (void *, user_data)) \
    X(clGetProgramInfo, get_program_info, cl_int, (cl_program, program), (cl_program_info, param_name, n), LW_P_QUERY) \
    X(clGetProgramBuildInfo, get_program_build_info, cl_int, (cl_program, program), (cl_device_id, device), \
      (cl_program_build_info, param_name, n), LW_P_QUERY) \
    X(clCreateKernel, create_kernel, cl_kernel, (cl_program, program), (const char *, kernel_name, s), LW_P_ERRCODE) \
    X(clCreateKernelsInProgram, create_kernels_in_program, cl_int, (cl_program, program), (cl_uint, num_kernels, u), \
      (cl_kernel *, kernels, L), (cl_uint *, num_kernels_ret, C)) \
    X(clRetainKernel, retain_kernel, cl_int, LW_P_KERNEL) \
    X(clReleaseKernel, release_kernel, cl_int, LW_P_KERNEL) \
    X(clSetKernelArg, set_kernel_arg, cl_int, LW_P_KERNEL, (cl_uint, arg_index, u), (size_t, arg_size, z), \
      (const void *, arg_value, v)) \
    X(clGetKernelInfo, get_kernel_info, cl_int, LW_P_KERNEL, (cl_kernel_info, param_name, n), LW_P_QUERY) \
    X(clGetKernelWorkGroupInfo, get_kernel_work_group_info, cl_int, LW_P_KERNEL, (cl_device_id, device), \
      (cl_kernel_work_group_info, param_name, n), LW_P_QUERY) \
    X(clWaitForEvents, wait_for_events, cl_int, (cl_uint, num_events, u), (const cl_event *, event_list, l)) \
    X(clGetEventInfo, get_event_info, cl_int, (cl_event, event), (cl_event_info, param_name, n), LW_P_QUERY) \
    X(clRetainEvent, retain_event, cl_int, (cl_event, event)) \
    X(clReleaseEvent, release_event, cl_int, (cl_event, event)) \
    X(clGetEventProfilingInfo, get_event_profiling_info, cl_int, (cl_event, event), \
      (cl_profiling_info, param_name, n), LW_P_QUERY) \
    X(clFlush, flush, cl_int, LW_P_QUEUE) \
    X(clFinish, finish, cl_int, LW_P_QUEUE) \
    X(clEnqueueReadBuffer, enqueue_read_buffer, cl_int, LW_P_QUEUE, (cl_mem, buffer), (cl_bool, blocking_read, u), \
      (size_t, offset, z), (size_t, size, z), (void *, ptr), LW_P_ORDER) \
    X(clEnqueueWriteBuffer, enqueue_write_buffer, cl_int, LW_P_QUEUE, (cl_mem, buffer), (cl_bool, blocking_write, u), \
      (size_t, offset, z), (size_t, size, z), (const void *, ptr), LW_P_ORDER) \
    X(clEnqueueCopyBuffer, enqueue_copy_buffer, cl_int, LW_P_QUEUE, (cl_mem, src_buffer), (cl_mem, dst_buffer), \
      (size_t, src_offset, z), (size_t, dst_offset, z), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueReadImage, enqueue_read_image, cl_int, LW_P_QUEUE, (cl_mem, image), (cl_bool, blocking_read, u), \
      (const size_t *, origin, 3), (const size_t *, region, 3), (size_t, row_pitch, z), (size_t, slice_pitch, z), \
      (void *, ptr), LW_P_ORDER) \
    X(clEnqueueWriteImage, enqueue_write_image, cl_int, LW_P_QUEUE, (cl_mem, image), (cl_bool, blocking_write, u), \
      (const size_t *, origin, 3), (const size_t *, region, 3), (size_t, input_row_pitch, z), \
      (size_t, input_slice_pitch, z), (const void *, ptr), LW_P_ORDER) \
    X(clEnqueueCopyImage, enqueue_copy_image, cl_int, LW_P_QUEUE, (cl_mem, src_image), (cl_mem, dst_image), \
      (const size_t *, src_origin, 3), (const size_t *, dst_origin, 3), (const size_t *, region, 3), LW_P_ORDER) \
    X(clEnqueueCopyImageToBuffer, enqueue_copy_image_to_buffer, cl_int, LW_P_QUEUE, (cl_mem, src_image), \
      (cl_mem, dst_buffer), (const size_t *, src_origin, 3), (const size_t *, region, 3), (size_t, dst_offset, z), \
      LW_P_ORDER) \
    X(clEnqueueCopyBufferToImage, enqueue_copy_buffer_to_image, cl_int, LW_P_QUEUE, (cl_mem, src_buffer), \
      (cl_mem, dst_image), (size_t, src_offset, z), (const size_t *, dst_origin, 3), (const size_t *, region, 3), \
      LW_P_ORDER) \
    X(clEnqueueMapBuffer, enqueue_map_buffer, void *, LW_P_QUEUE, (cl_mem, buffer), (cl_bool, blocking_map, u), \
      (cl_map_flags, map_flags, w), (size_t, offset, z), (size_t, size, z), LW_P_ORDER, LW_P_ERRCODE) \
    X(clEnqueueMapImage, enqueue_map_image, void *, LW_P_QUEUE, (cl_mem, image), (cl_bool, blocking_map, u), \
      (cl_map_flags, map_flags, w), (const size_t *, origin, 3), (const size_t *, region, 3), \
      (size_t *, image_row_pitch, Z), (size_t *, image_slice_pitch, Z), LW_P_ORDER, LW_P_ERRCODE) \
    X(clEnqueueUnmapMemObject, enqueue_unmap_mem_object, cl_int, LW_P_QUEUE, (cl_mem, memobj), (void *, mapped_ptr), \
      LW_P_ORDER) \
    X(clEnqueueNDRangeKernel, enqueue_nd_range_kernel, cl_int, LW_P_QUEUE, LW_P_KERNEL, LW_P_RANGE, \
      (const size_t *, local_work_size, d), LW_P_ORDER) \
    X(clEnqueueTask, enqueue_task, cl_int, LW_P_QUEUE, LW_P_KERNEL, LW_P_ORDER) \
    X(clEnqueueNativeKernel, enqueue_native_kernel, cl_int, LW_P_QUEUE, (lw_native_handler *, user_func), \
      (void *, args), (size_t, cb_args, z), (cl_uint, num_mem_objects, u), (const cl_mem *, mem_list, l), \
      (const void **, args_mem_loc), LW_P_ORDER) \
    X(clEnqueueMarker, enqueue_marker, cl_int, LW_P_QUEUE, (cl_event *, event, H)) \
    X(clEnqueueWaitForEvents, enqueue_wait_for_events, cl_int, LW_P_QUEUE, (cl_uint, num_events, u), \
      (const cl_event *, event_list, l)) \
    X(clEnqueueBarrier, enqueue_barrier, cl_int, LW_P_QUEUE) \
    X(clGetExtensionFunctionAddress, get_extension_function_address, void *, (const char *, func_name, s)) \
    X(clCreateFromGLBuffer, create_from_gl_buffer, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (cl_GLuint, bufobj, u), \
      LW_P_ERRCODE) \
    X(clCreateFromGLTexture2D, create_from_gl_texture_2d, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (cl_GLenum, target, u), \
      (cl_GLint, miplevel, i), (cl_GLuint, texture, u), LW_P_ERRCODE) \
    X(clCreateFromGLTexture3D, create_from_gl_texture_3d, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (cl_GLenum, target, u), \
      (cl_GLint, miplevel, i), (cl_GLuint, texture, u), LW_P_ERRCODE) \
    X(clCreateFromGLRenderbuffer, create_from_gl_renderbuffer, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, \
      (cl_GLuint, renderbuffer, u), LW_P_ERRCODE) \
    X(clGetGLObjectInfo, get_gl_object_info, cl_int, (cl_mem, memobj), (cl_gl_object_type *, gl_object_type), \
      (cl_GLuint *, gl_object_name)) \
    X(clGetGLTextureInfo, get_gl_texture_info, cl_int, (cl_mem, memobj), (cl_gl_texture_info, param_name, n), \
      LW_P_QUERY) \
    X(clEnqueueAcquireGLObjects, enqueue_acquire_gl_objects, cl_int, LW_P_QUEUE, (cl_uint, num_objects, u), \
      (const cl_mem *, mem_objects, l), LW_P_ORDER) \
    X(clEnqueueReleaseGLObjects, enqueue_release_gl_objects, cl_int, LW_P_QUEUE, (cl_uint, num_objects, u), \
      (const cl_mem *, mem_objects, l), LW_P_ORDER) \
    X(clGetGLContextInfoKHR, get_gl_context_info, cl_int, (const cl_context_properties *, properties, o), \
      (cl_gl_context_info, param_name, n), LW_P_QUERY) \
    X(clSetEventCallback, set_event_callback, cl_int, (cl_event, event), (cl_int, command_exec_callback_type, i), \
      (lw_event_handler *, pfn_notify), (void *, user_data)) \
    X(clCreateSubBuffer, create_sub_buffer, cl_mem, (cl_mem, buffer), LW_P_FLAGS, \
      (cl_buffer_create_type, buffer_create_type, n), (const void *, buffer_create_info, r), LW_P_ERRCODE) \
    X(clSetMemObjectDestructorCallback, set_mem_object_destructor_callback, cl_int, (cl_mem, memobj), \
      (lw_memory_handler *, pfn_notify), (void *, user_data)) \
    X(clCreateUserEvent, create_user_event, cl_event, LW_P_CONTEXT, LW_P_ERRCODE) \
    X(clSetUserEventStatus, set_user_event_status, cl_int, (cl_event, event), (cl_int, execution_status, i)) \
    X(clEnqueueReadBufferRect, enqueue_read_buffer_rect, cl_int, LW_P_QUEUE, (cl_mem, buffer), \
      (cl_bool, blocking_read, u), (const size_t *, buffer_origin, 3), (const size_t *, host_origin, 3), \
      (const size_t *, region, 3), (size_t, buffer_row_pitch, z), (size_t, buffer_slice_pitch, z), \
      (size_t, host_row_pitch, z), (size_t, host_slice_pitch, z), (void *, ptr), LW_P_ORDER) \
    X(clEnqueueWriteBufferRect, enqueue_write_buffer_rect, cl_int, LW_P_QUEUE, (cl_mem, buffer), \
      (cl_bool, blocking_write, u), (const size_t *, buffer_origin, 3), (const size_t *, host_origin, 3), \
      (const size_t *, region, 3), (size_t, buffer_row_pitch, z), (size_t, buffer_slice_pitch, z), \
      (size_t, host_row_pitch, z), (size_t, host_slice_pitch, z), (const void *, ptr), LW_P_ORDER) \
    X(clEnqueueCopyBufferRect, enqueue_copy_buffer_rect, cl_int, LW_P_QUEUE, (cl_mem, src_buffer), \
      (cl_mem, dst_buffer), (const size_t *, src_origin, 3), (const size_t *, dst_origin, 3), \
      (const size_t *, region, 3), (size_t, src_row_pitch, z), (size_t, src_slice_pitch, z), \
      (size_t, dst_row_pitch, z), (size_t, dst_slice_pitch, z), LW_P_ORDER) \
    X(clCreateEventFromGLsyncKHR, create_event_from_gl_sync, cl_event, LW_P_CONTEXT, (cl_GLsync, sync), LW_P_ERRCODE) \
    X(clCreateSubDevices, create_sub_devices, cl_int, (cl_device_id, in_device), \
      (const cl_device_partition_property *, properties), (cl_uint, num_devices, u), (cl_device_id *, out_devices, L), \
      (cl_uint *, num_devices_ret, C)) \
    X(clRetainDevice, retain_device, cl_int, (cl_device_id, device)) \
    X(clReleaseDevice, release_device, cl_int, (cl_device_id, device)) \
    X(clCreateImage, create_image, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (const cl_image_format *, image_format, f), \
      (const cl_image_desc *, image_desc, g), (void *, host_ptr), LW_P_ERRCODE) \
    X(clCreateProgramWithBuiltInKernels, create_program_with_built_in_kernels, cl_program, LW_P_CONTEXT, LW_P_DEVICES, \
      (const char *, kernel_names, s), LW_P_ERRCODE) \
    X(clCompileProgram, compile_program, cl_int, (cl_program, program), LW_P_DEVICES, (const char *, options, s), \
      (cl_uint, num_input_headers, u), (const cl_program *, input_headers, l), (const char **, header_include_names), \
      (lw_program_handler *, pfn_notify), (void *, user_data)) \
    X(clLinkProgram, link_program, cl_program, LW_P_CONTEXT, LW_P_DEVICES, (const char *, options, s), \
      (cl_uint, num_input_programs, u), (const cl_program *, input_programs, l), (lw_program_handler *, pfn_notify), \
      (void *, user_data), LW_P_ERRCODE) \
    X(clUnloadPlatformCompiler, unload_platform_compiler, cl_int, (cl_platform_id, platform)) \
    X(clGetKernelArgInfo, get_kernel_arg_info, cl_int, LW_P_KERNEL, (cl_uint, arg_index, u), \
      (cl_kernel_arg_info, param_name, n), LW_P_QUERY) \
    X(clEnqueueFillBuffer, enqueue_fill_buffer, cl_int, LW_P_QUEUE, (cl_mem, buffer), (const void *, pattern), \
      (size_t, pattern_size, z), (size_t, offset, z), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueFillImage, enqueue_fill_image, cl_int, LW_P_QUEUE, (cl_mem, image), (const void *, fill_color), \
      (const size_t *, origin, 3), (const size_t *, region, 3), LW_P_ORDER) \
    X(clEnqueueMigrateMemObjects, enqueue_migrate_mem_objects, cl_int, LW_P_QUEUE, (cl_uint, num_mem_objects, u), \
      (const cl_mem *, mem_objects, l), (cl_mem_migration_flags, flags, z), LW_P_ORDER) \
    X(clEnqueueMarkerWithWaitList, enqueue_marker_with_wait_list, cl_int, LW_P_QUEUE, LW_P_ORDER) \
    X(clEnqueueBarrierWithWaitList, enqueue_barrier_with_wait_list, cl_int, LW_P_QUEUE, LW_P_ORDER) \
    X(clGetExtensionFunctionAddressForPlatform, get_extension_function_address_for_platform, void *, \
      (cl_platform_id, platform), (const char *, func_name, s)) \
    X(clCreateFromGLTexture, create_from_gl_texture, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (cl_GLenum, target, u), \
      (cl_GLint, miplevel, i), (cl_GLuint, texture, u), LW_P_ERRCODE) \
    X(clCreateFromEGLImageKHR, create_from_egl_image, cl_mem, LW_P_CONTEXT, (CLeglDisplayKHR, egldisplay), \
      (CLeglImageKHR, eglimage), LW_P_FLAGS, (const cl_egl_image_properties_khr *, properties, o), LW_P_ERRCODE) \
    X(clEnqueueAcquireEGLObjectsKHR, enqueue_acquire_egl_objects, cl_int, LW_P_QUEUE, (cl_uint, num_objects, u), \
      (const cl_mem *, mem_objects, l), LW_P_ORDER) \
    X(clEnqueueReleaseEGLObjectsKHR, enqueue_release_egl_objects, cl_int, LW_P_QUEUE, (cl_uint, num_objects, u), \
      (const cl_mem *, mem_objects, l), LW_P_ORDER) \
    X(clCreateEventFromEGLSyncKHR, create_event_from_egl_sync, cl_event, LW_P_CONTEXT, (CLeglSyncKHR, sync), \
      (CLeglDisplayKHR, display), LW_P_ERRCODE) \
    X(clCreateCommandQueueWithProperties, create_command_queue_with_properties, cl_command_queue, LW_P_CONTEXT, \
      (cl_device_id, device), (const cl_queue_properties *, properties, o), LW_P_ERRCODE) \
    X(clCreatePipe, create_pipe, cl_mem, LW_P_CONTEXT, LW_P_FLAGS, (cl_uint, pipe_packet_size, u), \
      (cl_uint, pipe_max_packets, u), (const cl_pipe_properties *, properties, o), LW_P_ERRCODE) \
    X(clGetPipeInfo, get_pipe_info, cl_int, (cl_mem, pipe), (cl_pipe_info, param_name, n), LW_P_QUERY) \
    X(clSVMAlloc, svm_alloc, void *, LW_P_CONTEXT, (cl_svm_mem_flags, flags, m), (size_t, size, z), \
      (cl_uint, alignment, u)) \
    X(clEnqueueSVMFree, enqueue_svm_free, cl_int, LW_P_QUEUE, (cl_uint, num_svm_pointers, u), (void **, svm_pointers), \
      (lw_svm_free_handler *, pfn_free_func), (void *, user_data), LW_P_ORDER) \
    X(clEnqueueSVMMemcpy, enqueue_svm_memcpy, cl_int, LW_P_QUEUE, (cl_bool, blocking_copy, u), (void *, dst_ptr), \
      (const void *, src_ptr), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueSVMMemFill, enqueue_svm_mem_fill, cl_int, LW_P_QUEUE, (void *, svm_ptr), (const void *, pattern), \
      (size_t, pattern_size, z), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueSVMMap, enqueue_svm_map, cl_int, LW_P_QUEUE, (cl_bool, blocking_map, u), (cl_map_flags, flags, w), \
      (void *, svm_ptr), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueSVMUnmap, enqueue_svm_unmap, cl_int, LW_P_QUEUE, (void *, svm_ptr), LW_P_ORDER) \
    X(clCreateSamplerWithProperties, create_sampler_with_properties, cl_sampler, LW_P_CONTEXT, \
      (const cl_sampler_properties *, sampler_properties, o), LW_P_ERRCODE) \
    X(clSetKernelArgSVMPointer, set_kernel_arg_svm_pointer, cl_int, LW_P_KERNEL, (cl_uint, arg_index, u), \
      (const void *, arg_value)) \
    X(clSetKernelExecInfo, set_kernel_exec_info, cl_int, LW_P_KERNEL, (cl_kernel_exec_info, param_name, n), \
      (size_t, param_value_size, z), (const void *, param_value)) \
    X(clCloneKernel, clone_kernel, cl_kernel, (cl_kernel, source_kernel, k), LW_P_ERRCODE) \
    X(clCreateProgramWithIL, create_program_with_il, cl_program, LW_P_CONTEXT, (const void *, il), \
      (size_t, length, z), LW_P_ERRCODE) \
    X(clEnqueueSVMMigrateMem, enqueue_svm_migrate_mem, cl_int, LW_P_QUEUE, (cl_uint, num_svm_pointers, u), \
      (const void **, svm_pointers), (const size_t *, sizes), (cl_mem_migration_flags, flags, z), LW_P_ORDER) \
    X(clGetDeviceAndHostTimer, get_device_and_host_timer, cl_int, (cl_device_id, device), \
      (cl_ulong *, device_timestamp, Z), (cl_ulong *, host_timestamp, Z)) \
    X(clGetHostTimer, get_host_timer, cl_int, (cl_device_id, device), (cl_ulong *, host_timestamp, Z)) \
    X(clGetKernelSubGroupInfo, get_kernel_sub_group_info, cl_int, LW_P_KERNEL, (cl_device_id, device), \
      (cl_kernel_sub_group_info, param_name, n), (size_t, input_value_size, z), (const void *, input_value), \
      LW_P_QUERY) \
    X(clSetDefaultDeviceCommandQueue, set_default_device_command_queue, cl_int, LW_P_CONTEXT, (cl_device_id, device), \
      LW_P_QUEUE) \
    X(clSetProgramReleaseCallback, set_program_release_callback, cl_int, (cl_program, program), \
      (lw_program_handler *, pfn_notify), (void *, user_data)) \
    X(clSetProgramSpecializationConstant, set_program_specialization_constant, cl_int, (cl_program, program), \
      (cl_uint, spec_id, u), (size_t, spec_size, z), (const void *, spec_value, v)) \
    X(clCreateBufferWithProperties, create_buffer_with_properties, cl_mem, LW_P_CONTEXT, \
      (const cl_mem_properties *, properties, o), LW_P_FLAGS, (size_t, size, z), (void *, host_ptr), LW_P_ERRCODE) \
    X(clCreateImageWithProperties, create_image_with_properties, cl_mem, LW_P_CONTEXT, \
      (const cl_mem_properties *, properties, o), LW_P_FLAGS, (const cl_image_format *, image_format, f), \
      (const cl_image_desc *, image_desc, g), (void *, host_ptr), LW_P_ERRCODE) \
    X(clSetContextDestructorCallback, set_context_destructor_callback, cl_int, LW_P_CONTEXT, \
      (lw_context_handler *, pfn_notify), (void *, user_data))

/* Those that have no slot in Debian 12's headers. Applications find them by name. */
#define LW_EXTENSION_ENTRY_POINTS(X) LW_USM_ENTRY_POINTS(X) LW_NEWER_ENTRY_POINTS(X)

#define LW_USM_ENTRY_POINTS(X) \
    X(clHostMemAllocINTEL, host_mem_alloc, void *, LW_P_CONTEXT, (const cl_mem_properties_intel *, properties, o), \
      (size_t, size, z), (cl_uint, alignment, u), LW_P_ERRCODE) \
    X(clDeviceMemAllocINTEL, device_mem_alloc, void *, LW_P_CONTEXT, (cl_device_id, device), \
      (const cl_mem_properties_intel *, properties, o), (size_t, size, z), (cl_uint, alignment, u), LW_P_ERRCODE) \
    X(clSharedMemAllocINTEL, shared_mem_alloc, void *, LW_P_CONTEXT, (cl_device_id, device), \
      (const cl_mem_properties_intel *, properties, o), (size_t, size, z), (cl_uint, alignment, u), LW_P_ERRCODE) \
    X(clMemFreeINTEL, mem_free, cl_int, LW_P_CONTEXT, (void *, ptr)) \
    X(clMemBlockingFreeINTEL, mem_blocking_free, cl_int, LW_P_CONTEXT, (void *, ptr)) \
    X(clGetMemAllocInfoINTEL, get_mem_alloc_info, cl_int, LW_P_CONTEXT, (const void *, ptr), \
      (cl_mem_info_intel, param_name, n), LW_P_QUERY) \
    X(clSetKernelArgMemPointerINTEL, set_kernel_arg_mem_pointer, cl_int, LW_P_KERNEL, (cl_uint, arg_index, u), \
      (const void *, arg_value)) \
    X(clEnqueueMemFillINTEL, enqueue_mem_fill, cl_int, LW_P_QUEUE, (void *, dst_ptr), (const void *, pattern), \
      (size_t, pattern_size, z), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueMemsetINTEL, enqueue_memset, cl_int, LW_P_QUEUE, (void *, dst_ptr), (cl_int, value, i), \
      (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueMemcpyINTEL, enqueue_memcpy, cl_int, LW_P_QUEUE, (cl_bool, blocking, u), (void *, dst_ptr), \
      (const void *, src_ptr), (size_t, size, z), LW_P_ORDER) \
    X(clEnqueueMigrateMemINTEL, enqueue_migrate_mem, cl_int, LW_P_QUEUE, (const void *, ptr), (size_t, size, z), \
      (cl_mem_migration_flags, flags, z), LW_P_ORDER) \
    X(clEnqueueMemAdviseINTEL, enqueue_mem_advise, cl_int, LW_P_QUEUE, (const void *, ptr), (size_t, size, z), \
      (cl_mem_advice_intel, advice, u), LW_P_ORDER)

/* Khronos's headers may lack these, or have another revision of them. */
#define LW_NEWER_ENTRY_POINTS(X) \
    X(clGetKernelSuggestedLocalWorkSize, get_kernel_suggested_local_work_size, cl_int, LW_P_QUEUE, LW_P_KERNEL, \
      LW_P_RANGE, (size_t *, suggested_local_work_size, D)) \
    X(clSetKernelArgDevicePointerEXT, set_kernel_arg_device_pointer, cl_int, LW_P_KERNEL, (cl_uint, arg_index, u), \
      (cl_ulong, arg_value)) \
    X(clEnqueueReadGlobalVariableINTEL, enqueue_read_global_variable, cl_int, LW_P_QUEUE, (cl_program, program), \
      (const char *, name, s), (cl_bool, blocking_read, u), (size_t, size, z), (size_t, offset, z), (void *, ptr), \
      LW_P_ORDER) \
    X(clEnqueueWriteGlobalVariableINTEL, enqueue_write_global_variable, cl_int, LW_P_QUEUE, (cl_program, program), \
      (const char *, name, s), (cl_bool, blocking_write, u), (size_t, size, z), (size_t, offset, z), \
      (const void *, ptr), LW_P_ORDER) \
    X(clCreateCommandBufferKHR, create_command_buffer, cl_command_buffer_khr, (cl_uint, num_queues, u), \
      (const cl_command_queue *, queues, l), (const cl_properties *, properties, o), LW_P_ERRCODE) \
    X(clRetainCommandBufferKHR, retain_command_buffer, cl_int, (cl_command_buffer_khr, command_buffer)) \
    X(clReleaseCommandBufferKHR, release_command_buffer, cl_int, (cl_command_buffer_khr, command_buffer)) \
    X(clFinalizeCommandBufferKHR, finalize_command_buffer, cl_int, (cl_command_buffer_khr, command_buffer)) \
    X(clEnqueueCommandBufferKHR, enqueue_command_buffer, cl_int, (cl_uint, num_queues, u), \
      (cl_command_queue *, queues, l), (cl_command_buffer_khr, command_buffer), LW_P_ORDER) \
    X(clGetCommandBufferInfoKHR, get_command_buffer_info, cl_int, (cl_command_buffer_khr, command_buffer), \
      (cl_uint, param_name, n), LW_P_QUERY) \
    X(clCommandBarrierWithWaitListKHR, command_barrier, cl_int, LW_P_RECORDED, LW_P_SYNC) \
    X(clCommandCopyBufferKHR, command_copy_buffer, cl_int, LW_P_RECORDED, (cl_mem, src_buffer), (cl_mem, dst_buffer), \
      (size_t, src_offset, z), (size_t, dst_offset, z), (size_t, size, z), LW_P_SYNC) \
    X(clCommandCopyBufferRectKHR, command_copy_buffer_rect, cl_int, LW_P_RECORDED, (cl_mem, src_buffer), \
      (cl_mem, dst_buffer), (const size_t *, src_origin, 3), (const size_t *, dst_origin, 3), \
      (const size_t *, region, 3), (size_t, src_row_pitch, z), (size_t, src_slice_pitch, z), \
      (size_t, dst_row_pitch, z), (size_t, dst_slice_pitch, z), LW_P_SYNC) \
    X(clCommandCopyBufferToImageKHR, command_copy_buffer_to_image, cl_int, LW_P_RECORDED, (cl_mem, src_buffer), \
      (cl_mem, dst_image), (size_t, src_offset, z), (const size_t *, dst_origin, 3), (const size_t *, region, 3), \
      LW_P_SYNC) \
    X(clCommandCopyImageKHR, command_copy_image, cl_int, LW_P_RECORDED, (cl_mem, src_image), (cl_mem, dst_image), \
      (const size_t *, src_origin, 3), (const size_t *, dst_origin, 3), (const size_t *, region, 3), LW_P_SYNC) \
    X(clCommandCopyImageToBufferKHR, command_copy_image_to_buffer, cl_int, LW_P_RECORDED, (cl_mem, src_image), \
      (cl_mem, dst_buffer), (const size_t *, src_origin, 3), (const size_t *, region, 3), (size_t, dst_offset, z), \
      LW_P_SYNC) \
    X(clCommandFillBufferKHR, command_fill_buffer, cl_int, LW_P_RECORDED, (cl_mem, buffer), (const void *, pattern), \
      (size_t, pattern_size, z), (size_t, offset, z), (size_t, size, z), LW_P_SYNC) \
    X(clCommandFillImageKHR, command_fill_image, cl_int, LW_P_RECORDED, (cl_mem, image), (const void *, fill_color), \
      (const size_t *, origin, 3), (const size_t *, region, 3), LW_P_SYNC) \
    X(clCommandSVMMemcpyKHR, command_svm_memcpy, cl_int, LW_P_RECORDED, (void *, dst_ptr), (const void *, src_ptr), \
      (size_t, size, z), LW_P_SYNC) \
    X(clCommandSVMMemFillKHR, command_svm_mem_fill, cl_int, LW_P_RECORDED, (void *, svm_ptr), (const void *, pattern), \
      (size_t, pattern_size, z), (size_t, size, z), LW_P_SYNC) \
    X(clCommandNDRangeKernelKHR, command_nd_range_kernel, cl_int, LW_P_RECORDED, LW_P_KERNEL, LW_P_RANGE, \
      (const size_t *, local_work_size, d), LW_P_SYNC) \
    X(clUpdateMutableCommandsKHR, update_mutable_commands, cl_int, (cl_command_buffer_khr, command_buffer), \
      (cl_uint, num_configs, u), (const cl_uint *, config_types, y), (const void **, configs, l)) \
    X(clGetMutableCommandInfoKHR, get_mutable_command_info, cl_int, (cl_mutable_command_khr, command), \
      (cl_uint, param_name, n), LW_P_QUERY)

/* The names that entry points have in extensions, beside their own. */
#define LW_ALIASES(X) \
    X(clIcdGetPlatformIDsKHR, get_platform_ids) \
    X(clCreateCommandQueueWithPropertiesKHR, create_command_queue_with_properties) \
    X(clCreateProgramWithILKHR, create_program_with_il) \
    X(clGetKernelSubGroupInfoKHR, get_kernel_sub_group_info) \
    X(clGetKernelSuggestedLocalWorkSizeKHR, get_kernel_suggested_local_work_size)

#define LW_TYPE_OF_PARAMETER(place, type, ...) type
#define LW_DECLARE_AS_LISTED(khronos, ours, result, ...) \
    result lw_api_##ours(LW_MAP(LW_TYPE_OF_PARAMETER, __VA_ARGS__));
#define LW_DECLARE_AS_KHRONOS(khronos, ours, ...) __typeof__(khronos) lw_api_##ours;
LW_ENTRY_POINTS(LW_DECLARE_AS_KHRONOS)
LW_USM_ENTRY_POINTS(LW_DECLARE_AS_KHRONOS)
LW_NEWER_ENTRY_POINTS(LW_DECLARE_AS_LISTED)
LW_DECLARE_AS_KHRONOS(clCreateSubDevicesEXT, create_sub_devices_ext, )
