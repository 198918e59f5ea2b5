#pragma once

#include "runtime/objects/object.h"

/* Three properties with their values, and the final 0. */
enum { LW_MAX_SAMPLER_PROPERTIES = 7 };

struct _cl_sampler {
    struct lw_object object;
    unsigned bits; /* enum lw_sampler_bits */
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_sampler_properties properties[LW_MAX_SAMPLER_PROPERTIES]; /* as the application gave them */
    size_t property_length;
};
