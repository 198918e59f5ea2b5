"""Statements that change memory and hold no other statements."""

from dataclasses import dataclass

from .expressions import condition, expression, subscript, subscripts
from .indices import fitted, index
from .scope import Buffer
from .text import Text, lines, statement
from .types import FLOAT, INT, LONG, UINT, Type
from .values import Level, Literal, Value, arithmetic, convert


def targets(scope, accepts=lambda view: True):
    return [view for view in scope.views if view.writable and view.level >= scope.level and accepts(view)]


def assign(scope, view, value):
    at = subscripts(scope, view.lengths, view.level)
    return statement((view.store or f"{view.template} = ${len(at)}") + ";", *at, value)


def assign_somewhere(scope, value, level=Level.ITEM):
    """Stores an integer that varies at `level`."""
    view = scope.random.choice(targets(scope, lambda view: view.type.is_integer and view.level >= level))
    return assign(scope, view, convert(value, view.type))


def add_somewhere(scope, value):
    """Mixes an integer that differs among work-items into what a place holds. Nothing overwrites `trace`."""
    if scope.chance(0.75):
        return statement("trace = trace * 5 + (uint)$0;", value)
    view = scope.random.choice(targets(scope, lambda view: view.type.is_integer and view.level == Level.ITEM))
    at = subscripts(scope, view.lengths, depth=0)
    return statement(f"{view.template} += (uint)${len(at)};", *at, value)


def overwrite(scope, view):
    return assign(scope, view, expression(scope, view.type, depth=1))


def keeping_result(scope, result):
    """Evaluates a call that has side effects before anything else, and stores what it returns."""
    kept = Value(result.type, "kept", level=result.level)
    use = assign_somewhere(scope, kept, result.level)
    return statement(f"{{\nconst {result.type} kept = $0;\n$1}}", result, use)


def assignment(scope):
    views = targets(scope)
    view = scope.random.choice(views[-2:] if scope.chance(0.25) else views)
    level = Level.GROUP if scope.chance(0.2) else view.level
    return assign(scope, view, expression(scope, view.type, level))


def accumulation(scope):
    """Keeps what was there before, so that no earlier fault is forgotten. A uniform step keeps a stride."""
    view = scope.random.choice(targets(scope, lambda view: view.type.is_integer))
    at = subscripts(scope, view.lengths, view.level)
    step = scope.uniform(scope.one_of(1, 2, -1, 16)) if scope.chance(0.4) else expression(scope, view.type, view.level)
    total = arithmetic("+", Value(view.type, view.template, *at), step)
    return statement(f"{view.template} = ${len(at)};", *at, convert(total, view.type))


def index_probe(scope):
    """Lets every bit of an index show, also those that widening adds. As a subscript it would lose most.

    A plain shift would not do: the vectorizer tests that for a carry, which hides a missing test for a wrap.
    """
    wide = convert(index(scope, depth=scope.one_of(1, 1, 2, 3)), LONG)
    view = scope.random.choice(targets(scope, lambda view: view.type in (INT, UINT) and view.level == Level.ITEM))
    at = subscripts(scope, view.lengths)
    return statement(f"{view.template} ^= ${len(at)} * 0x9e3779b97f4a7c15ul >> 32;", *at, wide)


def component_store(scope):
    views = targets(scope, lambda view: view.type.width > 1 and not view.store)
    if not views:
        return None
    view = scope.random.choice(views)
    at, part = subscripts(scope, view.lengths), scope.random.randrange(view.type.width)
    return statement(f"{view.template}.s{part:x} = ${len(at)};", *at, expression(scope, view.type.wide(1)))


def interleaved_stores(scope):
    """Some or all of a few neighbouring elements, in any order."""
    views = targets(scope, lambda view: view.space == "global" and len(view.lengths) == 1 and view.lengths[0] > 1)
    if not views:
        return None
    view = scope.random.choice(views)
    (length,) = view.lengths
    slots = scope.random.sample(range(length), min(4, length - scope.one_of(0, 0, 1)))
    return lines(*(statement(f"{view.template} = $1;", Literal(at), expression(scope, view.type, depth=1))
                   for at in slots))  # fmt: skip


def interleaved_loads(scope):
    """The buffer ends with the last element that is read, even if the group has more."""
    views = [view for view in scope.views if view.type.is_integer and list(map(type, view.lengths)) == [Buffer]]
    if not views:
        return None
    view, stride = scope.random.choice(views), scope.one_of(1, 2, 2, 3, 3, 4, 4, 5, 8)
    (buffer,), first = view.lengths, index(scope, depth=scope.one_of(0, 0, 1))
    first = fitted(scope, first, min(first.high - first.low + 1, 4096))
    total = Literal(0, UINT)
    for at in scope.random.sample(range(max(stride, 3)), scope.one_of(2, 2, 3)):
        element = arithmetic("+", arithmetic("*", first, Literal(stride)), Literal(at))
        buffer.length = max(buffer.length, element.high + 1)
        total = arithmetic("+", arithmetic("*", total, Literal(3)), Value(view.type, view.template, element))
    return assign_somewhere(scope, total)


# Pointers


def address(scope, type_, space, room, writable):
    """A pointer with `room` elements ahead of it, or None. Any space fits the generic one, which has no name."""

    def fits(view):
        if view.type != type_ or not view.space or space not in (view.space, "") or view.level < writable * Level.ITEM:
            return False
        last = view.lengths[-1] if view.contiguous else 1
        return view.writable >= writable and (isinstance(last, Buffer) or last >= room)

    views = [view for view in scope.views if fits(view) and not view.fleeting]
    if not views:
        return None
    view = scope.random.choice(views)
    at = subscripts(scope, view.lengths[:-1])
    at += [subscript(scope, last, Level.ITEM, 1, room) for last in view.lengths[-1:]]
    return Text(f"({space} {'' if writable else 'const '}{type_} *)&{view.template}", *at)


def pointer_value(scope, pointer):
    first, second = (address(scope, pointer.type, pointer.space, pointer.room, pointer.writable) for _ in range(2))
    if first and scope.chance(0.1):
        return Text(f"({pointer.space} {pointer.type} *)((ulong)$0 ^ $1)", first, scope.uniform(0))
    return Text("$0 ? $1 : $2", condition(scope, Level.ITEM), first, second) if first and scope.chance(0.4) else first


def redirection(scope):
    if not scope.pointers:
        return None
    pointer = scope.random.choice(scope.pointers)
    at = subscripts(scope, pointer.lengths)
    return statement(f"{pointer.template} = ${len(at)};", *at, pointer_value(scope, pointer))


def block_copy(scope):
    """Any number of bytes, between arrays that may overlap."""
    views = targets(scope, lambda view: view.type.is_integer and view.contiguous and view.level == Level.ITEM)
    if not views:
        return None
    pair = [scope.random.choice(views) for _ in range(2)]
    size = scope.random.randint(1, min(40, *(view.type.size * view.lengths[-1] for view in pair)))
    ends = []
    for view in pair:
        at = subscripts(scope, view.lengths[:-1])
        last = subscript(scope, view.lengths[-1], Level.ITEM, 1, -(-size // view.type.size))
        ends.append(Text(f"&{view.template}", *at, last))
    count = fitted(scope, index(scope), size + 1) if scope.chance(0.2) else Literal(size)
    if scope.chance(0.25):
        return statement("__builtin_memset($0, $1, $2);", ends[0], expression(scope, INT), count)
    return statement("__builtin_memmove($0, $1, $2);", *ends, count)


def call(scope):
    if not scope.functions or scope.repeats > 8:
        return None
    name, pointer = scope.random.choice(scope.functions)
    target = pointer_value(scope, pointer)
    if not target:
        return None
    arguments = [expression(scope, UINT, scope.one_of(Level.GROUP, Level.ITEM)), convert(index(scope), INT)]
    return keeping_result(scope, Value(UINT, f"{name}($0, $1, $2)", target, *arguments, level=Level.ITEM))


# Atomics

RESULTS = {"add": "(uint)$0 + (uint)$1", "sub": "(uint)$0 - (uint)$1", "and": "$0 & $1", "or": "$0 | $1",
           "xor": "$0 ^ $1", "min": "min($0, $1)", "max": "max($0, $1)"}  # fmt: skip


@dataclass(frozen=True)
class Counter:
    """Shared integers that only one kind of atomic touches, so that their last values do not depend on the order."""

    template: str
    type: Type
    length: int
    operation: str
    # Where every operation adds new * new - old * old. The sum telescopes if each got a value that the counter held.
    witness: str | None


def atomic(scope):
    if not scope.counters:
        return None
    counter = scope.random.choice(scope.counters[-1:] if scope.chance(0.5) else scope.counters)
    type_, (at_level, level) = counter.type, scope.random.choices((Level.GROUP, Level.ITEM), k=2)
    at, operand = subscript(scope, counter.length, at_level, 1), expression(scope, type_, level)
    text = f"atomic_{counter.operation}(&{counter.template}, $1)"
    if counter.operation in ("add", "sub") and scope.chance(0.4):
        operand, text = (
            Literal(1, type_),
            f"atomic_{'inc' if counter.operation == 'add' else 'dec'}(&{counter.template})",
        )
    if not counter.witness:
        return statement(text + ";", at, operand)
    after = RESULTS[counter.operation].replace("$0", "old")
    return statement(f"{{\n{type_} old = {text};\nuint before = old, after = {after};\n"
                     f"atomic_add(&{counter.witness}, after * after - before * before);\n}}", at, operand)  # fmt: skip


def install_float_sums(storage):
    """The sums stay whole numbers below 2^24, so their order does not matter."""
    sums = storage.add_buffer("sums", FLOAT, 4, "zeros")

    def add_float(scope):
        at, operand = subscript(scope, 4, scope.one_of(Level.GROUP, Level.ITEM), 1), expression(scope, UINT)
        call = f"atomic_fetch_{operation}((global atomic_float *){sums.name} + $0, (float)($1 & 15))"
        return statement(f"if ($2) {call};", at, operand, condition(scope, Level.ITEM))

    operation = storage.scope.one_of("add", "add", "sub", "max")
    storage.openings += [add_float] * 2


def atomic_on_own_memory(scope):
    views = targets(scope, lambda view: view.space in ("global", "local") and view.type in (INT, UINT))
    if not views:
        return None
    view = scope.random.choice(views)
    operation = scope.one_of("xchg", "cmpxchg", *RESULTS)
    place = Text(view.template, *subscripts(scope, view.lengths))
    operands = "$1, $2" if operation == "cmpxchg" else "$2"
    expected = Value(view.type, "($0 ^ $1)", place, condition(scope, Level.ITEM), level=Level.ITEM)
    template, operand = f"atomic_{operation}(&$0, {operands})", expression(scope, view.type)
    return keeping_result(scope, Value(view.type, template, place, expected, operand, level=Level.ITEM))


MAKERS = {assignment: 8, accumulation: 8, index_probe: 6, component_store: 2, interleaved_stores: 2,
          interleaved_loads: 2, redirection: 3, block_copy: 1, call: 3, atomic: 3,
          atomic_on_own_memory: 0.5}  # fmt: skip
