"""What a statement or an expression may use, and the choices that are shared by a whole kernel."""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, field, replace

from .modes import mode_of
from .types import DOUBLE, FLOAT, INT, INTEGERS, UCHAR, UINT, ULONG, USHORT, Type
from .values import Level, Literal, Value

MAX_NUMBER_ARGUMENTS = 8


@dataclass(eq=False)
class Buffer:
    name: str
    type: Type
    length: int = 1  # an input grows to just what the kernel may read
    kind: str | None = None  # for the runner, if not random values of the type
    target = None

    def parameter(self):
        # A buffer of packed vectors is only ever used through a cast.
        space = "local" if self.kind == "local" else "global"
        return f"{space} {self.type.base if self.type.width == 3 else self.type} *{self.name}"

    def argument(self, _):
        return f"{self.kind or (self.type.base if self.type.is_float else 'bytes')} {self.length * self.type.size}"


@dataclass(eq=False)
class Argument:
    """Any other argument of the kernel. `kind` and `numbers` are those of the runner's arguments.h."""

    name: str
    type: str
    kind: str
    numbers: tuple  # a Buffer stands for its place among the arguments

    @property
    def target(self):
        return next((number for number in self.numbers if isinstance(number, Buffer)), None)

    def parameter(self):
        return f"{self.type}{'' if self.type.endswith('*') else ' '}{self.name}"

    def argument(self, arguments):
        numbers = (arguments.index(number) if number is self.target else number for number in self.numbers)
        return f"{self.kind} {','.join(map(str, numbers))}"


@dataclass(frozen=True)
class View:
    """Memory that is safe to use with any indices below `lengths`, which fill the template."""

    template: str
    type: Type
    lengths: tuple = ()  # a Buffer stands for any length
    level: Level = Level.ITEM  # of the contents
    writable: bool = True
    space: str | None = None  # set if the elements have addresses
    contiguous: bool = False  # in the last index
    fleeting: bool = False  # no pointer to it may be kept
    store: str | None = None  # if not an assignment; the value follows the indices

    def members(self):
        """Itself, and the members if it holds structs or unions."""
        yield self
        for name, type_, length in self.type.members:
            template = f"{self.template}.{name}" + (f"[${len(self.lengths)}]" if length else "")
            lengths = (*self.lengths, length) if length else self.lengths
            yield replace(self, template=template, type=type_, lengths=lengths, contiguous=bool(length))


@dataclass(frozen=True)
class Pointer:
    """A variable that always has `room` elements ahead of it."""

    template: str
    lengths: tuple  # of an array of pointers
    type: Type
    space: str  # empty for the generic one
    room: int
    writable: bool


@dataclass(frozen=True)
class Tile:
    """Memory of which each work-item of a group owns one element."""

    template: str
    type: Type
    space: str


class Style:
    """One kernel's random choices. It leaves out many constructs and favours others, as swarm testing advises."""

    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.seed, self.mode = seed, mode_of(seed)
        self.taste = defaultdict(lambda: rng.choice((0, 0, 1, 1, 1, 3)))
        self.serial = itertools.count()
        self.numbers = {}  # the values of the kernel's number arguments, by name
        self.launch = None
        self.simple, self.compounds = {}, {}  # makers of statements
        self.indices, self.integers, self.reals, self.conditions = {}, {}, {}, {}  # makers that features add
        self.probes = []  # makers of integers that show what a feature computes
        self.depth = rng.choice((1, 2, 2, 2, 3))
        favourite = rng.choice((INT, UINT, UINT, FLOAT, *INTEGERS))
        self.scalars = [favourite] * 6 + [INT, UINT, *rng.sample((*INTEGERS, FLOAT, FLOAT, DOUBLE), 2)]
        bases = rng.sample((UCHAR, USHORT, UINT, UINT, ULONG, FLOAT, FLOAT), rng.choice((0, 0, 0, 1, 2)))
        width = rng.choice((2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 8, 16))
        self.vectors = [base.wide(width) for base in bases]
        if not self.mode.has_floats:
            self.scalars = [UINT if type_.is_float else type_ for type_ in self.scalars]
            self.vectors = [type_ for type_ in self.vectors if not type_.is_float]

    def favour(self, makers, more):
        """Adds to one of its tables of makers, and makes sure that they are used."""
        makers.update(more)
        self.taste.update(dict.fromkeys(more, 1))


@dataclass(frozen=True)
class Scope:
    style: Style
    ids: tuple = ()  # constants that come from ids, sizes and loop counters
    views: tuple = ()
    pointers: tuple = ()
    jumps: tuple = ()  # (kind, statement, the highest level from which it may be taken)
    functions: tuple = ()
    tiles: tuple = ()  # those that no enclosing statement is using
    counters: tuple = ()  # targets of atomics
    level: Level = Level.GROUP
    repeats: int = 1  # how often a work-item may get here
    abilities: frozenset = field(default_factory=frozenset)

    @property
    def random(self):
        return self.style.random

    def but(self, **changes):
        return replace(self, **changes)

    def at(self, level):
        return replace(self, level=max(self.level, level))

    def adding(self, **more):
        return replace(self, **{name: (*getattr(self, name), *items) for name, items in more.items()})

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *options):
        return self.random.choice(options)

    def name(self, prefix):
        return f"{prefix}{next(self.style.serial)}"

    def make(self, makers, *arguments):
        """Calls one of the weighted makers. They return None where they do not fit; the first always fits."""
        weights = [weight * (self.style.taste[maker] + 0.01) for maker, weight in makers.items()]
        while True:
            (maker,) = self.random.choices(list(makers), weights)
            if (made := maker(self, *arguments)) is not None:
                return made

    def make_extra(self, makers, *arguments):
        """Each of these makers has a probability of its own. Mostly the result is None."""
        for maker, probability in makers.items():
            if self.chance(probability) and (made := maker(self, *arguments)) is not None:
                return made
        return None

    @property
    def in_kernel(self):
        return "arguments" in self.abilities

    def uniform(self, number):
        """An int, often hidden from the compiler in an argument."""
        numbers = self.style.numbers
        if not self.in_kernel or len(numbers) == MAX_NUMBER_ARGUMENTS or self.chance(0.5):
            return Literal(number)
        name = self.name("n")
        numbers[name] = number
        return Value(INT, name, bounds=(number, number))
