"""Statements in which work-items meet. One that shares memory opens with a barrier, so it needs nothing before it."""

from . import effects
from .control import block, trip_limit
from .expressions import condition, expression, raw_index
from .indices import fitted, index
from .scope import View
from .text import Text, lines, statement
from .types import INT, LONG, UINT
from .values import Level, Value

FENCES = {"local": "barrier(CLK_LOCAL_MEM_FENCE);\n", "global": "barrier(CLK_GLOBAL_MEM_FENCE);\n"}


def barrier(scope):
    return statement(FENCES["local"].strip()) if scope.tiles and scope.level == Level.GROUP else None


def take_tile(scope, accepts=lambda tile: True):
    tiles = [tile for tile in scope.tiles if accepts(tile)]
    if not tiles or scope.level != Level.GROUP:
        return None, scope
    tile = scope.random.choice(tiles)
    return tile, scope.but(tiles=tuple(other for other in scope.tiles if other != tile))


def reading(scope, tile, size):
    """A block in which all of a tile is constant."""
    view = View(tile.template, tile.type, (scope.style.launch.group_size,), Level.GROUP, writable=False)
    inner = scope.adding(views=list(view.members()))
    target = effects.targets(scope, lambda other: other.type == tile.type and other.level == Level.ITEM)
    element = Value(tile.type, tile.template, fitted(scope, raw_index(scope, Level.ITEM, 1), view.lengths[0]))
    if target:
        first = effects.assign(scope, scope.random.choice(target), element)
    else:
        first = effects.assign_somewhere(scope, element) if tile.type.is_integer else Text("")
    return lines(first, block(inner, size))


def phases(tile, writes, reads):
    return statement("$0{\n$1}\n$0{\n$2}", Text(FENCES[tile.space]), writes, reads)


def exchange(scope, size):
    tile, inner = take_tile(scope)
    if not tile:
        return None
    last = scope.style.launch.group_size - 1
    slot = scope.one_of("lid", "lid", f"{last} - lid", f"(lid + {scope.one_of(1, 5)}) % {last + 1}")
    own = View(tile.template.replace("$0", slot), tile.type, space=tile.space, fleeting=True)
    first = effects.assign(inner, own, expression(inner, tile.type))
    writes = lines(first, block(inner.adding(views=list(own.members())), size // 3))
    return phases(tile, writes, reading(inner, tile, size // 2))


def shared_atomics(scope, size):
    tile, inner = take_tile(scope, lambda tile: tile.type in (INT, UINT))
    if not tile:
        return None
    operation, witness = scope.one_of("add", "add", *effects.RESULTS), scope.one_of(None, "counters[0]")
    counter = effects.Counter(tile.template, tile.type, scope.style.launch.group_size, operation, witness)
    writes = lines(effects.atomic(inner.but(counters=(counter,))), block(inner.adding(counters=[counter]), size // 2))
    return phases(tile, writes, reading(inner, tile, size // 3))


def tree_reduction(scope, size):
    tile, inner = take_tile(scope, lambda tile: tile.type.is_integer)
    if not tile:
        return None
    count, name = scope.style.launch.group_size, scope.name("s")
    own, other = (tile.template.replace("$0", at) for at in ("lid", f"lid + {name}"))
    half = 1 << max(count - 1, 1).bit_length() - 1
    inside = "" if count == 2 * half else f" && lid + {name} < {count}"
    steps, active = scope.one_of(
        (f"{name} = $0; {name} > 0; {name} >>= 1", f"lid < {name}"),
        (f"{name} = 1; {name} <= $0; {name} *= 2", f"lid % (2 * {name}) == 0"),
    )
    loop = (f"for ({scope.one_of(INT, UINT)} {steps}) {{\nif ({active}{inside}) {own} = 3ul * {own} + {other};\n"
            f"{FENCES[tile.space]}}}")  # fmt: skip
    return phases(tile, statement(loop, scope.uniform(half)), reading(inner, tile, size // 2))


def geometric_steps(scope, name, top):
    """The head of a loop whose counter takes the powers of two up to `top`."""
    up = f"1; {name} <= {top}; {name} {scope.one_of('<<= 1', '*= 2', f'+= {name}')}"
    down = f"{top}; {name} > 0; {name} {scope.one_of('>>= 1', '/= 2')}"
    return f"for ({scope.one_of(INT, UINT)} {name} = {scope.one_of(up, down)})"


def stepping_exchange(scope, size):
    """A scan, a butterfly or a sorting network: in each round work-items read at another distance."""
    tile, inner = take_tile(scope, lambda tile: tile.type.is_integer)
    count, name = scope.style.launch.group_size if tile else 0, scope.name("s")
    if count < 2 or scope.repeats > 4:
        return None
    top = 1 << (count - 1).bit_length() - 1
    head, rounds = geometric_steps(scope, name, scope.uniform(top)), top.bit_length()
    if rounds <= 4 and scope.chance(0.3):
        head = f"for (int {name}_top = 1; {name}_top <= {top}; {name}_top *= 2) "
        head, rounds = head + geometric_steps(scope, name, f"{name}_top"), rounds * rounds
    partner = scope.one_of(f"lid ^ {name}", f"lid - {name}", f"lid + {name}", f"2 * lid - (lid & ({name} - 1))",
                           f"lid / {name} * 2 * {name} + lid % {name}", f"(2 * lid + 1) * {name} - 1")  # fmt: skip
    own, other, fence = tile.template.replace("$0", "lid"), tile.template.replace("$0", "from"), FENCES[tile.space]
    inner = inner.but(jumps=(), repeats=scope.repeats * rounds).adding(
        ids=[Value(INT, f"(int){name}", bounds=(1, top))]
    )
    loop = (f"{head} {{\nconst uint from = {partner};\nconst {tile.type} got = from < {count} ? {other} : 0;\n"
            f"{fence}{own} = 3ul * {own} + got;\n$0{fence}}}")  # fmt: skip
    return phases(
        tile, statement(loop, block(inner, size // 3)), reading(scope.but(tiles=inner.tiles), tile, size // 3)
    )


def limited_region(scope, size):
    """Between two barriers only the first work-items act, or so it may seem."""
    if not scope.tiles or scope.level != Level.GROUP:
        return None
    launch, inner = scope.style.launch, scope.at(Level.ITEM)
    who, count = scope.one_of(("lid", launch.group_size), ("get_local_id(0)", launch.local_size[0]))
    limit = fitted(scope, raw_index(scope, Level.GROUP, 1), count + 2)
    limit = limit if scope.chance(0.5) else scope.uniform(scope.random.randint(0, count))
    test = scope.one_of(f"{who} < $0", f"{who} < $0", f"{who} <= $0", f"$0 > (int){who}", f"{who} == $0")
    body = lines(effects.accumulation(inner), block(inner, size - 1))
    name, mode = scope.name("i"), scope.uniform(scope.one_of(0, 1))
    turns = f"{{\nint {name} = lid;\ndo trace = trace * 3u + {name}; while (({name} += 7) < {count});\n}}\n"
    guarded = f"if ({test}) {{\n$1}}\n"
    region = scope.one_of(
        *[guarded] * 3,
        guarded + turns,
        turns + guarded,
        f"if ({mode}) {{\n{guarded}}} else {turns}",
        f"if ({mode} || {test}) {{\n$1}}\n",
    )
    return statement(f"{FENCES['local']}{region}{FENCES['local'].strip()}", limit, body)


def uneven_loop(scope, size):
    """All work-items take the first rounds, which may hold barriers; some then go on alone."""
    if not scope.tiles or scope.level != Level.GROUP:
        return None
    name, trips = scope.name("i"), trip_limit(scope)
    inner = scope.but(jumps=(), repeats=scope.repeats * trips)
    extra = fitted(scope, raw_index(scope, Level.ITEM, 1), 3)
    template = f"for (int {name} = 0, {name}_end = $0 + $1; {name} < {name}_end; {name}++) {{\n"
    template += f"if ({name} < $0) {{\n$2}}\n$3}}"
    together = lines(barrier(inner), block(inner, size // 2))
    return statement(template, scope.uniform(min(trips, 2)), extra, together, block(inner.at(Level.ITEM), size // 2))


def tiled_loop(scope, size):
    """The group goes through a range tile by tile, each work-item with a counter of its own."""
    if not scope.tiles or scope.level != Level.GROUP:
        return None
    name, trips, step = scope.name("i"), trip_limit(scope), scope.one_of(1, 3, scope.style.launch.group_size)
    start = fitted(scope, index(scope, Level.ITEM), 5000)
    counter = Value(scope.one_of(INT, UINT, LONG), name, bounds=(0, start.high + trips * step), level=Level.ITEM)
    inner = scope.but(jumps=(), repeats=scope.repeats * trips).adding(ids=[counter])
    # A constant number of rounds would be unrolled.
    header = f"{counter.type} {name} = $0, {name}_round = get_group_id(0) % 2; {name}_round < $1; "
    header += f"{name}_round++, {name} += $2"
    body = lines(effects.add_somewhere(inner, counter), FENCES["local"], block(inner, size - 1))
    return statement(f"for ({header}) {{\n$3}}", start, scope.uniform(trips), scope.uniform(step), body)


def remembered_test(scope, size):
    """A test is made before a barrier and used after it."""
    if not scope.tiles or scope.level != Level.GROUP:
        return None
    name, test, inner = scope.name("b"), condition(scope, Level.ITEM), scope.at(Level.ITEM)
    template = f"{{\nconst bool {name} = $0;\n{FENCES['local']}$1if ({name}) {{\n$2}}\n}}"
    return statement(
        template, test, block(scope, size // 2), lines(effects.accumulation(inner), block(inner, size // 2))
    )


def collective(scope, prefix, level, calls):
    """`calls` maps each function to the level of its result, where None stands for that of the work-items that meet."""
    if scope.level > level:
        return None
    name, type_ = scope.random.choice(list(calls)), scope.one_of(INT, UINT, LONG)
    type_ = INT if name.startswith(("all", "any")) else type_
    operands = [expression(scope, type_, scope.one_of(Level.GROUP, Level.ITEM, Level.ITEM))]
    if "$1" in name:
        operands.append(expression(scope, UINT, Level.ITEM if name.startswith("shuffle") else Level.GROUP))
    result = Value(type_, f"({prefix}_{name})", *operands)
    result.level = calls[name] or level
    return effects.keeping_result(scope, result)


COLLECTIVES = {
    "all($0) != 0": None,
    "any($0) != 0": None,
    **{f"reduce_{name}($0)": None for name in ("min", "max")},
    **{f"scan_{kind}clusive_{name}($0)": Level.ITEM for kind in ("in", "ex") for name in ("min", "max")},
    "reduce_add($0 >> 12)": None,
    "scan_inclusive_add($0 >> 12)": Level.ITEM,
    "scan_exclusive_add($0 >> 12)": Level.ITEM,
}


def sub_group_function(scope):
    more = {"broadcast($0, $1 % get_sub_group_size())": None, "shuffle($0, $1 % get_sub_group_size())": Level.ITEM}
    more |= {f"non_uniform_{name}": level for name, level in COLLECTIVES.items()}
    allowed = "sub_groups" in scope.abilities
    return collective(scope, "sub_group", Level.SUB_GROUP, COLLECTIVES | more) if allowed else None


def work_group_function(scope):
    more = {"broadcast($0, $1 % get_local_size(0), 0, 0)": None}
    return (
        collective(scope, "work_group", Level.GROUP, COLLECTIVES | more) if "collectives" in scope.abilities else None
    )


SIMPLE = {barrier: 3, sub_group_function: 12, work_group_function: 6}
COMPOUNDS = {exchange: 14, shared_atomics: 5, tree_reduction: 3, stepping_exchange: 4, limited_region: 6,
             uneven_loop: 2, tiled_loop: 3, remembered_test: 4}  # fmt: skip
