"""Each work-item walks its own rows in nested loops, as code written for CPUs does. Such a kernel runs at width 1.

Indices have 32 bits. Their terms wrap, and only their sum lies in the buffer.
"""

from dataclasses import dataclass

from . import effects
from .scope import Scope
from .text import lines, statement
from .types import DOUBLE, FLOAT, INT, RECORD, SHORT, UCHAR, UINT, ULONG, Type
from .values import Level, Value

MOST_ELEMENTS = 1 << 18
ORIGINS = (0, 0, 1, -3, INT.high - 2, INT.high - 9, INT.low + 4)


@dataclass(frozen=True)
class Matrix:
    """What a work-item owns of two buffers. A cell has `fields` elements."""

    source: str
    target: str
    type: Type
    height: int
    width: int
    fields: int


@dataclass(frozen=True)
class Walk:
    """The body of the inner loop, where `column` counts from 0 and `at` is the index of a cell's first element."""

    scope: Scope
    matrix: Matrix
    index_type: Type

    def element(self, buffer, shift="0"):
        scope, matrix = self.scope, self.matrix
        member = scope.one_of(".a", ".a", ".b", ".c[1]", ".d") if matrix.type.members else ""
        return f"{buffer}[({self.index_type})(at + {shift} + {scope.random.randrange(matrix.fields)})]{member}"

    def read(self, shift="0"):
        return self.element(self.scope.one_of(self.matrix.source, self.matrix.source, self.matrix.target), shift)

    def update(self, shift="0"):
        """Floats stay within their limit."""
        a, b, target = self.read(shift), self.read(), self.element(self.matrix.target)
        if self.matrix.type.is_float:
            return self.scope.one_of(f"{target} = {a} * 0.5f + {b} * 0.25f;", f"{target} = {a} < {b} ? {a} : -{b};",
                                     f"total += {a} > {b};")  # fmt: skip
        return self.scope.one_of(f"{target} = {a} * 3u + {b};", f"{target} ^= {a} + column;", f"total += {a};",
                                 f"{target} = {a} < {b} ? {a} : row;", f"total = total * 3 + {a};")  # fmt: skip

    def by_data(self):
        return f"if ({self.read()} > {self.read()}) {self.update()}"

    def neighbour(self):
        """The first rounds would leave the row."""
        distance = self.scope.one_of(1, 1, 2, 5)
        return f"if (column >= {distance}) {self.update(f'-{distance * self.matrix.fields}')}"

    def every_other(self):
        """In the rounds between, the index is half the range of its type away."""
        return f"if (column % 2 == 0) {self.update(f'column * {self.scope.uniform(INT.low)}')}"

    def way_out(self):
        return f"if ({self.read()} > {self.read()} && column > 2) break;"


def nest(scope, matrix):
    type_, origin = scope.one_of(INT, INT, UINT), scope.uniform(scope.one_of(*ORIGINS))
    height, width, step = scope.uniform(matrix.height), scope.uniform(matrix.width), scope.one_of(1, 1, -1)
    walk = Walk(scope, matrix, scope.one_of(type_, type_, INT, UINT))
    makers = [walk.update] * 8 + [walk.by_data, walk.neighbour, walk.neighbour, walk.every_other, walk.way_out]
    body = lines(*(statement(scope.random.choice(makers)()) for _ in range(scope.one_of(1, 2, 2, 3, 5))))
    row = scope.one_of("row", "row", f"({height} - 1 - row)")
    sign = scope.uniform(step) if scope.chance(0.3) else f"({step})"
    first = f"({type_})({origin} + {f'{width} - 1' if step < 0 else 0})"
    count = scope.one_of(width, width, width, f"{width} - (int)(item & 3)", f"{width} - row")
    template = (f"{{\nuint total = 0;\nfor (int row = 0; row < {height}; row++) {{\n"
                f"const {type_} start = (({type_})item * {height} + {row}) * {width} - {origin};\n"
                f"{type_} j = {first};\nfor (int round = 0; round < {count}; round++, j += {sign}) {{\n"
                f"const {type_} column = j - {origin}, at = (start + j) * {matrix.fields};\n"
                "$0}\n}\n$1}")  # fmt: skip
    return statement(template, body, effects.add_somewhere(scope, Value(UINT, "total", level=Level.ITEM)))


def install(storage):
    scope, items = storage.scope, storage.ids.item.high + 1
    type_ = scope.one_of(UINT, INT, UCHAR, SHORT, ULONG, RECORD, *(FLOAT, DOUBLE, DOUBLE) * scope.style.mode.has_floats)
    height, fields = scope.one_of(1, 2, 3, 4), 1 if type_.members else scope.one_of(1, 1, 1, 2, 3, 5)
    width = min(scope.one_of(5, 8, 16, 19, 33, 40, 67, 131), max(MOST_ELEMENTS // (items * height * fields), 4))
    names = [storage.add_buffer(prefix, type_, items * height * width * fields).name for prefix in ("in", "out")]
    matrix = Matrix(*names, type_, height, width, fields)
    storage.openings += [lambda scope: nest(scope, matrix)] * scope.one_of(1, 1, 2)
