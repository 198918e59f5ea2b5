"""The ways through memory for which the compiler has special forms: planes, rows of a matrix, chains and copies."""

from . import effects, values
from .control import block, loop_scope
from .expressions import expression, integer, subscript
from .indices import comparison, fitted, index
from .scope import Buffer, View
from .text import Text, lines, statement
from .types import FLOAT, INT, UCHAR, UINT, ULONG, USHORT
from .values import Level, Literal, Value, arithmetic, convert

MOST_ELEMENTS = 1 << 16

# Planes. The rows of a pack share what depends only on the column, though their masks differ.


def install_rows(storage):
    style, axes = storage.scope.style, storage.ids.coordinates
    if len(axes) < 2:
        return

    def along(scope, axis):
        return scope.but(ids=(axis,), views=tuple(view for view in scope.views if view.level == Level.GROUP))

    def slanted(scope, level, _=0):
        if level < Level.ITEM or not scope.in_kernel:
            return None
        a, b = (index(along(scope, axis), depth=scope.one_of(0, 0, 1)) for axis in axes[:2])
        mixed = arithmetic(scope.one_of("+", "-", "*"), a, b) if scope.chance(0.7) else values.bitwise("^", a, b)
        pattern = values.truth(f"(($0 & {scope.one_of(1, 1, 2, 3, 5)}) != 0)", mixed)
        return scope.one_of(pattern, pattern, comparison(scope, a, b), comparison(scope, mixed), comparison(scope, b))

    def of_one_axis(scope, level, depth):
        if level < Level.ITEM or not scope.in_kernel:
            return None
        return scope.one_of(integer, *style.probes * 3)(along(scope, scope.one_of(axes[0], *axes)), level, depth)

    def masked_by_row(scope, size=0):
        if not scope.in_kernel:
            return None
        inner = scope.at(Level.ITEM)
        shared = effects.add_somewhere(inner, of_one_axis(inner, Level.ITEM, scope.one_of(0, 1, 2)))
        return statement("if ($0) {\n$1$2}", slanted(scope, Level.ITEM), shared, block(inner, size))

    style.conditions[slanted] = 0.3
    style.integers[of_one_axis] = 0.1
    style.favour(style.compounds, {masked_by_row: 10})
    storage.openings.append(masked_by_row)


# Rows of a matrix


def inputs(scope):
    return [view for view in scope.views if view.type.is_integer and list(map(type, view.lengths)) == [Buffer]]


def gathering(scope, header, counter, trips, size, step, *limits):
    """A loop in which `step` adds to `total`. Only one without other statements is a single block."""
    rest = block(loop_scope(scope, Level.ITEM, trips, counter), size if scope.repeats * trips <= 40 else 0)
    result = effects.add_somewhere(scope, Value(UINT, "total", level=Level.ITEM))
    return statement(f"{{\nuint total = 0;\nfor ({header}) {{\n$2{{\n$3}}\n}}\n$4}}", *limits, step, rest, result)


def install_walks(storage):
    scope, item = storage.scope, storage.ids.item
    length = min(scope.one_of(4, 7, 8, 12, 16, 19, 32), max(MOST_ELEMENTS // (item.high + 1), 2))
    type_ = scope.one_of(UINT, *(type_ for type_ in scope.style.scalars if type_.is_integer))
    source, target = (storage.add_buffer(prefix, type_, (item.high + 1) * length).name for prefix in ("in", "out"))
    storage.add_input(UINT)

    def walk(scope, size=0):
        """Each work-item goes along its own row."""
        if not scope.in_kernel or scope.repeats > 9:
            return None
        counter = Value(scope.one_of(INT, INT, UINT, ULONG), scope.name("j"), bounds=(0, length - 1), level=Level.ITEM)
        width, backwards = scope.uniform(length), scope.chance(0.15)
        at = f"item * {width} + {f'{length - 1} - ' * backwards}{counter}"
        steps = [f"total = total * 3 + {scope.one_of(source, source, target)}[{at}];"]
        steps += scope.one_of([], [f"{target}[{at}] = total;"], [f"{target}[{at}] ^= {source}[{at}];"])
        end = width if scope.chance(0.8) else fitted(scope, index(scope), length + 1)
        header = f"{counter.type} {counter} = $0; {counter} < $1; {counter}++"
        step, start = lines(*map(statement, steps)), Literal(scope.one_of(0, 0, 0, 1))
        return gathering(scope, header, counter, length, size // 2, step, start, end)

    def sparse_row(scope, size=0):
        """Memory tells where a row starts and ends, and which columns it has."""
        if not inputs(scope) or scope.repeats > 9:
            return None

        def element(at):
            view = scope.random.choice(inputs(scope))
            view.lengths[0].length = max(view.lengths[0].length, at.high + 1)
            return Value(view.type, view.template, at)

        trips, row = scope.one_of(3, 8, 12), fitted(scope, item, 4096)
        start = convert(fitted(scope, element(row), 1000), INT)
        count = convert(fitted(scope, element(arithmetic("+", row, Literal(1))), trips + 1), INT)
        counter = Value(INT, scope.name("j"), bounds=(0, start.high + trips), level=Level.ITEM)
        column = element(fitted(scope, element(counter), 500))
        term = scope.one_of(arithmetic("*", element(counter), column), values.division("/", element(counter), column))
        header = f"int {counter} = $0, {counter}_end = {counter} + $1; {counter} < {counter}_end; {counter}++"
        return gathering(scope, header, counter, trips, size // 2, statement("total += $0;", term), start, count)

    scope.style.favour(scope.style.compounds, {walk: 8, sparse_row: 8})
    storage.openings.append(scope.one_of(walk, sparse_row))


# Chains


def install_chains(storage, base=UINT):
    def chains(scope):
        """Each step works on all 16 components, so that more values are live than there are registers."""
        factors = ", ".join(str(scope.random.getrandbits(16)) for _ in range(16))
        names = [scope.name("w")]
        steps = [Text(f"const {base}16 {names[0]} = ({base}16)({factors}) * (uint)$0;\n", storage.ids.item)]
        for _ in range(scope.random.randint(4, 7)):
            name, other, sign = scope.name("w"), scope.random.choice(names), scope.one_of("+", "-", "^")
            text = f"const {base}16 {name} = {names[-1]} * (uint)$0 {sign} ({other} >> {scope.random.randint(1, 9)});"
            steps.append(Text(text + "\n", index(scope, depth=0)))
            names.append(name)
        total = " + ".join(f"({names[-1]}.s{i:x} ^ {names[1]}.s{i:x})" for i in range(16))
        result = effects.add_somewhere(scope, Value(base, f"({total})", level=Level.ITEM))
        return statement("{\n$0$1}", lines(*steps), result)

    storage.openings.append(chains)


def install_long_chains(storage):
    """A vector of 64-bit values takes two registers, so these fit better with half the lanes."""
    install_chains(storage, ULONG)


# Copies


def add_copy(storage, type_, slots):
    """Nothing else touches the target, so its stores may stream."""
    item = storage.ids.item
    source = storage.add_buffer("in", type_, (item.high + 1) * slots)
    target = storage.add_buffer("out", type_, source.length)
    view = View(f"{source.name}[$0]", type_, (source,), Level.GROUP, writable=False)

    def copy(scope):
        moves = []
        for slot in range(slots):
            own = arithmetic("+", arithmetic("*", item, Literal(slots)), Literal(slot))
            at = own if scope.chance(0.7) else subscript(scope, source, Level.ITEM, 0)
            value = Value(type_, view.template, at)
            if scope.chance(0.4):
                value = Value(type_, "($0 + $1)", value, expression(scope.adding(views=[view]), type_, depth=0))
            moves.append(statement(f"{target.name}[{own}] = $0;", value))
        return lines(*moves)

    storage.openings.append(copy)


def install_copies(storage):
    scope = storage.scope
    base = scope.one_of(UINT, *[FLOAT] * 3 * scope.style.mode.has_floats)
    if "streams" not in scope.abilities:
        add_copy(storage, base.wide(scope.one_of(8, 16)), scope.one_of(1, 2, 4))


def install_transposes(storage):
    """The lanes and the rows of a pack change places between the source and the target."""
    scope, axes = storage.scope, storage.ids.coordinates
    if len(axes) != 2:
        return
    type_ = scope.one_of(UINT, UINT, ULONG, USHORT, UCHAR)
    pitches = [axis.high + scope.one_of(1, 1, 4) for axis in axes]
    source, target = (storage.add_buffer(prefix, type_, pitches[0] * pitches[1] + 1).name for prefix in ("in", "out"))
    places = [f"y * {scope.uniform(pitches[0])} + x", f"x * {scope.uniform(pitches[1])} + y"]
    scope.random.shuffle(places)
    more = scope.one_of("", f" + {source}[{places[1]} + 1]", f" ^ {target}[{places[0]}]")
    storage.declarations.insert(0, f"{target}[{places[0]}] = {source}[{places[1]}]{more};\n")


def install_narrow_records(storage):
    """The source ends with the last field that is read."""
    scope, items = storage.scope, storage.ids.item.high + 1
    type_, length = scope.one_of((UCHAR, 2), (UCHAR, 4), (UCHAR, 4), (UCHAR, 8), (USHORT, 2), (USHORT, 4))
    read = scope.random.sample(range(length), scope.random.randint(1, length))
    source = storage.add_buffer("in", type_, (items - 1) * length + max(read) + 1).name
    target = storage.add_buffer("out", type_, items * length).name
    total = " + ".join(f"{source}[item * {length} + {field}] * {field + 3}u" for field in read)
    stores = [f"{target}[item * {length} + {field}] = total >> {field};" for field in range(length)]
    stores = "\n".join(scope.random.sample(stores, scope.one_of(length, length, length - 1)))
    storage.declarations.insert(0, f"{{\nconst uint total = {total};\n{stores}\n}}\n")


def install_streams(storage):
    """The driver judges by the sizes of the buffers, so one that is never touched makes it stream at little cost."""
    storage.add_argument("ballast", "global uchar *", "ballast", 0)
    scope = storage.scope
    add_copy(storage, scope.one_of(UINT.wide(2), *scope.style.scalars), 1)


# Ranges that are rounded up or down


def install_odometer(storage):
    """Each work-item visits the places of a box that lie a whole number of global sizes from its ids."""

    def odometer(scope):
        width, height = (scope.uniform(scope.one_of(size - 1, size, size + 3, 2 * size + 1)) for size in sizes)
        inner = scope.at(Level.ITEM)
        visit = effects.add_somewhere(
            inner, Value(UINT, "(at_x * 7 + at_y + $0)", expression(inner, UINT), level=Level.ITEM)
        )
        return statement(f"""{{
            size_t at_x = get_global_id(0), at_y = get_global_id(1);
            for (bool more = at_x < {width} && at_y < {height}; more;) {{
                $0
                if ((at_x += get_global_size(0)) >= {width}) {{
                    at_x = get_global_id(0);
                    more = (at_y += get_global_size(1)) < {height};
                }}
            }}
        }}""", visit)  # fmt: skip

    sizes = [max(size, 2) for size in (*storage.scope.style.launch.size, 1)[:2]]
    storage.openings.append(odometer)
