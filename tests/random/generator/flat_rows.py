"""The kernel divides its id into a row and a column, which the rest of it then uses like any id."""

from .types import INT, LONG, UINT, ULONG
from .values import Level, Value

LENGTHS = (1, 3, 16, 16, 17, 32, 40, 64, 64, 100, 128, 333, 5000)
LARGEST_ID = 1 << 17  # since the input has an element for each


def install(storage):
    scope, ids = storage.scope, storage.ids
    launch = scope.style.launch
    last = launch.offset[0] + launch.size[0] - 1
    if last > LARGEST_ID:
        return
    type_ = scope.one_of(INT, INT, UINT, ULONG, LONG)
    length = scope.random.choice(LENGTHS)
    sign = scope.one_of(1, 1, 1, -1) if type_ in (INT, LONG) else 1
    flat, is_component = f"({type_})get_global_id(0)", scope.chance(0.3)
    divisor = (
        f"as_short2({scope.uniform(sign * length * 65536 + 5)}).y" if is_component else scope.uniform(sign * length)
    )
    quotient = f"{flat} / {divisor}"
    rest = scope.one_of(f"{flat} % {divisor}", f"{flat} - {quotient} * {divisor}")
    row = ids.define("flat_row", Value(type_, f"({quotient} * {sign})", bounds=(0, last // length), level=Level.ITEM))
    column = ids.define("flat_column", Value(type_, f"({rest})", bounds=(0, length - 1), level=Level.ITEM))
    storage.scope = scope.adding(ids=[row, column] * 2)

    rows = row.high + 1
    source = storage.add_buffer("in", UINT, (rows + 9) * (length + 9)).name
    rounds = scope.uniform(scope.one_of(1, 4, 9))
    term = scope.one_of(
        f"{source}[{column} * {scope.uniform(rows)} + {row} + s]",
        f"{source}[{row} * {rounds} + s] * {source}[s * {scope.uniform(length)} + {column}]",
        f"{source}[({row} + s) * {scope.uniform(length)} + min((int){column} + s, {length - 1})]",
    )
    storage.declarations.append(f"for (int s = 0; s < {rounds}; s++) trace = trace * 3u + {term};\n")
