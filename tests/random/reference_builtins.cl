/* The built-ins that generated kernels call, in the plainest form. Only one work-item runs at a time. */
#include "../support/reference_calls.h"

#include <opencl-c-base.h>

#define BUILTIN static inline __attribute__((overloadable))

#define get_global_id(d) reference_query(QUERY_GLOBAL_ID, d)
#define get_global_size(d) reference_query(QUERY_GLOBAL_SIZE, d)
#define get_global_offset(d) reference_query(QUERY_GLOBAL_OFFSET, d)
#define get_local_id(d) reference_query(QUERY_LOCAL_ID, d)
#define get_local_size(d) reference_query(QUERY_LOCAL_SIZE, d)
#define get_enqueued_local_size(d) reference_query(QUERY_ENQUEUED_LOCAL_SIZE, d)
#define get_group_id(d) reference_query(QUERY_GROUP_ID, d)
#define get_local_linear_id() reference_rank(TEAM_WORK_GROUP)
#define get_sub_group_id() reference_sub_group_id()
#define get_sub_group_local_id() reference_rank(TEAM_SUB_GROUP)
#define get_sub_group_size() reference_team_size(TEAM_SUB_GROUP)
#define barrier(fence) reference_meet(TEAM_WORK_GROUP)

/* clang-format off */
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

#define VECTORS(N) \
    VECTOR(uchar, N) VECTOR(ushort, N) VECTOR(uint, N) VECTOR(ulong, N) VECTOR(float, N) CONVERSION(int##N, short##N)

#define ATOMIC(NAME, POINTER, T, NEW) BUILTIN T atomic_##NAME(POINTER p, T x) { T old = *p; *p = NEW; return old; }

#define ATOMICS(SPACE, T) \
    ATOMIC(add, SPACE T *, T, (uint)old + x) ATOMIC(sub, SPACE T *, T, (uint)old - x) ATOMIC(xchg, SPACE T *, T, x) \
    ATOMIC(and, SPACE T *, T, old & x) ATOMIC(or, SPACE T *, T, old | x) ATOMIC(xor, SPACE T *, T, old ^ x) \
    ATOMIC(min, SPACE T *, T, min(old, x)) ATOMIC(max, SPACE T *, T, max(old, x)) \
    BUILTIN T atomic_inc(SPACE T *p) { return atomic_add(p, (T)1); } \
    BUILTIN T atomic_dec(SPACE T *p) { return atomic_sub(p, (T)1); } \
    BUILTIN T atomic_cmpxchg(SPACE T *p, T expected, T x) { return atomic_xchg(p, *p == expected ? x : *p); }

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

REAL(float) REAL(double)
INTEGER(int, uint, 32) INTEGER(long, ulong, 64)
VECTORS(2) VECTORS(3) VECTORS(4) VECTORS(8) VECTORS(16)
ATOMICS(global, int) ATOMICS(global, uint) ATOMICS(local, int) ATOMICS(local, uint)
COLLECTIVES(int, INT_MIN, INT_MAX) COLLECTIVES(uint, 0, UINT_MAX) COLLECTIVES(long, LONG_MIN, LONG_MAX)
VOTES(sub_group) VOTES(work_group)
