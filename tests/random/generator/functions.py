"""Functions that a kernel calls."""

from . import control, effects
from .expressions import condition, expression
from .indices import fitted, index
from .scope import Scope
from .storage import TRACE, Storage, pointee, pointer_type
from .text import Text, declaration, lines, statement
from .types import INT, UINT
from .values import Level, Value

NOINLINE = "__attribute__((noinline)) "
DEEPEST_RECURSION = 6


def function_name(scope):
    return f"f{scope.style.seed}_{scope.name('')}"


def as_function(storage, result, parameters, body):
    """Defines a function that mostly stays a call, and returns its name."""
    name = function_name(storage.scope)
    head = f"{NOINLINE * storage.scope.chance(0.85)}{result} {name}({parameters})"
    storage.outer.append(declaration(name, f"{head}\n{{\n{body}}}"))
    return name


def add_function(storage, noinline_chance=0.3, preferred_space=None):
    """A function that sees its arguments, the ids, and the functions before it."""
    caller = storage.scope
    name, pointer = function_name(caller), storage.random_pointer("p", preferred_space=preferred_space)
    queries = [value for value in caller.ids if value.template.startswith("get_")] * caller.one_of(0, 1, 1)
    ids = (Value(INT, "at", level=Level.ITEM), *queries, Value(UINT, "value", level=Level.ITEM))
    views = tuple(pointee(pointer).members())
    inner = Storage(Scope(caller.style, ids=ids, views=views, functions=caller.functions, level=Level.ITEM))
    inner.add_variable(UINT)
    if caller.chance(0.3):
        inner.add_array()
    leave = Text("return trace + $0;", expression(inner.scope, UINT))
    scope = inner.scope.but(jumps=(("return", leave, Level.ITEM),), repeats=8)
    through_pointer = effects.assignment(scope.but(views=views + scope.views[-1:]))
    body = lines(control.block(scope, caller.one_of(1, 2, 4)), through_pointer)
    head = f"{NOINLINE * caller.chance(noinline_chance)}uint {name}({pointer_type(pointer)}p, uint value, int at)"
    template = f"{head}\n{{\n{TRACE}$0$1uint sum = trace;\n$2return sum;\n}}"
    storage.outer.append(declaration(name, template, lines(*inner.declarations), body, inner.checksum()))
    storage.scope = caller.adding(functions=[(name, pointer)])


def divergent_call(scope):
    call = effects.call(scope.at(Level.ITEM))
    return call and statement("if ($0) $1", condition(scope, Level.ITEM), control.braced(call), simpler=[call])


def install_calls(storage):
    scope = storage.scope
    for _ in range(scope.one_of(1, 1, 2)):
        add_function(storage, 0.85, scope.one_of("private", None))
    scope.style.favour(scope.style.simple, {effects.call: 5, divergent_call: 5})
    storage.openings.append(scope.one_of(effects.call, divergent_call))


def install_recursion(storage):
    """A function without side effects that ends in a call of itself."""
    style, name = storage.scope.style, function_name(storage.scope)
    ids = [Value(UINT, word, level=Level.ITEM) for word in "ab"]
    inner = Scope(style, ids=(Value(INT, "left", bounds=(0, DEEPEST_RECURSION), level=Level.ITEM), *ids))
    again = f"{name}($2, $3, left - 1)"
    body = inner.one_of(
        f"return left == 0 || $0 ? $1 : {again};",
        f"if (left == 0 || $0) return $1;\nreturn {again};",
        f"if (left == 0) return $1;\nif ($0) return {again};\nelse return {name}(b, a, left / 2);",
    )
    parts = condition(inner, Level.ITEM), *(expression(inner, UINT, depth=1) for _ in range(3))
    head = f"{NOINLINE * inner.chance(0.2)}uint {name}(uint a, uint b, int left)"
    storage.outer.append(declaration(name, f"{head}\n{{\n{body}\n}}", *parts))

    def recursive_call(scope, level, depth):
        operands = [expression(scope, UINT, level, depth) for _ in range(2)]
        return Value(UINT, f"{name}($0, $1, $2)", *operands, fitted(scope, index(scope, level), DEEPEST_RECURSION + 1))

    style.integers[recursive_call] = 0.1
    storage.openings.append(lambda scope: effects.add_somewhere(scope, recursive_call(scope, Level.ITEM, 0)))
