"""`lanewise register` and `unregister`."""

import json
import os
import shutil
import stat
import subprocess

import pytest


def test_it_registers_once_and_leaves_no_trace(root):
    before = root.snapshot()
    umask = os.umask(0o077)
    try:
        lines = root.run("register").stdout.splitlines()
    finally:
        os.umask(umask)
    host = json.loads(subprocess.check_output([root.tool, "probe", "--json"]))
    assert 2 <= len(lines) <= 3 and f"variant {host['best_variant']} passed" in lines[0]
    assert f"signature = {host['signature']}\nvariant = {host['best_variant']}\n" in root.record.read_text()
    entry = root.vendors / "lanewise.icd"
    assert os.path.samefile(
        entry.read_text().removesuffix("\n"), (root.build_dir / "vendors/lanewise.icd").read_text().strip()
    )
    assert [stat.S_IMODE(path.stat().st_mode) for path in (entry, root.record, root.vendors)] == [0o644, 0o644, 0o755]

    registered = root.snapshot()
    assert "self-test" not in root.run("register", "--refresh").stdout
    root.run("unregister", "--dry-run")
    assert root.snapshot() == registered

    for _ in range(2):
        root.run("unregister")
        root.run("register", "--refresh")
        assert root.snapshot() == before


@pytest.mark.parametrize(
    "switch_off",
    [
        lambda icd: icd.unlink(),
        lambda icd: icd.rename(f"{icd}.disabled"),
        lambda icd: icd.write_text(""),
        lambda icd: icd.write_text(f"#{icd.read_text()}"),
        lambda icd: icd.chmod(0o600),
        lambda icd: (icd.unlink(), icd.symlink_to("/dev/null")),
        lambda icd: (icd.unlink(), (icd.parents[3] / "var/lib/lanewise/record").unlink()),
        lambda icd: (icd.unlink(), (icd.parents[3] / "var/lib/lanewise/published").unlink()),
    ],
    ids=["removed", "renamed", "emptied", "commented", "unreadable", "masked", "with no record", "in release 1.1"],
)
def test_a_driver_that_was_switched_off_stays_off(root, switch_off):
    root.register_untested()
    switch_off(root.vendors / "lanewise.icd")
    before = root.snapshot()
    for options in (["--refresh"], ["--refresh", "--retest"]):
        assert "switched off" in root.run("register", *options).stdout
    assert root.snapshot() == before
    assert "not registered" in root.run("conflicts", "coexist").stdout


def test_an_upgrade_tests_again_and_the_administrator_can_switch_it_on(root):
    root.register_untested()
    assert "passed the self-test" in root.run("register", "--refresh", "--retest").stdout
    (root.vendors / "lanewise.icd").unlink()
    root.run("register")
    assert root.order() == ["lanewise"]


def test_a_dry_run_changes_nothing(root):
    before = root.snapshot()
    assert "passed the self-test" in root.run("register", "--dry-run").stdout
    assert root.snapshot() == before


def test_a_record_from_another_cpu_is_made_anew(root):
    root.register_untested()
    root.record.write_text("version = 1\nsignature = GenuineIntel-6-f-b-ssse3\nvariant = ssse3\n")
    assert "passed the self-test" in root.run("register", "--refresh").stdout
    assert "6-f-b" not in root.record.read_text()


def test_gathers_are_measured_and_added_to_an_older_record(root):
    host = json.loads(subprocess.check_output([root.tool, "probe", "--json"]))
    verdicts = ["fast", "slow"] if host["best_variant"] in ("avx2", "avx512") else ["unknown"]

    def as_the_driver_reads_it():
        variables = {"LANEWISE_CONFIG": "/dev/null", "LANEWISE_RECORD": root.record}
        return json.loads(subprocess.check_output([root.tool, "probe", "--json"], env=variables))["gathers"]

    root.run("register")
    assert as_the_driver_reads_it() in verdicts
    # The measurement must not run the instructions of a variant that only the record claims.
    root.record.write_text(f"version = 1\nsignature = {host['signature']}\nvariant = avx512\n")
    assert "self-test" not in root.run("register", "--refresh").stdout
    assert as_the_driver_reads_it() in verdicts


def test_a_variant_without_gathers_gets_no_verdict(root):
    root.register_untested()
    assert "gathers" not in root.record.read_text()


def test_damaged_and_doubled_entries_are_mended(root):
    root.register_untested()
    good = (root.vendors / "lanewise.icd").read_bytes()
    (root.vendors / "lanewise.icd").write_bytes(b"gone.so\r\n")
    (root.vendors / "lanewise-7.icd").write_bytes(b"")
    root.register_untested()
    assert [path.read_bytes() for path in root.vendors.iterdir()] == [good]


@pytest.mark.parametrize("was_there", [False, True], ids=["installation", "upgrade"])
def test_with_a_read_only_var_it_registers_and_the_next_boot_does_the_rest(root, in_own_mounts, was_there):
    """As in a scriptlet of rpm-ostree."""
    sandbox = in_own_mounts('mount --bind -o ro "$0" "$0"', root.path / "var")
    if was_there:
        root.record.parent.mkdir()
    assert "left for the next boot" in root.run("register", wrapper=sandbox).stdout
    assert root.order() == ["lanewise"] and not root.record.exists()
    assert "passed the self-test" in root.run("register", "--refresh").stdout
    assert "variant = " in root.record.read_text()


def test_a_missing_root_is_not_made(root):
    shutil.rmtree(root.path)
    assert "No such file" in root.run("register", code=1).stderr
    assert not root.path.exists()


@pytest.fixture
def faulty_root(root, tmp_path):
    """Uses a copy of the tool whose .icd file names tests/registry/faulty_driver.c."""
    (icd,) = root.build_dir.glob("lib*/**/vendors/lanewise.icd")
    copy = tmp_path / icd.relative_to(root.build_dir)
    copy.parent.mkdir(parents=True)
    copy.write_text(f"{root.build_dir}/tests/bin/libfaulty_driver.so\n")
    (copy.parents[2] / "liblanewise.so.1").symlink_to(icd.parents[2] / "liblanewise.so.1")
    (copy.parents[1] / "lanewise-cc").symlink_to(icd.parents[1] / "lanewise-cc")
    (tmp_path / "bin").mkdir()
    root.tool = shutil.copy(root.tool, tmp_path / "bin")
    return root


def test_it_steps_down_to_a_variant_that_works(faulty_root):
    assert "variant sse2 passed" in faulty_root.run("register", WORKING_VARIANT="sse2").stdout
    assert "variant = sse2\n" in faulty_root.record.read_text()


def test_a_driver_that_never_works_gives_way_to_pocl(faulty_root):
    faulty_root.add_driver("pocl.icd", "pocl")
    faulty_root.register_untested()
    faulty_root.run("conflicts", "exclusive")
    assert "Illegal instruction" in faulty_root.run("register", code=1).stderr
    assert faulty_root.order() == ["pocl.icd"]
    assert "passed the self-test" in faulty_root.run("register", "--refresh", WORKING_VARIANT="sse2").stdout
