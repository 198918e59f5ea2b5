/* Sharing with OpenGL is absent. Loaders call these entry points all the same. */
#include "api/checks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

static cl_int refuse(const void *handle, enum lw_kind kind, cl_int code, const char *reason)
{
    LW_TRY(lw_check(handle, kind));
    return lw_fail(code, "%s", reason);
}

static cl_int no_sharing(const void *handle, enum lw_kind kind, cl_int code)
{
    return refuse(handle, kind, code, "Lanewise does not share objects with OpenGL or EGL");
}

cl_int lw_api_create_sub_devices_ext(cl_device_id device, const cl_device_partition_property_ext *properties,
                                     cl_uint capacity, cl_device_id *parts, cl_uint *count)
{
    return refuse(device, LW_DEVICE, CL_INVALID_OPERATION, "clCreateSubDevices has replaced cl_ext_device_fission");
}

cl_mem lw_api_create_from_gl_buffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_mem lw_api_create_from_gl_renderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_mem lw_api_create_from_gl_texture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                                     cl_GLuint name, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_mem lw_api_create_from_gl_texture_2d(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                                        cl_GLuint name, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_mem lw_api_create_from_gl_texture_3d(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                                        cl_GLuint name, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_event lw_api_create_event_from_gl_sync(cl_context context, cl_GLsync sync, cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_mem lw_api_create_from_egl_image(cl_context context, CLeglDisplayKHR display, CLeglImageKHR image,
                                    cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
                                    cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_event lw_api_create_event_from_egl_sync(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
                                           cl_int *status_out)
{
    return lw_created(NULL, no_sharing(context, LW_CONTEXT, CL_INVALID_CONTEXT), status_out);
}

cl_int lw_api_get_gl_object_info(cl_mem memory, cl_gl_object_type *type, cl_GLuint *name)
{
    return no_sharing(memory, LW_MEMORY, CL_INVALID_GL_OBJECT);
}

cl_int lw_api_get_gl_texture_info(cl_mem memory, cl_gl_texture_info name, size_t size, void *value, size_t *size_out)
{
    return no_sharing(memory, LW_MEMORY, CL_INVALID_GL_OBJECT);
}

cl_int lw_api_get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info name, size_t size,
                                  void *value, size_t *size_out)
{
    return no_sharing(lw_platform(), LW_PLATFORM, CL_INVALID_OPERATION);
}

cl_int lw_api_enqueue_acquire_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return no_sharing(queue, LW_QUEUE, CL_INVALID_CONTEXT);
}

cl_int lw_api_enqueue_acquire_egl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                          cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return no_sharing(queue, LW_QUEUE, CL_INVALID_CONTEXT);
}

cl_int lw_api_enqueue_release_gl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                         cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return no_sharing(queue, LW_QUEUE, CL_INVALID_CONTEXT);
}

cl_int lw_api_enqueue_release_egl_objects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                          cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return no_sharing(queue, LW_QUEUE, CL_INVALID_CONTEXT);
}

/* NOLINTEND(misc-unused-parameters) */
