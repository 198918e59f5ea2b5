"""Blocks, branches, loops and jumps.

Each construct has a level. A jump out of it is only taken from a place of that level, so a statement whose scope has
the level GROUP is reached by the whole group or by none of it, and may hold a barrier.
"""

from . import effects, values
from .expressions import condition, integer, raw_index
from .indices import fitted, index, number_inside, uniform_like
from .scope import View
from .text import Text, declaration, lines, statement
from .types import INT, LONG, UINT, ULONG
from .values import Level, Value, arithmetic, convert

MAX_REPEATS = 100


def block(scope, size):
    """About `size` statements, nested ones included."""
    parts = []
    while size > 0:
        if scope.chance(0.15):
            name, value = scope.name("c"), index(scope, depth=scope.one_of(1, 2))
            parts.append(declaration(name, f"const {value.type} {name} = $0;", value))
            scope = scope.adding(ids=[Value(value.type, name, bounds=(value.low, value.high), level=value.level)])
        inner = scope.random.randint(0, size - 1) if scope.chance(0.7) else 0
        if inner:
            parts.append(scope.make(scope.style.compounds, inner))
        elif not scope.chance(0.2) or not (made := conditional_jump(scope)):
            parts.append(scope.make(scope.style.simple))
        else:
            parts.append(made)
        size -= inner + 1
    return lines(*parts)


def levels(scope):
    """The level of a new construct, and that of its own tests: jumps inside can make it diverge as well."""
    choices = [Level.GROUP] * (3 if scope.tiles else 1) + [Level.ITEM] * 2
    level = scope.random.choice(choices + [Level.SUB_GROUP] * ("sub_groups" in scope.abilities))
    return max(level, scope.level), Level.GROUP if scope.chance(0.2) else level


def escapable(scope, level, *kinds):
    kept = tuple(jump for jump in scope.jumps if jump[0] not in kinds)
    return scope.at(level).but(jumps=kept + tuple((kind, Text(f"{kind};"), level) for kind in kinds))


def conditional_jump(scope):
    jumps = [jump for jump in scope.jumps if jump[2] >= scope.level]
    if not jumps:
        return None
    _, jump, level = scope.random.choice(jumps[-2:] if scope.chance(0.6) else jumps)
    level = Level.GROUP if scope.chance(0.15) else level
    last_words = effects.accumulation(scope.at(level)) if scope.chance(0.5) else Text("")
    return statement("if ($0) {\n$1$2\n}", condition(scope, level), last_words, jump)


def braced(body):
    return statement("{\n$0}", body)


def branch(scope, size):
    level, test_level = levels(scope)
    test, other_size = condition(scope, test_level), scope.one_of(0, size // 2)
    taken, other = block(scope.at(level), size - other_size), block(scope.at(level), other_size)
    if not other_size:
        return statement("if ($0) {\n$1}", test, taken, simpler=[braced(taken)])
    return statement("if ($0) {\n$1} else {\n$2}", test, taken, other, simpler=[braced(taken), braced(other)])


def range_check(scope, size):
    """The body relies on the check, so its idle lanes may overflow, divide by zero or point outside a buffer."""
    name, value = scope.name("c"), raw_index(scope, Level.ITEM, 1)
    low, high = sorted(number_inside(scope, value) for _ in range(2))
    low, high = scope.one_of((low, high), (value.low, high), (low, value.high))
    checked = Value(value.type, name, bounds=(low, high), level=Level.ITEM)
    body = block(scope.at(Level.ITEM).but(ids=(*scope.ids[-3:], checked, checked)), size)
    template = f"{{\nconst {value.type} {name} = $0;\nif ({name} >= $1 && {name} <= $2) {{\n$3}}\n}}"
    return statement(template, value, uniform_like(scope, low, value), uniform_like(scope, high, value), body)


def switch(scope, size):
    level, test_level = levels(scope)
    labels = [f"case {number}" for number in scope.random.sample(range(6), scope.random.randint(1, 4))]
    labels.insert(scope.random.randint(0, len(labels)), scope.one_of("default", "default", "case 6"))
    inner = escapable(scope, level, "break")
    cases = []
    for label in labels:
        end = scope.one_of("break;", "break;", ";")
        cases.append(statement(f"{label}: {{\n$0{end}\n}}", block(inner, -(-size // len(labels)))))
    return statement("switch ($0) {\n$1}", fitted(scope, raw_index(scope, test_level, 1), 7), lines(*cases))


def trip_limit(scope):
    return min(scope.one_of(2, 3, 3, 4, 5, 9), MAX_REPEATS // scope.repeats)


def loop_scope(scope, level, trips, *ids):
    return escapable(scope, level, "break", "continue").but(repeats=scope.repeats * max(trips, 1)).adding(ids=ids)


def counted_loop(scope, size):
    level, test_level = levels(scope)
    name, trips, step = scope.name("i"), trip_limit(scope), scope.one_of(1, 1, 1, 2, 3, 16, 64)
    start = fitted(scope, index(scope, test_level), 5000) if scope.chance(0.4) else scope.uniform(0)
    if start.high - start.low <= trips * step and scope.chance(0.7):
        end = scope.uniform(start.low + trips * step - scope.random.randrange(step))
    else:
        count = fitted(scope, raw_index(scope, test_level, 1), trips + 1) if scope.chance(0.7) else scope.uniform(trips)
        end = arithmetic("+", start, arithmetic("*", count, values.Literal(step)))
    downwards = scope.chance(0.2)
    type_ = scope.one_of(INT, LONG) if downwards else scope.one_of(INT, INT, UINT, ULONG)
    counter = Value(type_, name, bounds=(start.low, max(start.low, end.high - 1)), level=level)
    body = block(loop_scope(scope, level, trips, counter), size)
    header = f"$1 - 1; {name} >= $0; {name} -= $2" if downwards else f"$0; {name} < $1; {name} += $2"
    once = statement(f"do {{\nconst {type_} {name} = {start.low};\n$0}} while (0);", body)
    limits = convert(start, type_), convert(end, type_), scope.uniform(step)
    return statement(f"for ({type_} {name} = {header}) {{\n$3}}", *limits, body, simpler=[once])


def striding_loop(scope, size):
    """The work-items of a launch or a group step through a range together."""
    starts = [value for value in scope.ids if value.low == 0 and 0 < value.high < 5000]
    if not starts:
        return None
    start, name, trips = scope.random.choice(starts), scope.name("i"), trip_limit(scope)
    step, type_ = start.high + 1, scope.one_of(INT, UINT, ULONG)
    end = trips * step - scope.one_of(0, scope.random.randrange(step))
    body = block(loop_scope(scope, Level.ITEM, trips, Value(type_, name, bounds=(0, end - 1), level=Level.ITEM)), size)
    return statement(f"for ({type_} {name} = $0; {name} < $1; {name} += $2) {{\n$3}}",
                     start, scope.uniform(end), scope.uniform(step), body)  # fmt: skip


def open_loop(scope, size):
    """It ends when the data says so, or when a count runs out."""
    level, test_level = levels(scope)
    name, trips = scope.name("i"), trip_limit(scope)
    inner = loop_scope(scope, level, trips, Value(INT, name, bounds=(0, trips), level=level))
    test, body = condition(scope, test_level), block(inner, size)
    loop = scope.one_of(
        f"while ($0 && {name}++ < {trips}) {{\n$1}}",
        f"do {{\n$1}} while (++{name} < {trips} && $0);",
        f"for (;;) {{\nif (++{name} > {trips}) break;\n{{\n$1}}\nif ($0) break;\n}}",
    )
    return statement(f"{{\nint {name} = 0;\n{loop}\n}}", test, body)


def pointer_loop(scope, size):
    type_, trips, step = scope.random.choice(scope.style.scalars), trip_limit(scope), scope.one_of(1, 1, 2, 5)
    space, name = scope.one_of("global", "global", "private"), scope.name("p")
    first = effects.address(scope, type_, space, trips * step, writable=False)
    if not first:
        return None
    count = fitted(scope, integer(scope, scope.one_of(Level.GROUP, Level.ITEM), 0), trips + 1)
    inner = loop_scope(scope, Level.ITEM, trips).adding(views=[View(f"{name}[$0]", type_, (step,), writable=False)])
    header = f"{space} const {type_} *{name} = $0, *{name}_end = {name} + $1 * {step}; {name} < {name}_end"
    return statement(f"for ({header}; {name} += {step}) {{\n$2}}", first, count, block(inner, size))


def forward_goto(scope, size):
    level, label = levels(scope)[0], scope.name("skip")
    inner = scope.at(level).adding(jumps=[("goto", Text(f"goto {label};"), level)])
    return statement(f"{{\n$0}}\n{label}:;", block(inner, size))


def irreducible_loop(scope, size):
    """A cycle of gotos with two ways in."""
    level, test_level = levels(scope)
    name, trips = scope.name("i"), trip_limit(scope)
    inner = scope.at(level).but(repeats=scope.repeats * trips)
    template = (f"{{\nint {name} = 0;\nif ($0) goto {name}_middle;\n{name}_top: {{\n$1}}\n{name}_middle: {{\n$2}}\n"
                f"if (++{name} < {trips} && $3) goto {name}_top;\n}}")  # fmt: skip
    halves = block(inner, size // 2), block(inner, size - size // 2)
    return statement(template, condition(scope, test_level), *halves, condition(scope, test_level))


MAKERS = {branch: 10, range_check: 4, switch: 2, counted_loop: 6, striding_loop: 1.5, open_loop: 3, pointer_loop: 1,
          forward_goto: 1.5, irreducible_loop: 1}  # fmt: skip
