"""The whole kernel is a loop or two in which the work-items share out elements, so that each may become a work-item.

Some loops leave gaps, count near the ends of their type, or have rounds that depend on each other.
"""

from .types import UINT

MOST_ELEMENTS = 30_000
ORIGINS = (0, 0, 0, 0, 0, 1, 5, -3, (1 << 31) - 40_000, (1 << 31) - 300)


def grid_loop(scope, d, type_, origin, count):
    first, step = f"get_global_id({d})", f"get_global_size({d})"
    if scope.style.launch.local_size and scope.style.launch.is_uniform and scope.chance(0.4):
        first = scope.one_of(first, f"get_group_id({d}) * get_local_size({d}) + get_local_id({d})")
        step = scope.one_of(step, f"get_num_groups({d}) * get_local_size({d})")
    scale, size = scope.one_of(1, 1, 1, 1, 2, 3), scope.style.launch.size[d]
    first, step = f"{origin} + ({type_})({first}) * {scale}", f"({type_})({step}) * {scale * scope.one_of(*[1] * 9, 2)}"
    end, rounds = f"({type_})({origin} + {scope.uniform(count)})", scope.uniform(-(-count // (size * scale)))
    return scope.one_of(
        *[f"for ({type_} at = {first}; at < {end}; at += {step}) {{"] * 3,
        f"for ({type_} at = {first}; at {f'<= {end} - 1' if count else f'< {end}'}; at += {step}) {{",
        f"for ({type_} at = {first}; at - {origin} < {count}; at += {step}) {{",
        f"for (int k = 0; k < {rounds}; k++) {{\n{type_} at = {first} + k * {step};\n{guard(scope, end)}",
    )


def guard(scope, end):
    return f"if (at >= {end}) {scope.one_of('break', 'continue', 'return')};"


def block_loop(scope, d, type_, origin, count):
    """Each group has a block, or each work-item."""
    launch = scope.style.launch
    owner, owners, member, members, size = f"get_global_id({d})", f"get_global_size({d})", "0", "1", launch.size[d]
    if launch.local_size and launch.is_uniform and scope.chance(0.7):
        owner, owners, size = f"get_group_id({d})", f"get_num_groups({d})", launch.groups[d]
        member, members = f"({type_})get_local_id({d})", f"({type_})get_local_size({d})"
    end, turns = f"({type_})({origin} + {scope.uniform(count)})", launch.size[d] // size
    if scope.chance(0.3):
        rounds = scope.uniform(-(-count // launch.size[d]))
        place = f"{origin} + (({type_}){owner} * {rounds} + k) * {members} + {member}"
        return f"for ({type_} k = 0; k < {rounds}; k++) {{\n{type_} at = {place};\n{guard(scope, end)}"
    length = scope.one_of(
        scope.uniform(max(-(-count // size) + scope.one_of(0, 0, -1, turns), 1)),
        f"({scope.uniform(count)} + (int){owners} - 1) / (int){owners}",
    )
    start = (
        f"{type_} length = {length}, first = {origin} + ({type_}){owner} * (length + {scope.one_of(*[0] * 9, 1)});\n"
    )
    return start + scope.one_of(
        f"for ({type_} at = first + {member}; at < min(first + length, {end}); at += {members}) {{",
        f"for ({type_} at = first + {member}; at < first + length && at < {end}; at += {members}) {{",
        f"for ({type_} k = {member}; k < length; k += {members}) {{\n{type_} at = first + k;\n{guard(scope, end)}",
    )


def loop(scope, d, name, count, body):
    """`name` takes numbers below the count, each in one work-item of those along that dimension."""
    type_, origin = scope.one_of("int", "int", "uint", "long", "ulong"), scope.random.choice(ORIGINS)
    origin = f"({type_}){scope.uniform(origin)}" if origin else f"({type_})0"
    head = scope.one_of(grid_loop, grid_loop, block_loop)(scope, d, type_, origin, count)
    # Where a counter has wrapped, this ends the loop.
    inside = "" if origin.endswith(")0") else f"if ((ulong)(at - {origin}) >= {count}) break;\n"
    inside = inside if scope.chance(0.2) else inside.replace("break", "return")
    return f"{{\n{head}\n{inside}const int {name} = at - {origin};\n{body}\n}}\n}}"


def install(storage):
    scope = storage.scope
    sizes = scope.style.launch.size
    looping = sorted(scope.random.sample(range(len(sizes)), scope.one_of(1, 1, min(len(sizes), 2))))
    counts, cell, cells = list(sizes), "0", 1
    for d in looping:
        wanted = sizes[d] * scope.one_of(1, 1, 2, 3, 8, 40) + scope.one_of(0, 0, -1, 1, 7, -sizes[d])
        counts[d] = max(min(wanted, MOST_ELEMENTS // len(looping) // max(sizes[0] * (d > 0), 1)), 0)
    for d in reversed(range(len(sizes))):
        place = f"place{d}" if d in looping else f"(int)get_global_id({d})"
        cell, cells = f"({cell} * {scope.uniform(counts[d])} + {place})", cells * counts[d]
    source, output = (storage.add_buffer(prefix, UINT, cells + 32) for prefix in ("in", "out"))
    source, target = source.name, output.name
    same = storage.add_argument("same", output.parameter().removesuffix(target), "alias", output)
    # Only a work-item that is alone may have rounds that meet.
    pitch = scope.one_of(1, 1, scope.uniform(1 if max(sizes) > 1 else scope.one_of(0, 1)))
    own, given, place = f"{target}[{cell} * {pitch}]", f"{source}[{cell}]", f"place{looping[0]}"
    width = scope.uniform(scope.one_of(3, 16, 40))
    total = f"uint sum = {given};\nfor (int s = 0; s < {scope.uniform(scope.one_of(0, 3, 9))}; s++) "
    bodies = (
        f"{own} = {given} * 3u + {place};",
        f"{own} = {own} * 5u + {given} + (uint)get_global_size(0);",
        f"{own} = {same}[{cell} * {pitch}] * 3u + {given};",
        f"{own} = ({given} & 1u ? {source} : {source} + 9)[{cell}];",
        f"if ({given} & 1u) {own} += {place};",
        f"{own} += {source}[{place} % {width}] * 3u + {place} / {width};",
        f"{total}sum = sum * 3u + {source}[s];\n{own} = sum;",
        f"{own} = {given} + {scope.one_of('before++', 'item', '(uint)get_global_id(0)')};",
    )
    nests, order = [], looping if scope.chance(0.8) else looping[::-1]
    for body in scope.random.sample(bodies, scope.one_of(1, 1, 2)):
        for d in order:
            body = loop(scope, d, f"place{d}", counts[d], body)
        nests.append(body)
    body = f"if ({scope.uniform(scope.one_of(0, 1))}) {nests[0]} else {nests[1]}" if nests[1:] else nests[0]
    storage.declarations.insert(0, f"{{\nuint before = 7;\n{body}\nreturn;\n}}\n")
