"""Under dpkg, only the administrator's own command adds or removes the diversion of pocl.icd (Debian Policy 3.9)."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-divert"), reason="needs dpkg")

SCRIPT = {"DPKG_MAINTSCRIPT_PACKAGE": "lanewise-opencl-icd"}
PACKAGED = "/etc/OpenCL/vendors/pocl.icd"


@pytest.fixture
def debian(root):
    """A root with Lanewise registered, and a pocl that dpkg has installed."""
    root.add_driver("pocl.icd", "pocl-empty")
    database = root.path / "var/lib/dpkg"
    (database / "info").mkdir(parents=True)
    fields = "Status: install ok installed\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n"
    (database / "status").write_text(f"Package: dpkg\n{fields}\nPackage: pocl\n{fields}")
    (database / "info/dpkg.list").write_text("/.\n")
    (database / "info/pocl.list").write_text(f"{PACKAGED}\n")
    root.register_untested()
    return root


def diversions(root):
    return subprocess.check_output(["dpkg-divert", "--root", root.path, "--list"], text=True)


def test_a_stored_policy_waits_for_the_administrator(debian):
    outcomes = [
        debian.run("conflicts", "exclusive", **SCRIPT),
        debian.run("register", **SCRIPT),
        debian.register_untested(),
    ]
    assert all("To hide it: sudo lanewise conflicts exclusive" in outcome.stdout for outcome in outcomes)
    assert (diversions(debian), debian.order()) == ("", ["lanewise", "pocl.icd"])
    debian.run("conflicts", "exclusive")
    assert f"local diversion of {PACKAGED}" in diversions(debian) and debian.order() == ["lanewise"]


def test_a_removal_brings_pocl_back_and_leaves_the_diversion(debian):
    text = (debian.vendors / "pocl.icd").read_text()
    debian.run("conflicts", "exclusive")
    made = diversions(debian)
    assert "dpkg-divert --rename --remove" in debian.run("unregister", **SCRIPT).stdout
    assert (diversions(debian), debian.order()) == (made, ["pocl.icd"])
    assert (debian.vendors / "pocl.icd").read_text() == text
    debian.run("register", **SCRIPT)
    assert (diversions(debian), debian.order()) == (made, ["lanewise"])


@pytest.mark.parametrize("undo", [["conflicts", "prefer"], ["unregister"]])
def test_the_administrator_ends_it_whole(debian, undo):
    debian.run("conflicts", "exclusive")
    debian.run("conflicts", "prefer", **SCRIPT)
    assert diversions(debian) and debian.order() == ["lanewise", "pocl.icd"]
    debian.run(*undo)
    (pocl,) = debian.vendors.glob("pocl*")
    assert (diversions(debian), pocl.name, pocl.is_symlink()) == ("", "pocl.icd", False)
