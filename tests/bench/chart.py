#!/usr/bin/python3
"""Draws the ratios in the output of `compare kernels`, or the first ones of `compare programs`.

Needs python3-matplotlib.
Usage: chart.py PICTURE.svg < OUTPUT
"""

import re
import sys

import matplotlib.pyplot as plt

ROW = r"^(\S+(?: [^\s|]+)??)(?: +\|)?(?: +(?:[\d.]+|FAILED))+ +([\d.]+)(?: \||$)"

rows = re.findall(ROW, sys.stdin.read(), re.MULTILINE)
names, ratios = zip(*sorted(((name, float(ratio)) for name, ratio in rows), key=lambda row: row[1]))

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "axes.spines.top": False, "axes.spines.right": False})
figure, axes = plt.subplots(figsize=(7, 0.8 + 0.22 * len(rows)), layout="constrained")
axes.bar_label(axes.barh(names, [ratio - 1 for ratio in ratios], left=1), [f"{r:.2f}" for r in ratios], padding=3)
axes.axvline(1, color="black", linewidth=0.8)
axes.set(xscale="log", xlim=(0.7 * min(1, ratios[0]), 1.6 * ratios[-1]), ymargin=0.01)
axes.set_xlabel("Speed of Lanewise over the faster of Intel's runtime and pocl")
axes.xaxis.set_major_formatter("{x:g}")
figure.savefig(sys.argv[1], metadata={"Date": None, "Creator": None} if sys.argv[1].endswith(".svg") else None)
