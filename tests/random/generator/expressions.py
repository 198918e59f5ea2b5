"""Random expressions of every type. `level` is the most that the result may vary."""

from . import indices, values
from .indices import fitted, index
from .scope import Buffer
from .types import CHAR, FLOAT, HALF, INT, INTEGERS, LONG, SHORT, UINT, ULONG, initialized_members
from .values import Level, Literal, Value, convert, limited

LONGEST_INPUT = 1 << 15


def expression(scope, type_, level=Level.ITEM, depth=None):
    """A value that may be stored in a variable of the type."""
    depth = scope.random.randint(0, scope.style.depth) if depth is None else depth
    if type_.members:
        return aggregate(scope, type_, level, depth)
    if type_.is_integer:
        return convert(integer(scope, level, depth), type_)
    made = vector(scope, type_, level, depth) if type_.width > 1 else real(scope, type_, level, depth)
    return limited(made) if type_.is_float else made


# Memory


def raw_index(scope, level, depth):
    return integer(scope, level, depth - 1) if depth > 0 and scope.chance(0.3) else index(scope, level)


def subscript(scope, length, level, depth, room=1):
    """An index with `room` elements from it on."""
    if not isinstance(length, Buffer):
        if scope.chance(0.35):
            return Literal(scope.random.randint(0, length - room))
        return fitted(scope, raw_index(scope, level, depth), length - room + 1)
    value = raw_index(scope, level, depth)
    span = value.high - value.low + 1
    value = fitted(scope, value, span if span <= LONGEST_INPUT else scope.one_of(3, 64, 100, 256, 1000))
    length.length = max(length.length, value.high + room)
    return value


def subscripts(scope, lengths, level=Level.ITEM, depth=1):
    return [subscript(scope, length, level, depth) for length in lengths]


def guarded_load(scope, view, level, depth):
    """Idle lanes hold indices outside the buffer."""
    at = raw_index(scope, level, depth)
    (length,) = view.lengths
    if isinstance(length, Buffer):
        length.length = max(length.length, min(indices.number_inside(scope, at), LONGEST_INPUT))
        length = length.length
    test = scope.one_of("(ulong)$0 < $1", "$0 >= 0 && $0 < $1").replace("$1", str(scope.uniform(length)))
    return Value(view.type, f"({test} ? {view.template} : ({view.type})0)", at, level=view.level)


def displaced_load(scope, view, level):
    """The index may be negative, and the pointer makes up for it."""
    at, (buffer,) = index(scope, level), view.lengths
    if at.low >= 0 or not at.within(-LONGEST_INPUT, LONGEST_INPUT):
        return None
    buffer.length = max(buffer.length, max(at.high, 0) - at.low + 1)
    base = view.template.replace("$0", str(scope.uniform(-at.low)))
    return Value(view.type, f"(&{base})[$0]", at, level=view.level)


def load(scope, level, depth, accepts):
    views = [view for view in scope.views if view.level <= level and accepts(view.type)]
    if not views:
        return None
    view = scope.random.choice(views[-2:] if scope.chance(0.25) else views)
    if len(view.lengths) == 1 and not view.type.members and scope.chance(0.2):
        return guarded_load(scope, view, level, depth)
    is_input = view.contiguous and len(view.lengths) == 1 and isinstance(view.lengths[0], Buffer)
    if is_input and scope.chance(0.3) and (displaced := displaced_load(scope, view, level)):
        return displaced
    return Value(view.type, view.template, *subscripts(scope, view.lengths, level, depth), level=view.level)


# Integers


def integer(scope, level, depth):
    if depth > 0:
        return scope.make_extra(scope.style.integers, level, depth - 1) or scope.make(INTEGER_MAKERS, level, depth - 1)
    if scope.chance(0.7) and (loaded := load(scope, level, scope.chance(0.2), lambda type_: type_.is_integer)):
        return loaded
    if scope.chance(0.6):
        return index(scope, level)
    type_ = scope.one_of(INT, INT, UINT, LONG)
    return Literal(scope.one_of(0, 1, 2, 3, 255, type_.low, type_.high, scope.random.randint(0, INT.high)), type_)


def two_integers(scope, level, depth):
    second_level = Level.GROUP if scope.chance(0.3) else level
    return integer(scope, level, depth), integer(scope, second_level, scope.random.randint(0, depth))


def binary(operation, *symbols):
    return lambda scope, level, depth: operation(scope.one_of(*symbols), *two_integers(scope, level, depth))


def integer_load(scope, level, depth):
    return load(scope, level, depth + 1, lambda type_: type_.is_integer)


def integer_choice(scope, level, depth):
    return values.choice(condition(scope, level, depth), *two_integers(scope, level, depth))


def integer_cast(scope, level, depth):
    return convert(integer(scope, level, depth), scope.one_of(*INTEGERS))


def integer_builtin(scope, level, depth):
    type_ = scope.one_of(UINT, UINT, ULONG)
    call = scope.one_of("popcount($0)", "clz($0)", "rotate($0, $1)", "mul_hi($0, $1)", "add_sat($0, $1)")
    operands = two_integers(scope, level, depth)[: call.count("$")]
    return Value(type_, call, *(convert(operand, type_) for operand in operands))


def truncated(scope, level, depth):
    type_ = scope.random.choice(scope.style.scalars)
    return Value(INT, "((int)$0)", limited(real(scope, type_, level, depth))) if type_.is_float else None


def component(scope, level, depth, of_floats=False):
    types = [type_ for type_ in scope.style.vectors if type_.is_float == of_floats]
    if not types:
        return None
    whole = vector(scope, scope.random.choice(types), level, depth)
    template = f"($0).s{scope.random.randrange(whole.type.width):x}"
    return Value(whole.type.wide(1), template, whole, bounds=(whole.low, whole.high))


def condition(scope, level, depth=1):
    if extra := scope.make_extra(scope.style.conditions, level, depth):
        return extra
    kind = scope.random.random()
    if kind < 0.2 and depth > 0:
        operands = [condition(scope, level, depth - 1) for _ in range(2)]
        return values.truth(scope.one_of("($0 && $1)", "($0 || $1)", "($0 & !$1)", "($0 != $1)"), *operands)
    if kind < 0.55:
        return indices.comparison(scope, index(scope, level), index(scope, level) if scope.chance(0.2) else None)
    if kind < 0.8:
        return values.truth(f"(($0 & {scope.one_of(1, 1, 2, 3, 7, 31)}) {scope.one_of('==', '!=')} 0)",
                            integer(scope, level, depth))  # fmt: skip
    type_ = scope.random.choice(scope.style.scalars)
    if type_.is_float:
        return values.truth("($0 < $1)", real(scope, type_, level, depth), real(scope, type_, level, 0))
    return indices.comparison(scope, *two_integers(scope, level, depth))


INTEGER_MAKERS = {
    binary(values.arithmetic, "+", "+", "-", "*"): 8,
    binary(values.bitwise, "^", "^", "&", "|"): 4,
    binary(values.shift, "<<", ">>"): 2,
    binary(values.division, "/", "%"): 2,
    binary(values.extreme, "min", "max"): 1,
    integer_load: 3,
    integer_choice: 2,
    integer_cast: 2,
    integer_builtin: 1,
    truncated: 2,
    component: 3,
    condition: 1,
}

# Floats. The operations here are exactly rounded, so results agree to the bit. Bounds are powers of two.


def magnitude(value):
    return 1 << (max(-value.low, value.high, 1) - 1).bit_length()


def real_operation(scope, a, b):
    largest = HALF.high if a.type == HALF else 1 << 40
    a, b = (limited(value) if magnitude(value) > largest else value for value in (a, b))
    symbol = scope.one_of("+", "-", "*")
    bound = magnitude(a) * magnitude(b) if symbol == "*" else 2 * max(magnitude(a), magnitude(b))
    return Value(a.type, f"($0 {symbol} $1)", a, b, bounds=(-bound, bound))


def other_real(scope, type_, level, depth):
    source = scope.random.choice(scope.style.scalars)
    if not source.is_float or source == type_:
        return None
    value = limited(real(scope, source, level, depth))
    if type_ == HALF:
        value = Value(source, "clamp($0, $1, $2)", value, Literal(HALF.low, source), Literal(HALF.high, source),
                      bounds=(HALF.low, HALF.high))  # fmt: skip
    return Value(type_, f"(({type_})$0)", value, bounds=(value.low, value.high))


def real(scope, type_, level, depth):
    if depth > 0 and (extra := scope.make_extra(scope.style.reals, type_, level, depth - 1)):
        return extra
    if depth <= 0:
        if scope.chance(0.8) and (loaded := load(scope, level, 0, lambda other: other == type_)):
            return loaded
        whole = convert(integer(scope, level, 0), CHAR if type_ == HALF else SHORT)
        return Value(type_, f"(({type_})$0 * ({type_})0.25f)", whole)
    kind = scope.random.randrange(7)
    if kind == 3 and (converted := other_real(scope, type_, level, depth - 1)):
        return converted
    if kind == 0 and type_ == FLOAT and (part := component(scope, level, depth - 1, of_floats=True)):
        return part
    a = real(scope, type_, level, depth - 1)
    if kind == 1:
        call = scope.one_of("fabs($0)", "floor($0)", "(-$0)")
        return Value(type_, call, a, bounds=(-magnitude(a), magnitude(a)))
    b = real(scope, type_, level, scope.random.randrange(depth))
    return values.choice(condition(scope, level, depth - 1), a, b) if kind == 2 else real_operation(scope, a, b)


# Vectors, of floats or of unsigned integers


def vector_leaf(scope, type_, level):
    loaded = load(scope, level, 0, lambda other: other.width == type_.width) if scope.chance(0.8) else None
    if loaded and loaded.type == type_:
        return loaded
    if loaded:
        return Value(type_, f"convert_{type_}(convert_{SHORT.wide(type_.width)}(convert_int{type_.width}($0)))", loaded)
    count = type_.width if type_.width <= 4 and scope.chance(0.5) else 1
    parts = [expression(scope, type_.wide(1), level, 0) for _ in range(count)]
    return Value(type_, f"(({type_})({', '.join(f'${at}' for at in range(count))}))", *parts)


def vector(scope, type_, level, depth):
    if depth <= 0:
        return vector_leaf(scope, type_, level)
    if type_.is_float and (extra := scope.make_extra(scope.style.reals, type_, level, depth - 1)):
        return extra
    a, kind = vector(scope, type_, level, depth - 1), scope.random.randrange(6)
    if kind == 0:
        order = "".join(f"{scope.random.randrange(type_.width):x}" for _ in range(type_.width))
        return Value(type_, f"($0).s{order}", a, bounds=(a.low, a.high))
    b = vector(scope, type_, level, scope.random.randrange(depth))
    if kind == 1:
        return values.choice(condition(scope, level, 0), a, b)
    if kind == 2:
        return Value(type_, "($0 < $1 ? $1 : $0)", a, b, bounds=(min(a.low, b.low), max(a.high, b.high)))
    if type_.is_float:
        return real_operation(scope, a, b)
    template = scope.one_of(*(f"($0 {symbol} $1)" for symbol in ("+", "+", "-", "*", "^", "&", ">>", "<<")),
                            "min($0, $1)", f"($0 / ($1 | ({type_})1))")  # fmt: skip
    return Value(type_, template, a, b)


def aggregate(scope, type_, level, depth):
    if scope.chance(0.7) and (loaded := load(scope, level, depth, lambda other: other == type_)):
        return loaded
    parts, slots = [], []
    for _, member, length in initialized_members(type_):
        inner = ", ".join(f"${len(parts) + at}" for at in range(length or 1))
        slots.append(f"{{{inner}}}" if length else inner)
        parts += [expression(scope, member, level, 0) for _ in range(length or 1)]
    return Value(type_, f"(({type_}){{{', '.join(slots)}}})", *parts)
