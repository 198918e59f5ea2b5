/* The built-ins that generated kernels call, in the plainest form. Only one work-item runs at a time. */
#include "../support/reference_calls.h"
#include "reference_image.h"

#include <opencl-c-base.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN static inline __attribute__((overloadable))

#define get_global_id(d) reference_query(QUERY_GLOBAL_ID, d)
#define get_global_size(d) reference_query(QUERY_GLOBAL_SIZE, d)
#define get_global_offset(d) reference_query(QUERY_GLOBAL_OFFSET, d)
#define get_local_id(d) reference_query(QUERY_LOCAL_ID, d)
#define get_local_size(d) reference_query(QUERY_LOCAL_SIZE, d)
#define get_enqueued_local_size(d) reference_query(QUERY_ENQUEUED_LOCAL_SIZE, d)
#define get_group_id(d) reference_query(QUERY_GROUP_ID, d)
#define get_num_groups(d) ((get_global_size(d) - 1) / get_enqueued_local_size(d) + 1)
#define get_local_linear_id() reference_rank(TEAM_WORK_GROUP)
#define get_sub_group_id() reference_sub_group_id()
#define get_sub_group_local_id() reference_rank(TEAM_SUB_GROUP)
#define get_sub_group_size() reference_team_size(TEAM_SUB_GROUP)
#define get_num_sub_groups() reference_sub_group_count()
#define barrier(fence) reference_meet(TEAM_WORK_GROUP)

/* The counterparts of what the generator's preamble defines for a driver. The host cannot pass a struct. */
#define REFERENCE
#define UNSPECIFIED_IF(test, value) ((test) ? 0 : (value))
#define POLL reference_poll()
#define DAWDLE(sink, steps)
#define OPEN(parcel) (parcel)
typedef global uchar *parcel;

#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isunordered(x, y) __builtin_isunordered(x, y)
#define mem_fence(fence)

#define atomic_uint uint
#define atomic_flag uint
#define atomic_load(p) (*(p))
#define atomic_store(p, x) (*(p) = (x))
#define atomic_exchange atomic_xchg
#define atomic_load_explicit(p, order, scope) atomic_load(p)
#define atomic_store_explicit(p, x, order, scope) atomic_store(p, x)
#define atomic_exchange_explicit(p, x, order, scope) atomic_exchange(p, x)
#define atomic_flag_test_and_set(p) atomic_exchange(p, 1u)
#define atomic_flag_clear(p) atomic_store(p, 0)

/* `direction` is the sign of the error that is allowed, or 0 for the nearest. */
static inline half to_half(float x, int direction)
{
    half nearest = x;
    if (direction * ((float)nearest - x) >= 0)
        return nearest;
    return as_half((short)(as_short(nearest) + (x < 0 ? -direction : direction)));
}

#define vload_half(at, p) ((float)(p)[at])
#define vstore_half(x, at, p) ((p)[at] = to_half(x, 0))
#define vstore_half_rtp(x, at, p) ((p)[at] = to_half(x, 1))
#define vstore_half_rtn(x, at, p) ((p)[at] = to_half(x, -1))
#define vstore_half_rtz(x, at, p) ((p)[at] = to_half(x, (x) < 0 ? 1 : -1))

#define read_only
#define write_only
#define sampler_t int
#define image1d_t global const struct reference_image *
#define image2d_t image1d_t
#define image3d_t image1d_t

static inline global void *channel_at(image1d_t image, int4 at, int channel)
{
    long pixel = (at.z * image->size[1] + at.y) * image->size[0] + at.x;
    return (global void *)(image->address + (pixel * image->channels + channel) * image->channel_bytes);
}

/* The bits of the nearest pixel. `one` is the alpha of a format that has none. */
static inline uint4 read_pixel(image1d_t image, int sampler, int4 at, uint one)
{
    int4 inside = 0;
    for (int d = 0; d < 3; d++)
        inside[d] = at[d] < 0 ? 0 : at[d] < image->size[d] ? at[d] : image->size[d] - 1;
    bool is_border = sampler & CLK_ADDRESS_CLAMP && (inside.x != at.x || inside.y != at.y || inside.z != at.z);
    uint4 pixel = (uint4)(0, 0, 0, image->channels < 4 ? one : 0);
    for (int channel = 0; channel < image->channels && !is_border; channel++) {
        uint bits = 0;
        __builtin_memcpy(&bits, channel_at(image, inside, channel), image->channel_bytes);
        pixel[channel] = bits;
    }
    return pixel;
}

/* Channels saturate. */
static inline void write_pixel(image1d_t image, int4 at, long4 pixel, bool is_signed)
{
    long highest = (1l << (8 * image->channel_bytes - is_signed)) - 1;
    for (int channel = 0; channel < image->channels; channel++) {
        long value = pixel[channel] > highest ? highest : pixel[channel] < ~highest ? ~highest : pixel[channel];
        __builtin_memcpy(channel_at(image, at, channel), &value, image->channel_bytes);
    }
}

/* clang-format off */
#define IMAGES(COORDINATES, ...) \
    BUILTIN uint4 read_imageui(image1d_t m, int s, COORDINATES at) { return read_pixel(m, s, (int4)(__VA_ARGS__), 1); } \
    BUILTIN int4 read_imagei(image1d_t m, int s, COORDINATES at) \
    { int unused = 32 - 8 * m->channel_bytes; return as_int4(read_imageui(m, s, at) << unused) >> unused; } \
    BUILTIN float4 read_imagef(image1d_t m, int s, COORDINATES at) \
    { return as_float4(read_pixel(m, s, (int4)(__VA_ARGS__), as_uint(1.f))); } \
    BUILTIN uint4 read_imageui(image1d_t m, COORDINATES at) { return read_imageui(m, 0, at); } \
    BUILTIN int4 read_imagei(image1d_t m, COORDINATES at) { return read_imagei(m, 0, at); } \
    BUILTIN float4 read_imagef(image1d_t m, COORDINATES at) { return read_imagef(m, 0, at); } \
    BUILTIN void write_imageui(image1d_t m, COORDINATES at, uint4 x) \
    { write_pixel(m, (int4)(__VA_ARGS__), __builtin_convertvector(x, long4), false); } \
    BUILTIN void write_imagei(image1d_t m, COORDINATES at, int4 x) \
    { write_pixel(m, (int4)(__VA_ARGS__), __builtin_convertvector(x, long4), true); } \
    BUILTIN void write_imagef(image1d_t m, COORDINATES at, float4 x) { write_imageui(m, at, as_uint4(x)); }

#define ORDERED(T) \
    BUILTIN T min(T a, T b) { return a < b ? a : b; } \
    BUILTIN T max(T a, T b) { return a < b ? b : a; } \
    BUILTIN T clamp(T x, T low, T high) { return x < low ? low : x > high ? high : x; }

#define REAL(T) \
    ORDERED(T) \
    BUILTIN T fabs(T x) { return __builtin_fabs(x); } \
    BUILTIN T floor(T x) { return __builtin_floor(x); }

#define INTEGER(S, U, BITS) \
    ORDERED(S) ORDERED(U) \
    BUILTIN U abs(S x) { return x < 0 ? -(U)x : x; } \
    BUILTIN U abs(U x) { return x; } \
    BUILTIN U popcount(U x) { return __builtin_popcountl(x); } \
    BUILTIN U clz(U x) { return x ? __builtin_clzl(x) - (64 - BITS) : BITS; } \
    BUILTIN U rotate(U x, U count) { return x << count | x >> -count; } \
    BUILTIN U mul_hi(U a, U b) { return (unsigned __int128)a * b >> BITS; } \
    BUILTIN U add_sat(U a, U b) { return a + b < a ? ~(U)0 : a + b; }

#define CONVERSION(FROM, TO) BUILTIN TO convert_##TO(FROM x) { return __builtin_convertvector(x, TO); }

#define VECTOR(T, N) \
    ORDERED(T##N) CONVERSION(T##N, int##N) CONVERSION(short##N, T##N) \
    BUILTIN T##N vload##N(size_t at, const global T *p) { T##N v; __builtin_memcpy(&v, p + at * N, sizeof *p * N); return v; } \
    BUILTIN void vstore##N(T##N v, size_t at, global T *p) { __builtin_memcpy(p + at * N, &v, sizeof *p * N); }

#define HALVES(N) \
    BUILTIN float##N vload_half##N(size_t at, const global half *p) \
    { float##N v; for (int i = 0; i < N; i++) v[i] = p[at * N + i]; return v; } \
    BUILTIN void vstore_half##N(float##N v, size_t at, global half *p) { for (int i = 0; i < N; i++) p[at * N + i] = v[i]; }

#define VECTORS(N) \
    VECTOR(uchar, N) VECTOR(ushort, N) VECTOR(uint, N) VECTOR(ulong, N) VECTOR(float, N) CONVERSION(int##N, short##N) \
    HALVES(N)

#define ATOMIC(NAME, POINTER, T, NEW) BUILTIN T atomic_##NAME(volatile POINTER p, T x) \
    { T old = *p; *p = NEW; return old; }

#define ATOMICS(SPACE, T) \
    ATOMIC(add, SPACE T *, T, (uint)old + x) ATOMIC(sub, SPACE T *, T, (uint)old - x) ATOMIC(xchg, SPACE T *, T, x) \
    ATOMIC(and, SPACE T *, T, old & x) ATOMIC(or, SPACE T *, T, old | x) ATOMIC(xor, SPACE T *, T, old ^ x) \
    ATOMIC(min, SPACE T *, T, min(old, x)) ATOMIC(max, SPACE T *, T, max(old, x)) \
    BUILTIN T atomic_inc(volatile SPACE T *p) { return atomic_add(p, (T)1); } \
    BUILTIN T atomic_dec(volatile SPACE T *p) { return atomic_sub(p, (T)1); } \
    BUILTIN T atomic_cmpxchg(volatile SPACE T *p, T expected, T x) { return atomic_xchg(p, *p == expected ? x : *p); }

#define FOLDS(PREFIX, TEAM, T, NAME, OPERATION, IDENTITY) \
    BUILTIN T PREFIX##_reduce_##NAME(T x) \
    { return reference_fold(TEAM, OPERATION, IDENTITY, x, 0, reference_team_size(TEAM)); } \
    BUILTIN T PREFIX##_scan_inclusive_##NAME(T x) \
    { return reference_fold(TEAM, OPERATION, IDENTITY, x, 0, reference_rank(TEAM) + 1); } \
    BUILTIN T PREFIX##_scan_exclusive_##NAME(T x) \
    { return reference_fold(TEAM, OPERATION, IDENTITY, x, 0, reference_rank(TEAM)); }

#define TEAM_FOLDS(PREFIX, TEAM, T, LOWEST, HIGHEST) \
    FOLDS(PREFIX, TEAM, T, add, FOLD_ADD, 0) \
    FOLDS(PREFIX, TEAM, T, min, FOLD_MIN, HIGHEST) \
    FOLDS(PREFIX, TEAM, T, max, FOLD_MAX, LOWEST)

#define COLLECTIVES(T, LOWEST, HIGHEST) \
    TEAM_FOLDS(sub_group, TEAM_SUB_GROUP, T, LOWEST, HIGHEST) \
    TEAM_FOLDS(sub_group_non_uniform, TEAM_SUB_GROUP, T, LOWEST, HIGHEST) \
    TEAM_FOLDS(work_group, TEAM_WORK_GROUP, T, LOWEST, HIGHEST) \
    BUILTIN T sub_group_shuffle(T x, uint from) { return reference_fold(TEAM_SUB_GROUP, FOLD_ADD, 0, x, from, from + 1); } \
    BUILTIN T sub_group_broadcast(T x, uint from) { return sub_group_shuffle(x, from); } \
    BUILTIN T work_group_broadcast(T x, size_t from_x, size_t from_y, size_t from_z) \
    { \
        size_t from = (from_z * get_local_size(1) + from_y) * get_local_size(0) + from_x; \
        return reference_fold(TEAM_WORK_GROUP, FOLD_ADD, 0, x, from, from + 1); \
    }

#define VOTES(PREFIX) \
    BUILTIN int PREFIX##_all(int x) { return PREFIX##_reduce_min(x != 0); } \
    BUILTIN int PREFIX##_any(int x) { return PREFIX##_reduce_max(x != 0); }

IMAGES(int, at, 0, 0, 0) IMAGES(int2, at, 0, 0) IMAGES(int4, at.xyz, 0)
REAL(half) REAL(float) REAL(double)
INTEGER(int, uint, 32) INTEGER(long, ulong, 64)
VECTORS(2) VECTORS(3) VECTORS(4) VECTORS(8) VECTORS(16)
ATOMIC(fetch_add, global float *, float, old + x) ATOMIC(fetch_sub, global float *, float, old - x)
ATOMIC(fetch_max, global float *, float, x > old ? x : old)
#define atomic_float float
ATOMICS(global, int) ATOMICS(global, uint) ATOMICS(local, int) ATOMICS(local, uint)
COLLECTIVES(int, INT_MIN, INT_MAX) COLLECTIVES(uint, 0, UINT_MAX) COLLECTIVES(long, LONG_MIN, LONG_MAX)
VOTES(sub_group) VOTES(sub_group_non_uniform) VOTES(work_group)
