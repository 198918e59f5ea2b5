"""Makes a failing kernel smaller, one replacement at a time. Every replacement keeps it defined and free of races."""

import re

from generator.text import Text
from generator.values import Value


def is_needed(node, kernel):
    """Whether the node declares a name that is mentioned outside it."""
    if not node.declares:
        return False
    pattern = re.compile(rf"\b{node.declares}\b")
    return len(pattern.findall(f"{kernel.outer}{kernel.body}")) > len(pattern.findall(str(node)))


def simplify(node, still_fails):
    size = len(str(node))
    for alternative in node.alternatives():
        if len(str(alternative)) < size:
            node.replacement = alternative
            if still_fails():
                return True
            node.replacement = None
    return False


def sweep(node, kernel, still_fails, with_values):
    """Goes from the outside in, and from the end to the start."""
    while isinstance(node, Text) and (with_values or not isinstance(node, Value)):
        if node.replacement:
            node = node.replacement
        elif is_needed(node, kernel) or not simplify(node, still_fails):
            for child in reversed(node.children):
                sweep(child, kernel, still_fails, with_values)
            return


def shrink(kernel, still_fails):
    """Statements go first, as each takes many expressions with it."""
    for with_values in (False, True, False, True):
        for root in (kernel.body, kernel.outer):
            sweep(root, kernel, still_fails, with_values)
