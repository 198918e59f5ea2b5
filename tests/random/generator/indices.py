"""Integers made from ids and uniform values: what shape analysis and speculation look at."""

from . import values
from .types import INT, INTEGERS, LONG, UINT, ULONG
from .values import Level, arithmetic, common, constant, convert, plus

STRIDES = (2, 2, 3, 3, 4, 4, 5, 7, 8, 16, 17, 32, 64, 100)
RELATIONS = ("<", "<", "<=", ">", ">=", ">=", "==", "!=")


def index(scope, level=Level.ITEM, depth=None):
    depth = scope.random.randint(0, scope.style.depth) if depth is None else depth
    if depth > 0:
        value = index(scope, level, depth - 1)
        return scope.make_extra(scope.style.indices, value, level) or scope.make(MAKERS, value, level)
    ids = [value for value in scope.ids if value.level <= level]
    if not ids or scope.chance(0.05):
        return scope.uniform(scope.random.randint(-3, 20))
    return scope.random.choice(ids[-2:] if scope.chance(0.3) else ids)


def uniform_like(scope, number, value):
    """A uniform value of the type that `value` promotes to."""
    literal = constant(number, value.type)
    return convert(scope.uniform(literal.low), literal.type) if literal.within(INT.low, INT.high) else literal


def number_inside(scope, value):
    """A number in the range of a value, often near an end, so that some vectors are split by it and most are not."""
    low, high = value.low, value.high
    if high - low > 1 << 24:
        return min(max(scope.one_of(0, 1, 7, 100, 1 << 15, 1 << 30, 1 << 31, -1, -40), low), high)
    near = min(scope.one_of(0, 1, 1, 2, 3, 17), high - low)
    return scope.one_of(low + near, high - near, scope.random.randint(low, high))


def threshold(scope, value):
    return uniform_like(scope, number_inside(scope, value), value)


def comparison(scope, value, other=None):
    operands = common(value, other or threshold(scope, value))
    scope.random.shuffle(operands)
    return values.truth(f"($0 {scope.one_of(*RELATIONS)} $1)", *operands)


def offset(scope, value, _):
    return arithmetic(scope.one_of("+", "-"), value, scope.uniform(scope.one_of(1, 1, 2, 3, 16, 33, -5)))


def scaled(scope, value, _):
    return arithmetic("*", value, scope.uniform(scope.one_of(*STRIDES, 1, 0, -1, -2)))


def combined(scope, value, level):
    return arithmetic(scope.one_of("+", "+", "+", "-", "-", "*"), value, index(scope, level, scope.one_of(0, 1)))


def mirrored(scope, value, _):
    return arithmetic("-", uniform_like(scope, scope.one_of(0, value.high), value), value)


def divided(scope, value, _):
    return values.division(scope.one_of("/", "%"), value, scope.uniform(scope.one_of(*STRIDES, 1, 128, 0, -3)))


def shifted(scope, value, _):
    return values.shift(scope.one_of("<<", ">>", ">>"), value, scope.uniform(scope.one_of(1, 1, 2, 3, 4, 5, 6, 8, 25)))


def masked(scope, value, _):
    mask = scope.one_of(1, 1, 3, 7, 15, 16, 31, 32, 63, 64, 127, 255, 5, -2, -16, -64)
    return values.bitwise(scope.one_of("&", "&", "|", "^"), value, scope.uniform(mask))


def bounded(scope, value, level):
    other = index(scope, level, 1) if scope.chance(0.2) else threshold(scope, value)
    return values.extreme(scope.one_of("min", "max"), value, other)


def clamped(scope, value, _):
    bounds = sorted(number_inside(scope, value) for _ in range(2))
    return values.clamp(value, *(uniform_like(scope, bound, value) for bound in bounds))


def retyped(scope, value, _):
    return convert(value, scope.one_of(*INTEGERS, INT, UINT, LONG, ULONG))


def overflowing(scope, value, _):
    """Passes the end of a type somewhere in the range, and may then be widened and brought back."""
    type_ = scope.one_of(*INTEGERS[:6], INT, UINT)
    distance = type_.high + 1 - number_inside(scope, value)
    narrow = convert(plus(convert(value, scope.one_of(UINT, UINT, LONG)), distance), type_)
    return convert(narrow, scope.one_of(type_, INT, LONG, ULONG))


def selected(scope, value, level):
    return values.choice(comparison(scope, index(scope, level, 0)), value, index(scope, level, 1))


def absolute(_, value, __):
    (value,) = common(value)
    return values.Value(value.type.unsigned, "abs($0)", value, bounds=(0, max(-value.low, value.high)))


MAKERS = {offset: 6, scaled: 4, combined: 4, mirrored: 2, divided: 3, shifted: 2, masked: 3, bounded: 3, clamped: 2,
          retyped: 3, overflowing: 3, selected: 1, absolute: 1}  # fmt: skip


def fitted(scope, value, length):
    """Brings any integer to [0, length)."""
    if value.within(0, length - 1):
        return value
    if value.high - value.low < length:
        moved = plus(value, (0 if scope.chance(0.5) else length - 1 - value.high + value.low) - value.low)
        if moved.within(0, length - 1):
            return moved
    (value,) = common(value)
    zero, last = constant(0, value.type), length - 1
    method = scope.random.randrange(4)
    if method == 0:
        return values.clamp(value, zero, uniform_like(scope, last, value))
    if method == 1:
        natural = value if value.low >= 0 else values.extreme("max", value, zero)
        return values.extreme("min", natural, uniform_like(scope, last, value))
    if method == 2:
        return values.bitwise("&", value, scope.uniform((1 << length.bit_length() - 1) - 1))
    return values.division("%", value if value.low >= 0 else convert(value, UINT), scope.uniform(length))
