"""Buffers of halves that are read and written as floats. Arithmetic in half is that of any other float."""

from . import effects
from .scope import View
from .storage import own_place
from .types import FLOAT, HALF
from .values import Level


def install(storage):
    scope, item = storage.scope, storage.ids.item
    vectors = [type_ for type_ in scope.style.vectors if type_.is_float]
    type_, slots = scope.one_of(FLOAT, *vectors), scope.one_of(1, 1, 2, 3)
    width, halves = type_.width if type_.width > 1 else "", HALF.wide(type_.width)
    source, target = storage.add_buffer("in", halves), storage.add_buffer("out", halves, (item.high + 1) * slots)
    at = f"{own_place(scope, item)} * {slots} + $0, (global half *){target.name}"
    rounding = "" if width else scope.one_of("", "_rtz", "_rtp", "_rtn")
    store = f"vstore_half{width}{rounding}(clamp($1, ({type_}){HALF.low}, ({type_}){HALF.high}), {at})"
    read = View(f"vload_half{width}($0, (global half *){source.name})", type_, (source,), Level.GROUP, writable=False)
    written = View(f"vload_half{width}({at})", type_, (slots,), store=store)
    storage.add_views([read, written])
    storage.add_variable(HALF)
    storage.openings.append(lambda scope: effects.overwrite(scope, written))
