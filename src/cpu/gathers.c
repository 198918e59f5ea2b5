#include "cpu/gathers.h"

#include "support/macros.h"

#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <time.h>

enum {
    TABLE_LENGTH = 2048, /* with as many indices, it fits any first-level cache: misses would cost both sides alike */
    SWEEPS = 32,         /* in one heat, which then takes tens of microseconds and is seldom interrupted */
    HEATS = 32,          /* the best of each side counts; the first ones wake the wide units up */
};

/* The instruction is fast below this ratio. A tie goes to the loads, which no microcode update will slow down. */
static const double FAST_RATIO = 0.9;
/* More than two measurements of one CPU differ by, and far less than the Downfall microcode costs. */
static const double NOISE_FACTOR = 1.3;

struct course {
    _Alignas(64) int32_t indices[TABLE_LENGTH];
    float table[TABLE_LENGTH];
};

/* Each fetches table[index ^ twist] for all indices. As in a kernel, the indices are computed in a vector register and
 * the values are wanted in one. The result only keeps the work alive. */
typedef int sweep(const struct course *course, int twist);

#define AVX2 __attribute__((target("avx2"), no_sanitize("address", "thread", "undefined")))
#define AVX512 __attribute__((target("avx512f,avx512dq"), no_sanitize("address", "thread", "undefined")))

/* Hides a value from the optimizer. Knowing that all lanes are on, it would gather into a register that still holds the
 * last result, and each gather would wait for the one before. */
#define CONCEAL(value, register_class) __asm__ volatile("" : "+" register_class(value))

AVX2 static inline __m256i eight_indices(const struct course *course, int at, int twist)
{
    return _mm256_xor_si256(_mm256_load_si256((const __m256i *)&course->indices[at]), _mm256_set1_epi32(twist));
}

AVX2 static inline __m128 load_four(const float *table, __m128i indices)
{
    uint64_t low = (uint64_t)_mm_cvtsi128_si64(indices), high = (uint64_t)_mm_extract_epi64(indices, 1);
    return _mm_setr_ps(table[(uint32_t)low], table[low >> 32], table[(uint32_t)high], table[high >> 32]);
}

AVX2 static inline __m256 load_eight(const float *table, __m256i indices)
{
    return _mm256_setr_m128(load_four(table, _mm256_castsi256_si128(indices)),
                            load_four(table, _mm256_extracti128_si256(indices, 1)));
}

AVX2 static int gather_by_eight(const struct course *course, int twist)
{
    __m256 all = _mm256_setzero_ps(), every_lane = _mm256_set1_ps(-1);
    CONCEAL(every_lane, "x");
    for (int at = 0; at < TABLE_LENGTH; at += 8)
        all = _mm256_xor_ps(all, _mm256_mask_i32gather_ps(_mm256_setzero_ps(), course->table,
                                                          eight_indices(course, at, twist), every_lane, 4));
    return _mm256_movemask_ps(all);
}

AVX2 static int load_by_eight(const struct course *course, int twist)
{
    __m256 all = _mm256_setzero_ps();
    for (int at = 0; at < TABLE_LENGTH; at += 8)
        all = _mm256_xor_ps(all, load_eight(course->table, eight_indices(course, at, twist)));
    return _mm256_movemask_ps(all);
}

AVX512 static inline __m512i sixteen_indices(const struct course *course, int at, int twist)
{
    return _mm512_xor_si512(_mm512_load_si512(&course->indices[at]), _mm512_set1_epi32(twist));
}

AVX512 static int gather_by_sixteen(const struct course *course, int twist)
{
    __m512 all = _mm512_setzero_ps();
    __mmask16 every_lane = UINT16_MAX;
    CONCEAL(every_lane, "k");
    for (int at = 0; at < TABLE_LENGTH; at += 16)
        all = _mm512_xor_ps(all, _mm512_mask_i32gather_ps(_mm512_setzero_ps(), every_lane,
                                                          sixteen_indices(course, at, twist), course->table, 4));
    return _mm512_movepi32_mask(_mm512_castps_si512(all));
}

AVX512 static int load_by_sixteen(const struct course *course, int twist)
{
    __m512 all = _mm512_setzero_ps();
    for (int at = 0; at < TABLE_LENGTH; at += 16) {
        __m512i indices = sixteen_indices(course, at, twist);
        __m256 low = load_eight(course->table, _mm512_castsi512_si256(indices));
        __m256 high = load_eight(course->table, _mm512_extracti32x8_epi32(indices, 1));
        all = _mm512_xor_ps(all, _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1));
    }
    return _mm512_movepi32_mask(_mm512_castps_si512(all));
}

static const struct race {
    sweep *instruction, *loads;
} races[LW_VARIANT_COUNT] = {
    [LW_AVX2] = {gather_by_eight, load_by_eight},
    [LW_AVX512] = {gather_by_sixteen, load_by_sixteen},
};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_heat(sweep *run, const struct course *course)
{
    double start = seconds_now();
    for (int twist = 0; twist < SWEEPS; twist++) {
        int result = run(course, twist);
        CONCEAL(result, "r");
    }
    return seconds_now() - start;
}

static void lay_out(struct course *course)
{
    uint32_t random = 1;
    for (int at = 0; at < TABLE_LENGTH; at++) {
        random = random * 1664525 + 1013904223;
        course->indices[at] = (int32_t)((random >> 16) % TABLE_LENGTH);
        course->table[at] = (float)at;
    }
}

double lw_time_gathers(const struct lw_variant *variant)
{
    const struct race *race = &races[variant->id];
    if (!race->instruction)
        return 0;
    struct course course;
    lay_out(&course);
    double instruction = INFINITY, loads = INFINITY;
    for (int heat = 0; heat < HEATS; heat++) {
        double first = time_heat(race->instruction, &course), second = time_heat(race->loads, &course);
        instruction = LW_MIN(instruction, first);
        loads = LW_MIN(loads, second);
    }
    /* A clock that only counts ticks sees nothing. */
    return loads > 0 ? instruction / loads : 0;
}

enum lw_gathers lw_judge_gathers(double ratio, enum lw_gathers earlier)
{
    if (ratio <= 0)
        return LW_GATHERS_UNKNOWN;
    double bound = earlier == LW_GATHERS_FAST   ? FAST_RATIO * NOISE_FACTOR
                   : earlier == LW_GATHERS_SLOW ? FAST_RATIO / NOISE_FACTOR
                                                : FAST_RATIO;
    return ratio < bound ? LW_GATHERS_FAST : LW_GATHERS_SLOW;
}
