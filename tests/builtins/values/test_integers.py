"""Integer functions, against Python's unbounded integers."""

import pytest
from batch import INTEGERS, Case, bits, check, saturate, wrap


def arithmetic(name):
    width = bits(name)
    references = {
        "min(x, y)": lambda x, y, _: min(x, y),
        "max(x, y)": lambda x, y, _: max(x, y),
        "clamp(x, y, z)": lambda x, y, z: min(max(x, y), z) if y <= z else None,
        "abs(x)": lambda x, *_: wrap(name, abs(x)),
        "abs_diff(x, y)": lambda x, y, _: wrap(name, abs(x - y)),
        "add_sat(x, y)": lambda x, y, _: saturate(name, x + y),
        "sub_sat(x, y)": lambda x, y, _: saturate(name, x - y),
        "hadd(x, y)": lambda x, y, _: (x + y) >> 1,
        "rhadd(x, y)": lambda x, y, _: (x + y + 1) >> 1,
        "mul_hi(x, y)": lambda x, y, _: x * y >> width,
        "mad_hi(x, y, z)": lambda x, y, z: wrap(name, (x * y >> width) + z),
        "mad_sat(x, y, z)": lambda x, y, z: saturate(name, x * y + z),
    }
    return [Case(expression, name, [name] * 3, reference) for expression, reference in references.items()]


def bit_operations(name):
    """The references work on a string of binary digits, the highest first."""
    width = bits(name)

    def digits(x):
        return format(x % (1 << width), f"0{width}b")

    def number(text):
        return wrap(name, int(text or "0", 2))

    def field(place):
        offset, count = place % (width // 2 + 1), place // 64 % (width // 2 + 1)
        return slice(width - offset - count, width - offset)

    def extend(text):
        return number(text.rjust(width, text[0])) if text else 0

    def insert(x, y, place):
        start, stop = field(place).start, field(place).stop
        return number(digits(x)[:start] + digits(y)[width - stop + start :] + digits(x)[stop:])

    where = f"z % {width // 2 + 1}, z / 64 % {width // 2 + 1}"
    references = {
        "clz(x)": lambda x, *_: width - len(digits(x).lstrip("0")),
        "ctz(x)": lambda x, *_: width - len(digits(x).rstrip("0")),
        "popcount(x)": lambda x, *_: digits(x).count("1"),
        "rotate(x, y)": lambda x, y, _: number(digits(x)[y % width :] + digits(x)[: y % width]),
        "bit_reverse(x)": lambda x, *_: number(digits(x)[::-1]),
        f"bitfield_extract_unsigned(x, {where})": lambda x, _, z: number(digits(x)[field(z)]),
        f"bitfield_extract_signed(x, {where})": lambda x, _, z: extend(digits(x)[field(z)]),
        f"bitfield_insert(x, y, {where})": insert,
        f"bitfield_insert(x, y, 0, {width})": lambda _, y, __: y,
    }
    return [Case(expression, name, [name, name, "uint"], reference) for expression, reference in references.items()]


@pytest.mark.parametrize("functions", [arithmetic, bit_operations])
def test_functions_are_exact_on_every_type(queue, functions):
    check(queue, [case for name in INTEGERS for case in functions(name)])


def test_widening_and_24_bit_functions(queue):
    cases = [
        Case("upsample(x, y)", "short", ["char", "uchar"], lambda x, y: x * 2**8 + y, 2),
        Case("upsample(x, y)", "uint", ["ushort", "ushort"], lambda x, y: x * 2**16 + y),
        Case("upsample(x, y)", "long", ["int", "uint"], lambda x, y: x * 2**32 + y),
        Case("mul24(x >> 8, y >> 8)", "int", ["int"] * 2, lambda x, y: wrap("int", (x >> 8) * (y >> 8))),
        Case("mad24(x >> 8, y >> 8, z)", "uint", ["uint"] * 3, lambda x, y, z: wrap("uint", (x >> 8) * (y >> 8) + z)),
        Case("clamp(x, (short)-5, (short)300)", "short", ["short"], lambda x: min(max(x, -5), 300), 8),
        Case("max(x, 1u << 31)", "uint", ["uint"], lambda x: max(x, 1 << 31), 3),
    ]
    check(queue, cases)


def dot_products(signs, result):
    left, right = ("uchar" if sign == "u" else "char" for sign in signs)

    def dot(x, y, _):
        return sum(wrap(left, x >> shift) * wrap(right, y >> shift) for shift in (0, 8, 16, 24))

    def accumulated(x, y, z):
        return saturate(result, dot(x, y, z) + z)

    references = {
        f"dot(as_{left}4(x), as_{right}4(y))": dot,
        f"dot_4x8packed_{signs}_{result}(x, y)": dot,
        f"dot_acc_sat(as_{left}4(x), as_{right}4(y), z)": accumulated,
        f"dot_acc_sat_4x8packed_{signs}_{result}(x, y, z)": accumulated,
    }
    return [Case(expression, result, ["uint", "uint", result], references[expression]) for expression in references]


def test_dot_products_mind_each_operands_sign(queue):
    check(
        queue,
        dot_products("uu", "uint") + [case for signs in ("ss", "us", "su") for case in dot_products(signs, "int")],
    )
