/* Treats a scalar type as a vector of one lane. */
#pragma once

#include <llvm-c/Core.h>

#include <stdbool.h>

static inline bool lw_is_vector_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static inline unsigned lw_lanes_of_type(LLVMTypeRef type)
{
    return lw_is_vector_type(type) ? LLVMGetVectorSize(type) : 1;
}

static inline LLVMTypeRef lw_lane_type(LLVMTypeRef type)
{
    return lw_is_vector_type(type) ? LLVMGetElementType(type) : type;
}

static inline LLVMTypeKind lw_lane_kind(LLVMTypeRef type)
{
    return LLVMGetTypeKind(lw_lane_type(type));
}

/* As many lanes as `model` has, each of type `lane`. */
static inline LLVMTypeRef lw_with_lane_type(LLVMTypeRef model, LLVMTypeRef lane)
{
    return lw_is_vector_type(model) ? LLVMVectorType(lane, LLVMGetVectorSize(model)) : lane;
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
