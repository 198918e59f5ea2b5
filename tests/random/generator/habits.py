"""What OpenCL leaves undefined or unspecified, shipped programs do, and docs/compiler.md promises."""

import operator

from . import effects, values
from .control import block
from .expressions import condition, expression, integer, two_integers
from .indices import number_inside, uniform_like
from .text import Text, statement
from .types import INT, INTEGERS, LONG, SHORT, UINT, ULONG
from .values import Level, Literal, Value, convert

# Signed overflow


def unguarded(symbol, a, b):
    function = {"+": operator.add, "-": operator.sub, "*": operator.mul}[symbol]
    return Value(a.type, f"($0 {symbol} $1)", a, b, bounds=values.wrapped(a.type, *values.corners(function, a, b)))


def overflowing_index(scope, value, _):
    """Passes the end of its type somewhere in the range, and may then be widened."""
    value = convert(value, scope.one_of(INT, INT, INT, LONG))
    if scope.chance(0.3):
        result = unguarded("*", value, uniform_like(scope, scope.one_of(1103515245, 1 << 24, 1 << 30), value))
    else:
        result = unguarded("+", value, uniform_like(scope, value.type.high + 1 - number_inside(scope, value), value))
    return convert(result, scope.one_of(result.type, LONG))


def overflowing_integer(scope, level, depth):
    """Also in the forms that a compiler simplifies if it assumes no overflow."""
    type_ = scope.one_of(INT, INT, LONG)
    a, b = (convert(value, type_) for value in two_integers(scope, level, depth))
    if scope.chance(0.5):
        return unguarded(scope.one_of("+", "-", "*"), a, b)
    test = scope.one_of("$0 + 2000000000 > $0", "$0 + $1 < $0", "$0 * 6 / 6 == $0", "$0 - $1 < 0", "$0 * $0 >= 0",
                        "($0 < 0 ? -$0 : $0) < 0")  # fmt: skip
    return values.truth(f"({test})", a, b)


def install_overflow(storage):
    style = storage.scope.style
    style.indices[overflowing_index] = 0.1
    style.integers[overflowing_integer] = 0.2


# Unspecified values. Each maker declares `wild`, and `bad`, which tells whether it is unspecified.


def unset(scope, type_):
    bad = condition(scope, scope.one_of(Level.GROUP, Level.ITEM)) if scope.chance(0.8) else Literal(1)
    setting = scope.one_of("if (!bad) wild = $1;", "for (int round = bad; round < 1; round++) wild = $1;")
    return Text(f"const int bad = $0;\n{type_} wild;\n{setting}\n", bad, expression(scope, type_, depth=1))


def bad_quotient(scope, type_):
    lowest, some = Literal(type_.low, type_), expression(scope, type_, depth=1)
    top = scope.one_of(some, lowest, values.choice(condition(scope, Level.ITEM, 0), lowest, some))
    near_zero = Text("($0 & 3) - 2", integer(scope, Level.ITEM, 0))
    bottom = scope.one_of(Literal(0), scope.uniform(scope.one_of(0, -1)), near_zero, near_zero)
    return Text(f"{type_} top = $0, bottom = $1;\nconst int bad = bottom == 0 || (top == {lowest} && bottom == -1);\n"
                f"{type_} wild = UNSPECIFIED_IF(bad, top {scope.one_of('/', '%')} bottom);\n", top, bottom)  # fmt: skip


def bad_conversion(scope, type_):
    scaled = Text(f"$0 * 0x1p{type_.bits - scope.one_of(3, 14)}f", convert(integer(scope, Level.ITEM, 0), SHORT))
    huge = scope.one_of("MAXFLOAT", "-1e30f", "INFINITY", "NAN")
    source = scope.one_of(scaled, huge, Text(f"$0 ? {huge} : 5.f", condition(scope, Level.ITEM, 0)))
    inside = f"real > {type_.low - 1}.f && real < {type_.high + 1}.f"
    return Text(f"float real = $0;\nconst int bad = !({inside});\n{type_} wild = UNSPECIFIED_IF(bad, ({type_})real);\n",
                source)  # fmt: skip


def install_unspecified(storage):
    """Whatever depends on such a value goes to a buffer that is not compared."""
    decoys = storage.add_buffer("decoys", UINT, 4 * (storage.ids.item.high + 1), "scratch").name
    decoy = f"{decoys}[4 * item]"

    def unspecified(scope, size=0):
        if not scope.in_kernel:
            return None
        source = scope.one_of(unset, bad_quotient, bad_conversion)
        type_ = scope.one_of(INT, INT, UINT, LONG, ULONG, *INTEGERS[:4] * (source != bad_quotient))
        use = scope.one_of(f"{decoy} = wild;", f"if (wild > 3) {decoy}++;", f"{decoys}[4 * item + (wild & 3)] = 1;",
                           f"for (int round = 0; round < (wild & 3); round++) {decoy} += round;",
                           f"switch (wild) {{ case 0: {decoy} = 5; case 2: {decoy}++; }}")  # fmt: skip
        harmless = scope.one_of(*["bad ? 7 : wild"] * 3, "wild ^ wild", "(wild | 1) != 0", "wild & bad - 1L")
        result = effects.add_somewhere(scope, Value(UINT, f"((uint)({harmless}))", level=Level.ITEM))
        return statement(f"{{\n$0{{\n$1}}\n{use}\n$2}}", source(scope, type_), block(scope, size), result)

    style = storage.scope.style
    style.favour(style.simple, {unspecified: 8})
    style.favour(style.compounds, {unspecified: 4})
    if storage.scope.chance(0.5):
        storage.openings.append(unspecified)


# Infinity and NaN, which are only moved, compared and tested, so relaxed math may change nothing

TESTS = ("$0 == INFINITY", "$0 != INFINITY", "$0 < INFINITY", "$0 > -INFINITY", "isinf($0) != 0", "isnan($0) != 0",
         "isfinite($0) != 0", "$0 != $0", "$0 == $1", "$0 < $1", "!($0 >= $1)", "isunordered($0, $1) != 0")  # fmt: skip


def marker(scope, base, level):
    """Returns text for a float that may be special, and the values that fill it."""
    special = f"({base}){scope.one_of('INFINITY', 'INFINITY', '-INFINITY', 'NAN')}"
    number = convert(integer(scope, level, 0), SHORT)
    if scope.chance(0.25):
        return Text(f"({base})as_float((uint)$0 << 22 | 0x7e000000)", number), number.level
    test = condition(scope, level, 0)
    return Text(f"($0 ? {special} : ({base})$1)", test, number), max(test.level, number.level)


def marker_test(scope, level, depth):
    if depth <= 0:
        return None
    base = scope.one_of("float", "float", "double")
    markers, levels = zip(*(marker(scope, base, level) for _ in range(2)))
    return Value(INT, f"({scope.random.choice(TESTS)})", *markers, bounds=(0, 1), level=max(levels))


def nearest_search(scope):
    """Infinity stands for "nothing found yet"."""
    inner = scope.adding(ids=[Value(INT, "round", bounds=(0, 3))])
    found = Value(INT, f"({Text(scope.random.choice(TESTS), 'nearest', '9.f')})", bounds=(0, 1), level=Level.ITEM)
    template = ("{\nfloat nearest = INFINITY;\nfor (int round = 0; round < $0; round++) {\nconst float hit = $1;\n"
                "if (hit > 3 && hit < nearest) nearest = hit;\n}\n$2}")  # fmt: skip
    rounds, (hit, _) = scope.uniform(scope.one_of(1, 2, 4)), marker(inner, "float", Level.ITEM)
    return statement(template, rounds, hit, effects.add_somewhere(scope, found))


def marker_probe(scope):
    return effects.add_somewhere(scope, marker_test(scope, Level.ITEM, 1))


def install_infinities(storage):
    style = storage.scope.style
    style.conditions[marker_test] = 0.2
    style.favour(style.simple, {nearest_search: 4, marker_probe: 6})
    storage.openings.append(storage.scope.one_of(nearest_search, marker_probe))


# Literals of C's long long. The results are the same whether it has 64 bits or 128.


def long_long(scope, level, depth):
    template = scope.one_of("(uint)$0 * 48271ULL % 2147483647ULL", "(uint)$0 * 2654435761ULL >> 29",
                            "(ulong)$0 * 6364136223846793005ULL + 1442695040888963407ULL", "(int)$0 * 1000003LL / 7LL",
                            "(ulong)$0 / ((uint)$1 + 1ULL)", "(int)$0 % ((ushort)$1 + 1LL)",
                            "1ULL << ($0 & 63)")  # fmt: skip
    return Value(ULONG, f"((ulong)({template}))", *two_integers(scope, level, depth))


def install_long_long(storage):
    storage.scope.style.integers[long_long] = 0.15
    storage.openings.append(lambda scope: effects.add_somewhere(scope, long_long(scope, Level.ITEM, 0)))
