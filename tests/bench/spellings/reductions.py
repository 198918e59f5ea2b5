"""Sums, histograms and scans. Where the host would finish a sum, the kernel leaves partial results."""

import numpy as np
from numpy import float32 as f32
from numpy import int32 as i32

from .writer import BARRIER


def dot_product(rng):
    a, b = rng.uniform(-1, 1, (2, 2_048_000)).astype(f32)
    expected = np.array([a.astype(float) @ b], f32)

    def spell(w):
        w.buffers(a=a, b=b)
        (n,), kind = w.sizes(n=a.size), w.vector("float")
        term = w.value(kind, "term", f"{kind} term = {w.load('a', 'i')} * {w.load('b', 'i')};", "i")
        body = f"{kind} sums = 0;\n" + w.each_in_team("i", n // w.lanes, term + "\nsums += term;")
        body += f"\nfloat sum = {w.across('sums')};\n"
        if w.pick("partials", "group", "group", "item") == "item":
            return w.kernel(body + "out[get_global_id(0)] = sum;", expected, 0.02, partials=w.global_size[0])
        body += w.group_sum("out[get_group_id(0)]")
        return w.kernel(body, expected, 0.02, partials=w.global_size[0] // w.local_size[0])

    return spell


def histogram(rng):
    data = rng.integers(0, 256, 1_024_000, np.uint8)
    expected = np.bincount(data).astype(i32)

    def spell(w):
        w.buffers(data=data)
        (n,) = w.sizes(n=data.size)
        count = {"inc": "atomic_inc(&bins[{}]);", "add": "atomic_add(bins + ({}), 1);"}[w.pick("atomic", "inc", "add")]
        if w.pick("read", "bytes", "bytes", "words") == "bytes":
            loop = w.each_in_team("i", n, count.format("data[i]"))
        else:
            counts = "\n".join(count.format(f"word >> {shift} & 255") for shift in (0, 8, 16, 24))
            loop = w.each_in_team("i", n // 4, f"uint word = ((global const uint *)data)[i];\n{counts}")
        each_bin = f"for ({w.index} bin = get_local_id(0); bin < 256; bin += get_local_size(0))"
        body = f"""local int bins[256];
            {each_bin} bins[bin] = 0;
            {BARRIER}
            {loop}
            {BARRIER}
            {each_bin} out[get_group_id(0) * 256 + bin] = bins[bin];"""
        return w.kernel(body, expected, partials=w.global_size[0] // w.local_size[0])

    return spell


def row_maximum(rng):
    """The largest of each short row, as in pooling."""
    table = rng.integers(0, 1 << 30, (64_000, 32), i32)
    expected = table.max(1)
    forms = {"max": "most = max(most, v);", "?:": "most = v > most ? v : most;", "if": "if (v > most) most = v;"}

    def spell(w):
        w.buffers(table=table)
        (rows,), (length,) = w.sizes(rows=len(table)), w.sizes("counts", length=32)
        step = "int v = table[i * length + k];\n" + forms[w.pick("choice", *forms)]
        body = w.value("int", "most", "int most = INT_MIN;\n" + w.loop("k", length, step), "i")
        return w.kernel(w.each("i", rows, body + "\nout[i] = most;"), expected)

    return spell


def row_scan(rng):
    table = rng.integers(0, 100, (2000, 512), i32)
    expected = table.cumsum(1, i32)

    def by_groups(w):
        group = w.pick("local", 16, 64, 256)
        w.launch([len(table) * group], [group])
        w.options = "-cl-std=CL3.0"
        step = f"""{w.index} at = get_group_id(0) * width + k * {group} + get_local_id(0);
            int sum = carry + work_group_scan_inclusive_add(table[at]);
            out[at] = sum;
            carry = work_group_broadcast(sum, {group - 1});"""
        return "int carry = 0;\n" + w.loop("k", f"width / {group}", step)

    def spell(w):
        w.buffers(table=table)
        width, height = w.sizes(width=512, height=len(table))
        form = w.pick("form", "running", "running", "reread", "groups")
        if form == "groups":
            return w.kernel(by_groups(w), expected)
        at = "y * width + k"
        body = "int sum = 0;\n" + w.loop("k", width, f"sum += table[{at}];\nout[{at}] = sum;")
        if form == "reread":
            body = "out[y * width] = table[y * width];\n" + w.loop(
                "k", width, f"out[{at}] = out[{at} - 1] + table[{at}];", 1
            )
        return w.kernel(w.each("y", height, body), expected)

    return spell


def column_scan(rng):
    """The second pass of a summed-area table."""
    table = rng.integers(0, 100, (200, 4800)).astype(f32)
    expected = table.cumsum(0)

    def spell(w):
        w.buffers(table=table)
        (width, height), kind = w.sizes(width=4800, height=200), w.vector("float")
        at = f"k * {width // w.lanes} + x"
        body = f"{kind} sum = 0;\n" + w.loop("k", height, f"sum += {w.load('table', at)};\n{w.store(at, 'sum')}")
        return w.kernel(w.each("x", width // w.lanes, body), expected)

    return spell


COMPUTATIONS = dot_product, histogram, row_maximum, row_scan, column_scan
