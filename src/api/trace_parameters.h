/* The parameters of every entry point, as a trace shows them: NAME, or NAME:KIND with a kind from trace_values.c.
 * The result is an error code, unless there is an errcode_ret or the text begins with one of the marks below. */
#pragma once

#define LW_GIVES_POINTER "* "
#define LW_GIVES_NOTHING "! "

#define LW_ORDER " num_events_in_wait_list:u event_wait_list:l event:H"
#define LW_RECORDED(own) \
    "command_buffer queue properties:o " own \
    " num_sync_points_in_wait_list:u sync_point_wait_list:y sync_point:U mutable_handle:H"
#define LW_QUERY " param_value_size:z param_value:A param_value_size_ret:S"

#define LW_SHOW_clGetPlatformIDs "num_entries:u platforms:L num_platforms:C"
#define LW_SHOW_clGetPlatformInfo "platform param_name:n" LW_QUERY
#define LW_SHOW_clGetDeviceIDs "platform device_type:t num_entries:u devices:L num_devices:C"
#define LW_SHOW_clGetDeviceInfo "device param_name:n" LW_QUERY
#define LW_SHOW_clCreateContext "properties:o num_devices:u devices:l pfn_notify user_data errcode_ret:E"
#define LW_SHOW_clCreateContextFromType "properties:o device_type:t pfn_notify user_data errcode_ret:E"
#define LW_SHOW_clRetainContext "context"
#define LW_SHOW_clReleaseContext "context"
#define LW_SHOW_clGetContextInfo "context param_name:n" LW_QUERY
#define LW_SHOW_clCreateCommandQueue "context device properties:q errcode_ret:E"
#define LW_SHOW_clRetainCommandQueue "queue"
#define LW_SHOW_clReleaseCommandQueue "queue"
#define LW_SHOW_clGetCommandQueueInfo "queue param_name:n" LW_QUERY
#define LW_SHOW_clSetCommandQueueProperty "queue properties:q enable:u old_properties"
#define LW_SHOW_clCreateBuffer "context flags:m size:z host_ptr errcode_ret:E"
#define LW_SHOW_clCreateImage2D \
    "context flags:m image_format:f image_width:z image_height:z image_row_pitch:z host_ptr errcode_ret:E"
#define LW_SHOW_clCreateImage3D \
    "context flags:m image_format:f image_width:z image_height:z image_depth:z image_row_pitch:z image_slice_pitch:z " \
    "host_ptr errcode_ret:E"
#define LW_SHOW_clRetainMemObject "memobj"
#define LW_SHOW_clReleaseMemObject "memobj"
#define LW_SHOW_clGetSupportedImageFormats \
    "context flags:m image_type:n num_entries:u image_formats num_image_formats:U"
#define LW_SHOW_clGetMemObjectInfo "memobj param_name:n" LW_QUERY
#define LW_SHOW_clGetImageInfo "image param_name:n" LW_QUERY
#define LW_SHOW_clCreateSampler "context normalized_coords:u addressing_mode:n filter_mode:n errcode_ret:E"
#define LW_SHOW_clRetainSampler "sampler"
#define LW_SHOW_clReleaseSampler "sampler"
#define LW_SHOW_clGetSamplerInfo "sampler param_name:n" LW_QUERY
#define LW_SHOW_clCreateProgramWithSource "context count:u strings lengths errcode_ret:E"
#define LW_SHOW_clCreateProgramWithBinary \
    "context num_devices:u device_list:l lengths binaries binary_status errcode_ret:E"
#define LW_SHOW_clRetainProgram "program"
#define LW_SHOW_clReleaseProgram "program"
#define LW_SHOW_clBuildProgram "program num_devices:u device_list:l options:s pfn_notify user_data"
#define LW_SHOW_clUnloadCompiler ""
#define LW_SHOW_clGetProgramInfo "program param_name:n" LW_QUERY
#define LW_SHOW_clGetProgramBuildInfo "program device param_name:n" LW_QUERY
#define LW_SHOW_clCreateKernel "program kernel_name:s errcode_ret:E"
#define LW_SHOW_clCreateKernelsInProgram "program num_kernels:u kernels:L num_kernels_ret:C"
#define LW_SHOW_clRetainKernel "kernel:k"
#define LW_SHOW_clReleaseKernel "kernel:k"
#define LW_SHOW_clSetKernelArg "kernel:k arg_index:u arg_size:z arg_value:v"
#define LW_SHOW_clGetKernelInfo "kernel:k param_name:n" LW_QUERY
#define LW_SHOW_clGetKernelWorkGroupInfo "kernel:k device param_name:n" LW_QUERY
#define LW_SHOW_clWaitForEvents "num_events:u event_list:l"
#define LW_SHOW_clGetEventInfo "event param_name:n" LW_QUERY
#define LW_SHOW_clRetainEvent "event"
#define LW_SHOW_clReleaseEvent "event"
#define LW_SHOW_clGetEventProfilingInfo "event param_name:n" LW_QUERY
#define LW_SHOW_clFlush "queue"
#define LW_SHOW_clFinish "queue"
#define LW_SHOW_clEnqueueReadBuffer "queue buffer blocking_read:u offset:z size:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueWriteBuffer "queue buffer blocking_write:u offset:z size:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueCopyBuffer "queue src_buffer dst_buffer src_offset:z dst_offset:z size:z" LW_ORDER
#define LW_SHOW_clEnqueueReadImage \
    "queue image blocking_read:u origin:3 region:3 row_pitch:z slice_pitch:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueWriteImage \
    "queue image blocking_write:u origin:3 region:3 input_row_pitch:z input_slice_pitch:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueCopyImage "queue src_image dst_image src_origin:3 dst_origin:3 region:3" LW_ORDER
#define LW_SHOW_clEnqueueCopyImageToBuffer "queue src_image dst_buffer src_origin:3 region:3 dst_offset:z" LW_ORDER
#define LW_SHOW_clEnqueueCopyBufferToImage "queue src_buffer dst_image src_offset:z dst_origin:3 region:3" LW_ORDER
#define LW_SHOW_clEnqueueMapBuffer "queue buffer blocking_map:u map_flags:w offset:z size:z" LW_ORDER " errcode_ret:E"
#define LW_SHOW_clEnqueueMapImage \
    "queue image blocking_map:u map_flags:w origin:3 region:3 image_row_pitch:Z image_slice_pitch:Z" LW_ORDER \
    " errcode_ret:E"
#define LW_SHOW_clEnqueueUnmapMemObject "queue memobj mapped_ptr" LW_ORDER
#define LW_SHOW_clEnqueueNDRangeKernel \
    "queue kernel:k work_dim:u global_work_offset:d global_work_size:d local_work_size:d" LW_ORDER
#define LW_SHOW_clEnqueueTask "queue kernel:k" LW_ORDER
#define LW_SHOW_clEnqueueNativeKernel \
    "queue user_func args cb_args:z num_mem_objects:u mem_list:l args_mem_loc" LW_ORDER
#define LW_SHOW_clEnqueueMarker "queue event:H"
#define LW_SHOW_clEnqueueWaitForEvents "queue num_events:u event_list:l"
#define LW_SHOW_clEnqueueBarrier "queue"
#define LW_SHOW_clGetExtensionFunctionAddress LW_GIVES_POINTER "func_name:s"
#define LW_SHOW_clCreateFromGLBuffer "context flags:m bufobj:u errcode_ret:E"
#define LW_SHOW_clCreateFromGLTexture2D "context flags:m target:u miplevel:i texture:u errcode_ret:E"
#define LW_SHOW_clCreateFromGLTexture3D "context flags:m target:u miplevel:i texture:u errcode_ret:E"
#define LW_SHOW_clCreateFromGLRenderbuffer "context flags:m renderbuffer:u errcode_ret:E"
#define LW_SHOW_clGetGLObjectInfo "memobj gl_object_type gl_object_name"
#define LW_SHOW_clGetGLTextureInfo "memobj param_name:n" LW_QUERY
#define LW_SHOW_clEnqueueAcquireGLObjects "queue num_objects:u mem_objects:l" LW_ORDER
#define LW_SHOW_clEnqueueReleaseGLObjects "queue num_objects:u mem_objects:l" LW_ORDER
#define LW_SHOW_clGetGLContextInfoKHR "properties:o param_name:n" LW_QUERY
#define LW_SHOW_clSetEventCallback "event command_exec_callback_type:i pfn_notify user_data"
#define LW_SHOW_clCreateSubBuffer "buffer flags:m buffer_create_type:n buffer_create_info:r errcode_ret:E"
#define LW_SHOW_clSetMemObjectDestructorCallback "memobj pfn_notify user_data"
#define LW_SHOW_clCreateUserEvent "context errcode_ret:E"
#define LW_SHOW_clSetUserEventStatus "event execution_status:i"
#define LW_SHOW_clEnqueueReadBufferRect \
    "queue buffer blocking_read:u buffer_origin:3 host_origin:3 region:3 buffer_row_pitch:z buffer_slice_pitch:z " \
    "host_row_pitch:z host_slice_pitch:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueWriteBufferRect \
    "queue buffer blocking_write:u buffer_origin:3 host_origin:3 region:3 buffer_row_pitch:z buffer_slice_pitch:z " \
    "host_row_pitch:z host_slice_pitch:z ptr" LW_ORDER
#define LW_SHOW_clEnqueueCopyBufferRect \
    "queue src_buffer dst_buffer src_origin:3 dst_origin:3 region:3 src_row_pitch:z src_slice_pitch:z " \
    "dst_row_pitch:z dst_slice_pitch:z" LW_ORDER
#define LW_SHOW_clCreateEventFromGLsyncKHR "context sync errcode_ret:E"
#define LW_SHOW_clCreateSubDevices "in_device properties num_devices:u out_devices:L num_devices_ret:C"
#define LW_SHOW_clRetainDevice "device"
#define LW_SHOW_clReleaseDevice "device"
#define LW_SHOW_clCreateImage "context flags:m image_format:f image_desc:g host_ptr errcode_ret:E"
#define LW_SHOW_clCreateProgramWithBuiltInKernels "context num_devices:u device_list:l kernel_names:s errcode_ret:E"
#define LW_SHOW_clCompileProgram \
    "program num_devices:u device_list:l options:s num_input_headers:u input_headers:l header_include_names " \
    "pfn_notify user_data"
#define LW_SHOW_clLinkProgram \
    "context num_devices:u device_list:l options:s num_input_programs:u input_programs:l pfn_notify user_data " \
    "errcode_ret:E"
#define LW_SHOW_clUnloadPlatformCompiler "platform"
#define LW_SHOW_clGetKernelArgInfo "kernel:k arg_index:u param_name:n" LW_QUERY
#define LW_SHOW_clEnqueueFillBuffer "queue buffer pattern pattern_size:z offset:z size:z" LW_ORDER
#define LW_SHOW_clEnqueueFillImage "queue image fill_color origin:3 region:3" LW_ORDER
#define LW_SHOW_clEnqueueMigrateMemObjects "queue num_mem_objects:u mem_objects:l flags:z" LW_ORDER
#define LW_SHOW_clEnqueueMarkerWithWaitList "queue" LW_ORDER
#define LW_SHOW_clEnqueueBarrierWithWaitList "queue" LW_ORDER
#define LW_SHOW_clGetExtensionFunctionAddressForPlatform LW_GIVES_POINTER "platform func_name:s"
#define LW_SHOW_clCreateFromGLTexture "context flags:m target:u miplevel:i texture:u errcode_ret:E"
#define LW_SHOW_clCreateFromEGLImageKHR "context egldisplay eglimage flags:m properties:o errcode_ret:E"
#define LW_SHOW_clEnqueueAcquireEGLObjectsKHR "queue num_objects:u mem_objects:l" LW_ORDER
#define LW_SHOW_clEnqueueReleaseEGLObjectsKHR "queue num_objects:u mem_objects:l" LW_ORDER
#define LW_SHOW_clCreateEventFromEGLSyncKHR "context sync display errcode_ret:E"
#define LW_SHOW_clCreateCommandQueueWithProperties "context device properties:o errcode_ret:E"
#define LW_SHOW_clCreatePipe "context flags:m pipe_packet_size:u pipe_max_packets:u properties:o errcode_ret:E"
#define LW_SHOW_clGetPipeInfo "pipe param_name:n" LW_QUERY
#define LW_SHOW_clSVMAlloc LW_GIVES_POINTER "context flags:m size:z alignment:u"
#define LW_SHOW_clSVMFree LW_GIVES_NOTHING "context svm_pointer"
#define LW_SHOW_clEnqueueSVMFree "queue num_svm_pointers:u svm_pointers pfn_free_func user_data" LW_ORDER
#define LW_SHOW_clEnqueueSVMMemcpy "queue blocking_copy:u dst_ptr src_ptr size:z" LW_ORDER
#define LW_SHOW_clEnqueueSVMMemFill "queue svm_ptr pattern pattern_size:z size:z" LW_ORDER
#define LW_SHOW_clEnqueueSVMMap "queue blocking_map:u flags:w svm_ptr size:z" LW_ORDER
#define LW_SHOW_clEnqueueSVMUnmap "queue svm_ptr" LW_ORDER
#define LW_SHOW_clCreateSamplerWithProperties "context sampler_properties:o errcode_ret:E"
#define LW_SHOW_clSetKernelArgSVMPointer "kernel:k arg_index:u arg_value"
#define LW_SHOW_clSetKernelExecInfo "kernel:k param_name:n param_value_size:z param_value"
#define LW_SHOW_clCloneKernel "source_kernel:k errcode_ret:E"
#define LW_SHOW_clCreateProgramWithIL "context il length:z errcode_ret:E"
#define LW_SHOW_clEnqueueSVMMigrateMem "queue num_svm_pointers:u svm_pointers sizes flags:z" LW_ORDER
#define LW_SHOW_clGetDeviceAndHostTimer "device device_timestamp:Z host_timestamp:Z"
#define LW_SHOW_clGetHostTimer "device host_timestamp:Z"
#define LW_SHOW_clGetKernelSubGroupInfo "kernel:k device param_name:n input_value_size:z input_value" LW_QUERY
#define LW_SHOW_clSetDefaultDeviceCommandQueue "context device queue"
#define LW_SHOW_clSetProgramReleaseCallback "program pfn_notify user_data"
#define LW_SHOW_clSetProgramSpecializationConstant "program spec_id:u spec_size:z spec_value:v"
#define LW_SHOW_clCreateBufferWithProperties "context properties:o flags:m size:z host_ptr errcode_ret:E"
#define LW_SHOW_clCreateImageWithProperties \
    "context properties:o flags:m image_format:f image_desc:g host_ptr errcode_ret:E"
#define LW_SHOW_clSetContextDestructorCallback "context pfn_notify user_data"
#define LW_SHOW_clGetKernelSuggestedLocalWorkSize \
    "queue kernel:k work_dim:u global_work_offset:d global_work_size:d suggested_local_work_size:D"
#define LW_SHOW_clHostMemAllocINTEL "context properties:o size:z alignment:u errcode_ret:E"
#define LW_SHOW_clDeviceMemAllocINTEL "context device properties:o size:z alignment:u errcode_ret:E"
#define LW_SHOW_clSharedMemAllocINTEL "context device properties:o size:z alignment:u errcode_ret:E"
#define LW_SHOW_clMemFreeINTEL "context ptr"
#define LW_SHOW_clMemBlockingFreeINTEL "context ptr"
#define LW_SHOW_clGetMemAllocInfoINTEL "context ptr param_name:n" LW_QUERY
#define LW_SHOW_clSetKernelArgMemPointerINTEL "kernel:k arg_index:u arg_value"
#define LW_SHOW_clEnqueueMemFillINTEL "queue dst_ptr pattern pattern_size:z size:z" LW_ORDER
#define LW_SHOW_clEnqueueMemsetINTEL "queue dst_ptr value:i size:z" LW_ORDER
#define LW_SHOW_clEnqueueMemcpyINTEL "queue blocking:u dst_ptr src_ptr size:z" LW_ORDER
#define LW_SHOW_clEnqueueMigrateMemINTEL "queue ptr size:z flags:z" LW_ORDER
#define LW_SHOW_clEnqueueMemAdviseINTEL "queue ptr size:z advice:u" LW_ORDER
#define LW_SHOW_clSetKernelArgDevicePointerEXT "kernel:k arg_index:u arg_value"
#define LW_SHOW_clCreateCommandBufferKHR "num_queues:u queues:l properties:o errcode_ret:E"
#define LW_SHOW_clRetainCommandBufferKHR "command_buffer"
#define LW_SHOW_clReleaseCommandBufferKHR "command_buffer"
#define LW_SHOW_clFinalizeCommandBufferKHR "command_buffer"
#define LW_SHOW_clEnqueueCommandBufferKHR "num_queues:u queues:l command_buffer" LW_ORDER
#define LW_SHOW_clGetCommandBufferInfoKHR "command_buffer param_name:n" LW_QUERY
#define LW_SHOW_clCommandBarrierWithWaitListKHR LW_RECORDED("")
#define LW_SHOW_clCommandCopyBufferKHR LW_RECORDED("src_buffer dst_buffer src_offset:z dst_offset:z size:z")
#define LW_SHOW_clCommandCopyBufferRectKHR \
    LW_RECORDED("src_buffer dst_buffer src_origin:3 dst_origin:3 region:3 src_row_pitch:z src_slice_pitch:z " \
                "dst_row_pitch:z dst_slice_pitch:z")
#define LW_SHOW_clCommandCopyBufferToImageKHR LW_RECORDED("src_buffer dst_image src_offset:z dst_origin:3 region:3")
#define LW_SHOW_clCommandCopyImageKHR LW_RECORDED("src_image dst_image src_origin:3 dst_origin:3 region:3")
#define LW_SHOW_clCommandCopyImageToBufferKHR LW_RECORDED("src_image dst_buffer src_origin:3 region:3 dst_offset:z")
#define LW_SHOW_clCommandFillBufferKHR LW_RECORDED("buffer pattern pattern_size:z offset:z size:z")
#define LW_SHOW_clCommandFillImageKHR LW_RECORDED("image fill_color origin:3 region:3")
#define LW_SHOW_clCommandSVMMemcpyKHR LW_RECORDED("dst_ptr src_ptr size:z")
#define LW_SHOW_clCommandSVMMemFillKHR LW_RECORDED("svm_ptr pattern pattern_size:z size:z")
#define LW_SHOW_clCommandNDRangeKernelKHR \
    LW_RECORDED("kernel:k work_dim:u global_work_offset:d global_work_size:d local_work_size:d")
#define LW_SHOW_clUpdateMutableCommandsKHR "command_buffer num_configs:u config_types:y configs:l"
#define LW_SHOW_clGetMutableCommandInfoKHR "command param_name:n" LW_QUERY
