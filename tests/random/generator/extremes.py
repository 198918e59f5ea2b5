"""Sizes past those of OpenCL's own types: vectors and structs of more than 16 components, and large alignments."""

from . import effects
from .expressions import condition, expression
from .functions import as_function, function_name
from .scope import View
from .text import declaration, statement
from .types import UCHAR, UINT, ULONG, USHORT
from .values import Level, Value

UNROLLED = '_Pragma("unroll") '


def install_wide_results(storage):
    """One function makes a row, and another takes and returns one."""
    scope = storage.scope
    row, type_ = function_name(scope) + "_row", scope.one_of(UCHAR, USHORT, UINT, UINT, ULONG)
    length = scope.one_of(17, 20, 24, 32, 32, 33, 64)
    definition, part = scope.one_of(
        *[(f"{type_} {row} __attribute__((ext_vector_type({length})))", "r[j]")] * 2,
        (f"struct {{ {type_} parts[{length}]; }} {row}", "r.parts[j]"),
    )
    storage.outer.append(declaration(row, f"typedef {definition};"))
    each = f"{UNROLLED * scope.chance(0.8)}for (uint j = 0; j < {length}; j++) "
    make = as_function(storage, row, "uint x, uint step", f"{row} r;\n{each}{part} = x + j * step;\nreturn r;\n")
    change = as_function(storage, row, f"{row} r, uint x", f"{each}{part} ^= x >> j % 8;\nreturn r;\n")

    def wide_call(scope):
        if not scope.in_kernel:
            return None
        operands = [expression(scope, UINT, scope.one_of(Level.GROUP, Level.ITEM), 1) for _ in range(3)]
        again = statement(f"if ($0) r = {change}(r, $1);", condition(scope, Level.ITEM), operands.pop())
        template = f"{{\n{row} r = {make}($0, $1 | 1);\n$2{each}trace = trace * 3 + {part};\n}}"
        return statement(template, *operands, again if scope.chance(0.5) else "")

    scope.style.favour(scope.style.simple, {wide_call: 2})
    storage.openings.append(wide_call)


def add_aligned_array(storage, space):
    """Returns its name and its alignment."""
    scope, alignment = storage.scope, storage.scope.one_of(64, 128, 256, 256, 512, 1024, 4096)
    name, aligned, length = scope.name("aligned"), f"__attribute__((aligned({alignment})))", scope.one_of(2, 5)
    if space == "constant":
        name = function_name(scope) + "_table"
        storage.outer.append(declaration(name, f"constant uint {name}[3] {aligned} = {{5, 7, 11}};"))
        storage.add_views([View(f"{name}[$0]", UINT, (3,), Level.GROUP, writable=False)])
    elif space == "local":
        template = f"local uint {name}[{scope.style.launch.group_size}] {aligned};\n{name}[lid] = item;"
        storage.declarations.append(declaration(name, template))
        storage.add_views([View(f"{name}[lid]", UINT, space="local")])
    else:
        storage.declarations.append(declaration(name, f"uint {name}[{length}] {aligned} = {{item}};"))
        storage.add_private(View(f"{name}[$0]", UINT, (length,), space="private", contiguous=True))
    return name, alignment


def install_alignments(storage):
    """An address goes through a volatile variable or a call, so that the compiler cannot take its low bits on trust."""
    scope = storage.scope
    spaces = ["private", "private", "constant"] + ["local"] * 3 * ("groups" in scope.abilities)
    for space in scope.random.sample(spaces, scope.one_of(1, 2, 3)):
        name, alignment = add_aligned_array(storage, space)
        number = as_function(storage, "ulong", f"{space} const uint *p", "return (ulong)p;\n")
        address = scope.one_of(f"(ulong){name}", f"{number}({name})")
        misfit = Value(UINT, f"(uint)(address % {alignment})", level=Level.ITEM)
        template = f"{{\nvolatile ulong address = {address};\n$0}}"
        storage.openings.append(
            lambda scope, template=template, misfit=misfit: statement(template, effects.add_somewhere(scope, misfit))
        )
