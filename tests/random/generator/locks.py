"""Work-items that wait for each other without a barrier. The reference runs them in order, so there none waits."""

from . import effects
from .expressions import expression, subscript
from .text import statement
from .types import UINT
from .values import Level, Value

LOCKS = 3
FENCE = "mem_fence(CLK_GLOBAL_MEM_FENCE);\n"


def locker(name):
    """Each lock is followed by the sum that it guards."""

    def critical_section(scope):
        if not scope.in_kernel or scope.repeats > 4:
            return None
        taken = scope.one_of("atomic_xchg(lock, 1u)", "atomic_cmpxchg(lock, 0u, 1u)", "atomic_or(lock, 1u)")
        work = f"{FENCE}lock[1] += more;\n{FENCE}atomic_xchg(lock, 0u);\n"
        loop = scope.one_of(
            f"while ({taken}) {{}}\n{work}",
            f"for (;;) if (!{taken}) {{\n{work}break;\n}}\n",
            f"for (bool done = false; !done;) if (!{taken}) {{\n{work}done = true;\n}}\n",
            f"do while (*lock) {{}} while ({taken});\n{work}",
        )
        template = f"{{\nvolatile global uint *lock = {name} + 2 * $0;\nconst uint more = $1;\n{loop}}}"
        return statement(template, subscript(scope, LOCKS, Level.ITEM, 0), expression(scope, UINT))

    return critical_section


def add_relay(storage):
    """Each group, or each work-item of a group, waits for a number from the one before."""
    launch, groups = storage.scope.style.launch, storage.ids.group.high + 1
    if storage.scope.chance(0.5):
        count, who, place, first = groups, "get_local_linear_id() == 0", "group", "group == 0"
    else:
        count, who, first = groups * launch.group_size, "true", "get_local_linear_id() == 0"
        place = f"group * {launch.group_size} + get_local_linear_id()"
    name = storage.add_buffer("batons", UINT, count, "zeros").name

    def relay(scope):
        inner = scope.at(Level.ITEM)
        template = (f"if ({who}) {{\nvolatile global uint *mine = {name} + {place};\nuint baton = {first};\n"
                    f"while (!baton) baton = {scope.one_of('atomic_or(mine - 1, 0u)', 'mine[-1]')};\n"
                    f"atomic_xchg(mine, baton * 3 + $0 | 1);\n$1}}")  # fmt: skip
        use = effects.add_somewhere(inner, Value(UINT, "baton", level=Level.ITEM))
        return statement(template, expression(inner, UINT, depth=1), use)

    storage.openings.append(relay)


def install(storage):
    scope, launch = storage.scope, storage.scope.style.launch
    if "groups" in scope.abilities and launch.extent == launch.size and scope.chance(0.5):
        add_relay(storage)
        return
    critical_section = locker(storage.add_buffer("locks", UINT, 2 * LOCKS, "zeros").name)
    scope.style.favour(scope.style.simple, {critical_section: 3})
    if scope.chance(0.6):
        storage.openings.append(critical_section)
