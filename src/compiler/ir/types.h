/* Treats a scalar type as a vector of one lane. */
#pragma once

#include "compiler/ir/ir.h"

static inline unsigned lw_lanes_of_type(LLVMTypeRef type)
{
    return lw_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

static inline LLVMTypeRef lw_lane_type(LLVMTypeRef type)
{
    return lw_is_vector(type) ? LLVMGetElementType(type) : type;
}

static inline LLVMTypeKind lw_lane_kind(LLVMTypeRef type)
{
    return LLVMGetTypeKind(lw_lane_type(type));
}

/* 0 unless it is a number. */
static inline unsigned lw_lane_bits(LLVMTypeRef type)
{
    switch (lw_lane_kind(type)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(lw_lane_type(type));
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    case LLVMDoubleTypeKind:
        return 64;
    default:
        return 0;
    }
}
