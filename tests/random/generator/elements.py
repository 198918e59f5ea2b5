"""Each work-item takes several elements of a picture, a range apart, and looks at their neighbours or sums a row."""

from .types import UINT

LONGEST_ROW = 70
NEIGHBOURS = (
    "y * {w} + min(x + {d}, {w} - 1)",
    "y * {w} + (x < {d} ? x + {w} - 1 : x - {d})",
    "y * {w} + (x + {d}) % {w}",
    "clamp(i + {d} - 2, 0, {n} - 1)",
    "abs(i - {d})",
)


def stencil(scope, source, count):
    width = scope.uniform(scope.one_of(5, 16, 100, 256))
    places = [scope.one_of(*NEIGHBOURS).format(w=width, d=scope.one_of(0, 1, 2), n=count) for _ in range(4)]
    terms = " + 3u * ".join(f"{source}[{place}]" for place in places[: scope.one_of(1, 3, 4)])
    return f"const int x = i % {width}, y = i / {width};\nconst uint found = {terms};"


def row_sum(scope, source):
    """Of whole numbers, so that it is exact in any order."""
    length = f"(int)({source}[i] % {scope.one_of(5, LONGEST_ROW, LONGEST_ROW)}u)"
    term = scope.one_of(f"(float)({source}[j] & 15u)", f"(float)({source}[{source}[j] & 63u] & 15u)")
    return f"float part = 0;\nfor (int j = i, end = i + {length}; j < end; j++) part += {term};\nuint found = part;"


def install(storage):
    scope, items = storage.scope, storage.ids.item.high + 1
    rounds = scope.one_of(1, 2, 3, 9 if items < 2000 else 2)
    count = scope.uniform(max(items * rounds - scope.one_of(0, 1, 19, items // 2), 1))
    source = storage.add_buffer("in", UINT, items * rounds + 600).name
    target = storage.add_buffer("out", UINT, items * (rounds + 1)).name
    work = row_sum(scope, source) if scope.chance(0.3) else stencil(scope, source, count)
    work += scope.one_of(*[f"\n{target}[i] += found;"] * 2, f"\n{target}[i] = trace += found;", "\ntrace += found;")
    step, each = scope.uniform(items), f"for (int own = 0; own < {scope.uniform(rounds)}; own++)"
    text = scope.one_of(
        *[f"for (int i = (int)item; i < {count}; i += {step}) {{\n{work}\n}}\n"] * 2,
        f"{each} {{\nconst int i = (int)item + own * {step};\nif (i < {count}) {{\n{work}\n}}\n}}\n",
        f"{each} {{\nconst int i = (int)item + own * {step};\nif (i >= {count}) break;\n{work}\n}}\n",
    )
    storage.openings.append(lambda _: text)
