"""Random launches, and the ids that a kernel computes from them."""

import math
from dataclasses import dataclass

from .text import declaration
from .types import INT, LONG, UINT, ULONG
from .values import Level, Value, arithmetic, convert

ROWS = (1, 2, 3, 7, 8, 15, 16, 17, 31, 32, 33, 48, 64, 65, 67, 96, 127, 128, 130, 192, 200, 256, 257, 300, 389, 512)
HEIGHTS = (1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 19, 32, 37)
GROUP_ROWS = (1, 1, 2, 3, 4, 5, 7, 8, 8, 15, 16, 16, 16, 17, 24, 31, 32, 32, 33, 64, 64, 67, 128, 130, 256)
GROUP_HEIGHTS = (1, 1, 2, 2, 3, 4, 4, 5, 8, 8, 16, 17)
OFFSETS = (0, 1, 3, 16, 100, 250, 65500)
HUGE_OFFSETS = ((1 << 31) - 20, (1 << 32) - 20, 1 << 40)
# The driver streams from 2^17 work-items on.
STREAMING_SIZES = ((1 << 17,), (131200,), (131101,), (512, 256), (1024, 129), (333, 400), (64, 64, 32))
PLANE_ROWS, PLANE_HEIGHTS = (16, 32, 33, 48, 64, 67, 96), (16, 17, 19, 24, 32, 37)
WHOLE_ROWS = (64, 64, 128, 192, 320, 512)
FEW_ITEMS = ((1,), (2,), (2,), (3,), (4,), (7,), (20,), (2, 2))
# Such groups are merged, if there are enough for all threads.
SMALL_GROUPS = ((1,), (1,), (1,), (2,), (4,), (8,), (16,), (32,), (1, 1), (1, 4), (2, 2), (4, 3), (8, 2))
MANY_GROUPS_ROWS = ((96, 200, 1024, 2000, 2999), (96, 256, 333))
MAX_ITEMS, MAX_GROUP_SIZE = 3000, 256


@dataclass(frozen=True)
class Launch:
    size: tuple
    local_size: tuple | None
    offset: tuple
    extent: tuple  # work-items beyond it return at once

    @property
    def group_size(self):
        return math.prod(self.local_size)

    @property
    def groups(self):
        return tuple(-(-size // local) for size, local in zip(self.size, self.local_size, strict=True))

    @property
    def is_uniform(self):
        return all(size % local == 0 for size, local in zip(self.size, self.local_size, strict=True))


def random_shape(rng, dimensions, rows, heights, limit):
    while True:
        shape = [rng.choice(rows), *(rng.choice(heights) for _ in range(dimensions - 1))]
        if rng.random() < 0.15:
            rng.shuffle(shape)
        if math.prod(shape) <= limit:
            return tuple(shape)


def random_size(rng, abilities):
    if "streams" in abilities:
        return rng.choice(STREAMING_SIZES)
    if abilities & {"rows", "transposes"}:
        return random_shape(rng, 2, PLANE_ROWS, PLANE_HEIGHTS, MAX_ITEMS)
    if "whole_rows" in abilities:
        return (rng.choice(WHOLE_ROWS), *rng.choice(((), (), (3,), (2, 2))))
    return random_shape(rng, rng.choice((1, 1, 1, 2, 2, 2, 3)), ROWS, HEIGHTS, MAX_ITEMS)


def random_launch(rng, abilities):
    if "stride_loops" in abilities:
        launch = random_launch(rng, abilities - {"stride_loops"})
        return Launch(launch.size, launch.local_size, (0,) * len(launch.size), launch.size)
    if "blocks" in abilities:
        size = rng.choice(FEW_ITEMS)
        local_size = (1,) * len(size) if "groups" in abilities or rng.random() < 0.5 else None
        return Launch(size, local_size, (0,) * len(size), size)
    if "small_groups" in abilities and "groups" in abilities and "rows" not in abilities:
        local_size = rng.choice(SMALL_GROUPS)
        size = (rng.choice(MANY_GROUPS_ROWS[len(local_size) - 1]), *(2 * height for height in local_size[1:]))
        size = (size[0] - size[0] % local_size[0], *size[1:])
        return Launch(size, local_size, tuple(rng.choice((0, 0, 0, 3)) for _ in size), size)
    needs_groups, may_pad = "groups" in abilities, not abilities & {"barriers", "sub_groups", "whole_rows"}
    size, local_size = random_size(rng, abilities), None
    dimensions = len(size)
    if needs_groups or (rng.random() < 0.4 and "streams" not in abilities):
        local_size = random_shape(rng, dimensions, GROUP_ROWS, GROUP_HEIGHTS, MAX_GROUP_SIZE)
        if "rows" in abilities:
            local_size = (rng.choice((8, 16, 32)), rng.choice((2, 4, 8)))
        elif rng.random() < 0.08:
            local_size = (1,) * dimensions
        whole = rng.random() < 0.75
        size = tuple(max(want - want % local * whole, local) for want, local in zip(size, local_size, strict=True))
        if math.prod(size) > MAX_ITEMS:
            return random_launch(rng, abilities)
    offsets = rng.choices([(0,), OFFSETS, OFFSETS + HUGE_OFFSETS], (6, 3, 1))[0]
    margins = (0, 1, 3, 12) if may_pad and rng.random() < 0.35 else (0,)
    extent = tuple(max(length - rng.choice(margins), 1) for length in size)
    return Launch(size, local_size, tuple(rng.choice(offsets) for _ in size), extent)


def query(function, dimension, low, high, level=Level.ITEM):
    return Value(ULONG, f"get_{function}({dimension})", bounds=(low, high), level=level)


def linear(scope, coordinates, lengths):
    """The first coordinate is the fastest."""
    total = coordinates[-1]
    for coordinate, length in zip(coordinates[-2::-1], lengths[-2::-1], strict=True):
        total = arithmetic("+", arithmetic("*", total, scope.uniform(length)), coordinate)
    return total


class Ids:
    """Declares x, y and z, which count from 0, and `item`, which differs for every work-item. None of it shrinks."""

    def __init__(self, scope, launch, uses_groups):
        self.scope, self.launch = scope, launch
        self.type = scope.one_of(INT, INT, INT, UINT, UINT, ULONG, ULONG, LONG)
        self.declarations, self.values = [], []
        self.coordinates = [self.coordinate(dimension, uses_groups) for dimension in range(len(launch.size))]
        pairs = list(zip(self.coordinates, launch.extent, launch.size, strict=True))
        outside = [f"{value} >= {scope.uniform(extent)}" for value, extent, size in pairs if extent < size]
        if outside:
            self.declarations.append(f"if ({' || '.join(outside)}) return;\n")
        if scope.chance(0.25):
            scope.random.shuffle(pairs)
        pitches = [extent + scope.one_of(0, 0, 0, 3) for _, extent, _ in pairs]
        self.item = self.define("item", linear(scope, [value for value, _, _ in pairs], pitches))
        self.values += [self.item, self.item, self.coordinates[0]]
        if uses_groups:
            self.define_group_ids()

    def define(self, name, value, bounds=None):
        self.declarations.append(declaration(name, f"const {self.type} {name} = {convert(value, self.type)};"))
        self.values.append(Value(self.type, name, bounds=bounds or (value.low, value.high), level=value.level))
        return self.values[-1]

    def coordinate(self, dimension, uses_groups):
        launch = self.launch
        offset, last = launch.offset[dimension], launch.extent[dimension] - 1
        text = f"get_global_id({dimension})"
        if uses_groups and self.scope.chance(0.3):
            size = f"get_{'' if launch.is_uniform else 'enqueued_'}local_size({dimension})"
            text = f"(get_group_id({dimension}) * {size} + get_local_id({dimension}))"
        elif offset:
            text = f"({text} - get_global_offset({dimension}))"
        self.values.append(query("global_id", dimension, offset, offset + last))
        if self.scope.chance(0.3):
            self.values.append(query("global_size", dimension, *[launch.size[dimension]] * 2, Level.GROUP))
        return self.define("xyz"[dimension], Value(ULONG, text, level=Level.ITEM), (0, last))

    def define_group_ids(self):
        launch, scope = self.launch, self.scope
        dimensions = range(len(launch.size))
        local_ids = [query("local_id", at, 0, launch.local_size[at] - 1) for at in dimensions]
        group_ids = [query("group_id", at, 0, launch.groups[at] - 1, Level.GROUP) for at in dimensions]
        self.values += [query("local_size", at, 1, launch.local_size[at], Level.GROUP) for at in dimensions]
        self.group = self.define("group", linear(scope, group_ids, launch.groups))
        self.values += [convert(value, self.type) for value in local_ids]
        step = -1 if scope.chance(0.15) else 1
        lid = self.define("lid", linear(scope, local_ids[::step], launch.local_size[::step]))
        self.values += [lid, lid]
