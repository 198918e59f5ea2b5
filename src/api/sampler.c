#include "runtime/objects/sampler.h"

#include "abi/image.h"
#include "api/checks.h"

#include <string.h>

/* By cl_addressing_mode, from CL_ADDRESS_NONE. */
static const unsigned address_bits[] = {LW_SAMPLER_ADDRESS_NONE, LW_SAMPLER_CLAMP_TO_EDGE, LW_SAMPLER_CLAMP,
                                        LW_SAMPLER_REPEAT, LW_SAMPLER_MIRRORED_REPEAT};

static cl_int read_property(cl_sampler_properties name, cl_sampler_properties value, cl_sampler sampler)
{
    if (name == CL_SAMPLER_NORMALIZED_COORDS && value <= CL_TRUE)
        sampler->normalized = value;
    else if (name == CL_SAMPLER_ADDRESSING_MODE && value - CL_ADDRESS_NONE < LW_COUNT(address_bits))
        sampler->addressing = value;
    else if (name == CL_SAMPLER_FILTER_MODE && (value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR))
        sampler->filter = value;
    else
        return lw_fail(CL_INVALID_VALUE, "a sampler has no property 0x%lx with the value 0x%lx", name, value);
    return CL_SUCCESS;
}

static cl_int configure(cl_sampler sampler, const cl_sampler_properties *properties)
{
    sampler->normalized = CL_TRUE;
    sampler->addressing = CL_ADDRESS_CLAMP;
    sampler->filter = CL_FILTER_NEAREST;
    for (size_t i = 0; properties && properties[i]; i += 2)
        LW_TRY(read_property(properties[i], properties[i + 1], sampler));
    LW_TRY(lw_check_property_names(properties, CL_INVALID_VALUE, &sampler->property_length));
    if (properties)
        memcpy(sampler->properties, properties, sampler->property_length * sizeof *properties);
    sampler->bits = (sampler->normalized ? LW_SAMPLER_NORMALIZED : 0) |
                    address_bits[sampler->addressing - CL_ADDRESS_NONE] |
                    (sampler->filter == CL_FILTER_LINEAR ? LW_SAMPLER_LINEAR : LW_SAMPLER_NEAREST);
    return CL_SUCCESS;
}

cl_sampler lw_api_create_sampler_with_properties(cl_context context, const cl_sampler_properties *properties,
                                                 cl_int *status_out)
{
    cl_int status = lw_check(context, LW_CONTEXT);
    if (status != CL_SUCCESS)
        return lw_created(NULL, status, status_out);
    cl_sampler sampler = lw_object_new(sizeof *sampler, LW_SAMPLER, context, NULL);
    status = sampler ? configure(sampler, properties) : lw_out_of_memory();
    if (status != CL_SUCCESS)
        lw_release(sampler);
    return lw_created(sampler, status, status_out);
}

cl_sampler lw_api_create_sampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                 cl_filter_mode filter, cl_int *status_out)
{
    cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0};
    cl_sampler sampler = lw_api_create_sampler_with_properties(context, properties, status_out);
    if (sampler)
        sampler->property_length = 0;
    return sampler;
}

cl_int lw_api_retain_sampler(cl_sampler sampler)
{
    return lw_check_and_retain(sampler, LW_SAMPLER);
}

cl_int lw_api_release_sampler(cl_sampler sampler)
{
    return lw_check_and_release(sampler, LW_SAMPLER);
}

cl_int lw_api_get_sampler_info(cl_sampler sampler, cl_sampler_info name, size_t size, void *value, size_t *size_out)
{
    LW_TRY(lw_check(sampler, LW_SAMPLER));
    struct lw_query query = {size, value, size_out};
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return LW_ANSWER(query, cl_uint, lw_references(sampler));
    case CL_SAMPLER_CONTEXT:
        return lw_answer_handle(query, sampler->object.context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return LW_ANSWER(query, cl_bool, sampler->normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return LW_ANSWER(query, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return LW_ANSWER(query, cl_filter_mode, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return lw_answer(query, sampler->properties, sampler->property_length * sizeof *sampler->properties);
    default:
        return lw_unknown_query(name);
    }
}
