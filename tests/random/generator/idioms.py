"""Spellings that the compiler replaces with something quicker, and near misses that it must leave alone."""

from . import cooperation, effects
from .control import block
from .expressions import condition, expression, integer, subscript
from .indices import index
from .text import Text, declaration, statement
from .types import INT, INTEGERS, LONG, UINT, ULONG
from .values import Level, Value, convert

CELLS = 4
# Each commutes with itself. The floats stay whole numbers below 2^24.
UPDATES = ("old + more", "old - more", "old ^ more", "max(old, more)", "(old + 1) * (more | 1) - 1",
           "old + more * more", "as_uint(as_float(old) + (float)(more & 7))",
           "as_uint(as_float(old) - (float)(more & 7))")  # fmt: skip
LOOPS = (
    "do old = *cell; while (atomic_cmpxchg(cell, old, NEW) != old);",
    "uint seen = *cell;\ndo {\nold = seen;\nseen = atomic_cmpxchg(cell, old, NEW);\n} while (seen != old);",
    "uint2 seen = (uint2)(*cell, more);\ndo {\nold = seen.x;\nseen.x = atomic_cmpxchg(cell, old, NEW);\n"
    "} while (seen.x != old);\ntrace += seen.y;",
    "old = 5;\nfor (uint seen; (seen = atomic_cmpxchg(cell, old, NEW)) != old;) old = seen;",
    "for (old = *cell; NEW != old;) {\nconst uint seen = atomic_cmpxchg(cell, old, NEW);\nif (seen == old) break;\n"
    "old = seen;\n}",
)


def shown(scope, name):
    return effects.add_somewhere(scope, Value(UINT, f"((uint)({name}))", level=Level.ITEM))


def favour(storage, *makers):
    style = storage.scope.style
    style.favour(style.simple, dict.fromkeys(makers, 2))
    storage.openings += makers


def install_updates(storage):
    """The last cell is a witness, as in effects.Counter."""
    cells, new = storage.add_buffer("cells", UINT, CELLS + 1, "zeros").name, storage.scope.one_of(*UPDATES)
    witness = f"atomic_add({cells} + {CELLS}, NEW * NEW - old * old);\n" * storage.scope.one_of(0, 1)

    def update(scope):
        if not scope.in_kernel or scope.repeats > 4:
            return None
        template = f"{{\nvolatile global uint *cell = {cells} + $0;\nconst uint more = $1;\nuint old;\n"
        template += f"{scope.one_of(*LOOPS)}\n{witness}}}"
        at = subscript(scope, CELLS, scope.one_of(Level.GROUP, Level.ITEM), 1)
        return statement(template.replace("NEW", f"({new})"), at, expression(scope, UINT))

    favour(storage, update)


def private_table(scope):
    type_, length = scope.one_of(*INTEGERS), scope.one_of(2, 3, 4, 7, 8, 16, 33, 64, 100, 256)
    numbers = ", ".join(str(scope.random.randint(0, 99)) for _ in range(scope.one_of(length, length, 2)))
    write = scope.one_of("", "", "", "table[1] = 7;\n", "if ($2) table[1] = 7;\n", "table[$1] += $3;\n",
                         "found = table[$0];\ntable[0] = 9;\n")  # fmt: skip
    template = (f"{{\n{type_} table[{length}] = {{{numbers}}}, found = 0;\n{write}"
                "found = found * 3u + table[$0] + 5u * table[$1];\n$4}")  # fmt: skip
    places = [subscript(scope, length, Level.ITEM, 1) for _ in range(2)]
    return statement(template, *places, condition(scope, Level.ITEM), expression(scope, type_), shown(scope, "found"))


def vector_pick(scope):
    type_, length = scope.one_of("uchar", "ushort", "uint", "ulong"), scope.one_of(2, 4, 8, 16)
    parts = ", ".join(f"({type_})(seed * {2 * at + 1} >> {at})" for at in range(length))
    template = f"{{\nconst ulong seed = $0;\nconst {type_}{length} all = ({type_}{length})({parts});\n$1}}"
    pick = Value(UINT, "((uint)all[$0])", subscript(scope, length, Level.ITEM, 1), level=Level.ITEM)
    return statement(template, expression(scope, ULONG), effects.add_somewhere(scope, pick))


def long_division(scope):
    type_ = scope.one_of(LONG, ULONG)
    top = scope.one_of("$0", "(int)$0", "(uint)$0", "(ulong)$0 * 0x9e3779b97f4a7c15ul", "(uint)$0 * 77777ul")
    bottom = scope.one_of(
        "$1", "(int)$1", "(ulong)$1 << 31", "(ulong)$1 * 0x9e3779b97f4a7c15ul >> 20", "1000003", "-77"
    )
    template = (f"{{\nconst {type_} top = {top}, some = {bottom};\n"
                "const __typeof__(top) bottom = some == 0 || some == -1 ? 3 : some;\n"
                f"const ulong both = (ulong)(top / bottom) * 3 + top % bottom;\n$2}}")  # fmt: skip
    number = convert(scope.one_of(index(scope), integer(scope, Level.ITEM, 1)), type_)
    by = convert(integer(scope, scope.one_of(Level.GROUP, Level.ITEM), 1), type_)
    return statement(template, number, by, shown(scope, "both ^ both >> 32"))


def round_trip(scope):
    if not scope.style.mode.has_floats:
        return None
    template = "{\nconst double whole = (double)(long)((int)$0 * 0.375);\n$1}"
    return statement(template, integer(scope, Level.ITEM, 1), shown(scope, "as_ulong(whole) >> 32"))


def guarded_loop(scope):
    if scope.repeats > 4:
        return None
    level = scope.one_of(Level.GROUP, Level.ITEM)
    inner = scope.at(Level.ITEM).but(repeats=scope.repeats * 5, jumps=())
    test = scope.one_of("is_on", "!is_on", "is_on && lap != 2", "is_on || lap == 1")
    template = (f"{{\nconst bool is_on = $0;\nfor (int lap = 0; lap < $1; lap++) if ({test}) {{\n$2}}"
                + scope.one_of("", " else {\n$3}") + "\n}")  # fmt: skip
    rounds = Text("($0 & 3) + 2", integer(scope, Level.GROUP, 0))
    return statement(template, condition(scope, level), rounds, block(inner, 1), block(inner, 0))


def install_merges(storage):
    """Two runs of a buffer, which need not be sorted."""
    scope, run, items = storage.scope, 6, storage.ids.item.high + 1
    source, target = (storage.add_buffer(prefix, UINT, 2 * run * items + 1).name for prefix in ("runs", "merged"))
    steps = ("TO[at] = a >= a_end || (b < b_end && IN[b] < IN[a]) ? IN[b++] : IN[a++];",
             "if (a == a_end || b == b_end) break;\nif (IN[b] < IN[a]) TO[at] = IN[b++] + 1; else TO[at] = IN[a++];",
             "if (a == a_end || b == b_end) break;\nif (IN[b] & 1) TO[b++] += IN[a]; else TO[a++] -= 3;",
             "if (a == a_end || b == b_end) break;\nif (IN[b] & 1) TO[b++] = 1; else trace += IN[a++];")  # fmt: skip
    step = scope.one_of(*steps).replace("TO", target).replace("IN", source)
    template = (f"{{\nuint a = item * {2 * run}, b = a + {run};\nconst uint a_end = b, b_end = b + $0;\n"
                f"for (uint at = a; at < b_end; at++) {{\n{step}\n}}\n$1}}")  # fmt: skip
    storage.openings.append(lambda scope: statement(template, scope.uniform(run), shown(scope, "a * 7 + b")))


MIRRORS = ("min(2 * (n - 1) - i, max(i, -i))", "i < 0 ? -i : i >= n ? 2 * n - 2 - i : i",
           "i < 0 ? -i - 1 : i >= n ? 2 * n - 1 - i : i", "i < 0 ? i + n : i >= n ? i - n : i",
           "min(max(i, 0), n - 1)")  # fmt: skip


def install_mirrors(storage):
    """A neighbour in a buffer, or in a local array of which each work-item has written one element."""
    scope, launch, reach = storage.scope, storage.scope.style.launch, 3
    name = f"mirror{scope.style.seed}"
    body = f"int {name}(int i, int n)\n{{\nreturn n <= {reach} ? 0 : {scope.one_of(*MIRRORS)};\n}}"
    storage.outer.append(declaration(name, body))
    distance = scope.random.randint(-reach, reach)
    if "barriers" in scope.abilities and launch.is_uniform:
        size = launch.group_size
        storage.declarations.append(declaration("mirrored", f"local uint mirrored[{size}];"))
        read = Value(UINT, f"mirrored[{name}((int)lid + {distance}, $0)]", scope.uniform(size), level=Level.ITEM)
        storage.openings.append(
            lambda scope: statement(
                "mirrored[lid] = $0;\n$1$2",
                expression(scope, UINT),
                cooperation.barrier(scope),
                effects.add_somewhere(scope, read),
            )
        )
        return
    items = storage.ids.item.high + 1
    source = storage.add_buffer("plain", scope.one_of(*INTEGERS), items).name
    read = Value(UINT, f"((uint){source}[{name}((int)item + {distance}, $0)])", scope.uniform(items), level=Level.ITEM)
    storage.openings.insert(0, lambda scope: effects.add_somewhere(scope, read))


def install_choices(storage):
    """Data chooses between two arrays, whose elements may lie an argument apart."""
    scope, items = storage.scope, storage.ids.item.high + 1
    first, second = (storage.add_buffer("choice", UINT, 2 * items + 1).name for _ in range(2))
    at = scope.one_of("item", "item", f"item * {scope.uniform(scope.one_of(1, 1, 2))} + 1")
    chosen = f"({first}[{at}] & 1 ? {first} : {second})[{at}]"
    use = scope.one_of(f"trace += {chosen};", f"{chosen} += item;", f"if (item & 2) {chosen} = 7;")
    storage.declarations.append(f"{use}\n")


def install_bins(storage):
    """Each work-item counts in local bins of its own, which its data picks."""
    scope, size, bins = storage.scope, storage.scope.style.launch.group_size, 4
    type_, source = scope.one_of(*INTEGERS), storage.add_buffer("picks", UINT, storage.ids.item.high + 1).name
    storage.declarations.append(declaration("bins", f"local {type_} bins[{bins * size}];"))
    own, other = (f"bins[({source}[item] >> {shift} & {bins - 1}) * {size} + lid]" for shift in (0, 2))
    updates = (f"{own}++;", f"{own} += $0;", f"{own} -= $0;", f"{own} = $0 - {own};", f"{own} ^= $0;",
               f"{own} = max({own}, $0);", f"if ($0 & 1) {own} |= 5;", f"trace += {own}++;",
               f"{{\nconst {type_} old = {own};\n{other} = 9;\n{own} = old + 1;\n}}")  # fmt: skip
    each = f"for (int bin = 0; bin < {bins}; bin++)"
    template = (f"{each} bins[bin * {size} + lid] = bin;\n{chr(10).join(scope.random.sample(updates, 3))}\n"
                f"{each} trace = trace * 3u + (uint)bins[bin * {size} + lid];")  # fmt: skip
    storage.openings.append(lambda scope: statement(template, Text(f"(({type_})($0 & 63))", expression(scope, UINT))))


def install_sums(storage):
    """Along a row of the work-item's own. Its terms are inexact, so every bit of the sum shows their order."""
    scope, items = storage.scope, storage.ids.item.high + 1
    length, real = scope.one_of(9, 20, 37, 70), scope.one_of("float", "double")
    source = storage.add_buffer("terms", UINT, length * items).name
    step = scope.one_of("total += TERM;", "total += TERM * TERM;", "if (j != first + 3) total -= TERM;",
                        "total = mad(TERM, TERM, total);\ncount += j;", "total += rsqrt(TERM);\nother += TERM;",
                        "total += TERM;\ncount += total > 9;", "total = total * 0.5f + TERM;")  # fmt: skip
    step = step.replace("TERM", f"(({real})({source}[j] & 255) * ({real})0.1f + 1)")
    template = (f"{{\n{real} total = 0.5f, other = 0;\nuint count = 0;\nconst int first = item * {length};\n"
                f"for ({scope.one_of('int', 'uint', 'long')} j = first; j {scope.one_of('<', '<=', '!=')} "
                f"first + $0 - (int)(item % 5); j++) {{\n{step}\n}}\n$1}}")  # fmt: skip
    bits = "as_uint(total + other) + count" if real == "float" else "as_ulong(total + other) + count"
    storage.openings.append(lambda scope: statement(template, scope.uniform(length - 1), shown(scope, bits)))


def flat_index(scope):
    type_, width = scope.one_of(INT, UINT, LONG, ULONG), scope.uniform(scope.one_of(1, 3, 16, 100))
    pitch = scope.one_of("width", "width", "(width + 1)")
    template = (f"{{\nconst {type_} flat = $0, width = {width};\n"
                f"const {type_} again = flat / width * {pitch} + flat % width;\n$1}}")  # fmt: skip
    return statement(template, convert(index(scope), type_), shown(scope, "again"))


def flagged_loop(scope):
    """A flag that a test has just set, or that the way out of a scope sets, decides whether it goes on."""
    step = "drift = drift * 5u + 1u;\nif (++rounds == 6 || drift % 7u == 3u)"
    loop = scope.one_of(
        f"for (bool is_done = false; !is_done;) {{\n{step} is_done = true;\n}}",
        f"bool goes_on = true;\nwhile (goes_on) {{\n{step} goes_on = false;\nelse drift++;\n}}",
        f"for (;;) {{\nuint pair[2] = {{drift, 2u}};\n{step} break;\ndrift += pair[rounds & 1];\n}}",
    )
    return statement(f"{{\nuint drift = $0, rounds = 0;\n{loop}\n$1}}", expression(scope, UINT), shown(scope, "drift"))


def install(storage):
    scope = storage.scope
    scope.one_of(install_updates, install_merges, install_mirrors, install_choices)(storage)
    if "barriers" in scope.abilities:
        install_bins(storage)
    makers = private_table, vector_pick, long_division, round_trip, guarded_loop, flat_index, flagged_loop
    favour(storage, *scope.random.sample(makers, 3))
