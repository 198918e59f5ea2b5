"""The types that kernels use."""

from dataclasses import dataclass, replace

# Every float in memory is within this, so no operation on a few of them overflows.
FLOAT_LIMIT = 1 << 20


@dataclass(frozen=True)
class Type:
    base: str
    bits: int
    low: int = 0
    high: int = 0
    width: int = 1
    members: tuple = ()  # of a struct or union: (name, type, length or None)

    def __str__(self):
        return f"{self.base}{self.width}" if self.width > 1 else self.base

    @property
    def size(self):
        return self.bits // 8 * self.width

    @property
    def is_float(self):
        return self.base in ("half", "float", "double")

    @property
    def is_scalar(self):
        return self.width == 1 and not self.members

    @property
    def is_integer(self):
        return self.is_scalar and not self.is_float

    @property
    def unsigned(self):
        return integer_type("u" + self.base.removeprefix("u"), self.bits)

    def wide(self, width):
        return replace(self, width=width)


def integer_type(base, bits):
    low = 0 if base.startswith("u") else -(1 << bits - 1)
    return Type(base, bits, low, low + (1 << bits) - 1)


CHAR, SHORT, INT, LONG = (integer_type(base, 8 << at) for at, base in enumerate(("char", "short", "int", "long")))
UCHAR, USHORT, UINT, ULONG = (signed.unsigned for signed in (CHAR, SHORT, INT, LONG))
HALF = Type("half", 16, -128, 128)  # the product of two is finite
FLOAT = Type("float", 32, -FLOAT_LIMIT, FLOAT_LIMIT)
DOUBLE = Type("double", 64, -FLOAT_LIMIT, FLOAT_LIMIT)
INTEGERS = (CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG)

# Neither has padding, so a copy defines every byte.
RECORD = Type("record", 96, members=(("a", UINT, None), ("b", SHORT, None), ("c", UCHAR, 2), ("d", INT, None)))
BLEND = Type("blend", 128, members=(("w", UINT, 4), ("h", SHORT, 8), ("b", UCHAR, 16), ("l", ULONG, 2)))


def initialized_members(aggregate):
    return aggregate.members[:1] if aggregate == BLEND else aggregate.members


def definition(keyword, aggregate):
    members = " ".join(f"{type_} {name}{f'[{length}]' if length else ''};" for name, type_, length in aggregate.members)
    return f"typedef {keyword} {{ {members} }} {aggregate};\n"


# reference_builtins.cl has its own forms of what it defines last.
PREAMBLE = f"""#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
{definition("struct", RECORD)}{definition("union", BLEND)}#ifndef REFERENCE
typedef struct {{ long unused; global uchar *contents; }} parcel;
#define OPEN(parcel) (parcel).contents
#define UNSPECIFIED_IF(test, value) (value)
#define POLL
#define DAWDLE(sink, steps) {{ uint x = sink; for (int j = 0; j < steps; j++) x = x * x + j; sink = x; }}
#endif
"""
