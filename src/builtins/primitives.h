/* What the built-in library asks of the compiler. None of these has a body: the pipeline replaces every call. */
#pragma once

#include "abi/image.h"

#define LW_PURE __attribute__((const))
#define LW_TOGETHER __attribute__((convergent))

/* The launch. `dimension` is a literal 0, 1 or 2. */
LW_PURE ulong lw_global_id(uint dimension);
LW_PURE ulong lw_local_id(uint dimension);
LW_PURE ulong lw_group_id(uint dimension);
LW_PURE ulong lw_global_size(uint dimension);
LW_PURE ulong lw_global_offset(uint dimension);
LW_PURE ulong lw_local_size(uint dimension);
LW_PURE ulong lw_enqueued_local_size(uint dimension);
LW_PURE ulong lw_group_count(uint dimension);
LW_PURE ulong lw_local_linear_id(void);
LW_PURE ulong lw_work_dim(void);
LW_PURE global const void *lw_launch(void); /* the struct lw_launch */

/* Work-groups. One thread runs a whole group, so a barrier needs no fence inside the group. */
LW_TOGETHER void lw_barrier(void);
LW_PURE local ulong *lw_group_scratch(void); /* one more than the group has work-items */

/* Sub-groups. Each is the lanes of one vector: lw_lanes() work-items with consecutive linear local ids, from a
 * multiple of lw_lanes(). The last one of a group may be shorter. */
LW_PURE uint lw_lanes(void);          /* a constant: 1, 4, 8, 16 or 32 */
LW_PURE uint lw_required_lanes(void); /* the same if the kernel asks for that many, and else 0 */
LW_PURE uint lw_lane(void);
LW_TOGETHER ulong lw_ballot(int condition);         /* a bit for each lane that is here and has a nonzero condition */
LW_TOGETHER uint lw_shuffle(uint value, uint lane); /* any value if that lane is not here; `lane` wraps */
LW_TOGETHER void lw_lane_barrier(void);

/* Whether a generic pointer, given as its address, points into local or into private memory. */
LW_PURE int lw_is_local(ulong address);
LW_PURE int lw_is_private(ulong address);

/* image->format; a constant where the launch tells it. */
LW_PURE uint lw_image_format(global const struct lw_image *image);

/* Single instructions. The estimates have a relative error of at most 1.5 * 2^-12 and may treat subnormal numbers,
 * in and out, as zero. lw_nearest_int rounds ties to even, and gives INT_MIN for NaN and out of range. */
LW_PURE float lw_reciprocal_estimate(float x);
LW_PURE float lw_rsqrt_estimate(float x);
LW_PURE int lw_nearest_int(float x);

/* Constants: whether the variant has these instructions. */
LW_PURE int lw_has_rounding(void); /* floor, ceil, trunc and rint */
LW_PURE int lw_has_fma(void);
LW_PURE int lw_has_half_conversion(void); /* between half and float */

/* Whether the compiler knows x once everything is inlined. */
LW_PURE int lw_is_constant(double x);

/* The members of struct lw_launch with these names, less their first argument. Each work-item makes its own call. */
ulong lw_use_pipe(global void *memory, uint operation, ulong operand);
long lw_enqueue(long queue, long block, const void *literal, uint literal_bytes, const void *range, uint local_count,
                const void *local_bytes, uint wait_count, const void *wait_list, int wants_event);
long lw_ask(uint question, long handle, long number, const void *pointer);
void lw_fail_assertion(const char *expression, const char *file, int line, const char *function, ulong global_x,
                       ulong global_y, ulong global_z, ulong local_x, ulong local_y, ulong local_z);
void lw_fail_launch(constant char *reason);
/* A constant: whether the program was built with -g. */
LW_PURE int lw_is_debugged(void);

/* A call of lw_sleef_NAME_ACCURACY, with one or two float or double arguments of the result's type, becomes a call
 * of SLEEF for the vector at hand: `double lw_sleef_erf_u10(double)` may become Sleef_erfd4_u10avx2, and
 * `float lw_sleef_fmod_(float, float)` Sleef_fmodf8_avx2. Declare them LW_PURE. */
