"""Source text as a tree, in which every node knows what may safely stand in its place."""

import re

SLOT = re.compile(r"\$(\d+)")


class Text:
    """A template whose $0, $1... are its children."""

    def __init__(self, template, *children, simpler=(), declares=None):
        self.template, self.children = template, children
        self.simpler = list(simpler)
        self.declares = declares  # a name: the node may go once nothing else mentions it
        self.replacement = None

    def __str__(self):
        if self.replacement:
            return str(self.replacement)
        return SLOT.sub(lambda slot: str(self.children[int(slot[1])]), self.template)

    def alternatives(self):
        return self.simpler


NOTHING = Text("")


def lines(*parts):
    return Text("".join(f"${index}" for index in range(len(parts))), *parts)


def statement(template, *children, simpler=()):
    """A statement that the kernel can do without."""
    return Text(template + "\n", *children, simpler=[NOTHING, *simpler])


def declaration(name, template, *children):
    return Text(template + "\n", *children, simpler=[NOTHING], declares=name)


def indented(source):
    depth, result = 0, []
    for line in source.splitlines():
        depth -= line.startswith("}")
        result.append("    " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(result)
