"""Math whose last bits are the driver's choice. Every width must choose the same."""

from . import effects
from .expressions import real, vector
from .indices import index
from .types import CHAR, DOUBLE, FLOAT, UINT
from .values import Level, Literal, Value, convert, limited


def calls(names, operands="$0"):
    return tuple(f"{name}({operands})" for name in names.split())


INLINED = (
    *calls("exp exp2 exp10 expm1 log log2 log10 log1p sqrt rsqrt sinpi cospi tanpi asin acos atan atanpi"),
    *calls("sinh cosh tanh asinh acosh atanh erf erfc rint round trunc ceil logb"),
    *calls("atan2 hypot fmod remainder fdim copysign step nextafter", "$0, $1"),
    *calls("fma mad mix", "$0, $1, $0"),
    "($0 / $1)",
    "($0 * $1 + $0)",
    "pown($0, 3)",
    "rootn($0, 3)",
)
# These go to SLEEF: always, or for doubles, or for huge angles.
CALLED = (*calls("lgamma tgamma lgamma tgamma cbrt sin cos tan"), *calls("pow powr", "$0, $1"))
FLOAT_ONLY = calls("native_sin native_cos native_exp native_log native_rsqrt native_recip half_log half_rsqrt")
GEOMETRIC = ("dot($0, $1)", "length($0)", "distance($0, $1)", "normalize($0).x")


def operand(scope, type_, level, depth):
    """Mostly brought to where the functions have neither poles nor overflow."""
    value = limited((vector if type_.width > 1 else real)(scope, type_, level, depth))
    if type_.width == 1 and scope.chance(0.3):
        value = Value(type_, f"(({type_})$0)", convert(index(scope, level), CHAR))
    scale = scope.one_of(None, "0.01f", "0.01f", "0.1f", "1e-4f", "1e-4f", "1e9f" if type_.bits > 16 else "9.f")
    return Value(type_, f"($0 * ({type_.base}){scale} + ({type_.base})0.3f)", value) if scale else value


def finite(value):
    """NaNs go, since their bits depend on the order of operands."""
    type_ = value.type
    return Value(type_, f"fmin(fmax($0, {Literal(type_.low, type_)}), {Literal(type_.high, type_)})", value)


def math_call(scope, type_, level, depth):
    if type_.width > 4:
        return None
    family = scope.one_of(INLINED, INLINED, CALLED, CALLED, FLOAT_ONLY if type_.base == "float" else CALLED)
    template, operand_type = scope.random.choice(family), type_
    if type_ == FLOAT and scope.chance(0.08):
        template, operand_type = scope.random.choice(GEOMETRIC), FLOAT.wide(scope.one_of(2, 3, 4))
    if type_.width > 1:
        template = template.replace(", 3)", f", (int{type_.width})3)")
    operands = [operand(scope, operand_type, level, depth // 2) for _ in range(1 + ("$1" in template))]
    return finite(Value(type_, template, *operands, bounds=(float("-inf"), float("inf"))))


def math_bits(scope, level, depth):
    """Shows every bit of a result."""
    type_ = scope.one_of(FLOAT, FLOAT, FLOAT, DOUBLE)
    template = "as_uint($0)" if type_ == FLOAT else "((uint)(as_ulong($0) * 0x9e3779b97f4a7c15ul >> 32))"
    return Value(UINT, template, math_call(scope, type_, level, depth))


def math_probe(scope):
    return effects.add_somewhere(scope, math_bits(scope, Level.ITEM, scope.one_of(0, 1, 2)))


def install(storage):
    style = storage.scope.style
    style.reals[math_call] = 0.2
    style.integers[math_bits] = 0.03
    style.probes.append(math_bits)
    style.favour(style.simple, {math_probe: 6})
    if "rows" not in storage.scope.abilities:
        storage.openings.append(math_probe)
