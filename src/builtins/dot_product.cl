/* cl_khr_integer_dot_product. */
#include "builtins/builtin.h"

#define DOT(result, left, right, signs) \
    LW_BUILTIN result dot(left x, right y) \
    { \
        return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w; \
    } \
    LW_BUILTIN result dot_acc_sat(left x, right y, result sum) \
    { \
        return add_sat(dot(x, y), sum); \
    } \
    LW_BUILTIN result dot_4x8packed_##signs##_##result(uint x, uint y) \
    { \
        return dot((left)(x, x >> 8, x >> 16, x >> 24), (right)(y, y >> 8, y >> 16, y >> 24)); \
    } \
    LW_BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint x, uint y, result sum) \
    { \
        return add_sat(dot_4x8packed_##signs##_##result(x, y), sum); \
    }

DOT(uint, uchar4, uchar4, uu)
DOT(int, char4, char4, ss)
DOT(int, uchar4, char4, us)
DOT(int, char4, uchar4, su)
