"""Mutual exclusion. The reference runs work-items one after another, so there every lock is free.

What a lock guards is only added to, so the order of the holders does not show. A value that was read under it goes
into the witness of effects.Counter.
"""

from dataclasses import dataclass

from . import control
from .cooperation import FENCES
from .expressions import expression, subscript
from .functions import as_function
from .text import NOTHING, declaration, statement
from .types import UINT
from .values import Level

ABILITY = "locks"
LOCKS, MOST_REPEATS = 3, 4
# Steps of idle work in a launch: some milliseconds, in which several threads get to hold the lock.
DAWDLING = 1 << 22
WITNESS = "atomic_add(counters, (mine + more) * (mine + more) - mine * mine);\n"


@dataclass(frozen=True)
class Spelling:
    """How a kernel writes its atomics. `@` stands for the address of a word."""

    type: str
    tries: tuple  # each is true if the lock was taken already
    load: tuple
    store: tuple  # of `#`
    release: tuple = ()  # besides a store of 0
    fence: str = ""


def random_spelling(scope):
    if scope.chance(0.6):
        fence = scope.one_of("", "mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);\n")
        return Spelling(
            scope.one_of("volatile uint", "uint"),
            ("atomic_xchg(@, 1u)", "atomic_cmpxchg(@, 0u, 1u)", "atomic_or(@, 1u)"),
            ("atomic_or(@, 0u)", "atomic_add(@, 0u)", *["*(volatile SPACE uint *)(@)"] * 2),
            ("atomic_xchg(@, #)", "atomic_xchg(@, #)", "*(volatile SPACE uint *)(@) = #"),
            ("atomic_and(@, 0u)", "atomic_dec(@)"),
            fence,
        )
    acquire, release = (f"memory_order_{order}, memory_scope_device" for order in ("acquire", "release"))
    return Spelling(
        "atomic_uint",
        ("atomic_exchange(@, 1u)", f"atomic_exchange_explicit(@, 1u, {acquire})",
         "atomic_flag_test_and_set((SPACE atomic_flag *)(@))"),
        ("atomic_load(@)", f"atomic_load_explicit(@, {acquire})"),
        ("atomic_store(@, #)", f"atomic_store_explicit(@, #, {release})"),
        ("atomic_flag_clear((SPACE atomic_flag *)(@))",),
    )  # fmt: skip


def spell(scope, forms, space, address, value="0u"):
    return scope.one_of(*forms).replace("SPACE", space).replace("@", address).replace("#", value)


class Mutex:
    """Writes sections that hold the lock at the pointer `lock`."""

    def __init__(self, storage, space):
        self.storage, self.scope, self.space = storage, storage.scope, space
        self.spelling = random_spelling(self.scope)
        self.pointer = f"{space} {self.spelling.type} *"
        self.kept = self.scope.chance(0.4) and [
            as_function(storage, "void", f"{self.pointer}lock", body) for body in (self.acquire(), self.release())
        ]

    def attempt(self, address="lock"):
        return spell(self.scope, self.spelling.tries, self.space, address)

    def acquire(self):
        taken, seen = self.attempt(), spell(self.scope, self.spelling.load, self.space, "lock")
        pause = f"for (uint wait = delay; wait > 0 && {seen}; wait--) {{}}\n"
        loop = self.scope.one_of(
            f"while ({taken}) {{}}\n",
            f"do while ({seen}) {{}} while ({taken});\n",
            f"for (uint delay = 1; {taken}; delay = min(2 * delay, 16u)) {pause}",
        )
        return loop + self.spelling.fence

    def release(self, address="lock"):
        forms = self.spelling.store + self.spelling.release
        return f"{self.spelling.fence}{spell(self.scope, forms, self.space, address)};\n"

    def ends(self):
        return [f"{name}(lock);\n" for name in self.kept] if self.kept else [self.acquire(), self.release()]

    def around(self, work):
        if self.kept or self.scope.chance(0.6):
            return work.join(self.ends())
        taken, work = self.attempt(), f"{self.spelling.fence}{work}{self.release()}"
        return self.scope.one_of(
            f"for (;;) if (!{taken}) {{\n{work}break;\n}}\n",
            f"for (bool done = false; !done;) if (!{taken}) {{\n{work}done = true;\n}}\n",
        )


class Sections:
    """Makers of statements. Each kernel has one kind of lock in global memory, and may have others beside it."""

    def __init__(self, storage):
        self.storage, scope, self.items = storage, storage.scope, storage.ids.item.high + 1
        # The locks, a semaphore, the groups' lock, and a word for each work-item's idle work.
        self.locks = storage.add_buffer("locks", UINT, LOCKS + 2 + self.items, "scratch").name
        size = scope.style.launch.group_size if "barriers" in scope.abilities else 0
        self.totals = storage.add_buffer("totals", UINT, LOCKS + size, "zeros").name
        self.tally = storage.add_buffer("tally", UINT, 2 * LOCKS + 1, "tally").name
        self.mutex = Mutex(storage, "global")
        parameters = f"{self.mutex.pointer}lock, global uint *total, uint more"
        body = self.mutex.around("*total += more;\n") + "return more;\n"
        self.whole = scope.chance(0.3) and as_function(storage, "uint", parameters, body)

    def inside(self, scope):
        """Any statements, for a work-item that holds a lock."""
        inner = scope.at(Level.ITEM).but(jumps=(), abilities=scope.abilities - {ABILITY})
        return control.braced(control.block(inner, scope.one_of(1, 2))) if scope.chance(0.3) else NOTHING

    def section(self, scope, template, *children):
        """`at` chooses the lock, and `more` is what to add."""
        level = scope.one_of(Level.GROUP, Level.ITEM)
        head = (f"{{\nuint at = $0, mine = 0;\nconst uint more = $1;\n"
                f"{self.mutex.pointer}lock = ({self.mutex.pointer}){self.locks} + at;\n")  # fmt: skip
        return statement(f"{head}{template}}}", subscript(scope, LOCKS, level, 0), expression(scope, UINT), *children)

    def update(self, scope):
        if self.whole and scope.chance(0.6):
            return f"mine = {self.whole}(lock, {self.totals} + at, more);\n"
        also = f"{self.tally}[at] += more * 3;\n" * scope.chance(0.4)
        return self.mutex.around(f"{self.totals}[at] += more;\n$2{also}")

    def plain(self, scope):
        return self.section(scope, self.update(scope), self.inside(scope))

    def contended(self, scope):
        """Two sections, or the rounds of one, lie far apart in time."""
        rounds = scope.one_of(1, 2, 5)
        idle = f"DAWDLE({self.locks}[{LOCKS + 2} + item], $3);\n"
        loop = f"for (int round = 0; round < $4; round++) {{\n{self.update(scope)}{idle}}}\n"
        template = loop if rounds > 1 else self.update(scope) + idle + self.update(scope).replace("$2", "")
        steps = DAWDLING // (self.items * rounds)
        return self.section(scope, template, self.inside(scope), scope.uniform(steps), scope.uniform(rounds))

    def remembered(self, scope):
        """What was read under the lock is used later, perhaps after the group has met."""
        work = f"mine = {self.totals}[at];\n$2{self.totals}[at] = mine + more;\n"
        meets = scope.level == Level.GROUP and "barriers" in scope.abilities
        later = scope.one_of(*FENCES.values()) if meets else ""
        between = control.braced(control.block(scope.but(jumps=(), abilities=scope.abilities - {ABILITY}), 1))
        template = f"{self.mutex.around(work)}{later}$3{WITNESS}"
        return self.section(scope, template, self.inside(scope), between if scope.chance(0.3) else NOTHING)

    def pool(self, scope):
        """Takes whichever lock is free."""
        slot = f"lock - at + next % {LOCKS}"
        template = (f"uint next = at;\nwhile ({self.mutex.attempt(slot)}) next++;\n{self.mutex.spelling.fence}"
                    f"{self.tally}[next % {LOCKS}] += more;\n$2{self.mutex.release(slot)}")  # fmt: skip
        return self.section(scope, template, self.inside(scope))

    def impatient(self, scope):
        """Backs off for a random time after each try, and in the end does without the lock."""
        pause = "for (uint wait = mine >> 29; wait > 0; wait--) mine = mine * 1664525 + 1013904223;\n"
        template = (f"bool got = false;\nfor (int tries = 0; tries < $2 && !(got = !{self.mutex.attempt()}); tries++) "
                    f"{{\nmine = mine * 69069 + item;\n{pause}}}\n{self.locks}[{LOCKS + 2} + item] = mine;\n"
                    f"if (got) {{\n{self.mutex.spelling.fence}{self.tally}[at] += more;\n{self.mutex.release()}}} "
                    f"else atomic_add({self.tally} + {2 * LOCKS}, more);\n")  # fmt: skip
        return self.section(scope, template, scope.uniform(scope.one_of(1, 4, 100)))

    def semaphore(self, scope):
        """The count tells which seat a work-item takes. It may share one with a work-item that is leaving."""
        count, seats = f"{self.locks} + {LOCKS}", scope.one_of(1, 2, LOCKS)
        enter = scope.one_of(
            f"while ((mine = atomic_inc({count})) >= {seats}) atomic_dec({count});\n",
            f"do mine = atomic_or({count}, 0u);\n"
            f"while (mine >= {seats} || atomic_cmpxchg({count}, mine, mine + 1) != mine);\n",
        )
        template = f"{enter}atomic_add({self.tally} + {LOCKS} + mine, more);\n$2atomic_dec({count});\n"
        return self.section(scope, template, self.inside(scope))

    def held_by_group(self, scope):
        """One work-item takes the lock for all."""
        if scope.level != Level.GROUP or "barriers" not in scope.abilities or "leavers" in scope.abilities:
            return None
        acquire, release = (f"if (get_local_linear_id() == 0) {{\n{end}}}\n" for end in self.mutex.ends())
        work = f"{FENCES['global']}{self.totals}[{LOCKS} + lid] += more;\n{FENCES['global']}"
        return self.section(scope, f"lock += {LOCKS + 1} - at;\n{acquire}{work}{release}")


def local_sections(storage):
    mutex, name = Mutex(storage, "local"), storage.scope.name("guarded")
    storage.declarations.append(declaration(name, f"local uint {name}[2];"))

    def in_local_memory(scope):
        if scope.level != Level.GROUP:
            return None
        work, meet = f"mine = {name}[1];\n{name}[1] = mine + more;\n", FENCES["local"]
        template = (f"{{\nuint mine;\nconst uint more = $0;\n{mutex.pointer}lock = ({mutex.pointer}){name};\n{meet}"
                    f"if (get_local_linear_id() == 0) {name}[0] = {name}[1] = 0;\n{meet}{mutex.around(work)}{meet}"
                    f"{WITNESS}trace = trace * 5 + {name}[1];\n}}")  # fmt: skip
        return statement(template, expression(scope, UINT))

    return in_local_memory


def where_allowed(maker):
    def make(scope):
        return maker(scope) if ABILITY in scope.abilities and scope.repeats <= MOST_REPEATS else None

    return make


def install(storage):
    scope, sections = storage.scope, Sections(storage)
    # The witness only telescopes if every update of the totals has one.
    is_witnessed = scope.chance(0.7 if "barriers" in scope.abilities else 0.2)
    first = sections.remembered if is_witnessed else scope.one_of(sections.plain, *[sections.contended] * 3)
    others = [sections.pool, sections.impatient, sections.semaphore, sections.held_by_group]
    if "barriers" in scope.abilities and "leavers" not in scope.abilities:
        others.append(local_sections(storage))
    chosen = scope.random.sample(others, scope.one_of(0, 1, 1, 2))
    anywhere = [sections.remembered if is_witnessed else sections.plain, *chosen]
    scope.style.favour(scope.style.simple, {where_allowed(maker): 2 for maker in anywhere})
    storage.openings += scope.random.sample([first, *chosen], len(chosen) + 1)
