"""Functions that stay calls, take and return values of any type, and call each other."""

from dataclasses import dataclass

from . import control, effects
from .expressions import condition, expression
from .functions import NOINLINE, function_name
from .indices import fitted, index
from .launch import query
from .scope import Scope, View
from .storage import TRACE, Storage, defined_parts, fold, pointee, pointer_type
from .text import Text, declaration, lines, statement
from .types import BLEND, DOUBLE, FLOAT, INT, INTEGERS, RECORD, UCHAR, UINT, ULONG, Type
from .values import Level, Value, convert

ABILITY = "call_trees"
BOOL = Type("bool", 8, 0, 1)
TABLE_LENGTH, TABLE_ROOM = 16, 4
# A body counts as repeated so often, and makes calls up to the second number. That bounds the time of a tree.
BODY_REPEATS, MOST_CALLS = 4, 16


@dataclass(frozen=True)
class Function:
    name: str
    result: Type | None
    arguments: tuple  # for each parameter, what makes an argument in a scope, or None if it has none


def passed_type(scope):
    floats = scope.style.mode.has_floats
    vector = scope.one_of(UCHAR, UINT, ULONG, *[FLOAT] * 2 * floats).wide(scope.one_of(2, 3, 4, 4, 8, 16))
    scalars = scope.one_of(*INTEGERS), scope.one_of(*scope.style.scalars), *(FLOAT, DOUBLE) * floats
    return scope.one_of(BOOL, vector, vector, scope.one_of(RECORD, RECORD, BLEND), *scalars)


def value_of(scope, type_, level=Level.ITEM):
    return condition(scope, level) if type_ == BOOL else expression(scope, type_, level, scope.one_of(0, 1))


class Callee(Storage):
    """Each method adds a parameter, and lets the body use it."""

    def __init__(self, caller):
        queries = [value for value in caller.ids if value.template.startswith("get_")]
        if "groups" in caller.abilities:
            launch = caller.style.launch
            queries += [query("local_id", 0, 0, launch.local_size[0] - 1),
                        query("group_id", 0, 0, launch.groups[0] - 1, Level.GROUP)]  # fmt: skip
        super().__init__(Scope(caller.style, ids=tuple(queries * caller.one_of(0, 1, 1)), level=Level.ITEM,
                               repeats=BODY_REPEATS, abilities=frozenset({ABILITY})))  # fmt: skip
        self.parameters = {}

    def take_index(self):
        self.parameters["int at"] = lambda scope: convert(index(scope), INT)
        self.scope = self.scope.adding(ids=[Value(INT, "at", level=Level.ITEM)])

    def take_value(self, type_):
        name, level = self.scope.name("v"), self.scope.one_of(Level.GROUP, Level.ITEM, Level.ITEM)
        self.parameters[f"{type_} {name}"] = lambda scope: value_of(scope, type_, level)
        if type_ == BOOL:
            self.scope = self.scope.adding(ids=[Value(INT, f"((int){name})", bounds=(0, 1), level=Level.ITEM)])
        else:
            self.add_private(View(name, type_, space="private"))

    def take_pointer(self, pointer):
        self.parameters[pointer_type(pointer) + pointer.template] = lambda scope: effects.pointer_value(scope, pointer)
        view = pointee(pointer)
        whole = View(view.template, view.type, view.lengths, writable=view.writable, space=pointer.space or None,
                     contiguous=True)  # fmt: skip
        self.add_views(list(whole.members()))

    def take_table(self, table):
        starts = TABLE_LENGTH - TABLE_ROOM + 1
        self.parameters["constant int *row"] = lambda scope: Text(f"{table} + $0", fitted(scope, index(scope), starts))
        self.add_views([View("row[$0]", INT, (TABLE_ROOM,), writable=False)])

    def take_counters(self, counters):
        self.parameters["global uint *counters"] = lambda _: Text("counters")
        self.scope = self.scope.but(counters=counters)

    def take_trace(self):
        self.parameters["private uint *outer_trace"] = lambda _: Text("&trace")


def leaving(scope, result, witness, has_trace):
    """Returns, and lets the caller see `witness`."""
    report = f"*outer_trace = *outer_trace * 3 + {witness};\n" * has_trace
    if not result:
        return Text(f"{report}return;")
    value = value_of(scope.adding(ids=[Value(UINT, witness, level=Level.ITEM)] * 2), result)
    return Text(f"{report}return $0{f' ^ {witness}' * (result in INTEGERS)};", value)


def call(scope, function):
    arguments = [make(scope) for make in function.arguments]
    if None in arguments:
        return None
    text = f"{function.name}({', '.join(f'${at}' for at in range(len(arguments)))})"
    if not function.result:
        return statement(f"{text};", *arguments)
    folds = lines(*map(fold, defined_parts(View("kept", function.result))))
    template = f"{{\nconst {function.result} kept = {text};\nuint sum = trace;\n${len(arguments)}trace = sum;\n}}"
    return statement(template, *arguments, folds)


def make_callee(storage, table, pointers):
    caller, callee = storage.scope, Callee(storage.scope)
    callee.take_index()
    for _ in range(caller.one_of(1, 2, 3, 5)):
        callee.take_value(passed_type(caller))
    for pointer in pointers:
        if caller.chance(0.7):
            callee.take_pointer(pointer)
    if caller.chance(0.3):
        callee.take_table(table)
    if caller.counters:
        callee.take_counters(caller.counters)
    callee.add_variable(UINT)
    if caller.chance(0.4):
        callee.add_array()
    return callee


def define(storage, callee, makers):
    """`makers` give statements that the body is sure to have, where they fit."""
    name = function_name(storage.scope)
    result = passed_type(storage.scope) if storage.scope.chance(0.75) else None
    has_trace = not result or (result not in INTEGERS and storage.scope.chance(0.6))
    if has_trace:
        callee.take_trace()
    scope = callee.scope.but(jumps=(("return", leaving(callee.scope, result, "trace", has_trace), Level.ITEM),))
    parts = [control.block(scope, scope.one_of(1, 2, 3)), *(make(scope) or "" for make in makers)]
    scope.random.shuffle(parts)
    head = f"{NOINLINE * scope.chance(0.9)}{result or 'void'} {name}({', '.join(callee.parameters)})"
    template = f"{head}\n{{\n{TRACE}$0$1uint sum = trace;\n$2$3\n}}"
    storage.outer.append(declaration(name, template, lines(*callee.declarations), lines(*parts), callee.checksum(),
                                     leaving(scope, result, "sum", has_trace)))  # fmt: skip
    return Function(name, result, tuple(callee.parameters.values()))


def add_own_local_memory(storage):
    name, size = storage.scope.name("own"), storage.scope.style.launch.group_size
    template = f"local uint {name}[{2 * size}];\n{name}[2 * lid] = item;\n{name}[2 * lid + 1] = lid;"
    storage.declarations.append(declaration(name, template))
    storage.add_views([View(f"{name}[2 * lid + $0]", UINT, (2,), space="local", contiguous=True)])


def math_probe(scope):
    probes = scope.style.probes
    value = scope.random.choice(probes)(scope, Level.ITEM, 1) if probes else None
    return value and effects.add_somewhere(scope, value)


def install(storage):
    style, functions = storage.scope.style, []

    def plain_call(scope):
        if ABILITY not in scope.abilities or scope.repeats > MOST_CALLS:
            return None
        candidates = functions[::-1] if scope.chance(0.6) else scope.random.sample(functions, len(functions))
        return next(filter(None, (call(scope, function) for function in candidates)), None)

    def divergent_call(scope):
        made = plain_call(scope.at(Level.ITEM))
        return made and statement("if ($0) {\n$1}", condition(scope, Level.ITEM), made, simpler=[made])

    def repeated_call(scope):
        counter = Value(INT, scope.name("i"), bounds=(0, 2), level=Level.ITEM)
        made = scope.one_of(plain_call, divergent_call)(control.loop_scope(scope, Level.ITEM, 3, counter))
        template = f"for (int {counter} = 0; {counter} < $0; {counter}++) {{\n$1}}"
        return made and statement(template, fitted(scope, index(scope), 4), made)

    def some_call(scope):
        return scope.one_of(plain_call, divergent_call, divergent_call, repeated_call)(scope)

    spaces = ["private", "global"]
    if "groups" in storage.scope.abilities and storage.scope.chance(0.6):
        add_own_local_memory(storage)
        spaces += ["local"] * 3
    pointers = [storage.random_pointer(name, preferred_space=style.random.choice(spaces)) for name in "pq"]
    table = f"table{style.seed}_{storage.scope.name('')}"
    numbers = ", ".join(str(style.random.randint(-99, 99)) for _ in range(TABLE_LENGTH))
    storage.outer.append(declaration(table, f"constant int {table}[] = {{{numbers}}};"))
    style.favour(style.simple, {some_call: 5})
    for _ in range(storage.scope.one_of(1, 2, 2, 3)):
        extra = storage.scope.one_of(effects.assignment, effects.atomic, effects.atomic_on_own_memory)
        functions.append(define(storage, make_callee(storage, table, pointers), (some_call, math_probe, extra)))
    storage.openings += [some_call, some_call]
