"""The kernel begins with a sum over rounds that its arguments count, as a matrix product does."""

from .types import UINT

LONGEST = 140


def install(storage):
    scope, items = storage.scope, storage.ids.item.high + 1
    table, own = storage.add_buffer("in", UINT, 2 * LONGEST + 64).name, storage.add_buffer("out", UINT, items).name
    own = f"{own}[item]"
    count = scope.uniform(scope.one_of(0, 1, 3, 4, 7, 64, 65, LONGEST))
    before = scope.one_of("", "", f"{own} *= 3u;", f"{own} = 5u;", f"{own} += {table}[1];")
    loop = scope.one_of(
        f"for (int k = 0; k < {count}; k++)",
        f"for (int k = {count}; k > 0; k -= 2)",
        f"for (ulong k = 1; k <= {count}; k++)",
        f"for (int k = 0, left = {count}; left > 0; left--, k += {scope.uniform(2)})",
    )
    column = "get_global_id(0) % 64"
    term = scope.one_of(
        f"{table}[k] * {table}[k + {column}]",
        f"{table}[k + get_global_id(1) % 9] * {table}[k + {column} / 8 * {scope.uniform(7)}]",
        f"{table}[k + get_global_id(1) % 9] * {table}[k + ({column} + get_global_id(2) * 5) % 61]",
        f"vload2(k / 2 + {column} / 4, {table}).y * {table}[{table}[k + {column}] % 64]",
    )
    step = scope.one_of(
        f"total += {term};",
        f"{own} += {term};",
        f"{own} ^= old + {term};",
        f"{{ total = total * 3u + old; old = {term}; }}",
        f"if ({term} & 1u) total += (uint)k;",
        f"for (int j = 0; j < {scope.uniform(2)}; j++) total = total * 5u + {term};",
    )
    after = scope.one_of("", f"{own} += total;")
    first = scope.one_of("0u", "old", "(uint)item")
    text = f"{{\nuint old = {own}, total = {first};\n{before}\n{loop} {step}\n{after}\ntrace += total + {own};\n}}\n"
    storage.declarations.insert(0, text)
