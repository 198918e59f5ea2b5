"""Work-items that hand each other data through a flag, without a barrier."""

from . import effects
from .expressions import expression
from .functions import as_function
from .locks import random_spelling, spell
from .text import statement
from .types import UINT
from .values import Level, Value


class Flags:
    """Zeroed words in global memory, each with a letter that is written before it and read after it."""

    def __init__(self, storage, count):
        scope, self.storage = storage.scope, storage
        spelling = random_spelling(scope)
        pointer = f"global {spelling.type} *"
        name = storage.add_buffer("flags", UINT, 2 * count, "zeros").name
        self.flags = f"({pointer}){name}"
        self.letters = f"({name} + {count})"
        if scope.chance(0.75):
            self.letters = storage.add_buffer("letters", UINT, count, "zeros").name
        load, store = (spell(scope, forms, "global", "flag", "value") for forms in (spelling.load, spelling.store))
        bodies = f"while ({load} != value) POLL;\n{spelling.fence}", f"{spelling.fence}{store};\n"
        if scope.chance(0.5):
            names = [as_function(storage, "void", f"{pointer}flag, uint value", body) for body in bodies]
            self.forms = [f"{name}(@, #);\n" for name in names]
        else:
            self.forms = [f"{{\n{pointer}flag = @;\nconst uint value = #;\n{body}}}\n" for body in bodies]

    def wait(self, at, value):
        return self.forms[0].replace("@", f"{self.flags} + {at}").replace("#", str(value))

    def post(self, at, value):
        return self.forms[1].replace("@", f"{self.flags} + {at}").replace("#", str(value))


def with_letter(scope, template):
    """$0 is any value, and $1 uses `letter`."""
    inner = scope.at(Level.ITEM)
    use = effects.add_somewhere(inner, Value(UINT, "letter", level=Level.ITEM))
    return statement(template, expression(inner, UINT, depth=1), use)


def add_relay(storage):
    """Each group, or each work-item of a group, waits for a number from the one before."""
    launch, groups = storage.scope.style.launch, storage.ids.group.high + 1
    if storage.scope.chance(0.5):
        count, who, place, first = groups, "get_local_linear_id() == 0", "group", "group == 0"
    else:
        count, who, first = groups * launch.group_size, "true", "get_local_linear_id() == 0"
        place = f"group * {launch.group_size} + get_local_linear_id()"
    flags = Flags(storage, count)
    template = (f"if ({who}) {{\nconst int place = {place};\nuint letter = 1;\nif (!({first})) {{\n"
                f"{flags.wait('place - 1', 1)}letter = {flags.letters}[place - 1];\n}}\n"
                f"{flags.letters}[place] = letter * 3 + $0;\n{flags.post('place', 1)}$1}}")  # fmt: skip
    storage.openings.append(lambda scope: with_letter(scope, template))


def add_round_trip(storage):
    """A sub-group writes a letter and waits until the next one has changed it, as independent progress allows."""
    size = storage.scope.style.launch.group_size
    flags = Flags(storage, (storage.ids.group.high + 1) * size)
    letter = f"{flags.letters}[place]"
    template = (f"if (get_sub_group_local_id() == 0 && (get_sub_group_id() | 1) < get_num_sub_groups()) {{\n"
                f"const int place = group * {size} + get_sub_group_id() / 2;\nconst uint own = $0;\nuint letter;\n"
                f"if (get_sub_group_id() % 2 == {storage.scope.one_of(0, 1)}) {{\n"
                f"{letter} = own;\n{flags.post('place', 1)}{flags.wait('place', 2)}letter = {letter};\n}} else {{\n"
                f"{flags.wait('place', 1)}letter = {letter};\n{letter} = letter * 3 + own + 1;\n"
                f"{flags.post('place', 2)}}}\n$1}}")  # fmt: skip
    # The reference lets no team meet while a work-item polls, so nothing may come before.
    storage.openings.insert(0, lambda scope: with_letter(scope, template))


def install(storage):
    scope, launch = storage.scope, storage.scope.style.launch
    if "sub_groups" in scope.abilities and scope.chance(0.7):
        add_round_trip(storage)
    elif "groups" in scope.abilities and launch.extent == launch.size:
        add_relay(storage)
