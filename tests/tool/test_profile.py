"""`lanewise profile` finds the hot line and its cause, in the code of an ordinary launch, and disturbs nothing."""

import signal
import struct
from pathlib import Path

import pytest
from tools import client, line_of

SOURCE = """
kernel void chase(global int *out, global const int *next)
{
    int at = get_global_id(0);
    out[at] = 0;
    for (int i = 0; i < 2000; i++) at = next[next[next[next[at]]]];
    out[get_global_id(0)] = at;
}
kernel void uneven(global float *out)
{
    float x = out[get_global_id(0)];
    for (int i = 0; i < 4000 + get_global_id(0) % 7; i++)
        x = sqrt(sqrt(sqrt(sqrt(x + 1) + 2) + 3) + 4);
    out[get_global_id(0)] = x;
}
kernel void special(global float *out)
{
    float x = get_global_id(0) % 9;
    for (int i = 0; i < 100; i++)
        x = tgamma(x * 0.1f + 1);
    out[get_global_id(0)] = x;
}
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7)
#define DECLARE(n) uint8 v##n = (uint8)(0, 1, 2, 3, 4, 5, 6, 7) * (uint)get_global_id(0) + n, w##n = v##n * 3;
#define MIX(n) v##n = (v##n ^ w##n.s12345670) + sum; w##n += v##n; sum += w##n.s0 >> 1;
#define FOLD(n) all += v##n + w##n;
kernel void crowded(global uint8 *out)
{
    EACH(DECLARE)
    uint sum = 0;
    for (int i = 0; i < 500; i++) { EACH(MIX) }
    uint8 all = 0;
    EACH(FOLD)
    out[get_global_id(0)] = all;
}
"""
# Runs for a certain CPU time, so that a busy machine gets as many samples.
KEEP_LAUNCHING = """
    import time
    a, b = buffer([0] * 8192), buffer(np.random.default_rng(1).permutation(1024))
    arguments = {{"chase": [a, b]}}.get("{0}", [a])
    assert launch("{0}", (1024,), None, *arguments)
    end = time.process_time() + 0.3
    while time.process_time() < end: assert launch("{0}", (1024,), None, *arguments)"""


def profile(tool, command):
    report = tool.report("profile", "--", *command)
    assert report["exit"] == 0, report["stderr"]
    if "sampling_error" in report:
        pytest.skip(f"ptrace is refused here: {report['sampling_error']}")
    return report


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("chase", "next[next[", "gather"),
        ("uneven", "sqrt(sqrt(", "divergence"),
        ("special", "tgamma", "library call"),
        ("crowded", "{ EACH(MIX) }", "spills"),
    ],
)
def test_the_hot_line_and_its_cause(tool, name, text, cause):
    tool.env["LANEWISE_DISABLE"] = "choose-width,contest,outline-loops,keep-packed"
    [kernel] = profile(tool, client(SOURCE, KEEP_LAUNCHING.format(name)))["kernels"]
    hottest = kernel["lines"][0]
    assert (kernel["kernel"], hottest["file"], hottest["line"]) == (name, "<source>", line_of(SOURCE, text))
    assert text in hottest["text"]
    assert cause in hottest["causes"]
    assert sum(line["samples"] for line in kernel["lines"]) == kernel["samples"]


def test_a_line_in_a_header_of_a_replay_in_a_child(tool, tmp_path):
    header = "float slow(float x)\r\n{\r\n for (int i = 0; i < 9999; i++) x = sqrt(x + 1);\r\n return x;\r\n}\r\n"
    (tmp_path / "include").mkdir()
    (tmp_path / "include/slow.h").write_text(header)
    source = "#include <slow.h>\nkernel void k(global float *a) { a[get_global_id(0)] = slow(get_global_id(0)); }"
    command = client(source, 'launch("k", (1024,), None, buffer([0] * 1024))', f"-I {tmp_path}/include")
    assert tool.run("trace", "--capture", tmp_path / "capture", "--", *command).returncode == 0
    (tmp_path / "include/slow.h").unlink()
    replay = [tool.path, "replay", "--repeat", "40", tmp_path / "capture"]
    [kernel] = profile(tool, ["sh", "-c", '"$@"; true', "sh", *replay])["kernels"]
    hottest = kernel["lines"][0]
    assert (kernel["launches"], Path(hottest["file"]).name, hottest["line"]) == (40, "slow.h", 3)
    assert hottest["text"] == header.splitlines()[2].strip()


def test_building_compiling_copying_and_kernels_are_told_apart(tool, tmp_path):
    tool.env |= {"LANEWISE_CACHE_DIR": str(tmp_path), "PYOPENCL_NO_CACHE": "1"}
    command = client(SOURCE, 'a = buffer([0] * 1024); [launch("special", (1024,), None, a) for _ in "abc"]; read(a)')
    for cached in 0, 1:
        report = tool.report("profile", "--", *command)
        parts = [report["building"], report["compiling"], report["copying"], *report["kernels"]]
        assert [(part["count"], part["cached"]) for part in parts[:2]] == [(1, cached)] * 2
        assert (report["copying"]["count"], report["copying"]["bytes"], report["launches"]) == (2, 8192, 3)
        assert all(part["nanoseconds"] > 0 for part in parts)
        assert sum(part["nanoseconds"] for part in parts) < report["nanoseconds"]
    assert "3  kernel special, width " in tool.run("profile", "--", *command).stderr


def instructions_in(cache):
    """The executable segment of each shared object."""
    found = set()
    for contents in (path.read_bytes() for path in cache.glob("kernels/*")):
        elf = contents[contents.find(b"\x7fELF") :] if b"\x7fELF" in contents else b""
        table, count = struct.unpack_from("<32xQ16xH", elf) if elf else (0, 0)
        for kind, flags, offset, size in (struct.unpack_from("<IIQ16xQ", elf, table + 56 * i) for i in range(count)):
            if kind == 1 and flags & 1:
                found.add(elf[offset : offset + size])
    return found


def test_the_machine_code_is_that_of_an_ordinary_launch(tool, tmp_path):
    names = "uneven", "special", "crowded"
    command = client(SOURCE, f"for name in {names}: assert launch(name, (64,), None, buffer([0] * 512))")
    for subcommand in "run", "profile":
        tool.env["LANEWISE_CACHE_DIR"] = str(tmp_path / subcommand)
        assert tool.run(subcommand, "--", *command).returncode == 0
    assert len(instructions_in(tmp_path / "run")) == len(names)
    assert instructions_in(tmp_path / "run") == instructions_in(tmp_path / "profile")


def test_the_verdict_of_a_contest_carries_over(tool, tmp_path):
    source = """kernel void k(global int *next) {
        int at = get_global_id(0), seen[8] = {0};
        for (int left = at % 16 ? 0 : 9999; left; left--) { at = next[at]; seen[at % 8] += at; }
        if (seen[at % 8] == -1) *next = 0; }"""
    program = """
    a = buffer(range(4096))
    any((launch("k", (4096,), None, a), " settles on " in open(LOG).read())[1] for _ in range(LAUNCHES))"""
    log = tmp_path / "log"
    tool.env |= {"LANEWISE_CACHE_DIR": str(tmp_path), "LANEWISE_BACKGROUND": "1", "LANEWISE_LOG": str(log)}
    program = program.replace("LOG", repr(str(log)))
    assert tool.run("run", "--", *client(source, program.replace("LAUNCHES", "20000"))).returncode == 0
    plan = log.read_text().split(" settles on plan ")[1].splitlines()[0]
    tool.env["LANEWISE_BACKGROUND"] = "0"
    (kernel,) = tool.report("profile", "--", *client(source, program.replace("LAUNCHES", "1")))["kernels"]
    assert kernel["plan"] == plan


def test_it_gives_the_tier_the_threads_and_the_reason_for_width_1(tool):
    source = "kernel void k(global int *a) { for (int i = 0; i < a[0]; i++) a[i + 1] += a[i]; }"
    command = client(source, 'launch("k", (1,), None, buffer([3] * 8))')
    (kernel,) = tool.report("profile", "--", *command)["kernels"]
    assert [kernel[key] for key in ("tier", "plan", "threads", "reason")] == ["tuned", "1", 1, "there are few"]


def test_it_gives_the_line_on_which_lanes_would_lose(tool):
    source = """kernel void k(global int *a, global const int *length) {
        int id = get_global_id(0), end = length[id];
        for (int i = 0; i < end; i++)
            a[id * 64 + i] += i;
    }"""
    command = client(source, 'launch("k", (4096,), None, buffer([0] * 64 * 4096), buffer([64] * 4096))')
    (kernel,) = tool.report("profile", "--", *command)["kernels"]
    assert (kernel["width"], kernel["reason_file"]) == (1, "<source>")
    assert kernel["reason_line"] in (3, 4)


def test_signals_and_their_handlers_stay_the_applications(tool):
    program = f"""
    import signal, os
    state = lambda: [line for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigIgn", "SigBlk"))]
    ticks = []
    signal.signal(signal.SIGPROF, lambda *_: ticks.append(1))
    signal.setitimer(signal.ITIMER_PROF, 0.002, 0.002)
    {KEEP_LAUNCHING.format("uneven")}
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(len(ticks) > 0, state())"""
    report = profile(tool, client(SOURCE, program))
    assert report["kernels"][0]["samples"] > 0
    assert report["stderr"] == tool.run("run", "--", *client(SOURCE, program)).stdout
    assert report["stderr"].startswith("True")


def test_a_command_that_dies_in_a_kernel_still_has_its_profile(tool):
    source = "kernel void spin(volatile global int *a) { while (!*a) ; }"
    program = 'import signal; a = buffer([0]); launch("spin", (1,), None, buffer([1])); '
    program += 'signal.setitimer(signal.ITIMER_VIRTUAL, 0.2); launch("spin", (1,), None, a)'
    report = tool.report("profile", "--", *client(source, program))
    assert (report["exit"], report["kernels"][0]["kernel"]) == (128 + signal.SIGVTALRM, "spin")


def test_without_ptrace_there_are_still_times(tool):
    # A thread has one tracer at most.
    command = ["gdb", "-batch", "-nx", "-ex", "run", "--args", *client(SOURCE, KEEP_LAUNCHING.format("uneven"))]
    result = tool.run("profile", "--", *command)
    assert "kernel uneven, width" in result.stderr
    assert "There are no lines, as ptrace is refused" in result.stderr


def test_the_names_of_sycl_are_shortened(tool):
    names = {
        "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E6Smooth": "Smooth",
        "_ZTSZZN3app4stepEiENKUlRN4sycl3_V17handlerEE0_clES3_EUlNS1_2idILi1EEEE_": "step::lambda0::lambda",
        "_ZTSN4sycl3_V16detail19__pf_kernel_wrapperIN3app4GemmIfSt5arrayIiLm4EEEEEE":
            "__pf_kernel_wrapper<Gemm<float, array<...>>>",
        "_ZTS9short": "_ZTS9short",
    }  # fmt: skip
    source = "".join(f"kernel void {name}(global int *a) {{ *a = 1; }}" for name in names)
    command = client(source, f"for name in {list(names)}: assert launch(name, (1,), None, buffer([0]))")
    kernels = tool.report("profile", "--", *command)["kernels"]
    assert {kernel["kernel"]: kernel["short_name"] for kernel in kernels} == names
    assert "kernel Smooth, width" in tool.run("profile", "--", *command).stderr
