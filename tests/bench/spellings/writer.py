"""Writes one kernel, and decides from a seed how to spell its parameters, loops, vectors and helper functions."""

import random
import re
from dataclasses import dataclass

import numpy as np
from workload import Workload

TYPES = {"float32": "float", "float64": "double", "int32": "int", "uint32": "uint", "uint8": "uchar"}
INDEX_TYPES = {"int": np.int32, "uint": np.uint32, "size_t": np.uint64, "long": np.int64}
LOOPS = {
    "for": "for ({T} {k} = {start}; {k} < {end}; {k}++) {{\n{body}\n}}",
    "unroll": "#pragma unroll 4\nfor ({T} {k} = {start}; {k} < {end}; {k}++) {{\n{body}\n}}",
    "unequal": "for ({T} {k} = {start}; {k} != {end}; ++{k}) {{\n{body}\n}}",
    "inclusive": "for ({T} {k} = {start}; {k} <= {end} - 1; {k}++) {{\n{body}\n}}",
    "while": "{{\n{T} {k} = {start};\nwhile ({k} < {end}) {{\n{body}\n{k}++;\n}}\n}}",
    "do": "{{\n{T} {k} = {start};\ndo {{\n{body}\n}} while (++{k} < {end});\n}}",
    "break": "for ({T} {k} = {start};; {k}++) {{\nif ({k} >= {end}) break;\n{body}\n}}",
    "countdown": "for ({T} {k} = {start}, left = {end} - {k}; left > 0; left--, {k}++) {{\n{body}\n}}",
}
HELPERS = {"plain": "", "inline": "static inline ", "noinline": "__attribute__((noinline)) "}
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"


@dataclass(frozen=True)
class Size:
    """A number, and how the kernel says it."""

    text: str
    value: int

    def __str__(self):
        return self.text

    def __mul__(self, other):
        return Size(f"({self} * {other})", self.value * other.value)

    def __floordiv__(self, divisor):
        assert self.value % divisor == 0
        return self if divisor == 1 else Size(f"({self} / {divisor})", self.value // divisor)


@dataclass
class Partials(Workload):
    """The output has a row of partial results for each group or work-item, and `total` is the sum of the rows."""

    total: np.ndarray | None = None

    def accepts(self, got):
        return bool(np.all(np.abs(got.sum(0, float) - self.total) <= self.tolerance))


def indented(source):
    depth, lines = 0, []
    for line in filter(None, map(str.strip, source.splitlines())):
        depth -= line.startswith("}")
        lines.append("    " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines) + "\n"


class Writer:
    """The methods that write code return it as text. The kernel's output is `out`."""

    def __init__(self, name, seed):
        self.name, self.seed = name, seed
        self.choices, self.parameters, self.inputs, self.preamble = {}, {}, [], []
        self.global_size = self.local_size = None
        self.options, self.lanes = "", 1
        self.index = self.pick("index", "int", "int", "int", "uint", "size_t", "long")
        self.signed = "int" if self.index in ("int", "uint") else "long"
        self.restrict = "restrict " * (self.pick("pointers", "plain", "plain", "restrict") == "restrict")

    def pick(self, what, *options):
        """One of the options, and the same when asked again. Adding a question changes no other answer of a seed."""
        return self.choices.setdefault(what, random.Random(f"{self.name} {self.seed} {what}").choice(options))

    def describe(self):
        return " ".join(f"{what}={choice}" for what, choice in self.choices.items())

    def parameter(self, name, declaration, value):
        self.parameters[name] = declaration + name
        self.inputs.append(value)

    def buffers(self, space="global const", **arrays):
        for name, array in arrays.items():
            self.parameter(name, f"{space} {TYPES[array.dtype.name]} *{self.restrict}", array)

    def tables(self, **arrays):
        """Small buffers, which may be in constant memory."""
        self.buffers(
            "constant" if self.pick("tables", "global", "constant") == "constant" else "global const", **arrays
        )

    def sizes(self, kind="sizes", /, **values):
        """All of one kind are arguments, or all are macros."""
        for name, value in values.items():
            if self.pick(kind, "argument", "argument", "constant") == "argument":
                self.parameter(name, self.index.replace("size_t", "ulong") + " ", INDEX_TYPES[self.index](value))
            else:
                self.preamble.append(f"#define {name} {value}")
        return [Size(name, value) for name, value in values.items()]

    def loop(self, k, end, body, start=0):
        """It must have at least one round."""
        form = self.pick("loop", "for", "for", "for", "for", *LOOPS)
        return LOOPS[form].format(T=self.index, k=k, start=start, end=end, body=body)

    def value(self, kind, name, code, *indices):
        """Code that declares `name`, in place or in a function that gets the indices and the parameters it uses."""
        form = self.pick("helper", "none", "none", "none", *HELPERS)
        if form == "none":
            return code
        used = {key: text for key, text in self.parameters.items() if re.search(rf"\b{key}\b", code)}
        used |= {key: f"{self.index} {key}" for key in indices}
        heading = f"{HELPERS[form]}{kind} find_{name}({', '.join(used.values())})"
        self.preamble.append(f"{heading}\n{{\n{code}\nreturn {name};\n}}")
        return f"{kind} {name} = find_{name}({', '.join(used)});"

    def vector(self, element):
        """The type in which the kernel computes: the element, or a vector of `lanes` of them."""
        self.lanes = self.pick("lanes", 1, 1, 1, 1, 1, 1, 4, 4, 4, 2, 8, 16)
        return element + (str(self.lanes) if self.lanes > 1 else "")

    def load(self, array, index, element="float"):
        """The index counts vectors."""
        if self.lanes == 1:
            return f"{array}[{index}]"
        if self.pick("access", "cast", "vload") == "vload":
            return f"vload{self.lanes}({index}, {array})"
        return f"((global const {element}{self.lanes} *){array})[{index}]"

    def store(self, index, value, element="float"):
        if self.lanes == 1:
            return f"out[{index}] = {value};"
        if self.pick("access", "cast", "vload") == "vload":
            return f"vstore{self.lanes}({value}, {index}, out);"
        return f"((global {element}{self.lanes} *)out)[{index}] = {value};"

    def across(self, vector):
        """The sum of a vector's elements."""
        return vector if self.lanes == 1 else " + ".join(f"{vector}.s{lane:x}" for lane in range(self.lanes))

    def group_sum(self, target):
        """Stores the sum of the float `sum` over a group whose size is a power of two."""
        (size,), form = self.local_size, self.pick("sum", "tree", "tree", "first", "builtin")
        first = "if (get_local_id(0) == 0)"
        if form == "builtin":
            self.options = "-cl-std=CL3.0"
            return f"sum = work_group_reduce_add(sum);\n{first} {target} = sum;"
        shared = f"local float part[{size}];\n{self.index} me = get_local_id(0);\npart[me] = sum;\n{BARRIER}\n"
        if form == "first":
            return f"{shared}{first} {{\nfor (int k = 1; k < {size}; k++) sum += part[k];\n{target} = sum;\n}}"
        return f"""{shared}for ({self.index} apart = get_local_size(0) / 2; apart > 0; apart /= 2) {{
            if (me < apart) part[me] += part[me + apart];
            {BARRIER}
            }}
            {first} {target} = part[0];"""

    def kernel(self, body, expected, tolerance=0.0, outliers=0.0, partials=0):
        """The source and the workload. With `partials`, the output has that many rows, which add up to `expected`."""
        output = f"global {TYPES[expected.dtype.name]} *{self.restrict}out"
        heading = f"kernel void {self.name}({', '.join([output, *self.parameters.values()])})"
        launch = self.inputs, self.global_size, self.local_size, tolerance, outliers, self.options
        work = Workload(expected, *launch)
        if partials:
            work = Partials(np.empty((partials, expected.size), expected.dtype), *launch, total=expected)
        return indented("\n".join([*self.preamble, heading, "{", body, "}"])), work
