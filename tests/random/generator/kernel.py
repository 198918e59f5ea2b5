"""A whole kernel, with its launch and arguments, from a seed."""

import re
from dataclasses import dataclass

from . import control, cooperation, effects
from .expressions import expression
from .features import FEATURES, TEAMWORK, random_features
from .functions import add_function
from .launch import Ids, Launch, random_launch
from .modes import settings_of
from .scope import Buffer, Scope, Style
from .storage import TRACE, Storage
from .text import Text, indented, lines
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
SOCIABLE_PROFILES = [profile for profile in PROFILES if profile] + [frozenset({"groups", "barriers", "sub_groups"})]
OPTIONAL = ("generic", "leavers", "collectives", "sub_groups", *FEATURES)
SIZES = {1: 12, 2: 17, 4: 27, 6: 22, 10: 15, 16: 6, 40: 1}
# Only small kernels get packs of several rows, or stay packed; and a large launch must be cheap.
LEAN_SIZES = {0: 3, 1: 4, 2: 2, 4: 1}


@dataclass
class Kernel:
    seed: int
    mode: str
    launch: Launch
    arguments: list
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
        words.update(each.target.name for each in self.arguments if each.target and each.name in words)
        used = [each for each in self.arguments if each.name in words or each.kind == "ballast"]
        parameters, arguments = [each.parameter() for each in used], [each.argument(used) for each in used]
        for name in (name for name in self.numbers if name in words):
            parameters.append(f"int {name}")
            arguments.append(f"int {self.numbers[name]}")
        source = f"{self.outer}kernel {self.attributes}void {self.name}({', '.join(parameters)})\n{{\n{body}}}\n"
        return source, arguments

    def source(self):
        """It opens with the lines that tell the judge what to set, and the runner how to launch it."""
        source, arguments = self.parts()
        launch = self.launch
        sizes = (*launch.size, *(launch.local_size or [0] * len(launch.size)), *launch.offset)
        numbers = " ".join(map(str, (self.seed, len(launch.size), *sizes)))
        run = f"// run {self.name} {self.mode} {numbers} {' '.join(arguments)}"
        return f"// set {settings_of(self.seed)}\n{run}\n{indented(source)}"


def declare_memory(storage):
    scope, is_lean = storage.scope, "lean" in storage.scope.abilities

    def repeat(declare, *counts):
        count = scope.one_of(*counts)
        for _ in range(min(count, scope.one_of(*counts), 1) if is_lean else count):
            declare()

    repeat(storage.add_input, 1, 2, 2, 3)
    repeat(storage.add_output, 0, 1, 1, 2)
    repeat(storage.add_table, 0, 0, 0, 1)
    storage.add_counters(0 if is_lean else scope.one_of(0, 0, 1, 2))
    if "barriers" in scope.abilities:
        repeat(lambda: storage.add_tile(scope.style.launch), 1, 1, 2)
    storage.add_variable(scope.one_of(INT, UINT))
    repeat(storage.add_variable, 0, 1, 2, 3)
    repeat(storage.add_array, 0, 0, 0, 1, 1, 2)
    for name, feature in FEATURES.items():
        if name in scope.abilities:
            feature.install(storage)
    repeat(storage.add_pointer, 0, 0, 0, 0, 1, 2)
    repeat(lambda: add_function(storage), 0, 0, 0, 0, 0, 1)


def random_abilities(style, without):
    (profile,) = style.random.choices(list(PROFILES), list(PROFILES.values()))
    features = random_features(style) - set(without)
    if any(FEATURES[name].is_sociable for name in features):
        profile = style.random.choice([profile, *SOCIABLE_PROFILES])
        features.update(style.random.choice(((), (), ("calls",), ("call_trees",))))  # neither adds an argument
    if "small_groups" in features:
        profile |= style.random.choice(({"groups"}, {"groups", "barriers"}, {"groups", "barriers"}))
    abilities = (profile | features | {"arguments", "generic"}) - set(without)
    # The size of a sub-group depends on the width.
    excluded = set() if style.mode.is_exact else {"sub_groups"}
    if any(style.random.random() < FEATURES[name].leanness for name in sorted(features)):
        abilities |= {"lean"}
        excluded.update(TEAMWORK if style.random.random() < 0.6 else ())
    return abilities - excluded.union(*(FEATURES[name].excludes for name in features))


def random_attributes(scope):
    launch = scope.style.launch
    attributes = ""
    if launch.local_size and launch.is_uniform and scope.chance(0.15):
        attributes += f"__attribute__((reqd_work_group_size{(*launch.local_size, 1, 1)[:3]})) "
    if "sub_groups" in scope.abilities and scope.chance(0.5):
        attributes += f"__attribute__((intel_reqd_sub_group_size({scope.one_of(4, 8, 16, 32, 32)}))) "
    return attributes


def random_body(storage):
    scope, is_lean = storage.scope, "lean" in storage.scope.abilities
    may_leave = "leavers" in scope.abilities or not scope.abilities & {"barriers", "sub_groups"}
    leave = Text("result[item] = trace + $0;\nreturn;", expression(scope, UINT))
    scope = scope.adding(jumps=[("return", leave, Level.ITEM if may_leave else Level.GROUP)] * scope.one_of(0, 1))
    sizes = LEAN_SIZES if is_lean else SIZES
    (size,) = scope.random.choices(list(sizes), list(sizes.values()))
    size += 2 * ("barriers" in scope.abilities)
    # Speculation ends at the first store to a buffer, so these come first and use a variable.
    probes = [effects.index_probe(scope.but(views=(storage.variables[0],)))
              for _ in range(0 if is_lean else scope.one_of(0, 0, 1, 2))]  # fmt: skip
    openings = [make(scope.but(jumps=())) or "" for make in storage.openings]
    contraction = "" if scope.style.mode.is_exact else "#pragma OPENCL FP_CONTRACT ON\n"
    head = lines(contraction, *storage.ids.declarations, TRACE, *storage.declarations, *probes, *openings)
    return lines(head, control.block(scope, size), "uint sum = trace;\n", storage.checksum(), "result[item] = sum;\n")


def generate(seed, without=()):
    """`without` names parts of OPTIONAL that the driver under test lacks."""
    style = Style(seed)
    abilities = random_abilities(style, without)
    style.launch = launch = random_launch(style.random, abilities)
    style.simple, style.compounds = effects.MAKERS | cooperation.SIMPLE, control.MAKERS | cooperation.COMPOUNDS
    for maker in (cooperation.exchange, cooperation.sub_group_function, cooperation.work_group_function):
        style.taste[maker] = 1
    for name, feature in FEATURES.items():
        style.scalars += feature.types * (name in abilities)

    scope = Scope(style, abilities=abilities)
    ids = Ids(scope, launch, "groups" in abilities)
    if "sub_groups" in abilities:
        ids.values.append(Value(UINT, "get_sub_group_id()", bounds=(0, launch.group_size), level=Level.SUB_GROUP))
        ids.values.append(Value(UINT, "get_sub_group_local_id()", bounds=(0, launch.group_size), level=Level.ITEM))
    storage = Storage(scope.adding(ids=ids.values), ids)
    storage.arguments.append(Buffer("result", UINT, ids.item.high + 1))
    declare_memory(storage)
    body = random_body(storage)
    return Kernel(seed, style.mode.name, launch, storage.arguments, style.numbers, random_attributes(scope),
                  lines(*storage.outer), body)  # fmt: skip
