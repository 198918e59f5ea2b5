/* Spellings with floats that the compiler replaces, and that plain C cannot share with a twin. */
#include "support/test.h"

#include <math.h>
#include <stdbool.h>

enum { ROWS = 72, PARTS = 16 }; /* row r has r terms */

static float in_parts(const float *terms, int count)
{
    float parts[PARTS] = {0}, sum = 0.5f;
    int whole = count / PARTS * PARTS;
    for (int j = 0; j < whole; j++)
        parts[j % PARTS] += terms[j];
    for (bool overlaps = whole && count - whole >= PARTS / 4; overlaps && whole < count; whole++)
        parts[whole - (count - PARTS)] += terms[whole];
    for (int half = PARTS / 2; half; half /= 2)
        for (int k = 0; k < half; k++)
            parts[k] += parts[k + half];
    sum += parts[0];
    for (int j = whole; j < count; j++)
        sum += terms[j];
    return sum;
}

static void a_relaxed_sum_has_one_order_in_every_launch(void **state)
{
    (void)state;
    static const char source[] = LW_SOURCE(kernel void k(global float *out, global const float *terms, int rows) {
        int row = get_global_id(0), count = 0;
        float sum = 0.5f;
        for (int j = row * rows; j < row * rows + row; j++, count++)
            sum += terms[j];
        out[row] = count == row ? sum : -get_local_size(0);
    });
    float terms[ROWS][ROWS], sums[ROWS];
    for (int at = 0; at < ROWS * ROWS; at++)
        terms[at / ROWS][at % ROWS] = 1 / (float)(1 + at % 97);
    terms[40][3] = terms[41][40] = terms[42][5] = INFINITY;
    terms[42][6] = -INFINITY;
    terms[43][20] = NAN;
    cl_kernel kernel = lw_test_kernel(source, "-cl-fast-relaxed-math");
    cl_mem in = lw_test_buffer(terms, sizeof terms), out = lw_test_buffer(NULL, sizeof sums);
    int rows = ROWS;
    for (size_t size = 1; size <= ROWS; size += ROWS - 1) {
        struct lw_test_range range = {.global = {ROWS}, .local = {size}};
        lw_test_launch(kernel, range, LW_ARG(out), LW_ARG(in), LW_ARG(rows));
        lw_test_read(out, sums, sizeof sums);
        for (int row = 0; row < ROWS; row++)
            if (row == 42 || row == 43 ? !isnan(sums[row]) : sums[row] != in_parts(terms[row], row))
                fail_msg("row %d adds up to %a, not %a", row, sums[row], in_parts(terms[row], row));
    }
}

/* Whole numbers add up alike in any order. */
static void a_relaxed_sum_has_each_term_once(void **state)
{
    (void)state;
    static const char source[] = LW_SOURCE(kernel void k(global int *wrong, global const float *terms, uint base) {
        uint row = get_global_id(0), first = row * get_global_size(0), hash = 0;
        float odd = 0, weighted = 0, hashed = 0;
        double high = 0;
        long weight = 7;
        for (int j = first; j < (long)first + row; j++, weight -= 3) {
            weighted += terms[j] * weight;
            if (j & 1)
                odd -= terms[j];
        }
        for (uint j = base - row; j != base; j++)
            high += terms[first + row + j - base];
        for (uint j = first; j < first + row; j++) {
            hash = hash * 5 + 1 & 63;
            hashed += terms[j] * hash;
        }
        int4 right = 0;
        for (int j = hash = 0; j < row; j++) {
            hash = hash * 5 + 1 & 63;
            right += (int)terms[first + j] * (int4)(7 - 3 * j, -(first + j & 1), 1, hash);
        }
        wrong[row] = weight != 7 - 3L * row || any(right != (int4)(weighted, odd, high, hashed));
    });
    static const unsigned bases[] = {ROWS, 5, 0x80000003, 0xffffffff};
    float terms[ROWS * ROWS];
    for (int at = 0; at < ROWS * ROWS; at++)
        terms[at] = (float)(1 + at % 97);
    int wrong[ROWS], none[ROWS] = {0};
    cl_kernel kernel = lw_test_kernel(source, "-cl-fast-relaxed-math");
    cl_mem in = lw_test_buffer(terms, sizeof terms), out = lw_test_buffer(NULL, sizeof wrong);
    for (size_t i = 0; i < sizeof bases / sizeof *bases; i++) {
        unsigned base = bases[i];
        lw_test_launch(kernel, LW_RANGE(ROWS), LW_ARG(out), LW_ARG(in), LW_ARG(base));
        lw_test_read(out, wrong, sizeof wrong);
        assert_memory_equal(wrong, none, sizeof wrong);
    }
}

static void sine_and_cosine_have_the_same_bits_together_and_apart(void **state)
{
    (void)state;
    enum { COUNT = 256 };
    static const char source[] = LW_SOURCE(kernel void k(global int *differ, float one) {
        float x = pown(-1.1f, (int)get_global_id(0)) * 1e-3f, c, s = sincos(x, &c);
        differ[get_global_id(0)] = sin(x) != sin(x * one) || cos(x) != cos(x / one) || s != sin(x) || c != cos(x);
    });
    int differ[COUNT], none[COUNT] = {0};
    cl_mem out = lw_test_buffer(NULL, sizeof differ);
    float one = 1;
    lw_test_launch(lw_test_kernel(source, ""), LW_RANGE(COUNT), LW_ARG(out), LW_ARG(one));
    lw_test_read(out, differ, sizeof differ);
    assert_memory_equal(differ, none, sizeof differ);
}

static void swaps_and_weak_exchanges_lose_no_addition(void **state)
{
    (void)state;
    enum { COUNT = 4099 };
    static const char source[] = LW_SOURCE(kernel void k(volatile global float *sums) {
        float x = 1, seen = sums[2];
        while ((x = atomic_xchg(sums, atomic_xchg(sums, 0.0f) + x)) != 0.0f)
            continue;
        float sum = atomic_xchg(sums + 1, 0.0f) + 2;
        while ((x = atomic_xchg(sums + 1, sum)) != 0.0f)
            sum = atomic_xchg(sums + 1, 0.0f) + x;
        while (!atomic_compare_exchange_weak((volatile global atomic_float *)sums + 2, &seen, seen + 3))
            continue;
    });
    float sums[3] = {0}, expected[] = {COUNT, 2 * COUNT, 3 * COUNT};
    cl_mem out = lw_test_buffer(sums, sizeof sums);
    lw_test_launch(lw_test_kernel(source, "-cl-std=CL3.0"), LW_RANGE(COUNT), LW_ARG(out));
    lw_test_read(out, sums, sizeof sums);
    assert_memory_equal(sums, expected, sizeof sums);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_relaxed_sum_has_one_order_in_every_launch, lw_test_release),
        cmocka_unit_test_teardown(a_relaxed_sum_has_each_term_once, lw_test_release),
        cmocka_unit_test_teardown(sine_and_cosine_have_the_same_bits_together_and_apart, lw_test_release),
        cmocka_unit_test_teardown(swaps_and_weak_exchanges_lose_no_addition, lw_test_release),
    };
    return lw_test_run_on_variants(tests);
}
