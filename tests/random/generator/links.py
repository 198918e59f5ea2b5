"""Pointers that come out of memory or a struct argument, and lead to memory that has another name too."""

from dataclasses import replace

from . import effects
from .scope import View
from .storage import own_place, pointee, pointer_type
from .text import declaration, lines
from .types import INTEGERS, ULONG
from .values import Level, Literal, Value


def add_linked_buffer(storage):
    """The host writes the pointers."""
    scope, item = storage.scope, storage.ids.item
    type_, slots, place = scope.random.choice(INTEGERS), scope.one_of(1, 1, 2, 4), own_place(scope, item)
    buffer, at = storage.add_buffer("out", type_, (item.high + 1) * slots), f"{place} * {slots} + $0"
    if scope.chance(0.4):
        other = f"((global {type_} *)OPEN({storage.add_argument('parcel', 'parcel', 'parcel', buffer)}))[{at}]"
    else:
        numbers = (item.high + 1) * ULONG.size, buffer, slots * type_.size
        kind = scope.one_of(f"global {type_} *global *", "global ulong *")
        table = storage.add_argument("links", kind, "links", *numbers)
        other = scope.one_of(f"((global {type_} *){table}[{place}])[$0]", f"((global {type_} *){table}[0])[{at}]")
    views = [View(text, type_, (slots,), space="global", contiguous=True) for text in (f"{buffer.name}[{at}]", other)]

    def alternate(scope):
        """Stores under either name, and loads under either."""
        if not scope.in_kernel:
            return None
        stores = [effects.overwrite(scope, view) for view in scope.random.sample(views, 2)]
        last = Value(type_, scope.random.choice(views).template, Literal(0), level=Level.ITEM)
        return lines(*stores, effects.add_somewhere(scope, last))

    storage.add_views(views)
    scope.style.favour(scope.style.simple, {alternate: 4})
    storage.openings.append(alternate)


def add_shelf(storage):
    """The kernel writes the pointers, which may be of any address space, to global memory."""
    scope = storage.scope
    shelf, name = storage.add_buffer("shelf", ULONG, 2 * (storage.ids.item.high + 1), "scratch"), scope.name("p")
    pointer = replace(storage.random_pointer(""), template=f"{name}[$0]", lengths=(2,))
    kind = f"{pointer_type(pointer)}global *"
    template = f"{kind}const {name} = ({kind}){shelf.name} + 2 * item;\n{name}[0] = $0;\n{name}[1] = $1;"
    storage.declarations.append(declaration(name, template, *(effects.pointer_value(scope, pointer) for _ in range(2))))
    storage.scope = scope.adding(pointers=[pointer], views=list(pointee(pointer).members()) * 2)


def install(storage):
    for add in storage.scope.one_of([add_linked_buffer], [add_shelf], [add_linked_buffer, add_shelf]):
        add(storage)
