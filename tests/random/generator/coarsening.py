"""The whole kernel is a loop or two over a work-item's own cells, so that their rounds may become work-items.

Some rounds depend on each other, for some arguments or for all. Their order then decides the result.
"""

from .types import UINT

MOST_CELLS = 60_000


def loop(scope, name, length, body, place=None):
    """`name` goes from 0 to below the length. With a place, a bound on that cuts the last work-items short."""
    type_ = scope.one_of("int", "int", "uint", "long", "ulong")
    end = length if place else scope.uniform(length)
    forms = [
        f"for ({type_} {name} = 0; {name} < {end}; {name}++) {{\n{body}\n}}",
        f"for ({type_} {name} = 0; {name} != {end}; {name}++) {{\n{body}\n}}",
        f"for (int {name} = 0; {name} <= {end} - 1; {name}++) {{\n{body}\n}}",
        f"for (int {name} = {end} - 1; {name} >= 0; {name}--) {{\n{body}\n}}",
        f"for ({type_} {name} = 0, left_{name} = {end}; left_{name} > 0; left_{name}--, {name}++) {{\n{body}\n}}",
        f"{{\n{type_} {name} = 0;\ndo {{\n{body}\n}} while (++{name} < {end});\n}}",
    ]
    if not place:
        return scope.random.choice(forms)
    first, bound = f"({type_}){place[0]} * {length}", f"({type_}){scope.uniform(place[1])}"
    counted = f"for ({type_} {name} = 0; {name} < {end}; {name}++) {{\n"
    return scope.one_of(
        *scope.random.sample(forms, 2),
        f"{counted}if ({first} + {name} >= {bound}) {scope.one_of('return', 'break', 'continue')};\n{body}\n}}",
        f"{counted}{body}\nif ({first} + {name} >= {bound}) return;\n}}",
        f"{counted}if ({first} + {name} == {bound}) break;\n{body}\n}}",
        f"for ({type_} at = {first}, end = min(at + {length}, {bound}); at < end; at++) {{\n"
        f"const {type_} {name} = at - {first};\n{body}\n}}",
    )


def install(storage):
    scope, ids = storage.scope, storage.ids
    items = ids.item.high + 1
    each = min(scope.one_of(2, 3, 4, 4, 8, 16, 19, 64, 130), max(MOST_CELLS // items, 2))
    inner = min(scope.one_of(1, 1, 1, 2, 5, 17, 40), max(MOST_CELLS // items // each, 1))
    source, target = (storage.add_buffer(prefix, UINT, items * each * inner + 32).name for prefix in ("in", "out"))
    # A step that is too short for the inner loop, or is 0, makes rounds meet.
    step = scope.one_of(inner, inner, scope.uniform(inner), scope.uniform(scope.one_of(0, inner - 1)))
    cells = (
        *[f"(item * {each} + k) * {inner} + j"] * 3,
        f"item * {each * inner} + k * {step} + j",
        f"item * {each * inner} + j * {scope.uniform(scope.one_of(each, each, each - 1))} + k",
    )
    cell, first = scope.random.choice(cells), f"{target}[item * {each * inner}]"
    if scope.chance(0.15):
        cell, first = f"(k * {inner} + j) * {scope.uniform(items)} + item", f"{target}[item]"
    own, given = f"{target}[{cell}]", f"{source}[{cell}]"
    total = f"uint sum = {given};\nfor (int s = 0; s < {scope.uniform(scope.one_of(0, 3, 9))}; s++) "
    body = scope.one_of(
        f"{own} = {given} * 3u + (uint)k + before;",
        f"{own} = {own} * 5u + {given} + (uint)j;",
        f"if ({given} & 1u) {own} += (uint)k;",
        f"{total}sum = sum * 3u + {source}[k + s];\n{own} = sum + before;",
        f"{total}{own} = {own} * 3u + sum + s;",
        f"{own} = before += {given};",
        f"{own} = before;\nbefore = before * 3u + {given};",
        f"{own} = {first} + {given};",
    )
    body = loop(scope, "j", inner, body) if inner > 1 else f"const int j = 0;\n{body}"
    axis = scope.one_of(ids.item, *ids.coordinates)
    place = axis, max((axis.high + 1) * each - scope.one_of(0, 1, 5, 70), 0)
    before = scope.one_of("7u", "7u", "7u", f"{source}[item]", first)
    nest = loop(scope, "k", each, body, place if scope.chance(0.7) else None)
    storage.declarations.insert(0, f"{{\nuint before = {before};\n{nest}\nreturn;\n}}\n")
