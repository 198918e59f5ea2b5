"""Each work-item has a few adjacent elements, and the last ones are cut off by the end of the array."""

from .types import UINT


def install(storage):
    scope, items = storage.scope, storage.ids.item.high + 1
    each = scope.one_of(2, 3, 4, 4, 8, 19)
    source, target = (storage.add_buffer(prefix, UINT, items * each).name for prefix in ("in", "out"))
    type_, start = scope.one_of("int", "int", "uint", "long"), scope.one_of("first", "first", "first + 1")
    count = scope.uniform(max(items * each - scope.one_of(0, 1, 5, 70), 0))
    length = scope.one_of(each, scope.uniform(each))
    step = scope.one_of(
        f"{target}[i] = {source}[i] * 3u;",
        f"{target}[i] += trace += {source}[i];",
        f"if ({source}[i] & 1u) {target}[i] = (uint)i;",
    )
    text = (f"{{\nconst {type_} first = ({type_})item * {each};\n"
            f"const {type_} end = min(first + ({type_}){length}, ({type_}){count});\n"
            f"for ({type_} i = {start}; i < end; i++) {step}\n}}\n")  # fmt: skip
    storage.openings.append(lambda _: text)
