"""Declares a kernel's memory. A work-item writes only its own part of a buffer, so there are no races."""

import math

from . import effects
from .expressions import expression
from .indices import index
from .scope import Argument, Buffer, Pointer, Tile, View
from .text import Text, declaration, lines, statement
from .types import BLEND, INT, RECORD, UCHAR, UINT, initialized_members
from .values import Level, Value, convert

COUNTERS_OF_A_KIND = 9
TRACE = "uint trace = 0;\n"  # opens every function that has statements
BITS_OF = {16: "ushort", 32: "uint", 64: "ulong"}


def element_type(scope, aggregates=(RECORD, BLEND)):
    if scope.chance(0.12):
        return scope.random.choice(aggregates)
    return scope.random.choice(scope.style.scalars + scope.style.vectors * 3)


def buffer_views(scope, buffer, at, length, **traits):
    """`at` is the text of an index. A vector of three is only ever packed."""
    if buffer.type.width == 3 or (buffer.type.width > 1 and scope.chance(0.2)):
        pointer, width = f"(global {buffer.type.base} *){buffer.name}", buffer.type.width
        store = f"vstore{width}($1, {at}, {pointer})"
        traits["contiguous"] = False
        return [View(f"vload{width}({at}, {pointer})", buffer.type, (length,), store=store, **traits)]
    return list(View(f"{buffer.name}[{at}]", buffer.type, (length,), space="global", **traits).members())


def own_place(scope, item):
    """A number that no other work-item has, and no higher than the highest item."""
    count = item.high + 1
    factor = next(number for number in range(scope.one_of(2, 7, 33), count + 40) if math.gcd(number, count) == 1)
    swapped = "(item ^ 1)" if count % 2 == 0 else "item"
    rotated = f"((item + {scope.random.randrange(count)}) % {scope.uniform(count)})"
    return scope.one_of(*["item"] * 10, f"({count - 1} - item)", f"(item * {factor} % {count})", swapped, rotated)


class Storage:
    """Each method declares something and adds it to `scope`."""

    def __init__(self, scope, ids=None):
        self.scope, self.ids = scope, ids
        self.arguments, self.outer, self.declarations, self.variables = [], [], [], []
        self.openings = []  # makers of the statements that come first

    def add_buffer(self, prefix, type_, length=1, kind=None):
        self.arguments.append(Buffer(self.scope.name(prefix), type_, length, kind))
        return self.arguments[-1]

    def add_argument(self, prefix, type_, kind, *numbers):
        self.arguments.append(Argument(self.scope.name(prefix), type_, kind, numbers))
        return self.arguments[-1].name

    def add_views(self, views):
        self.scope = self.scope.adding(views=views)

    def add_input(self, type_=None):
        buffer = self.add_buffer("in", type_ or element_type(self.scope))
        views = buffer_views(self.scope, buffer, "$0", buffer, level=Level.GROUP, writable=False, contiguous=True)
        self.scope = self.scope.adding(views=views)

    def add_output(self, type_=None, slots=None):
        scope, count = self.scope, self.ids.item.high + 1
        type_, slots = type_ or element_type(scope), slots or scope.one_of(1, 1, 2, 3, 4, 5)
        place, interleaved = own_place(scope, self.ids.item), scope.chance(0.65)
        at = f"{place} * {scope.uniform(slots)} + $0" if interleaved else f"$0 * {scope.uniform(count)} + {place}"
        buffer = self.add_buffer("out", type_, count * slots)
        names = [buffer.name]
        if scope.chance(0.25):
            names.append(self.add_argument("same", buffer.parameter().removesuffix(buffer.name), "alias", buffer))
        for name in names:
            self.add_views(buffer_views(scope, Buffer(name, type_), at, slots, contiguous=interleaved))

    def add_table(self):
        scope = self.scope
        name, length = f"table{scope.style.seed}_{scope.name('')}", scope.one_of(2, 4, 7, 16, 40)
        numbers = ", ".join(str(scope.random.randint(-99, 99)) for _ in range(length))
        self.outer.append(declaration(name, f"constant int {name}[] = {{{numbers}}};"))
        self.scope = scope.adding(views=[View(f"{name}[$0]", INT, (length,), Level.GROUP, writable=False)])

    def add_counters(self, kinds):
        """The first element is the witness of all counters."""
        scope = self.scope
        self.arguments.append(Buffer("counters", UINT, 1 + 2 * COUNTERS_OF_A_KIND))
        for first in range(1, 1 + kinds * COUNTERS_OF_A_KIND, COUNTERS_OF_A_KIND):
            type_, operation = scope.one_of(INT, UINT), scope.one_of("add", "add", *effects.RESULTS)
            counter = effects.Counter(f"((global {type_} *)counters)[{first} + $0]", type_, COUNTERS_OF_A_KIND,
                                      operation, scope.one_of(None, "counters[0]"))  # fmt: skip
            self.scope = self.scope.adding(counters=[counter])

    def add_tile(self, launch):
        scope, size = self.scope, launch.group_size
        type_, kind = scope.one_of(UINT, element_type(scope, [RECORD])), scope.random.randrange(5)
        type_ = UINT if type_.width == 3 else type_
        if kind == 0:
            name = self.add_buffer("tiles", type_, size * math.prod(launch.groups)).name
            self.scope = scope.adding(tiles=[Tile(f"{name}[group * {size} + $0]", type_, "global")])
            return
        name = scope.name("tile")
        if kind == 1:
            self.arguments.append(Buffer(name, type_, size, "local"))
        head = "" if kind == 1 else f"local {type_} {name}[{size}];\n"
        steps = "i = get_local_linear_id(); i < $1; i += get_local_size(0) * get_local_size(1) * get_local_size(2)"
        first = f"{name}[lid] = $0;" if launch.is_uniform else f"for (uint {steps}) {name}[i] = $0;"
        value = expression(scope, type_, Level.GROUP, 0)
        self.declarations.append(declaration(name, f"{head}{first}\nbarrier(CLK_LOCAL_MEM_FENCE);", value, size))
        self.scope = scope.adding(tiles=[Tile(f"{name}[$0]", type_, "local")])

    def add_variable(self, type_=None):
        scope, name = self.scope, self.scope.name("v")
        level = Level.GROUP if not type_ and scope.chance(0.15) else Level.ITEM
        type_ = type_ or (scope.random.choice(scope.style.scalars) if level == Level.GROUP else element_type(scope))
        if type_.is_integer and scope.chance(0.4):
            value = convert(index(scope, level), type_)
        else:
            value = expression(scope, type_, scope.one_of(Level.GROUP, level, level))
        self.declarations.append(declaration(name, f"{type_} {name} = $0;", value))
        self.add_private(View(name, type_, level=level, space="private"), weight=2)

    def add_array(self):
        scope, name, type_ = self.scope, self.scope.name("a"), element_type(self.scope)
        length = scope.one_of(2, 3, 4, 4, 5, 8, 16, 33) if type_.is_scalar else scope.one_of(2, 3)
        value = expression(scope.adding(ids=[Value(INT, "i", bounds=(0, length - 1))]), type_, depth=1)
        template = f"{type_} {name}[{length}];\nfor (int i = 0; i < {length}; i++) {name}[i] = $0;"
        self.declarations.append(declaration(name, template, value))
        self.add_private(View(f"{name}[$0]", type_, (length,), space="private", contiguous=True))
        if type_.is_integer and scope.chance(0.3):
            as_bytes = View(f"((private uchar *){name})[$0]", UCHAR, (length * type_.size,), contiguous=True)
            self.scope = self.scope.adding(views=[as_bytes])

    def add_private(self, view, weight=1):
        self.variables.append(view)
        self.scope = self.scope.adding(views=list(view.members()) * weight)

    def random_pointer(self, template, lengths=(), preferred_space=None):
        """A kind of pointer for which the scope has a target."""
        scope = self.scope
        views = [view for view in scope.views if view.space and (view.level == Level.ITEM or not view.writable)]
        view = scope.random.choice([view for view in views if view.space == preferred_space] or views)
        last = view.lengths[-1] if view.contiguous else 1
        room = scope.random.randint(1, 4 if isinstance(last, Buffer) else min(last, 4))
        space = "" if "generic" in scope.abilities and scope.chance(0.25) else view.space
        return Pointer(template, lengths, view.type, space, room, view.writable)

    def add_pointer(self):
        scope, name = self.scope, self.scope.name("p")
        in_array = scope.chance(0.2)
        pointer = self.random_pointer(f"{name}[$0]", (2,)) if in_array else self.random_pointer(name)
        start = [effects.pointer_value(scope, pointer) for _ in range(1 + in_array)]
        declarator = f"{name}[2] = {{$0, $1}}" if in_array else f"{name} = $0"
        self.declarations.append(declaration(name, f"{pointer_type(pointer)}{declarator};", *start))
        self.scope = scope.adding(pointers=[pointer], views=list(pointee(pointer).members()))

    def checksum(self):
        """Folds every variable into `sum`."""
        return lines(*(fold(part) for view in self.variables for part in defined_parts(view)))


def pointer_type(pointer):
    return f"{pointer.space} {'' if pointer.writable else 'const '}{pointer.type} *"


def pointee(pointer):
    template = f"{pointer.template}[${len(pointer.lengths)}]"
    return View(template, pointer.type, (*pointer.lengths, pointer.room), writable=pointer.writable)


def defined_parts(view):
    members = list(view.members())
    return members[1 : 1 + len(initialized_members(view.type))] or members


def fold(view):
    loops = "".join(f"for (int i{at} = 0; i{at} < {length}; i{at}++) " for at, length in enumerate(view.lengths))
    element = str(Text(view.template, "i0", "i1"))
    parts = [f"{element}.s{at:x}" for at in range(view.type.width)] if view.type.width > 1 else [element]
    if view.type.is_float:
        parts = [f"as_{BITS_OF[view.type.bits]}({part})" for part in parts]
    if view.type.bits == 64:
        parts = [f"(uint)({part} ^ {part} >> 32)" for part in parts]
    terms = " + ".join(f"{2 * at + 1}u * {part}" for at, part in enumerate(parts))
    return statement(f"{loops}sum = sum * 31 + {terms};")
