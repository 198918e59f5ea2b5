"""Under dpkg, pocl.icd is diverted in our package's name, so that the package's removal undoes it whole."""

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


def divert_locally(root, place):
    words = ["--root", root.path, "--local", "--rename", "--divert", place, "--add", PACKAGED]
    subprocess.run(["dpkg-divert", *words], check=True)


def pocl_files(root):
    assert not any(path.is_symlink() for path in root.vendors.iterdir())
    return sorted(path.name for path in root.vendors.glob("pocl*"))


@pytest.mark.parametrize("has_pocl", [True, False])
@pytest.mark.parametrize("undo", [["conflicts", "prefer"], ["unregister"]])
def test_a_package_script_ends_it_whole(debian, undo, has_pocl):
    if not has_pocl:
        (debian.vendors / "pocl.icd").unlink()
        (debian.path / "var/lib/dpkg/info/pocl.list").write_text("/.\n")
    debian.run("conflicts", "exclusive")
    assert diversions(debian).endswith(" by lanewise-opencl-icd\n") and debian.order() == ["lanewise"]
    debian.run(*undo, **SCRIPT)
    assert (diversions(debian), pocl_files(debian)) == ("", ["pocl.icd"] if has_pocl else [])


def test_a_pocl_that_is_unpacked_but_not_configured_is_found_by_dpkg(debian):
    (debian.vendors / "pocl.icd.dpkg-new").touch()
    debian.run("conflicts", "exclusive")
    assert pocl_files(debian) == ["pocl.icd.lanewise-diverted", "pocl.icd.lanewise-diverted.dpkg-new"]
    debian.run("unregister", **SCRIPT)
    assert pocl_files(debian) == ["pocl.icd", "pocl.icd.dpkg-new"]


def test_the_local_diversion_of_release_1_1_is_taken_over_but_not_by_a_package_script(debian):
    """Debian Policy 3.9 forbids that."""
    divert_locally(debian, f"{PACKAGED}.lanewise-diverted")
    made = diversions(debian)
    debian.run("conflicts", "exclusive", **SCRIPT)
    assert (diversions(debian), debian.order()) == (made, ["lanewise"])
    debian.register_untested()
    assert diversions(debian).endswith(" by lanewise-opencl-icd\n") and debian.order() == ["lanewise"]
    debian.run("unregister", **SCRIPT)
    assert (diversions(debian), pocl_files(debian)) == ("", ["pocl.icd"])


def test_the_administrator_s_own_diversion_stays(debian):
    divert_locally(debian, f"{PACKAGED}.disabled")
    made = diversions(debian)
    debian.run("conflicts", "exclusive")
    debian.run("unregister")
    assert (diversions(debian), pocl_files(debian)) == (made, ["pocl.icd.disabled"])
