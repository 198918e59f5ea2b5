"""`lanewise compile` makes binaries that load anywhere, shows code, and explains it."""

import os
import subprocess
from pathlib import Path

import pytest
from tools import client, line_of

MAIN = b"""#include "twice.h"
// caf\xc3\xa9
kernel void k(global int *a)
{
 a[get_global_id(0)] = twice(BASE) + __LINE__;
}
"""


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / 'a "quoted" folder'
    folder.mkdir()
    (folder / "twice.h").write_text("int twice(int x);\n")
    (folder / "twice.cl").write_text("int twice(int x) { return 2 * x; }\n")
    (folder / "main.cl").write_bytes(MAIN)
    return [folder / "main.cl", folder / "twice.cl"]


def run_binary(tool, path, **variables):
    statements = f"""
        program = cl.Program(context, context.devices, [open({str(path)!r}, "rb").read()]).build()
        a = buffer([0] * 17)
        assert launch("k", (17,), None, a)
        print(set(read(a)))"""
    return subprocess.check_output(client(" ", statements), env=tool.env | variables, text=True).strip()


@pytest.mark.parametrize(("made_for", "run_on"), [("avx512", "sse2"), ("sse2", "avx512")])
def test_a_binary_of_two_files_loads_on_any_variant(tool, files, tmp_path, require_variant, made_for, run_on):
    require_variant(run_on)
    result = tool.run("compile", "--variant", made_for, "-D", "BASE=3 + 7", "-o", tmp_path / "k.bin", *files)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    assert run_binary(tool, tmp_path / "k.bin", LANEWISE_VARIANT=run_on) == "{25}"
    assert tool.report("compile", tmp_path / "k.bin")["kernels"][0]["name"] == "k"


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf" + MAIN, MAIN.replace(b"\n", b"\r\n"), MAIN.rstrip(), MAIN.replace(b"\xc3\xa9", b"\xe9")]
)
def test_sources_as_people_save_them(tool, files, saved):
    words = ["compile", "--options", "-DBASE=1 -Werror", "--emit", "asm", *files]
    clean = tool.run(*words)
    files[0].write_bytes(saved)
    result = tool.run(*words)
    assert (result.returncode, result.stderr, result.stdout) == (0, "", clean.stdout)


def test_an_include_directory_is_one_word(tool, files, tmp_path):
    main = files[0].rename(tmp_path / "main.cl")
    assert tool.run("compile", "-DBASE=1", main, files[1]).returncode == 1
    assert tool.run("compile", "-DBASE=1", "-I", files[1].parent, main, files[1]).returncode == 0


@pytest.mark.parametrize(
    ("variant", "widest", "width"), [("sse2", "xmm", 4), ("avx2", "ymm", 8), ("avx512", "zmm", 16)]
)
def test_code_for_any_cpu(tool, tmp_path, variant, widest, width):
    source = tmp_path / "k.cl"
    source.write_text("kernel void k(global float *a) { a[get_global_id(0)] *= 3; }")
    report = tool.report("compile", "--variant", variant, "--emit", "asm", source)
    assert max(name for name in ("xmm", "ymm", "zmm") if name in report["code"]) == widest
    assert report["kernels"] == [{"name": "k", "width": width}]
    assert f"<{width} x float>" in tool.run("compile", "--variant", variant, "--emit", "ir", source).stdout


@pytest.mark.parametrize("index", ["in[i]", "(uint)in[i] >> 1"])
def test_sixteen_lanes_under_a_mask_need_one_gather(tool, tmp_path, index):
    source = tmp_path / "k.cl"
    source.write_text(f"""kernel void k(global float *out, global const int *in, global const float *table) {{
        int i = get_global_id(0);
        if (in[i] & 1) out[i] = table[{index}]; }}""")
    code = tool.run("compile", "--variant", "avx512", "--emit", "asm", source).stdout
    assert ("vgatherdps" in code, "vgatherqps" in code) == (True, False)


@pytest.mark.parametrize(("steps", "divided"), [(100, False), (4000, True)])
def test_only_a_very_long_block_reaches_the_code_generator_in_pieces(tool, tmp_path, steps, divided):
    source = tmp_path / "k.cl"
    body = "".join(f"x = (x ^ x >> {n % 13 + 1}) * 31u + {n + 1}u;" for n in range(steps))
    source.write_text(f"kernel void k(global uint *a) {{ uint x = a[0]; {body} a[1] = x; }}")
    functions = tool.run("compile", "--variant", "avx512", "--emit", "ir", source).stdout.split("\ndefine ")
    multiplications = [function.count(" = mul ") for function in functions]
    assert sum(multiplications) >= steps
    assert (max(multiplications) < steps / 2) == divided


SLOW = """
kernel void slow(global int *out, global const int *in)
{
    int i = get_global_id(0);
    int n = in[in[i]];
    while (n & 1)
        n = n * 3 >> 2;
    printf("%d", n);
    out[i] = n;
}
kernel void quick(global int *out) { out[get_global_id(0)] = 1; }
"""


def test_explain_gives_slow_operations_by_line(tool, tmp_path):
    source = Path(os.fsdecode(bytes(tmp_path) + b'/caf\xe9\t"1".cl'))
    source.write_text(SLOW)
    slow, quick = tool.report("compile", "--variant", "avx2", "--explain", source)["kernels"]
    assert (slow["width"], quick["operations"]) == (8, [])
    assert {operation["file"] for operation in slow["operations"]} == {f'{tmp_path}/caf\ufffd\t"1".cl'}
    lines = {operation["kind"]: operation["line"] for operation in slow["operations"]}
    assert lines["gather"] == line_of(SLOW, "in[in[i]]")
    assert lines["divergent loop"] == line_of(SLOW, "while")
    assert lines["lane by lane"] == line_of(SLOW, "printf")


RANKED = """
__attribute__((noinline)) int fetch(global const int *in, int at) { return in[at & 255]; }
kernel void k(global int *out, global const int *in, int n)
{
    int sum = in[in[get_global_id(0)]];
    for (int i = 0; i < n; i++) {
        sum += in[sum & 15];
        for (int j = 0; j < n; j++)
            sum += fetch(in, sum);
    }
    out[get_global_id(0)] = sum;
}
"""


def test_explain_puts_the_costliest_first(tool, tmp_path):
    (tmp_path / "k.cl").write_text(RANKED)
    tool.env["LANEWISE_DISABLE"] = "choose-width"
    [kernel] = tool.report("compile", "--variant", "avx2", "--explain", tmp_path / "k.cl")["kernels"]
    wanted = [line_of(RANKED, text) for text in ("at & 255", "sum & 15", "in[in[")]
    assert [operation["line"] for operation in kernel["operations"]] == wanted
    assert kernel["cycles"] / 4 < sum(operation["cycles"] for operation in kernel["operations"]) < kernel["cycles"]


def test_a_built_in_function_that_stays_a_call_goes_by_the_line_of_that(tool):
    source = Path(__file__).parent.parent / "bench/kernels/resize.cl"
    [kernel] = tool.report("compile", "--variant", "avx2", "--explain", source)["kernels"]
    lines = {operation["line"] for operation in kernel["operations"] if operation["kind"] == "gather"}
    assert lines == {line_of(source.read_text(), "read_imagef")}


def instructions(assembly):
    return [line.split("#")[0].strip() for line in assembly.splitlines() if line[:1] == "\t" and line[1].islower()]


@pytest.mark.parametrize(
    ("body", "global_size", "local_size", "options"),
    [
        ("a[i] = b[i ^ 1];", (4096,), None, []),
        ("a[i + 64 * get_global_id(1)] = b[i * 64 + get_global_id(1)];", (64, 64), None, []),
        ("a[i] = b[i ^ 1];", (100,), None, ["--global-size", "100"]),
        ("a[i] = work_group_reduce_add(b[i]);", (4096,), (32,), ["--local-size", "32"]),
        ("a[i] = b[get_local_id(0)];", (4096,), None, ["--global-size", "4096"]),
    ],
)
def test_the_code_is_that_of_a_launch(tool, tmp_path, body, global_size, local_size, options):
    source = f"kernel void k(global int *a, global int *b) {{ int i = get_global_id(0); {body} }}"
    (tmp_path / "k.cl").write_text(source)
    shown = tool.run("compile", "--explain", "--emit", "asm", "--options=-cl-std=CL3.0", *options, tmp_path / "k.cl")
    tool.env |= {"LANEWISE_CACHE_DIR": os.devnull, "LANEWISE_DUMP": str(tmp_path)}
    program = f'assert launch("k", {global_size}, {local_size}, buffer([0] * 4096), buffer([0] * 4096))'
    assert tool.run("run", "--", *client(source, program, "-cl-std=CL3.0")).returncode == 0
    assert instructions(shown.stdout) == instructions((tmp_path / "k.s").read_text()) != []
    assert "note:" not in shown.stderr


def test_explain_says_what_only_a_launch_knows(tool, tmp_path):
    (tmp_path / "k.cl").write_text("""
    kernel void group(global int *a) { a[get_global_id(0)] = get_local_id(0); }
    kernel void image(write_only image1d_t a) { write_imagef(a, get_global_id(0), 1); }""")
    group, image = tool.report("compile", "--explain", tmp_path / "k.cl")["kernels"]
    assert "--local-size" in "".join(group["notes"])
    assert "formats" in "".join(image["notes"])


def test_explain_gives_the_whole_path_from_a_directory_beside(tool, tmp_path, monkeypatch):
    source = tmp_path / "slow.cl"
    source.write_text(SLOW)
    (tmp_path / "beside").mkdir()
    monkeypatch.chdir(tmp_path / "beside")
    slow, _ = tool.report("compile", "--explain", source)["kernels"]
    assert {operation["file"] for operation in slow["operations"]} == {str(source)}


def test_faults_are_named_and_leave_the_output_alone(tool, files, tmp_path):
    output = tmp_path / "k.bin"
    output.write_text("old")
    for words, code, message in [
        (files, 1, "main.cl:5:30: error: use of undeclared identifier 'BASE'"),
        (["-DBASE=1", files[0]], 1, "twice"),
        ([tmp_path / "gone.cl"], 1, "gone.cl: error: No such file"),
        (["--options", "-cl-nonsense", *files], 1, "-cl-nonsense"),
        (["-DBASE=1", "--kernel", "other", *files], 1, "no kernel 'other'"),
        (["--variant", "neon", *files], 2, "unknown variant 'neon'"),
        (["--local-size", "8,0", *files], 2, "--local-size"),
    ]:
        result = tool.run("compile", "-o", output, *words)
        assert (result.returncode, message in result.stderr) == (code, True), result.stderr
    assert output.read_text() == "old"


@pytest.fixture
def captured(tool, tmp_path):
    """Three launches of one kernel, of which the last has overlapping buffers, and one with an image."""
    (tmp_path / "look.h").write_text("int look(global int *a, int at)\n{\n    return a[a[at]];\n}\n")
    source = """#include <look.h>
        kernel void k(global int *out, global int *a) { out[get_global_id(0)] = look(a, get_global_id(0)); }
        kernel void pixels(global float4 *out, image2d_t m) {
            out[get_global_id(0)] = read_imagef(m, (int2)(get_global_id(0), 0)); }"""
    statements = """a, b = buffer([0] * 1024), buffer([0] * 1024)
        for other in b, b, a: assert launch("k", (256,), None, a, other)
        assert launch("pixels", (256,), None, a, cl.image_from_array(context, np.zeros((2, 256), np.float32)))"""
    tool.env |= {"LANEWISE_CACHE_DIR": str(tmp_path / "cache"), "LANEWISE_DISABLE": "choose-width"}
    command = client(source, statements, f"-I {tmp_path}")
    assert tool.run("trace", "--capture", tmp_path / "capture", "--", *command).returncode == 0
    (tmp_path / "look.h").unlink()
    return tmp_path / "capture"


def test_a_capture_is_explained_once_for_each_code(tool, tmp_path, captured):
    kernels = tool.report("compile", "--explain", captured)["kernels"]
    assert [(kernel["name"], kernel["launch"]) for kernel in kernels] == [("k", 1), ("k", 3), ("pixels", 4)]
    gather = kernels[0]["operations"][0]
    assert (gather["file"], gather["line"], gather["kind"]) == (str(tmp_path / "look.h"), 3, "gather")
    assert "kernel pixels, launch 4: width" in tool.run("compile", "--explain", "--kernel", "pixels", captured).stdout
    assert "no launch of 'other'" in tool.run("compile", "--kernel", "other", captured).stderr
    assert "--local-size does not go with a capture" in tool.run("compile", "--local-size", "4", captured).stderr


def test_a_capture_gets_the_code_of_its_launches(tool, tmp_path, captured):
    for subcommand in "replay", "compile":
        tool.env |= {"LANEWISE_CACHE_DIR": "/dev/null", "LANEWISE_DUMP": str(tmp_path / subcommand)}
        assert tool.run(subcommand, captured).returncode == 0
    for name in "k.s", "pixels.s":
        assert (tmp_path / "compile" / name).read_text() == (tmp_path / "replay" / name).read_text()


def test_a_function_that_a_macro_defines_goes_by_its_call(tool, tmp_path):
    source = """#define LOOKUP(T) T look_##T(global T *a, int at) { return a[a[at]]; }
        LOOKUP(int)
        kernel void k(global int *out, global int *a) {
            out[get_global_id(0)] = look_int(a, get_global_id(0)); }"""
    (tmp_path / "k.cl").write_text(source)
    tool.env["LANEWISE_DISABLE"] = "choose-width"
    [kernel] = tool.report("compile", "--explain", tmp_path / "k.cl")["kernels"]
    assert [(each["kind"], each["line"]) for each in kernel["operations"]] == [("gather", 4)]
