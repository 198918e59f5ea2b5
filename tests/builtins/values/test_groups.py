"""Work-item, work-group and sub-group functions."""

import math
import operator
from functools import reduce
from itertools import accumulate

import numpy as np
import pytest
from batch import FLOATS, TYPES, build, launch, limits, wrap

# The last group is shorter, and so is the last sub-group of each group.
ITEMS, GROUP = 97, 37
OPERATIONS = {"add": operator.add, "min": min, "max": max}


def evaluate(queue, name, expressions):
    """Returns x, and each expression's values, split into sub-groups and into work-groups."""
    stores = "".join(f"out[{row} * {ITEMS} + i] = {text};" for row, text in enumerate(expressions))
    source = f"""kernel void run(global {name} *in, global {name} *out, global int *lanes) {{
        int i = get_global_id(0), lane = lanes[i] = get_sub_group_local_id();
        {name} x = in[i];
        {stores}
    }}"""
    values = np.random.default_rng(4).integers(-20, 20, ITEMS).astype(TYPES[name])
    out, lanes = np.zeros((len(expressions), ITEMS), TYPES[name]), np.zeros(ITEMS, np.int32)
    launch(queue, build(queue, source).run, (ITEMS,), (GROUP,), values, out, lanes)
    rows = np.vstack([values, out])
    starts = {"sub_group": np.flatnonzero(lanes == 0)[1:], "work_group": range(GROUP, ITEMS, GROUP)}
    return {scope: [part.tolist() for part in np.split(rows, starts[scope], axis=1)] for scope in starts}


def assert_matches(parts, references):
    """A reference takes the values of x in the group and a work-item's index, and gives None if any result will do."""
    for values, *rows in parts:
        for (expression, reference), row in zip(references.items(), rows):
            expected = [reference(values, index) for index in range(len(values))]
            assert [found if wanted is not None else None for found, wanted in zip(row, expected)] == expected, (
                expression
            )


def collectives(scope, name, operation):
    least, greatest = (-math.inf, math.inf) if name in FLOATS else limits(name)
    identity = {"add": 0, "min": greatest, "max": least}[operation]

    def running(values, count):
        total = list(accumulate(values, OPERATIONS[operation], initial=identity))[count]
        return total if name in FLOATS else wrap(name, total)

    return {
        f"{scope}_reduce_{operation}(x)": lambda values, _: running(values, len(values)),
        f"{scope}_scan_inclusive_{operation}(x)": lambda values, index: running(values, index + 1),
        f"{scope}_scan_exclusive_{operation}(x)": running,
    }


@pytest.mark.parametrize(
    ("scope", "name"),
    [("work_group", name) for name in ("int", "ulong", "half")]
    + [("sub_group", name) for name in ("char", "ushort", "int", "double")],
)
def test_reductions_scans_and_broadcasts(queue, scope, name):
    references = {f"{scope}_broadcast(x, 0)": lambda values, _: values[0]}
    for operation in OPERATIONS:
        references |= collectives(scope, name, operation)
    references |= {
        f"!!{scope}_any(x == 3)": lambda values, _: 3 in values,
        f"!!{scope}_all(x != 3)": lambda values, _: 3 not in values,
    }
    assert_matches(evaluate(queue, name, references)[scope], references)


MORE_OPERATIONS = {
    "mul": (operator.mul, 1),
    "and": (operator.and_, -1),
    "or": (operator.or_, 0),
    "xor": (operator.xor, 0),
    "logical_and": (lambda a, b: bool(a) and bool(b), 1),
    "logical_xor": (lambda a, b: bool(a) != bool(b), 0),
}


@pytest.mark.parametrize(
    ("name", "operation"),
    [("char", "min"), ("double", "add"), ("ushort", "mul"), ("long", "and"), ("uchar", "or")]
    + [("int", operation) for operation in ("max", "xor", "logical_and", "logical_xor")],
)
def test_non_uniform_arithmetic_takes_only_the_work_items_that_are_there(queue, name, operation):
    least, greatest = (0, 0) if name in FLOATS else limits(name)
    function, identity = (MORE_OPERATIONS | {"add": (operator.add, 0), "min": (min, greatest), "max": (max, least)})[
        operation
    ]

    def over(lanes):
        def reference(values, index):
            chosen = [value for lane, value in enumerate(values) if int(value) % 3 and lanes(lane, index)]
            total = reduce(function, chosen, identity)
            return (total if name in FLOATS else wrap(name, total)) if int(values[index]) % 3 else 0

        return reference

    calls = {
        f"non_uniform_reduce_{operation}(x)": lambda lane, index: True,
        f"non_uniform_scan_inclusive_{operation}(x)": operator.le,
        f"non_uniform_scan_exclusive_{operation}(x)": operator.lt,
        f"clustered_reduce_{operation}(x, 4)": lambda lane, index: lane // 4 == index // 4,
    }
    references = {f"(long)x % 3 ? sub_group_{call} : 0": over(lanes) for call, lanes in calls.items()}
    assert_matches(evaluate(queue, name, references)["sub_group"], references)


def at(values, index):
    return values[index] if 0 <= index < len(values) else None


def test_shuffles_fetch_from_the_named_lane(queue):
    def rotated(values, index):
        return values[(index - 1) % len(values)] if len(values) in (4, 8, 16) else None

    references = {
        "sub_group_shuffle(x, get_sub_group_size() - 1 - lane)": lambda values, index: values[-1 - index],
        "sub_group_shuffle_xor(x, 3)": lambda values, index: at(values, index ^ 3),
        "sub_group_shuffle_up(x, 2)": lambda values, index: at(values, index - 2),
        "sub_group_shuffle_down(x, 1)": lambda values, index: at(values, index + 1),
        "sub_group_rotate(x, -1)": rotated,
        "sub_group_clustered_rotate(x, 1, 2)": lambda values, index: at(values, index ^ 1),
        "sub_group_broadcast((long3)(1, x, 2), 0).y": lambda values, _: values[0],
    }
    assert_matches(evaluate(queue, "long", references)["sub_group"], references)


def test_ballots_and_votes_count_only_the_work_items_that_are_there(queue):
    def positive(values):
        return [index for index, value in enumerate(values) if value > 0]

    def mask(lanes):
        return sum(1 << lane for lane in lanes)

    ballot = "sub_group_ballot(x > 0)"
    references = {
        f"{ballot}.x": lambda values, _: mask(positive(values)),
        f"sub_group_inverse_ballot({ballot})": lambda values, index: values[index] > 0,
        f"sub_group_ballot_bit_extract({ballot}, 0)": lambda values, _: values[0] > 0,
        f"sub_group_ballot_bit_count({ballot})": lambda values, _: len(positive(values)),
        f"sub_group_ballot_inclusive_scan({ballot})": lambda values, index: len(positive(values[: index + 1])),
        f"sub_group_ballot_exclusive_scan({ballot})": lambda values, index: len(positive(values[:index])),
        f"sub_group_ballot_find_lsb({ballot})": lambda values, _: min(positive(values), default=None),
        f"sub_group_ballot_find_msb({ballot})": lambda values, _: max(positive(values), default=None),
        "sub_group_ballot_bit_count(~0u) == get_max_sub_group_size()": lambda *_: True,
        "sub_group_ballot_find_msb(~0u) == get_max_sub_group_size() - 1": lambda *_: True,
        "(1 << get_max_sub_group_size()) - 1 - get_sub_group_gt_mask().x": lambda _, index: mask(range(index + 1)),
        "get_sub_group_le_mask().x": lambda _, index: mask(range(index + 1)),
        "x > 0 && sub_group_elect()": lambda values, index: positive(values)[:1] == [index],
        "x > 0 ? sub_group_broadcast_first(x) : 0": lambda values, i: values[i] > 0 and values[positive(values)[0]],
        "x > 0 && sub_group_non_uniform_all_equal(x & 1)": lambda values, index: (
            values[index] > 0 and len({values[lane] & 1 for lane in positive(values)}) == 1
        ),
    }
    assert_matches(evaluate(queue, "int", references)["sub_group"], references)


def test_dimensions_past_the_launch_have_size_one_and_id_zero(queue):
    source = """kernel void run(global int4 *out, uint dimensions) {
        for (uint d = 0; d < dimensions; d++)
            out[get_global_linear_id() * dimensions + d] =
                (int4)(get_global_id(d), get_local_id(d), get_global_size(d), get_num_groups(d));
    }"""
    out = np.zeros((6, 4, 5, 4), np.int32)
    launch(queue, build(queue, source).run, (4, 6), (2, 2), out, np.uint32(5))
    expected = [[[[x, x % 2, 4, 2], [y, y % 2, 6, 3]] + [[0, 0, 1, 1]] * 3 for x in range(4)] for y in range(6)]
    assert out.tolist() == expected
