"""`lanewise warm` fills a cache that all users read, also for other CPUs than its own."""

import json
import os
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest
from application import Installation

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


class System(Installation):
    def __init__(self, build_dir, root):
        super().__init__(build_dir, root)
        self.tool = build_dir / "bin/lanewise"
        self.kernels = root / "system/kernels"
        self.variables = {"LANEWISE_SYSTEM_CACHE": str(self.kernels.parent), "LANEWISE_RECORD": str(root / "record")}

    def command(self, *words, code=0):
        variables = os.environ | self.variables | {"LANEWISE_CACHE_DIR": str(self.root / "of root")}
        result = subprocess.run([self.tool, *words], env=variables, capture_output=True, text=True, umask=0o077)
        assert result.returncode == code, result
        return result

    def warm(self, *options):
        self.command("warm", *options, "--", self.application, "run=42")

    def is_warm(self, **variables):
        """Whether a user with an empty cache gets the right result with no compiler."""
        shutil.rmtree(self.cache, ignore_errors=True)
        run = self.run("run=42", **self.variables | variables)
        assert run.results == [42]
        return not run.helpers


@pytest.fixture
def system(build_dir, tmp_path):
    return System(build_dir, tmp_path)


def test_a_user_starts_warm_and_writes_nothing(system):
    assert not system.is_warm()
    system.warm()
    assert system.is_warm() and not system.entries()
    assert {stat.S_IMODE(path.stat().st_mode) for path in system.kernels.iterdir()} == {0o444}
    assert {stat.S_IMODE(path.stat().st_mode) for path in (system.kernels, system.kernels.parent)} == {0o755}
    assert not system.is_warm(LANEWISE_SYSTEM_CACHE="none")
    assert not system.is_warm(LANEWISE_CACHE_SIZE=0)


def test_kernels_that_root_had_cached_are_taken_too(system):
    system.warm()
    count = json.loads(system.command("cache", "--system", "--json").stdout)["entries"]
    assert f"Removed {count} entries" in system.command("cache", "clear", "--system").stdout
    assert not system.is_warm()
    system.warm()
    assert system.is_warm()


def test_other_variants_and_tunings(system):
    system.warm("--variant", "sse2,SSSE3", "--tuning", "atom", "--tuning", "core")
    for variant, tuning in [("sse2", "atom"), ("ssse3", "atom"), ("ssse3", "core")]:
        assert system.is_warm(LANEWISE_VARIANT=variant, LANEWISE_TUNING=tuning)
    assert not system.is_warm(LANEWISE_VARIANT="sse2", LANEWISE_TUNING="zen")


def test_other_numbers_of_threads(system):
    system.warm("--variant", "sse2", "--tuning", "atom")
    for threads in (1, 2, 3, 12):
        assert system.is_warm(LANEWISE_VARIANT="sse2", LANEWISE_TUNING="atom", LANEWISE_THREADS=threads)


def test_a_variant_above_that_of_the_machine_that_fills_it(system):
    host = json.loads(system.command("probe", "--json").stdout)
    record = f"version = 1\nsignature = {host['signature']}\nvariant = "
    (system.root / "record").write_text(f"{record}sse2\n")
    system.warm("--variant", host["best_variant"], "--tuning", "xeon")
    for gathers in ("", "gathers = fast\n", "gathers = slow\n"):
        (system.root / "record").write_text(f"{record}{host['best_variant']}\n{gathers}")
        assert system.is_warm(LANEWISE_TUNING="xeon")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda kernels: kernels.chmod(0o777),
        lambda kernels: [path.chmod(0o464) for path in kernels.iterdir()],
        pytest.param(lambda kernels: [os.chown(path, NOBODY, 0) for path in kernels.iterdir()], marks=needs_root),
        pytest.param(lambda kernels: [os.truncate(path, 100) for path in kernels.iterdir()], marks=needs_root),
    ],
    ids=["open directory", "open files", "another user's", "damaged"],
)
def test_no_code_is_taken_that_another_user_could_have_written(system, spoil):
    system.warm()
    spoil(system.kernels)
    assert not system.is_warm()


@needs_root
def test_an_ordinary_user_reads_what_root_has_filled(build_dir):
    with tempfile.TemporaryDirectory() as directory:
        system = System(build_dir, Path(directory))
        system.root.chmod(0o755)
        system.warm()
        system.application = shutil.copy(system.application, system.root)
        # The same build of the compiler, but of no use.
        system.helper.unlink()
        Path(shutil.copy2(system.real_helper, system.helper)).chmod(0o644)
        nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        assert system.run("run=42", wrapper=nobody, LANEWISE_LOG=None, **system.variables).results == [42]


def test_failures_are_named(system):
    assert "false failed" in system.command("warm", "false", code=1).stderr
    assert "launched no kernel" in system.command("warm", "true", code=1).stderr
    assert "no variant 'avx3'" in system.command("warm", "--variant", "sse2,avx3", "true", code=2).stderr
    system.variables["LANEWISE_SYSTEM_CACHE"] = "/dev/null/cache"
    assert "Not a directory" in system.command("warm", "true", code=1).stderr
