#include "math/inputs.h"

#include "support/test.h"

#include <limits.h>
#include <math.h>

static const int special_integers[] = {0, 1, -1, 2, -2, 3, -3, 127, 128, -149, -1074, 1024, 16777217, INT_MAX, INT_MIN};

/* In the order of `index`, with each sign. */
static long double special_value(const struct format *format, size_t index, size_t *count)
{
    long double epsilon = ldexpl(1, 1 - format->digits), least = ldexpl(1, 1 - format->bias);
    long double largest = ldexpl(2 - epsilon, format->bias);
    /* clang-format off */
    const long double values[] = {
        0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, M_PI_2, M_PI, 1e30, 3e-20, INFINITY, NAN,
        0.5 - epsilon / 4, 1 - epsilon / 2, 1 + epsilon, 1 / epsilon - 0.5, 1 / epsilon + 1, 2 / epsilon,
        least * epsilon, least * (1 - epsilon), least, largest, logl(largest), logl(largest) + 0.69,
    };
    /* clang-format on */
    *count = 2 * LW_COUNT(values);
    return round_to(format, (index % 2 ? -1 : 1) * values[index / 2 % LW_COUNT(values)]);
}

static long double uniform(struct lw_random *random, long double bound)
{
    return ldexpl((long double)(int64_t)lw_random_bits(random), -63) * bound;
}

static long double of_any_size(struct lw_random *random, int lowest, int highest)
{
    return ldexpl(uniform(random, 1), lowest + (int)lw_random_below(random, highest - lowest + 1));
}

static long double random_value(const struct format *format, struct lw_random *random)
{
    switch (lw_random_below(random, 8)) {
    case 0:
        return of_any_size(random, -format->bias - format->digits, format->bias + 1);
    case 1:
        return of_any_size(random, -format->digits, format->digits);
    case 2:
        return 1 + of_any_size(random, -format->digits, 0);
    case 3:
        return rintl(of_any_size(random, 1, format->digits)) * M_PI_2l;
    case 4:
        return uniform(random, format->bias + format->digits);
    case 5:
        return uniform(random, 8);
    case 6:
        return rintl(uniform(random, 64)) / 4;
    default:
        return uniform(random, 2);
    }
}

/* Some exponents put a power anywhere in the range, and some addends cancel the product. */
static struct arguments random_arguments(const struct format *format, struct lw_random *random)
{
    long double x = round_to(format, random_value(format, random));
    long double exponent = uniform(random, format->bias + format->digits) / log2l(fabsl(x));
    long double y = round_to(format, lw_random_below(random, 4) ? random_value(format, random) : exponent);
    long double z = lw_random_below(random, 4) ? random_value(format, random) : -x * y;
    long double n = lw_random_below(random, 4) || !(fabsl(exponent) < INT_MAX) ? of_any_size(random, 1, 12) : exponent;
    return (struct arguments){x, y, round_to(format, z), (int)n};
}

const struct arguments *make_inputs(const struct format *format, size_t count)
{
    struct arguments *inputs = lw_test_allocate(count * sizeof *inputs);
    struct lw_random random = {format->size};
    for (size_t i = 0; i < count; i++) {
        size_t specials, place = lw_random_below(&random, i + 1);
        struct arguments next = {.x = special_value(format, i, &specials)};
        next.y = special_value(format, i / specials, &specials);
        next.z = special_value(format, lw_random_below(&random, specials), &specials);
        next.n = special_integers[i / specials % LW_COUNT(special_integers)];
        inputs[i] = inputs[place];
        inputs[place] = i < specials * specials ? next : random_arguments(format, &random);
    }
    return inputs;
}
