#include "math/references.h"

#include "support/macros.h"

#include <limits.h>
#include <math.h>

#define ROUNDED 0.5

static long double sin_of_turns(long double x)
{
    long double rest = remainderl(x, 2), size = fminl(fabsl(rest), 1 - fabsl(rest));
    return size == 0 ? copysignl(0, x) : copysignl(sinl(size * M_PIl), rest);
}

static long double cos_of_turns(long double x)
{
    return sinl((0.5L - fabsl(remainderl(x, 2))) * M_PIl);
}

static long double positive_power(long double x, long double y)
{
    bool undefined = ((x == 0 || isinf(x)) && y == 0) || (x == 1 && isinf(y)) || isunordered(x, y);
    return x < 0 || undefined ? NAN : powl(fabsl(x), y);
}

static long double root(long double x, int n)
{
    long double size = powl(fabsl(x), 1.0L / n);
    return n % 2 ? copysignl(size, x) : n == 0 || x < 0 ? NAN : size;
}

static long double fraction(const struct format *format, long double x)
{
    if (x == 0 || isinf(x))
        return copysignl(0, x);
    return isnan(x) ? x : fminl(x - floorl(x), 1 - ldexpl(1, -format->digits));
}

static long double neighbour(const struct format *format, long double x, long double y)
{
    if (!islessgreater(x, y))
        return isunordered(x, y) ? NAN : y;
    long double from = isinf(x) ? copysignl(ldexpl(2, format->bias), x) : x;
    long double step =
        fmaxl(fabsl(from) * ldexpl(1.001L, -format->digits), ldexpl(1, 2 - format->bias - format->digits));
    long double next = round_to(format, x < y ? from + step : from - step);
    return next == 0 ? copysignl(0, x) : next;
}

/* The low seven bits, with the sign. */
static long double quotient(long double x, long double y)
{
    long double rest = fmodl(fabsl(x), 128 * fabsl(y));
    int bits = isnan(rest) ? 0 : (int)rintl((rest - remainderl(rest, fabsl(y))) / fabsl(y)) % 128;
    return (x < 0) != (y < 0) ? -bits : bits;
}

static long double exponent(long double x)
{
    return isfinite(x) && x != 0 ? logbl(x) + 1 : 0;
}

static long double sign_of_gamma(long double x)
{
    return x > 0 ? 1 : isnan(x) || x == floorl(x) ? 0 : fmodl(floorl(x), 2) == 0 ? 1 : -1;
}

static long double norm(long double x, long double y, long double z, long double w)
{
    return sqrtl(x * x + y * y + z * z + w * w);
}

/* The first component of the normalized vector. */
static long double direction(long double x, long double y, long double z, long double w)
{
    long double length = norm(x, y, z, w);
    if (isinf(length))
        return copysignl(!!isinf(x), x) / norm(!!isinf(x), !!isinf(y), !!isinf(z), !!isinf(w));
    return length == 0 ? x : x / length;
}

/* clang-format off */
#define EACH_REFERENCE(row) \
    row(acos, "acos(x)", acosl(x), 4, 2) \
    row(acosh, "acosh(x)", acoshl(x), 4, 2) \
    row(acospi, "acospi(x)", acosl(x) / M_PIl, 5, 2) \
    row(asin, "asin(x)", asinl(x), 4, 2) \
    row(asinh, "asinh(x)", asinhl(x), 4, 2) \
    row(asinpi, "asinpi(x)", asinl(x) / M_PIl, 5, 2) \
    row(atan, "atan(x)", atanl(x), 5, 2) \
    row(atan2, "atan2(x, y)", atan2l(x, y), 6, 2) \
    row(atan2pi, "atan2pi(x, y)", atan2l(x, y) / M_PIl, 6, 2) \
    row(atanh, "atanh(x)", atanhl(x), 5, 2) \
    row(atanpi, "atanpi(x)", atanl(x) / M_PIl, 5, 2) \
    row(cbrt, "cbrt(x)", cbrtl(x), 2, 2) \
    row(ceil, "ceil(x)", ceill(x), 0, 0) \
    row(copysign, "copysign(x, isnan(y) ? 1 : y)", copysignl(x, isnan(y) ? 1 : y), 0, 0) \
    row(cos, "cos(x)", cosl(x), 4, 2) \
    row(cosh, "cosh(x)", coshl(x), 4, 2) \
    row(cospi, "cospi(x)", cos_of_turns(x), 4, 2) \
    row(erf, "erf(x)", erfl(x), 16, 4) \
    row(erfc, "erfc(x)", erfcl(x), 16, 4) \
    row(exp, "exp(x)", expl(x), 3, 2) \
    row(exp10, "exp10(x)", exp10l(x), 3, 2) \
    row(exp2, "exp2(x)", exp2l(x), 3, 2) \
    row(expm1, "expm1(x)", expm1l(x), 3, 2) \
    row(fabs, "fabs(x)", fabsl(x), 0, 0) \
    row(fdim, "fdim(x, y)", fdiml(x, y), ROUNDED, ROUNDED) \
    row(floor, "floor(x)", floorl(x), 0, 0) \
    row(fma, "fma(x, y, z)", fmal(x, y, z), ROUNDED, ROUNDED) \
    row(fmax, "fmax(x, y)", fmaxl(x, y), 0, 0, true) \
    row(fmin, "fmin(x, y)", fminl(x, y), 0, 0, true) \
    row(fmod, "fmod(x, y)", fmodl(x, y), 0, 0) \
    row(fract, "fract(x, &second)", fraction(format, x), ROUNDED, ROUNDED) \
    row(fract_2, "fract(x, &second), second", floorl(x), 0, 0) \
    row(frexp, "frexp(x, &whole)", ldexpl(x, -(int)exponent(x)), 0, 0) \
    row(frexp_2, "frexp(x, &whole), whole", exponent(x), 0, 0) \
    row(hypot, "hypot(x, y)", hypotl(x, y), 4, 2) \
    row(ilogb, "ilogb(x)", isnan(x) ? INT_MAX : ilogbl(x), ROUNDED, ROUNDED) \
    row(ldexp, "ldexp(x, n)", ldexpl(x, n), ROUNDED, ROUNDED) \
    row(lgamma, "lgamma(fabs(x))", lgammal(fabsl(x)), 16, 4) \
    row(lgamma_r, "lgamma_r(x, &whole), whole", sign_of_gamma(x), 0, 0) \
    row(log, "log(x)", logl(x), 3, 2) \
    row(log10, "log10(x)", log10l(x), 3, 2) \
    row(log1p, "log1p(x)", log1pl(x), 2, 2) \
    row(log2, "log2(x)", log2l(x), 3, 2) \
    row(logb, "logb(x)", logbl(x), 0, 0) \
    row(maxmag, "maxmag(x, y)", fabsl(x) > fabsl(y) ? x : fabsl(y) > fabsl(x) ? y : fmaxl(x, y), 0, 0, true) \
    row(minmag, "minmag(x, y)", fabsl(x) < fabsl(y) ? x : fabsl(y) < fabsl(x) ? y : fminl(x, y), 0, 0, true) \
    row(modf, "modf(x, &second)", modfl(x, &(long double){0}), 0, 0) \
    row(modf_2, "modf(x, &second), second", truncl(x), 0, 0) \
    row(nextafter, "nextafter(x, y)", neighbour(format, x, y), 0, 0) \
    row(pow, "pow(x, y)", powl(x, y), 16, 4) \
    row(pow_2, "pow(x, (T)2)", powl(x, 2), 16, 4) \
    row(pow_3, "pow(x, (T)7)", powl(x, 7), 16, 4) \
    row(pow_4, "pow(x, (T)-3)", powl(x, -3), 16, 4) \
    row(pow_5, "pow(x, (T)0.5f)", powl(x, 0.5), 16, 4) \
    row(pow_6, "pow(x, (T)-2.5f)", powl(x, -2.5), 16, 4) \
    row(pow_7, "pow(x, (T)-8)", powl(x, -8), 16, 4) \
    row(pown, "pown(x, n)", powl(x, n), 16, 4) \
    row(pown_2, "pown(x, 3)", powl(x, 3), 16, 4) \
    row(powr, "powr(x, y)", positive_power(x, y), 16, 4) \
    row(remainder, "remainder(x, y)", remainderl(x, y), 0, 0) \
    row(remquo, "remquo(x, y, &whole), whole", quotient(x, y), 0, 0) \
    row(rint, "rint(x)", rintl(x), 0, 0) \
    row(rootn, "rootn(x, n)", root(x, n), 16, 4) \
    row(round, "round(x)", roundl(x), 0, 0) \
    row(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 2, 1) \
    row(sin, "sin(x)", sinl(x), 4, 2) \
    row(sincos, "sincos(x, &second)", sinl(x), 4, 2) \
    row(sincos_2, "sincos(x, &second), second", cosl(x), 4, 2) \
    row(sinh, "sinh(x)", sinhl(x), 4, 2) \
    row(sinpi, "sinpi(x)", sin_of_turns(x), 4, 2) \
    row(sqrt, "sqrt(x)", sqrtl(x), ROUNDED, ROUNDED) \
    row(tan, "tan(x)", tanl(x), 5, 2) \
    row(tanh, "tanh(x)", tanhl(x), 5, 2) \
    row(tanpi, "tanpi(x)", sin_of_turns(x) / cos_of_turns(x), 6, 2) \
    row(tgamma, "tgamma(x)", tgammal(x), 16, 4) \
    row(trunc, "trunc(x)", truncl(x), 0, 0) \
    row(clamp, "clamp(x, fmin(y, z), fmax(y, z))", fminl(fmaxl(x, fminl(y, z)), fmaxl(y, z)), 0, 0, true) \
    row(degrees, "degrees(x)", x * 180 / M_PIl, 2, 2) \
    row(radians, "radians(x)", x * M_PIl / 180, 2, 2) \
    row(sign, "sign(x)", isnan(x) ? 0 : x == 0 ? x : copysignl(1, x), 0, 0) \
    row(step, "step(x, y)", y < x ? 0 : 1, 0, 0) \
    row(length, "length((T2)(x, y))", norm(x, y, 0, 0), 3.75, 1.25) \
    row(length_2, "length((T4)(x, y, z, x))", norm(x, y, z, x), 4.75, 2.25) \
    row(distance, "distance((T3)(x, y, z), (T3)(y, 0, 0))", norm(x - y, y, z, 0), 8.5, 6) \
    row(normalize, "normalize(x)", direction(x, 0, 0, 0), 3, 2) \
    row(normalize_2, "normalize((T2)(x, y)).x", direction(x, y, 0, 0), 4, 3) \
    row(normalize_3, "normalize((T3)(z, y, x)).z", direction(x, y, z, 0), 5, 4) \
    row(normalize_4, "normalize((T4)(y, x, z, y)).y", direction(x, y, z, y), 6, 5)
/* clang-format on */

#define DEFINE_EXACT(name, expression, value, ...) \
    static long double exact_##name(const struct format *format, const struct arguments *arguments) \
    { \
        long double x = arguments->x, y = arguments->y, z = arguments->z; \
        int n = arguments->n; \
        (void)format, (void)y, (void)z, (void)n; \
        return value; \
    }
EACH_REFERENCE(DEFINE_EXACT)

#define ROW(name, text, value, ...) {.expression = text, .exact = exact_##name, __VA_ARGS__},
const struct reference references[] = {EACH_REFERENCE(ROW)};
const size_t reference_count = LW_COUNT(references);
