"""A whole kernel, with its launch and arguments, from a seed."""

import re
from dataclasses import dataclass

from . import control, cooperation, effects
from .expressions import expression
from .launch import Ids, Launch, random_launch
from .scope import Buffer, Scope, Style
from .storage import Storage, pointee, pointer_type
from .text import Text, declaration, indented, lines
from .types import INT, UINT
from .values import Level, Value

# What a kernel may use, and how often. A work-item that returns before a barrier is our extension of OpenCL.
PROFILES = {
    frozenset(): 38,
    frozenset({"groups"}): 8,
    frozenset({"groups", "barriers"}): 34,
    frozenset({"groups", "barriers", "leavers"}): 6,
    frozenset({"groups", "barriers", "collectives"}): 5,
    frozenset({"groups", "sub_groups"}): 5,
    frozenset({"groups", "barriers", "sub_groups"}): 4,
}
OPTIONAL = ("generic", "leavers", "collectives", "sub_groups")
SIZES = {1: 10, 2: 15, 4: 25, 6: 22, 10: 18, 16: 8, 40: 2}


@dataclass
class Kernel:
    seed: int
    launch: Launch
    buffers: list
    local_buffers: list
    numbers: dict
    attributes: str
    outer: Text  # tables and functions
    body: Text

    @property
    def name(self):
        return f"k{self.seed}"

    def parts(self):
        """The source, and the arguments that it still mentions as the runner reads them."""
        body = str(self.body)
        words = set(re.findall(r"\w+", body))
        words.update(buffer.alias_of.name for buffer in self.buffers if buffer.alias_of and buffer.name in words)
        parameters, arguments = [], []
        buffers = [buffer for buffer in self.buffers if buffer.name in words]
        for buffer in buffers:
            # A buffer of packed vectors is only ever used through a cast.
            parameters.append(f"global {buffer.type.base if buffer.type.width == 3 else buffer.type} *{buffer.name}")
            kind = buffer.type.base if buffer.type.is_float else "bytes"
            alias = buffer.alias_of
            arguments.append(f"alias {buffers.index(alias)}" if alias else f"{kind} {buffer.length * buffer.type.size}")
        for buffer in (buffer for buffer in self.local_buffers if buffer.name in words):
            parameters.append(f"local {buffer.type} *{buffer.name}")
            arguments.append(f"local {buffer.length * buffer.type.size}")
        for name in (name for name in self.numbers if name in words):
            parameters.append(f"int {name}")
            arguments.append(f"int {self.numbers[name]}")
        source = f"{self.outer}kernel {self.attributes}void {self.name}({', '.join(parameters)})\n{{\n{body}}}\n"
        return source, arguments

    def source(self):
        """It opens with the line that tells the runner how to launch it."""
        source, arguments = self.parts()
        launch = self.launch
        sizes = (*launch.size, *(launch.local_size or [0] * len(launch.size)), *launch.offset)
        numbers = " ".join(map(str, (self.seed, len(launch.size), *sizes)))
        return f"// run {self.name} {numbers} {' '.join(arguments)}\n{indented(source)}"


def add_function(storage):
    """A function that sees only its arguments."""
    caller = storage.scope
    name, pointer = f"f{caller.style.seed}_{caller.name('')}", storage.random_pointer("p")
    ids = [Value(INT, "at", level=Level.ITEM), Value(UINT, "value", level=Level.ITEM)]
    inner = Storage(Scope(caller.style, ids=tuple(ids), views=tuple(pointee(pointer).members()), level=Level.ITEM))
    inner.add_variable(UINT)
    if caller.chance(0.3):
        inner.add_array()
    leave = Text("return $0;", expression(inner.scope, UINT))
    body = control.block(inner.scope.but(jumps=(("return", leave, Level.ITEM),), repeats=10), caller.one_of(1, 2, 4))
    attribute = caller.one_of("", "", "__attribute__((noinline)) ")
    head = f"{attribute}uint {name}({pointer_type(pointer)}p, uint value, int at)"
    template = f"{head}\n{{\nuint sum = 0;\n$0$1$2return sum;\n}}"
    storage.outer.append(declaration(name, template, lines(*inner.declarations), body, inner.checksum()))
    storage.scope = caller.adding(functions=[(name, pointer)])


def declare_memory(scope, launch, item):
    storage = Storage(scope)

    def repeat(declare, *counts):
        for _ in range(scope.one_of(*counts)):
            declare()

    repeat(storage.add_input, 1, 2, 2, 3)
    repeat(lambda: storage.add_output(item), 0, 1, 1, 2)
    repeat(storage.add_table, 0, 0, 0, 1)
    storage.add_counters()
    if "barriers" in scope.abilities:
        repeat(lambda: storage.add_tile(launch), 1, 1, 2)
    storage.add_variable(scope.one_of(INT, UINT))
    repeat(storage.add_variable, 0, 1, 2, 3)
    repeat(storage.add_array, 0, 0, 0, 1, 1, 2)
    repeat(storage.add_pointer, 0, 0, 0, 0, 1, 2)
    repeat(lambda: add_function(storage), 0, 0, 0, 0, 0, 1)
    return storage


def generate(seed, without=()):
    """`without` names parts of OPTIONAL that the driver under test lacks."""
    style = Style(seed)
    rng = style.random
    (profile,) = rng.choices(list(PROFILES), list(PROFILES.values()))
    abilities = (profile | {"arguments", "generic"}) - set(without)
    may_leave = "leavers" in abilities or not abilities & {"barriers", "sub_groups"}
    style.launch = launch = random_launch(rng, "groups" in abilities, not abilities & {"barriers", "sub_groups"})
    style.simple, style.compounds = effects.MAKERS | cooperation.SIMPLE, control.MAKERS | cooperation.COMPOUNDS
    for maker in (cooperation.exchange, cooperation.sub_group_function, cooperation.work_group_function):
        style.taste[maker] = 1

    scope = Scope(style, abilities=abilities)
    ids = Ids(scope, launch, "groups" in abilities)
    if "sub_groups" in abilities:
        ids.values.append(Value(UINT, "get_sub_group_id()", bounds=(0, launch.group_size), level=Level.SUB_GROUP))
        ids.values.append(Value(UINT, "get_sub_group_local_id()", bounds=(0, launch.group_size), level=Level.ITEM))
    storage = declare_memory(scope.adding(ids=ids.values), launch, ids.item)
    scope = storage.scope
    leave = Text("result[item] = $0;\nreturn;", expression(scope, UINT))
    scope = scope.adding(jumps=[("return", leave, Level.ITEM if may_leave else Level.GROUP)] * scope.one_of(0, 1))
    (size,) = rng.choices(list(SIZES), list(SIZES.values()))
    size += 2 * ("barriers" in abilities)
    # Speculation ends at the first store to a buffer, so these come first and use a variable.
    probes = [effects.index_probe(scope.but(views=(storage.variables[0],))) for _ in range(scope.one_of(0, 0, 1, 2))]
    body = lines(*ids.declarations, *storage.declarations, *probes, control.block(scope, size),
                 "uint sum = 0;\n", storage.checksum(), "result[item] = sum;\n")  # fmt: skip

    attributes = ""
    if launch.local_size and launch.is_uniform and scope.chance(0.15):
        attributes = f"__attribute__((reqd_work_group_size{(*launch.local_size, 1, 1)[:3]})) "
    buffers = [Buffer("result", UINT, ids.item.high + 1), *storage.buffers]
    return Kernel(
        seed, launch, buffers, storage.local_arguments, style.numbers, attributes, lines(*storage.outer), body
    )
