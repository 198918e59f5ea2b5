"""One image that is only read, and one in which each work-item writes a pixel of its own."""

from dataclasses import dataclass

from . import effects
from .expressions import expression, raw_index
from .indices import fitted
from .text import Text, declaration, statement
from .types import FLOAT, INT, UINT, Type
from .values import Level, Value, convert, plus

SUFFIXES = {UINT: "ui", INT: "i", FLOAT: "f"}
# A sampler's value in OpenCL C is a sum of these.
NORMALIZED, NEAREST, LINEAR = 1, 0x10, 0x20
NONE, CLAMP_TO_EDGE, CLAMP, REPEAT, MIRRORED_REPEAT = range(0, 10, 2)


@dataclass(frozen=True)
class Channel:
    code: int  # cl_channel_type
    size: int
    type: Type


INTEGER_CHANNELS = [
    Channel(first + at, 1 << at, type_) for first, type_ in ((0x10D7, INT), (0x10DA, UINT)) for at in range(3)
]
FLOAT_CHANNEL = Channel(0x10DE, 4, FLOAT)
# Signed and unsigned fractions of 8 and 16 bits, and half.
ROUNDED_CHANNELS = [Channel(0x10D0 + at, 1 + at % 2, FLOAT) for at in range(4)] + [Channel(0x10DD, 2, FLOAT)]


def add_image(storage, access, size):
    """Returns its name, and the type of its channels."""
    scope, mode = storage.scope, storage.scope.style.mode
    channels = INTEGER_CHANNELS + [FLOAT_CHANNEL] * 3 * mode.has_floats + ROUNDED_CHANNELS * 3 * (not mode.is_exact)
    channel = scope.random.choice(channels)
    numbers = (*size, 0, 0)[:3] + (scope.one_of(1, 2, 4, 4), channel.size, channel.code)
    return storage.add_argument("image", f"{access} image{len(size)}d_t", "image", *numbers), channel.type


def coordinates(base, parts):
    if len(parts) == 1:
        return Text(f"({base})$0", *parts)
    slots = [f"({base})${at}" for at in range(len(parts))] + ["0"] * (len(parts) == 3)
    return Text(f"({base}{len(slots)})({', '.join(slots)})", *parts)


def add_sampler(storage, type_):
    """Returns its name and its value."""
    scope = storage.scope
    value = NEAREST | scope.one_of(NONE, CLAMP_TO_EDGE, CLAMP)
    if type_ == FLOAT and not scope.style.mode.is_exact and scope.chance(0.7):
        wrapping = NORMALIZED | scope.one_of(CLAMP_TO_EDGE, CLAMP, REPEAT, MIRRORED_REPEAT)
        value = scope.one_of(NEAREST | wrapping, LINEAR | wrapping, LINEAR | scope.one_of(CLAMP_TO_EDGE, CLAMP))
    if scope.chance(0.3):
        return storage.add_argument("sampler", "sampler_t", "sampler", value), value
    name = scope.name("sampler")
    storage.declarations.append(declaration(name, f"const sampler_t {name} = {value};"))
    return name, value


def add_source(storage):
    style = storage.scope.style
    size = [storage.scope.one_of(1, 5, 16, 33, 64) for _ in range(storage.scope.one_of(1, 2, 2, 2))]
    size += [3] * (len(size) == 2 and storage.scope.chance(0.25))
    name, type_ = add_image(storage, "read_only", size)
    sampler, value = add_sampler(storage, type_)

    def read(scope, level, depth):
        if not scope.in_kernel:
            return None
        is_plain = scope.chance(0.2)
        margin = 0 if is_plain or value == NEAREST | NONE else 3
        parts = [plus(convert(fitted(scope, raw_index(scope, level, depth), length + 2 * margin), INT), -margin)
                 for length in size]  # fmt: skip
        place = coordinates("int", parts)
        if not is_plain and value & (NORMALIZED | LINEAR):
            place = Text(f"$0 * {0.043 if value & NORMALIZED else 0.9}f", coordinates("float", parts))
        call = f"read_image{SUFFIXES[type_]}({name}, {'' if is_plain else f'{sampler}, '}$0).{scope.one_of(*'xxyzw')}"
        template, result = (f"as_uint({call})", UINT) if type_ == FLOAT else (call, type_)
        return Value(result, template, place, level=max(part.level for part in parts))

    style.integers[read] = 0.04
    style.probes.append(read)
    storage.openings.append(lambda scope: effects.add_somewhere(scope, read(scope, Level.ITEM, 0)))


def add_target(storage):
    style, item = storage.scope.style, storage.ids.item
    size, parts = style.launch.extent, storage.ids.coordinates
    if max(size) > 2048 or storage.scope.chance(0.25):
        width = storage.scope.one_of(64, 100) if item.high > 2048 else storage.scope.one_of(7, 16, 64)
        size, parts = (width, item.high // width + 1), (f"(item % {width})", f"(item / {width})")
    if len(size) == 3 and size[2] == 1:
        size, parts = size[:2], parts[:2]
    name, type_ = add_image(storage, "write_only", size)

    def write(scope):
        if not scope.in_kernel:
            return None
        channels = [expression(scope, type_, depth=scope.one_of(0, 0, 1)) for _ in range(4)]
        scale = " * 0.002f" if type_ == FLOAT else ""
        call = f"write_image{SUFFIXES[type_]}({name}, {coordinates('int', parts)}, ({type_}4)($0, $1, $2, $3){scale});"
        return statement(call, *channels)

    style.favour(style.simple, {write: 4})
    if storage.scope.chance(0.5):
        storage.openings.append(write)


def install(storage):
    for add in storage.scope.one_of([add_source], [add_target], [add_source, add_target]):
        add(storage)
