"""`scripts/lint layers` on a small sound tree, and with one violation planted in it."""

import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parents[2] / "scripts/lib/check-layers"

SOUND = {
    "tool/main.c": '#include "tool/base/output.h"\n#include "runtime/launch/launch.h"\nstruct job {\n};',
    "tool/base/output.h": '#include "support/log.h"\n#include <sys/stat.h>',
    "runtime/launch/launch.h": '#include "runtime/schedule/queue.h"\nstruct lw_run {\n    struct lw_queue *queue;\n};',
    "runtime/schedule/queue.h": '#include "runtime/objects/object.h"\nstruct lw_queue {\n};',
    "runtime/schedule/queue.c": '#include "runtime/schedule/queue.h"\nstruct job {\n};\nint id = LW_AVX2;',
    "compiler/passes/lower/a.c": '#include "compiler/vectorize/plan.h"\n#include "generated.inc"',
    "compiler/target/x86.c": 'bool wide = variant->id >= LW_AVX;\nchar *name = "llvm.x86.sse.rcp.ps";',
    "support/log.h": "enum lw_level { LW_QUIET };",
}


@pytest.fixture
def check(tmp_path):
    def run(planted):
        for name, text in (SOUND | planted).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        return subprocess.run([CHECK, tmp_path], capture_output=True, text=True)

    return run


def test_a_sound_tree_passes(check):
    result = check({})
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "header", "folders"),
    [
        ("runtime/schedule/x.c", "runtime/launch/launch.h", "runtime/launch/ runtime/schedule/"),
        ("runtime/objects/x.c", "runtime/launch/launch.h", "runtime/launch/ runtime/objects/ runtime/schedule/"),
        ("tool/base/x.c", "tool/commands.h", "tool/ tool/base/"),
        ("compiler/vectorize/x.c", "compiler/passes/check/b.h", "compiler/passes/ compiler/vectorize/"),
    ],
    ids=["pair", "three", "parent and child", "through subfolders"],
)
def test_a_cycle_is_named(check, name, header, folders):
    result = check({name: f'#include "{header}"'})
    assert result.returncode == 1
    assert sorted(result.stderr.split("include each other:")[1].split()) == folders.split()


@pytest.mark.parametrize(
    ("name", "text", "finding"),
    [
        ("cpu/x.c", '#include "abi/wire.h"', "cpu/x.c:1: cpu may not include abi/wire.h"),
        ("cpu/x.c", "#  include <abi/wire.h>", "cpu may not include abi/wire.h"),
        ("runtime/x.c", '#include "compiler/ir/ir.h"', "runtime may not include"),
        ("compiler/x.cpp", '#include "runtime/objects/object.h"', "compiler may not include"),
        ("cpu/x.c", '#include "../api/icd.h"', "not an include between layers"),
        ("misc/x.c", '#include "support/log.h"', "not an include between layers"),
        (
            "api/x.c",
            "struct lw_queue {\n};",
            "lw_queue is defined more than once: api/x.c:1 runtime/schedule/queue.h:2",
        ),
        ("builtins/x.cl", "struct lw_level {\n};", "lw_level is defined more than once"),
        ("compiler/ir/x.c", 'call("llvm.x86.avx.rcp.ps.256");', "compiler/ir/x.c:1: llvm.x86. belongs in"),
        ("compiler/ir/x.c", "#if LLVM_VERSION_MAJOR > 20", "x.c:1: LLVM_VERSION_MAJOR belongs in compiler/compat/"),
        ("compiler/ir/x.c", "if (unit->variant->id > 2)", "variant->id belongs in"),
        *[
            ("compiler/passes/target/x.h", f"id == LW_{variant}", f"LW_{variant} belongs in")
            for variant in ("SSE2", "SSSE3", "SSE42", "AVX", "AVX2", "AVX512")
        ],
    ],
)
def test_a_violation_is_named(check, name, text, finding):
    result = check({name: text})
    assert result.returncode == 1 and finding in result.stderr
