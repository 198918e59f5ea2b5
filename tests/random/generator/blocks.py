"""Few work-items, each with a long block of elements whose rounds are often independent, so that they become lanes.

A work-item stays inside its own block, so any dependence between rounds has one right answer: that of their order.
"""

from dataclasses import dataclass, replace

from . import effects
from .scope import Scope
from .text import declaration, lines, statement
from .types import DOUBLE, FLOAT, INT, LONG, RECORD, SHORT, UCHAR, UINT, ULONG, USHORT, Type
from .values import Level, Value

LENGTHS = (3, 8, 16, 17, 31, 40, 64, 67, 100, 129, 160, 250)
# In cells. They lie on both sides of the widths of vectors and packs.
DISTANCES = (1, 1, 2, 3, 4, 7, 8, 15, 16, 17, 32, 63, 64, 127, 128, 129)
MARGIN = max(DISTANCES) + 1
MOST_IN_ARRAY = 1500


@dataclass(frozen=True)
class Block:
    """Rows of cells, between two margins. Rows overlap if the pitch is below the length."""

    type: Type
    length: int
    height: int
    pitch: int
    fields: int  # elements of a cell

    @property
    def size(self):
        return (2 * MARGIN + (self.height - 1) * self.pitch + self.length) * self.fields


@dataclass(frozen=True)
class Round:
    """A loop's body, in which `t` is the counter. Memory is named by templates for an element of the block."""

    scope: Scope
    block: Block
    sources: tuple
    targets: tuple
    cell: str

    def element(self, memory, shift=""):
        scope, fields = self.scope, self.block.fields
        signed = f"(int)({self.cell})" if shift.startswith(" -") else self.cell
        at = f"({signed}{shift}) * {fields} + {scope.random.randrange(fields)}" if fields > 1 else self.cell + shift
        return memory.format(at) + (scope.one_of(".a", ".a", ".b", ".c[1]", ".d") if self.block.type.members else "")

    def distance(self):
        return f" {self.scope.one_of('+', '-')} {self.scope.uniform(self.scope.random.choice(DISTANCES))}"

    def read(self):
        if self.scope.chance(0.25):
            return self.target()
        return self.element(self.scope.random.choice(self.sources), self.distance() * self.scope.chance(0.3))

    def target(self, shift=""):
        return self.element(self.scope.random.choice(self.targets), shift)

    def scalar(self):
        return self.read() + f".s{self.scope.random.randrange(4)}" * (self.block.type.width > 1)

    def mixed(self, a, b):
        """Floats stay within their limit."""
        type_ = self.block.type
        if type_.is_float:
            return self.scope.one_of(f"{a} * 0.5f + {b} * 0.25f", f"{a} * 0.5f - (float)(t & 7)")
        base = type_.base if type_.width > 1 else "uint"
        return self.scope.one_of(f"{a} * ({base})3 + {b}", f"{a} ^ ({b} + ({base})t)", f"{a} + ({base})other")

    def update(self):
        return f"{self.target()} = {self.mixed(self.read(), self.read())};"

    def from_neighbour(self):
        return f"{self.target()} = {self.mixed(self.target(self.distance()), self.read())};"

    def to_neighbour(self):
        return f"{self.target(self.distance())} = {self.mixed(self.read(), self.read())};"

    def condition(self):
        scope = self.scope
        return scope.one_of(*[f"{self.scalar()} > {self.scalar()}"] * 2, "t % 3 == 0", f"t > {scope.uniform(9)}",
                            f"{scope.uniform(scope.one_of(0, 1))} != 0")  # fmt: skip

    def branch(self):
        return f"if ({self.condition()}) {self.update()}" + f"\nelse {self.update()}" * self.scope.chance(0.4)

    def inner_sum(self):
        scope, type_ = self.scope, UINT if self.block.type.members else self.block.type
        trips = scope.one_of(scope.uniform(scope.one_of(3, 9, 20)), scope.uniform(5), "(int)(t & 7)")
        term = scope.one_of(self, replace(self, cell="0")).element(scope.random.choice(self.sources), " + s")
        way_out = f"if ({self.condition()}) break;\n" * scope.chance(0.2)
        return (f"{{\n{type_} part = {self.read()};\nfor (int s = 0; s < {trips}; s++) {{\n{way_out}"
                f"part = {self.mixed('part', term)};\n}}\n{self.target()} = part;\n}}")  # fmt: skip

    def churn(self):
        """Work that makes lanes worth their set-up, however short the loop may be."""
        steps = self.scope.uniform(self.scope.one_of(2, 5))
        return (f"uint noise = t;\nfor (int s = 0; s < {steps}; s++) noise = noise * noise + s;\n"
                f"if (noise & 4) {self.update()}")  # fmt: skip

    def leftover(self):
        return f"last = {self.scalar()} > {self.scalar()};"

    def way_out(self):
        limit = self.scope.uniform(self.scope.random.randrange(self.block.length + 2))
        return self.scope.one_of(*[f"if (other == 3 * {limit}) break;", f"if (t >= {limit}) break;"] * 2,
                                 f"if ({self.condition()} && t > 20) break;")  # fmt: skip

    def body(self):
        makers = [self.update] * 5 + [self.branch, self.inner_sum, self.from_neighbour] * 3
        makers += [self.to_neighbour, self.leftover, self.way_out, self.way_out]
        chosen = self.scope.random.choices(makers, k=self.scope.one_of(1, 1, 2, 2, 3))
        return lines(*(statement(make()) for make in chosen + [self.churn] * self.scope.chance(0.5)))


def loop_over(scope, length):
    """A template in which `t` stays below the length."""
    type_ = scope.one_of(INT, INT, INT, UINT, UINT, LONG, ULONG, ULONG, SHORT, USHORT, UCHAR)
    first = scope.one_of(0, 0, 0, 1, scope.uniform(2))
    end = scope.one_of(scope.uniform(length), scope.uniform(length), f"({length} - (int)(item & 1))")
    step = scope.one_of(1, 1, 1, 1, 2, 3, scope.uniform(scope.one_of(1, 2)))
    forms = [(first, f"t < {end}", f"t += {step}")] * 4 + [(first, f"t != {end}", "t++")]
    forms += [(first, f"t <= {end} - 1", f"t += {step}"), (end, f"t-- > {first}", "(void)0")]
    forms += [(f"{end} - 1", f"t >= {first}", f"t -= {step}")] * 2 * (type_.low < 0)
    start, test, advance = scope.random.choice(forms)
    afterwards = "total += (uint)t + other;\n" * scope.chance(0.25)
    return f"{{\n{type_} t = {start};\nint other = 0;\nfor (; {test}; {advance}, other += 3) {{\n$0}}\n{afterwards}}}"


def sweep(scope, block, sources, targets):
    """The loop over a row lies inside that over the rows, or outside it."""
    over_rows = f"for (int row = 0; row < {scope.uniform(block.height)}; row++) {{\n$0}}"
    along = scope.one_of(*["t"] * 4, "(int)t", f"({block.length - 1} - (int)t)")
    cell = f"row * {scope.uniform(block.pitch)} + {along}" if block.height > 1 else along
    loops = [loop_over(scope, block.length), *[over_rows] * (block.height > 1)]
    scope.random.shuffle(loops)
    nest = Round(scope, block, sources, targets, cell).body()
    for loop in loops:
        nest = statement(loop, nest)
    result = effects.add_somewhere(scope, Value(UINT, "(total + last)", level=Level.ITEM))
    return statement("{\nuint total = 0, last = 0;\n$0$1}", nest, result)


def fold(scope, block, source):
    """A loop that only reads, and whose dear terms go into a recurrence. Whole numbers in floats add up exactly."""
    cell = source.format(f"t % {block.length}") + ".a" * bool(block.type.members) + ".x" * (block.type.width > 1)
    stir = scope.one_of(
        "for (int s = 0; s < 100; s++) term = term * term + s;\n", "term = (term ^ term >> 7) * 5u;\n" * 16
    )
    real = scope.one_of("float", "double", "uint") if scope.style.mode.has_floats else "uint"
    step = scope.one_of(
        "sum += term & 15;",
        "if (term & 16) sum += term & 15;\nelse last = last * 3u + t;",
        "if ((term & 1023) > sum) {\nsum = term & 1023;\nlast = t;\n}",
        "sum += (term ^ last) & 7;\nlast = term;",
        "if (sum > 900) break;\nsum += term & 3;",
        "sum = sum > 999 ? 0 : sum + (term & 7) + (t & 1);",
    )
    type_, count = scope.one_of(INT, UINT, LONG, USHORT), scope.uniform(scope.one_of(0, 1, 40, 256, 257, 512, 700))
    afterwards = scope.one_of("", "term = 0;\n")
    result = effects.add_somewhere(scope, Value(UINT, "((uint)sum + last + term)", level=Level.ITEM))
    return statement(f"{{\n{real} sum = 0;\nuint last = 0, term = 0;\nfor ({type_} t = 0; t < {count}; t++) {{\n"
                     f"term = ({cell} > 0) + t * 77u;\n{stir}{step}\n}}\n{afterwards}$0}}", result)  # fmt: skip


def random_block(scope):
    floats = (FLOAT, FLOAT, DOUBLE, FLOAT.wide(4)) * scope.style.mode.has_floats
    type_ = scope.one_of(UINT, UINT, UCHAR, SHORT, ULONG, RECORD, UINT.wide(4), UCHAR.wide(4), *floats)
    length, fields = scope.random.choice(LENGTHS), scope.one_of(1, 1, 1, 1, 2, 3) if type_.is_scalar else 1
    pitch = scope.one_of(length, length, length + 5, length - 1, length // 2, 1, 0)
    return Block(type_, length, scope.one_of(1, 1, 1, 2, 3, 6), pitch, fields)


def own_part(scope, name, block, owner="item"):
    """The template for an element, whose index may be as low as the margin allows."""
    first = f"{owner} * {scope.uniform(block.size)} + {MARGIN * block.fields}"
    type_ = scope.one_of(INT, INT, UINT, LONG)
    return scope.one_of(f"{name}[({type_})({first} + {{}})]", f"({name} + {first})[(int)({{}})]")


def add_array(storage, block, source, target):
    """A private or local copy of the source, which ends up in the target."""
    scope, name = storage.scope, storage.scope.name("copy")
    space = "local " * ("groups" in scope.abilities and scope.chance(0.6))  # a group has one work-item
    each = f"for (int i = 0; i < {block.size}; i++)"
    start = f"{space}{block.type} {name}[{block.size}];\n{each} {name}[i] = {source}[item * {block.size} + i];"
    storage.declarations.append(declaration(name, start))
    return own_part(scope, name, block, "0"), statement(f"{each} {target}[item * {block.size} + i] = {name}[i];")


def install(storage):
    scope, block = storage.scope, random_block(storage.scope)
    length = (storage.ids.item.high + 1) * block.size
    source, target = (storage.add_buffer(prefix, block.type, length) for prefix in ("in", "out"))
    sources, targets, ends = [own_part(scope, source.name, block)], [own_part(scope, target.name, block)], []
    if scope.chance(0.15):
        same = storage.add_argument("same", target.parameter().removesuffix(target.name), "alias", target)
        scope.one_of(sources, sources, targets).append(own_part(scope, same, block))
    elif block.size <= MOST_IN_ARRAY and scope.chance(0.3):
        targets[0], copy_back = add_array(storage, block, source.name, target.name)
        ends.append(lambda _: copy_back)
    storage.openings += [lambda scope: sweep(scope, block, sources, targets)] * scope.one_of(1, 2, 3) + ends
    storage.openings += [lambda scope: fold(scope, block, sources[0])] * scope.one_of(0, 1, 1, 2)
