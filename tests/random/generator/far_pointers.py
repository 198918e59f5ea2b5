"""System memory in islands that lie gigabytes apart, and are all reached from one pointer."""

from . import effects
from .expressions import expression, subscripts
from .functions import as_function
from .scope import View
from .storage import own_place
from .text import declaration, statement
from .types import INTEGERS, LONG
from .values import Level, Value

GAPS = (1 << 32, (1 << 32) + 4096, (1 << 32) + (1 << 20), 5 << 30, (1 << 31) + 1024, 1 << 35)  # bytes
GRAIN = 1024  # divides them, so that an int can hold the quotient
# The runner's enum passing.
AS_POINTER, IN_BUFFER, IN_PARCEL = range(3)


def declare_pointer(storage, type_, *numbers):
    """Adds the argument, and a variable that holds the pointer."""
    passing, name = storage.scope.one_of(AS_POINTER, IN_BUFFER, IN_BUFFER, IN_PARCEL), storage.scope.name("far")
    kind, opened = {
        AS_POINTER: (f"global {type_} *", "{}"),
        IN_BUFFER: (storage.scope.one_of(f"global {type_} *global *", "global ulong *"), "{}[0]"),
        IN_PARCEL: ("parcel", "OPEN({})"),
    }[passing]
    value = opened.format(storage.add_argument("islands", kind, "islands", *numbers, passing))
    storage.declarations.append(declaration(name, f"global {type_} *const {name} = (global {type_} *){value};"))
    return name


def install(storage):
    scope, item = storage.scope, storage.ids.item
    type_, slots, gap = scope.random.choice(INTEGERS), scope.one_of(1, 1, 2, 4), scope.one_of(*GAPS)
    count = scope.one_of(2, 3)
    origin = scope.one_of(0, 0, count - 1)
    name = declare_pointer(storage, type_, (item.high + 1) * slots * type_.size, count, gap, origin)
    stride = f"({scope.uniform(gap // GRAIN)} * {GRAIN // type_.size}l)"
    at = f"((long)$0 - {origin}) * {stride} + (long)({own_place(scope, item)} * {slots} + $1)"
    view = View(f"{name}[{at}]", type_, (count, slots), space="global", contiguous=True)
    storage.add_views([view] * 2)

    pointer, index = f"global {type_} *", scope.one_of("long", "size_t")
    get = as_function(storage, type_, f"{pointer}p, {index} i", "return p[i];\n")
    add = as_function(storage, "void", f"{pointer}p, {index} i, {type_} more", "p[i] += more;\n")
    first = as_function(storage, type_, f"{pointer}p", "return *p;\n")
    apart = as_function(storage, "long", f"{pointer}p, {pointer}q", scope.one_of("return p - q;\n", "return p < q;\n"))

    def far_call(scope):
        if not scope.in_kernel:
            return None
        place = subscripts(scope, view.lengths)
        if scope.chance(0.3):
            return statement(f"{add}({name}, {at}, $2);", *place, expression(scope, type_))
        call = scope.one_of(f"{get}({name}, {at})", f"{first}(&{view.template})",
                            f"({apart}(&{view.template}, {name}) * 0x9e3779b97f4a7c15ul >> 32)")  # fmt: skip
        return effects.add_somewhere(scope.at(Level.ITEM), Value(LONG, f"(long){call}", *place, level=Level.ITEM))

    scope.style.favour(scope.style.simple, {far_call: 4})
    storage.openings += [far_call] * 2
