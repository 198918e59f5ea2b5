"""Decides from a seed how a range of elements is shared among work-items and groups, and writes the code for it."""

from .writer import Writer

# None leaves the size to the driver.
GROUPS = (None, None, 1, 4, 16, 32, 64, 64, 100, 128, 256, 256)
TEAMS = (1, 4, 16, 32, 64, 64, 128, 256, 256)
SHAPES = (None, None, "16x16", "16x16", "32x8", "8x8", "64x1", "256x1", "64x4", "10x10", "4x4", "1x1", "1x64", "2x32")
# No launch has fewer groups, so that two cores share it evenly.
FEWEST_GROUPS = 8
# Work-items take elements in turn only in groups that fill a cache line together.
LINE_ITEMS = 16


def pieces(count, size):
    return -(-count // size)


class RangeWriter(Writer):
    def own_id(self, dimension):
        if self.pick("id", "global", "global", "group") == "global":
            return f"get_global_id({dimension})"
        return f"get_group_id({dimension}) * get_local_size({dimension}) + get_local_id({dimension})"

    def guarded(self, i, count, body, is_exact, may_return):
        form = self.pick("guard", "if", *["return"] * may_return, *["none"] * is_exact)
        if form == "none" and is_exact:
            return body
        if form == "return":
            return f"if ({i} >= {count}) return;\n{body}"
        return f"if ({i} < {count}) {{\n{body}\n}}"

    def axis(self, dimension, i, count, group, share, each, body, may_return=True):
        """The code that runs `body` for up to `each` values of `i` in a work-item, and the global size."""
        size = pieces(count.value, each * (group or 1)) * (group or 1)
        kind, me = self.index, self.own_id(dimension)
        if share == "grid-stride":
            step = f"get_global_size({dimension})"
            return f"for ({kind} {i} = {me}; {i} < {count}; {i} += {step}) {{\n{body}\n}}", size
        if share == "bounds":
            bounds = f"{kind} first_{i} = ({me}) * {each}, end_{i} = min(first_{i} + {each}, ({kind}){count});"
            return f"{bounds}\nfor ({kind} {i} = first_{i}; {i} < end_{i}; {i}++) {{\n{body}\n}}", size
        body = self.guarded(i, count, body, size * each == count.value, may_return)
        if share == "one":
            return f"{kind} {i} = {me};\n{body}", size
        place = f"({me}) * {each} + own_{i}"
        if share == "group-stride":
            place = f"(get_group_id({dimension}) * {each} + own_{i}) * {group} + get_local_id({dimension})"
        return self.loop(f"own_{i}", each, f"{kind} {i} = {place};\n{body}"), size

    def launch(self, sizes, groups):
        self.global_size, self.local_size = tuple(sizes), tuple(groups) if groups[0] else None

    def each(self, i, count, body):
        """Runs `body` for each `i` below `count`, in a launch of one dimension."""
        share = self.pick("share", *["one"] * 6, "block", "bounds", "grid-stride", "group-stride", "chunks")
        if share == "chunks":  # as people write for CPUs
            share, group, each = "bounds", 1, pieces(count.value, self.pick("items", 8, 64))
        else:
            fit = [group for group in GROUPS if (group or 1) * FEWEST_GROUPS * 2 <= count.value]
            group = self.pick("local", *(size for size in fit if "stride" not in share or (size or 0) >= LINE_ITEMS))
            most = count.value // (FEWEST_GROUPS * (group or 1))
            each = 1 if share == "one" else self.pick("each", *(each for each in (2, 4, 8, 16, 64) if each <= most))
        code, size = self.axis(0, i, count, group, share, each, body)
        self.launch([size], [group])
        return code

    def each_in_team(self, i, count, body):
        """The same for a reduction: a work-item has many elements, never returns early, and knows its group's size."""
        group = self.pick("local", *TEAMS)
        share = self.pick(
            "share", "block", "bounds", *["grid-stride", "grid-stride", "group-stride"] * (group >= LINE_ITEMS)
        )
        each = pieces(count.value, self.pick("groups", FEWEST_GROUPS, 32, 64) * group)
        code, size = self.axis(0, i, count, group, share, each, body, may_return=False)
        self.launch([size], [group])
        return code

    def each_2d(self, width, height, body):
        """Runs `body` for each `x` and `y`."""
        layout = self.pick("layout", *["2d"] * 6, "flat", "rows", "swapped")
        if layout == "flat":
            return self.each("i", width * height, f"{self.index} x = i % {width}, y = i / {width};\n{body}")
        if layout == "rows":
            return self.each("y", height, self.loop("x", width, body))
        shape = self.pick("local", *SHAPES)
        groups = [int(side) for side in shape.split("x")] if shape else [None, None]
        several = self.pick("several", "no", "no", "no", "no", "x", "y")
        sizes = []
        for axis, (i, count, group) in enumerate(zip("xy", (width, height), groups)):
            share, each = "one", 1
            if i == several and (group or 1) * FEWEST_GROUPS <= count.value:
                strides = ["grid-stride", "group-stride"] * bool(group and (i == "y" or group >= LINE_ITEMS))
                share, each = self.pick("share", "block", "bounds", *strides), self.pick("each", 2, 4, 8)
            body, size = self.axis(axis ^ (layout == "swapped"), i, count, group, share, each, body)
            sizes.append(size)
        order = -1 if layout == "swapped" else 1
        self.launch(sizes[::order], groups[::order])
        return body

    def group_for_each(self, i, count, k, start, end, body):
        """A group for each `i`, whose work-items take the values of `k` in turn."""
        group = self.pick("local", 16, 32, 64)
        self.launch([count.value * group], [group])
        return f"""{self.index} {i} = get_group_id(0);
            for ({self.index} {k} = {start} + get_local_id(0); {k} < {end}; {k} += {group}) {{
            {body}
            }}"""
