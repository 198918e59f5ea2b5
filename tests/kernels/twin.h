/* A twin is a kernel whose body is also plain C. The host's compiler builds the reference from the same words. */
#pragma once

#include "support/reference_calls.h"
#include "support/test.h"

/* The launches that a twin is run on. */
enum twin_ranges {
    ANY_RANGES,   /* one to three dimensions, with offsets, mostly with no local size */
    GROUP_RANGES, /* the same with local sizes, some of which do not divide the global size */
    FEW_RANGES,   /* one launch of three work-items, for those that have much to do */
};

/* TWIN(name, ranges, words, { body }) defines a test. The body sees:
 *   uint out[count * words]    random at first; it is what is compared
 *   uint in[count * words]     random; like `out`, it touches a guard page
 *   int item, count            the linear global id without offsets, and the number of work-items
 *   int x, y, width, height    the first two coordinates without offsets, and their sizes
 *   int seven                  an argument, for a number that the compiler must not know
 *   int lid, size              the linear local id, and the size of this group; with GROUP_RANGES only */
#define TWIN(name, ranges, words, ...) \
    static void name##_in_c(uint *out, const uint *in, int seven) \
    { \
        TWIN_IDS; \
        __VA_ARGS__ \
    } \
    static void name(void **state) \
    { \
        (void)state; \
        twin_compare(#__VA_ARGS__, name##_in_c, ranges, words); \
    }

#define TWIN_IDS \
    const int width = get_global_size(0), height = get_global_size(1), count = width * height * get_global_size(2); \
    const int x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1); \
    const int item = ((int)(get_global_id(2) - get_global_offset(2)) * height + y) * width + x; \
    const int lid = get_local_linear_id(), size = get_local_size(0) * get_local_size(1) * get_local_size(2); \
    (void)count, (void)item, (void)lid, (void)size, (void)in, (void)seven

enum { TWIN_MAX_GROUP_SIZE = 256 };

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

void twin_compare(const char *body, void (*in_c)(uint *, const uint *, int), enum twin_ranges ranges, size_t words);

/* What the bodies use of OpenCL C. Arguments may be evaluated twice, and only one work-item runs at a time. */
#ifndef TWIN_KEEPS_OPENCL_WORDS
typedef uchar uchar4 __attribute__((vector_size(4)));
typedef uint uint2 __attribute__((vector_size(8)));
typedef uint uint4 __attribute__((vector_size(16)));

#define global
#define local static
#define get_global_id(d) reference_query(QUERY_GLOBAL_ID, d)
#define get_global_size(d) reference_query(QUERY_GLOBAL_SIZE, d)
#define get_global_offset(d) reference_query(QUERY_GLOBAL_OFFSET, d)
#define get_local_id(d) reference_query(QUERY_LOCAL_ID, d)
#define get_local_size(d) reference_query(QUERY_LOCAL_SIZE, d)
#define get_group_id(d) reference_query(QUERY_GROUP_ID, d)
#define get_local_linear_id() reference_rank(TEAM_WORK_GROUP)
#define barrier(fence) reference_meet(TEAM_WORK_GROUP)
#define min LW_MIN
#define max LW_MAX
#define clamp(value, low, high) min(max(value, low), high)
#define atomic_add(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define atomic_xor(pointer, value) __atomic_fetch_xor(pointer, value, __ATOMIC_RELAXED)
#define atomic_cmpxchg __sync_val_compare_and_swap
#define atomic_inc(pointer) atomic_add(pointer, 1)
#endif
