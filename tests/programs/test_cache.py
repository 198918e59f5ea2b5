"""The cache saves the compiler's work, and never gives wrong code."""

import os
import random
import re
import shutil
import stat
import subprocess
import sys

import pytest
from application import LAUNCH_FAILED

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def test_a_cached_program_starts_no_helper_and_logs_its_width(lanewise):
    first, second = lanewise.run("run=42"), lanewise.run("run=42")
    assert (first.results, len(first.helpers)) == ([42], 1)
    assert (second.results, second.helpers) == ([42], [])
    assert re.search(r"kernel fill.*width \d+.*\(cached\)", second.log)


def test_warnings_come_from_the_cache_too(lanewise):
    runs = [lanewise.run("prefix=#warning mind this", "run=1") for _ in range(2)]
    assert "mind this" in runs[0].output
    assert (runs[1].output, runs[1].helpers) == (runs[0].output, [])


def test_options_and_code_settings_are_part_of_the_key(lanewise):
    assert lanewise.run("options=-DN=1", "run=N", "options=-DN=2", "run=N").results == [1, 2]
    scalar = lanewise.run("options=-DN=1", "run=N", LANEWISE_VECTORIZE=0)
    assert re.search(r"width 1\b", scalar.log)


def test_included_files_are_part_of_the_key(lanewise):
    near, far = lanewise.root / "near", lanewise.root / "far"
    near.mkdir()
    far.mkdir()
    steps = ["options=-I near -I far", 'prefix=#include "n.h"', "run=N"]
    (far / "n.h").write_text("#define N 1\n")
    assert lanewise.run(*steps).results == [1]
    assert lanewise.run(*steps).helpers == []
    times = (far / "n.h").stat()
    (far / "n.h").write_text("#define N 2\n")
    os.utime(far / "n.h", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert lanewise.run(*steps).results == [2]
    (near / "n.h").write_text("#define N 3\n")
    assert lanewise.run(*steps).results == [3]


def test_entries_of_another_build_of_the_helper_are_not_used(lanewise):
    lanewise.run("run=42")
    lanewise.use_faulty_helper()
    run = lanewise.run("run=42", FAULT="out of memory", FAULT_ON="source")
    assert "out of memory" in run.output


@pytest.mark.parametrize("name", ["libLLVM", "libclang-cpp"])
def test_entries_of_another_build_of_llvm_are_not_used(lanewise, in_own_mounts, name):
    library = re.search(rf"=> (\S*/{name}\S*)", subprocess.check_output(["ldd", lanewise.real_helper], text=True))
    if not library:
        pytest.skip(f"{name} is linked statically")
    lanewise.run("run=42")
    upgraded = shutil.copy(library[1], lanewise.root)
    runs = [lanewise.run("run=42", wrapper=in_own_mounts(f'mount --bind "$0" {library[1]}', upgraded)) for _ in "ab"]
    os.unlink(upgraded)
    assert [(run.results, len(run.helpers), "(cached)" in run.log) for run in runs] == [
        ([42], 1, False),
        ([42], 0, True),
    ]


# Launches a kernel with idle lanes until its contest is settled, and prints the log's line on that.
CONTESTANT = """
import os, numpy, pyopencl as cl
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))
walk = cl.Program(queue.context, '''kernel void walk(global uint *out, global const uint *next, uint steps) {
    uint id = get_global_id(0), at = id % 1024, seen[8] = {0};
    for (uint left = id % 16 ? 0 : steps; left; left--)
        at = next[at], seen[at % 8] += at;
    for (int i = 0; i < 8; i++)
        at = 31 * at + seen[i];
    out[id] += at; }''').build().walk
zeros = numpy.zeros(1 << 14, numpy.uint32)
out, table = (cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=zeros) for _ in range(2))
for _ in range(20000):
    walk(queue, zeros.shape, None, out, table, numpy.uint32(1000)).wait()
    if lines := [line for line in open(os.environ["LANEWISE_LOG"]) if " settles on " in line]:
        break
print(lines[0], end="")
"""


def test_another_build_of_the_helper_holds_its_own_contest(lanewise):
    def is_verdict_cached():
        log = lanewise.root / "contest"
        log.write_text("")
        settings = {"OCL_ICD_VENDORS": lanewise.vendors, "LANEWISE_CACHE_DIR": lanewise.cache, "LANEWISE_LOG": log}
        environment = os.environ | settings | {"LANEWISE_BACKGROUND": "1"}
        return b"(cached)" in subprocess.check_output([sys.executable, "-c", CONTESTANT], env=environment)

    assert [is_verdict_cached(), is_verdict_cached()] == [False, True]
    lanewise.helper.unlink()
    shutil.copy(lanewise.real_helper, lanewise.helper)
    assert not is_verdict_cached()


def flip_a_bit(data):
    place = random.Random(len(data)).randrange(len(data))
    return data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-100], lambda data: data * 2, flip_a_bit],
    ids=["emptied", "truncated", "lengthened", "flipped"],
)
def test_damaged_entries_are_replaced(lanewise, damage):
    lanewise.run("run=42")
    whole = {entry: entry.read_bytes() for entry in lanewise.entries()}
    for entry, data in whole.items():
        entry.write_bytes(damage(data))
    assert lanewise.run("run=42").output == "=> 42\n"
    assert {entry: entry.read_bytes() for entry in lanewise.entries()} == whole


def test_an_entry_under_another_name_is_not_used(lanewise):
    lanewise.run("run=1")
    ones = lanewise.entries()
    lanewise.run("run=2")
    twos = set(lanewise.entries()) - set(ones)
    for one in ones:
        for two in twos:
            shutil.copy(one, two)
        assert lanewise.run("run=2").results == [2]


def test_a_pipe_in_place_of_an_entry_does_not_block(lanewise):
    lanewise.run("run=42")
    for entry in lanewise.entries():
        entry.unlink()
        os.mkfifo(entry, 0o600)
    assert lanewise.run("run=42").results == [42]


def test_many_processes_share_one_cache(lanewise):
    steps = ["run=0", "run=1", "run=2"]
    for run in [lanewise.start(*steps) for _ in range(6)]:
        assert run.finish().results == [0, 1, 2]
    assert len(lanewise.entries()) == 2 * len(steps)
    assert lanewise.run(*steps).helpers == []


def test_the_cache_is_private(lanewise):
    lanewise.run("run=1", wrapper=["sh", "-c", 'umask 0 && exec "$@"', "sh"])
    modes = {stat.S_IMODE(path.stat().st_mode) for path in [lanewise.cache, *lanewise.cache.rglob("*")]}
    assert modes == {0o700, 0o600}


@pytest.mark.parametrize("pattern", ["cache", "cache/kernels", "cache/kernels/*"])
@pytest.mark.parametrize(
    "opening",
    [
        pytest.param(lambda path: path.chmod(0o777), id="writable"),
        pytest.param(lambda path: os.chown(path, NOBODY, NOBODY), id="another's", marks=needs_root),
    ],
)
def test_nothing_is_loaded_from_where_others_can_write(lanewise, pattern, opening):
    lanewise.run("run=42")
    for path in lanewise.root.glob(pattern):
        opening(path)
    run = lanewise.run("run=42")
    assert run.results == [42]
    assert "(cached)" not in run.log


@needs_root
def test_root_leaves_nothing_in_another_home(lanewise):
    home = lanewise.root / "home"
    home.mkdir()
    os.chown(home, NOBODY, NOBODY)
    assert lanewise.run("run=1", LANEWISE_CACHE_DIR=None, XDG_CACHE_HOME=None, HOME=home).results == [1]
    assert not list(home.iterdir())


@pytest.mark.parametrize(("xdg", "place"), [("{}/xdg", "xdg/lanewise"), ("relative", "home/.cache/lanewise")])
def test_the_default_place_follows_xdg(lanewise, xdg, place):
    lanewise.run(
        "run=1", LANEWISE_CACHE_DIR=None, XDG_CACHE_HOME=xdg.format(lanewise.root), HOME=lanewise.root / "home"
    )
    assert len(list((lanewise.root / place / "kernels").iterdir())) == 2


def test_the_oldest_entries_go_when_the_limit_is_reached(lanewise):
    lanewise.run("run=0")
    oldest = lanewise.entries()
    stranger = lanewise.cache / "kernels/notes.txt"
    stranger.write_text("not ours")
    lanewise.run(*(f"run={n}" for n in range(1, 15)), LANEWISE_CACHE_SIZE="64K")
    assert 0 < sum(entry.stat().st_size for entry in lanewise.entries()) <= 64 << 10
    assert not any(entry.exists() for entry in oldest)
    assert stranger.exists()
    assert lanewise.run("run=14").helpers == []


@pytest.mark.parametrize("place", ["/dev/null", None])
def test_no_directory_is_needed(lanewise, place):
    run = lanewise.run("run=42", LANEWISE_CACHE_DIR=place, XDG_CACHE_HOME=None, HOME=None, TMPDIR="/dev/null")
    assert run.output == "=> 42\n"


@pytest.mark.parametrize(("mount", "logged"), [("ro", "Read-only"), ("size=4k", "No space"), ("noexec", "width")])
def test_a_read_only_full_or_noexec_cache_does_no_harm(lanewise, in_own_mounts, mount, logged):
    lanewise.cache.mkdir()
    wrapper = in_own_mounts(f"mount -t tmpfs -o mode=700,{mount} none cache")
    run = lanewise.run("run=1", "run=2", "options=-g", "run=1", wrapper=wrapper, TMPDIR=lanewise.cache)
    assert run.output == "=> 1\n=> 2\n=> 1\n"
    assert logged in run.log


def test_code_is_loaded_without_proc(lanewise, in_own_mounts):
    if "libasan" in subprocess.check_output(["ldd", lanewise.driver], text=True):
        pytest.skip("the sanitizer needs /proc")
    temporary = lanewise.root / "tmp"
    temporary.mkdir()
    run = lanewise.run("run=1", "run=2", wrapper=in_own_mounts("mount -t tmpfs none /proc"), TMPDIR=temporary)
    assert run.results == [1, 2]
    assert not list(temporary.iterdir())


def test_a_file_size_limit_does_not_kill_the_application(lanewise):
    run = lanewise.run("run=1", "limit-file-size=100", "run=1", "run=2", LANEWISE_LOG=None)
    assert run.results == [1, LAUNCH_FAILED, LAUNCH_FAILED]
    assert "ulimit -f" in run.output
