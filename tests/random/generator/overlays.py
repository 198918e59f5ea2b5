"""Bytes that belong to one work-item, and that it reaches through pointers of several types."""

from .expressions import expression
from .indices import index
from .scope import View
from .storage import own_place
from .text import declaration, lines, statement
from .types import INTEGERS, UCHAR, UINT, ULONG
from .values import Level, Literal, Value, convert


def add_region(storage, size, spaces):
    """Returns the address space of `size` bytes, and the name of a pointer to them."""
    scope, item = storage.scope, storage.ids.item
    space = scope.random.choice([space for space in spaces if space != "local" or "groups" in scope.abilities])
    type_, name = scope.one_of(UCHAR, UINT, UINT, ULONG), scope.name("own")
    length, pointer = size // type_.size, f"{space} {type_} *const {name}"
    if space == "global":
        buffer = storage.add_buffer("raw", type_, (item.high + 1) * length)
        storage.declarations.append(
            declaration(name, f"{pointer} = {buffer.name} + {own_place(scope, item)} * {length};")
        )
        return space, name
    head = f"{type_} {name}[{length}] __attribute__((aligned(8)));"
    if space == "local":
        head = f"local ulong {name}_all[{scope.style.launch.group_size * size // 8}];\n"
        head += f"{pointer} = (local {type_} *){name}_all + lid * {length};"
    value = expression(scope.adding(ids=[Value(UINT, "i", bounds=(0, length - 1))]), type_, depth=1)
    storage.declarations.append(
        declaration(name, f"{head}\nfor (uint i = 0; i < {length}; i++) {name}[i] = $0;", value)
    )
    storage.variables.append(View(f"{name}[$0]", type_, (length,)))
    return space, name


class Run:
    """Loads and stores at fixed places close together, which the compiler may group and reorder."""

    def __init__(self, scope, views):
        self.scope, self.views = scope, views
        self.written, self.read = scope.random.sample(views, 2)
        self.window = max(self.written.type.size, self.read.type.size) * scope.one_of(3, 4, 8)
        self.stored = []  # the first byte of each store

    def place(self, usual, bytes_):
        """The element that holds one of the bytes. Mostly of the usual type, as a group has only one size."""
        view = usual if self.scope.chance(0.85) else self.scope.random.choice(self.views)
        unit = view.type.size if view.contiguous else 1
        at = self.scope.random.choice(bytes_) // unit % view.lengths[0]
        return view, at, at * unit

    def load(self):
        is_fresh = not self.stored or self.scope.chance(0.5)
        view, at, _ = self.place(self.read, range(self.window) if is_fresh else self.stored)
        return Value(view.type, view.template, Literal(at), level=Level.ITEM)

    def step(self):
        scope = self.scope
        if scope.chance(0.4):
            return statement("trace = trace * 5 + (uint)$0;", self.load())
        value = self.load() if scope.chance(0.4) else index(scope, depth=0)
        size = self.written.type.size
        fresh = [byte for byte in range(self.window) if byte - byte % size not in self.stored]
        view, at, byte = self.place(self.written, fresh or self.stored)
        self.stored.append(byte)
        return statement(f"{view.template} = $1;", Literal(at), convert(value, view.type))


def add_overlay(storage, views):
    style = storage.scope.style

    def shuffle(scope):
        if not scope.in_kernel:
            return None
        run = Run(scope, [view for view in views if view.type.is_integer])
        return lines(*(run.step() for _ in range(scope.random.randint(3, 9))))

    storage.add_views(views)
    style.favour(style.simple, {shuffle: 8})
    storage.openings.append(shuffle)


def install(storage):
    scope = storage.scope
    size = scope.one_of(16, 24, 32, 32, 64)
    space, name = add_region(storage, size, ("global", "global", "global", "local", "private"))
    types = [scope.one_of(type_, type_.unsigned) for type_ in scope.random.sample(INTEGERS[::2], scope.one_of(2, 2, 3))]
    views = [View(f"(({space} {type_} *){name})[$0]", type_, (size // type_.size,), space=space, contiguous=True)
             for type_ in types]  # fmt: skip
    add_overlay(storage, views)


def misaligned(space, base, type_, size, **traits):
    """Its index counts bytes."""
    return View(f"(*({space} {type_} *)(({space} uchar *){base} + $0))", type_, (size - type_.size + 1,), **traits)


def install_misaligned(storage):
    scope = storage.scope
    vectors = [type_ for type_ in scope.style.vectors if not type_.is_float and type_.width != 3 and type_.size <= 32]
    types = scope.random.sample(INTEGERS[2:], 2) + vectors
    size = max(scope.one_of(16, 24, 40), *(type_.size + 8 for type_ in vectors), 0) + 7 & -8
    space, name = add_region(storage, size, ("global", "local", "private"))
    add_overlay(storage, [misaligned(space, name, type_, size) for type_ in types])
    if scope.chance(0.5):
        space, name = "global", storage.add_buffer("in", UINT, 100).name
    else:
        space, name = "constant", f"table{scope.style.seed}_{scope.name('')}"
        words = ", ".join(str(scope.random.getrandbits(31)) for _ in range(100))
        storage.outer.append(declaration(name, f"constant uint {name}[] = {{{words}}};"))
    storage.add_views([misaligned(space, name, scope.random.choice(types), 400, level=Level.GROUP, writable=False)])
