#include "runtime/objects/context.h"

#include "api/platform.h"

static cl_int check_property(cl_context_properties name, cl_context_properties value)
{
    switch (name) {
    case CL_CONTEXT_PLATFORM:
        return lw_check((const void *)value, LW_PLATFORM);
    case CL_CONTEXT_INTEROP_USER_SYNC:
        if (value != CL_TRUE && value != CL_FALSE)
            return lw_fail(CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
        return CL_SUCCESS;
    case CL_GL_CONTEXT_KHR:
    case CL_EGL_DISPLAY_KHR:
    case CL_GLX_DISPLAY_KHR:
        return lw_fail(CL_INVALID_PROPERTY, "Lanewise does not share objects with OpenGL");
    default:
        return lw_fail(CL_INVALID_PROPERTY, "0x%lx is not a property of contexts", name);
    }
}

static cl_int create(const cl_context_properties *properties, cl_uint device_count, const cl_device_id *devices,
                     lw_context_callback notify, void *user_data, cl_context *context)
{
    size_t length = 0;
    for (size_t i = 0; properties && properties[i]; i += 2)
        LW_TRY(check_property(properties[i], properties[i + 1]));
    LW_TRY(lw_check_property_names((const cl_properties *)properties, CL_INVALID_PROPERTY, &length));
    if (!devices || device_count == 0)
        return lw_fail(CL_INVALID_VALUE, "the list of devices is empty");
    if (user_data && !notify)
        return lw_fail(CL_INVALID_VALUE, "there is user data but no callback");
    for (cl_uint i = 0; i < device_count; i++)
        LW_TRY(lw_check(devices[i], LW_DEVICE));

    *context = lw_context_new(devices, device_count, properties, length);
    if (!*context)
        return lw_out_of_memory();
    if (notify)
        lw_context_listen(*context, notify, user_data);
    return CL_SUCCESS;
}

cl_context lw_api_create_context(const cl_context_properties *properties, cl_uint device_count,
                                 const cl_device_id *devices, lw_context_callback notify, void *user_data,
                                 cl_int *status_out)
{
    cl_context context = NULL;
    cl_int status = create(properties, device_count, devices, notify, user_data, &context);
    return lw_created(context, status, status_out);
}

cl_context lw_api_create_context_from_type(const cl_context_properties *properties, cl_device_type type,
                                           lw_context_callback notify, void *user_data, cl_int *status_out)
{
    cl_int status = lw_check_device_type(type);
    if (status != CL_SUCCESS)
        return lw_created(NULL, status, status_out);
    return lw_api_create_context(properties, 1, &(cl_device_id){lw_root_device()}, notify, user_data, status_out);
}

cl_int lw_api_retain_context(cl_context context)
{
    return lw_check_and_retain(context, LW_CONTEXT);
}

cl_int lw_api_release_context(cl_context context)
{
    return lw_check_and_release(context, LW_CONTEXT);
}

cl_int lw_api_get_context_info(cl_context context, cl_context_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(context));
    case CL_CONTEXT_NUM_DEVICES:
        return LW_ANSWER(query, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return lw_answer(query, context->devices, context->device_count * sizeof *context->devices);
    case CL_CONTEXT_PROPERTIES:
        return lw_answer(query, context->properties, context->property_length * sizeof *context->properties);
    default:
        return lw_unknown_query(name);
    }
}

cl_int lw_api_set_context_destructor_callback(cl_context context, void(CL_CALLBACK *callback)(cl_context, void *),
                                              void *user_data)
{
    LW_TRY(lw_check(context, LW_CONTEXT));
    if (!callback)
        return lw_fail(CL_INVALID_VALUE, "the callback is NULL");
    return lw_destructors_add(&context->destructors,
                              (struct lw_destructor){.of_context = callback, .user_data = user_data});
}
