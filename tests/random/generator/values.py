"""Expressions that know their range, and operations that use it to stay defined.

An operation is written plainly where the ranges prove it safe, which is the form that the vectorizer reasons about.
Elsewhere it gets a guard, or goes through an unsigned type. Expressions have no side effects.
"""

import operator
from enum import IntEnum

from .text import Text
from .types import INT


class Level(IntEnum):
    """Which work-items surely agree on a value, or on reaching a statement."""

    GROUP = 0
    SUB_GROUP = 1
    ITEM = 2


class Value(Text):
    def __init__(self, type_, template, *children, bounds=None, level=Level.GROUP):
        super().__init__(template, *children)
        self.type = type_
        self.low, self.high = bounds or (type_.low, type_.high)
        self.level = max([level, *(child.level for child in children if isinstance(child, Value))])

    def within(self, low, high):
        return low <= self.low and self.high <= high

    def alternatives(self):
        """Anything of the same type and within the same range keeps the kernel defined."""
        if self.type.members or isinstance(self, Literal):
            return []
        operands = [child for child in self.children if isinstance(child, Value)]
        if self.type.is_integer:
            operands = [convert(operand, self.type) for operand in operands if operand.type.is_integer]
        fitting = [value for value in operands if value.type == self.type and value.within(self.low, self.high)]
        nearest_to_zero = Literal(min(max(0, self.low), self.high), self.type)
        return [nearest_to_zero, *(value for value in fitting if value.level <= self.level)]


class Literal(Value):
    def __init__(self, number, type_=INT):
        suffix = {"int": "", "uint": "u", "long": "l", "ulong": "ul"}.get(str(type_))
        if suffix is None:
            text = f"(({type_}){number})"
        elif number >= 0:
            text = f"{number}{suffix}"
        else:
            text = f"({number + 1}{suffix} - 1)" if number == type_.low else f"({number}{suffix})"
        super().__init__(type_, text, bounds=(number, number))


def wrapped(type_, low, high):
    """What becomes of a range, modulo the size of an integer type."""
    shift = (low - type_.low >> type_.bits) << type_.bits
    return (low - shift, high - shift) if high - shift <= type_.high else (type_.low, type_.high)


def convert(value, type_):
    """From one integer type to another."""
    if value.type == type_:
        return value
    bounds = wrapped(type_, value.low, value.high)
    if isinstance(value, Literal):
        return Literal(bounds[0], type_)
    return Value(type_, f"(({type_})$0)", value, bounds=bounds)


def common(*values):
    """C's usual arithmetic conversions."""
    type_ = max([INT, *(value.type for value in values)], key=lambda candidate: candidate.high)
    return [convert(value, type_) for value in values]


def corners(function, a, b):
    results = [function(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(results), max(results)


def wrapping(symbol, a, b, bounds):
    type_ = a.type
    if type_.low < 0 and not type_.low <= bounds[0] <= bounds[1] <= type_.high:
        template = f"(({type_})(({type_.unsigned})$0 {symbol} ({type_.unsigned})$1))"
    else:
        template = f"($0 {symbol} $1)"
    return Value(type_, template, a, b, bounds=wrapped(type_, *bounds))


def arithmetic(symbol, a, b):
    a, b = common(a, b)
    return wrapping(symbol, a, b, corners({"+": operator.add, "-": operator.sub, "*": operator.mul}[symbol], a, b))


def plus(value, number):
    return arithmetic("+" if number > 0 else "-", value, constant(abs(number), value.type)) if number else value


def constant(number, like=INT):
    """A literal of the type that `like` promotes to."""
    type_ = like if like.bits >= INT.bits else INT
    return Literal(wrapped(type_, number, number)[0], type_)


def bitwise(symbol, a, b):
    a, b = common(a, b)
    natural = [value.high for value in (a, b) if value.low >= 0]
    bounds = None
    if symbol == "&" and natural:
        bounds = (0, min(natural))
    elif len(natural) == 2:
        bounds = (0, (1 << max(natural).bit_length()) - 1)
    return Value(a.type, f"($0 {symbol} $1)", a, b, bounds=bounds)


def shift(symbol, a, count):
    """OpenCL takes the count modulo the width, so any count is defined."""
    (a,) = common(a)
    counts = count if count.within(0, a.type.bits - 1) else Value(INT, "", bounds=(0, a.type.bits - 1))
    bounds = corners(operator.lshift if symbol == "<<" else operator.rshift, a, counts)
    if symbol == ">>" or a.type.low == 0 or (a.low >= 0 and bounds[1] <= a.type.high):
        return Value(a.type, f"($0 {symbol} $1)", a, count, bounds=wrapped(a.type, *bounds))
    return Value(a.type, f"(({a.type})(({a.type.unsigned})$0 << $1))", a, count, bounds=wrapped(a.type, *bounds))


def division(symbol, a, b):
    a, b = common(a, b)
    type_, largest = a.type, max(-a.low, a.high)
    if b.low > 0 and symbol == "%":
        bounds = (min(0, max(a.low, 1 - b.high)), max(0, min(a.high, b.high - 1)))
    elif b.low > 0:
        bounds = corners(lambda x, y: x // y if x >= 0 else -(-x // y), a, b)
    else:
        bounds = (max(-largest, type_.low), min(largest, type_.high))
    faults = ["$1 == 0"] if b.low <= 0 <= b.high else []
    if a.low == type_.low and b.low <= -1 <= b.high:
        faults.append(f"($0 == {Literal(type_.low, type_)} && $1 == -1)")
    guard = f"{' || '.join(faults)} ? $0 : " if faults else ""
    return Value(type_, f"({guard}$0 {symbol} $1)", a, b, bounds=bounds)


def extreme(name, a, b):
    a, b = common(a, b)
    return Value(a.type, f"{name}($0, $1)", a, b, bounds=corners({"min": min, "max": max}[name], a, b))


def clamp(value, low, high):
    """The bounds must be in order, and fit the type of the value."""
    value, low, high = common(value, low, high)
    bounds = (min(max(value.low, low.low), high.low), min(max(value.high, low.high), high.high))
    return Value(value.type, "clamp($0, $1, $2)", value, low, high, bounds=bounds)


def truth(template, *operands):
    return Value(INT, template, *operands, bounds=(0, 1))


def choice(condition, a, b):
    if a.type.is_integer:
        a, b = common(a, b)
    return Value(a.type, "($0 ? $1 : $2)", condition, a, b, bounds=(min(a.low, b.low), max(a.high, b.high)))


def limited(value):
    """A float, or a vector of them, that may be stored."""
    type_ = value.type
    if value.within(type_.low, type_.high):
        return value
    return Value(type_, f"clamp($0, {Literal(type_.low, type_)}, {Literal(type_.high, type_)})", value)
