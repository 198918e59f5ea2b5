"""`lanewise conflicts`. tests/packaging/conflicts tries the same with real packages."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# A pocl that ties with Lanewise under ocl-icd, so that the order of the files decides.
PLAIN_POCL = "pocl-empty"


def standing(root):
    return json.loads(root.run("conflicts", "--json").stdout)


@pytest.mark.parametrize("place", [None, "/dev/shm"], ids=["disk", "tmpfs"])
@pytest.mark.parametrize("other", ["amdocl64.icd", "intel.icd", "mesa.icd", "nvidia.icd", "rusticl.icd"])
def test_prefer_goes_right_before_pocl_and_moves_nothing_else(make_root, place, other):
    with tempfile.TemporaryDirectory(dir=place) as directory:
        root = make_root(Path(directory))
        drivers = [(other, "gpu"), ("pocl.icd", PLAIN_POCL)]
        for name, behaviour in drivers if other < "m" else reversed(drivers):
            root.add_driver(name, behaviour)
        expected, before = root.order(), root.snapshot()
        expected.insert(expected.index("pocl.icd"), "lanewise")
        assert "Lanewise comes before pocl" in root.register_untested().stdout
        assert root.order() == expected
        root.run("unregister")
        assert root.snapshot() == before


def test_without_pocl_every_other_driver_stays_ahead(root):
    for name in ("intel.icd", "nvidia.icd", "rusticl.icd"):
        root.add_driver(name, "gpu")
    before = root.order()
    root.register_untested()
    assert root.order() == [*before, "lanewise"]


@pytest.mark.parametrize("place", [None, "/dev/shm"], ids=["disk", "tmpfs"])
def test_a_gpu_driver_that_comes_later_is_first_for_the_khronos_loader_too(make_root, place):
    """That loader does not sort by devices: it takes the files as they are listed."""
    with tempfile.TemporaryDirectory(dir=place) as directory:
        root = make_root(Path(directory))
        root.register_untested()
        for name in ("nvidia.icd", "rusticl.icd", "amdocl64.icd"):
            root.add_driver(name, "gpu")
            root.register_untested()
            assert root.order()[-1] == "lanewise"


def test_prefer_names_the_command_when_the_order_of_files_cannot_help(root):
    root.add_driver("pocl.icd", "pocl")
    assert "sudo lanewise conflicts exclusive" in root.register_untested().stdout
    assert standing(root)["pocl_leads"]


def test_coexist_leaves_the_order_alone(root):
    root.add_driver("pocl.icd", PLAIN_POCL)
    root.run("conflicts", "coexist")
    root.run("register")
    assert root.order() == ["pocl.icd", "lanewise"]
    root.run("conflicts", "prefer")
    root.run("conflicts", "coexist")
    assert root.order() == ["lanewise", "pocl.icd"]


@pytest.mark.parametrize("undo", [["conflicts", "prefer"], ["conflicts", "coexist"], ["unregister"]])
def test_exclusive_lasts_through_an_upgrade_and_is_undone(root, undo):
    root.add_driver("pocl.icd", PLAIN_POCL)
    root.register_untested()
    root.run("conflicts", "exclusive")
    assert (root.order(), standing(root)["pocl"]) == (["lanewise"], "hidden")
    root.add_driver("pocl.icd", "pocl-newer")
    root.register_untested()
    assert root.order() == ["lanewise"]
    root.run(*undo)
    assert [path.name for path in root.vendors.glob("pocl*")] == ["pocl.icd"]
    assert "pocl-newer" in (root.vendors / "pocl.icd").read_text()


def test_a_pocl_with_a_gpu_keeps_its_place_unless_forced(root):
    root.add_driver("pocl.icd", "pocl-gpu")
    root.register_untested()
    assert "--force" in root.run("conflicts", "exclusive", code=1).stderr
    assert (root.order(), standing(root)["policy"]) == (["pocl.icd", "lanewise"], "prefer")
    root.run("conflicts", "exclusive", "--force")
    root.register_untested()
    assert root.order() == ["lanewise"]


def test_a_hidden_pocl_comes_back_when_it_gains_a_gpu(root):
    root.add_driver("pocl.icd", PLAIN_POCL)
    root.register_untested()
    root.run("conflicts", "exclusive")
    root.add_driver("pocl.icd.lanewise-hidden", "pocl-gpu")
    assert "serves a GPU" in root.register_untested().stdout
    assert root.order() == ["pocl.icd", "lanewise"]


def test_nothing_is_hidden_while_lanewise_is_not_registered(root):
    root.add_driver("pocl.icd", PLAIN_POCL)
    assert "not registered" in root.run("conflicts", "exclusive").stdout
    assert root.order() == ["pocl.icd"]


def test_pocl_can_be_brought_back_while_lanewise_is_switched_off(root):
    root.add_driver("pocl.icd", PLAIN_POCL)
    root.register_untested()
    root.run("conflicts", "exclusive")
    next(root.vendors.glob("lanewise*.icd")).unlink()
    root.run("conflicts", "prefer")
    assert root.order() == ["pocl.icd"]


def test_drivers_survive_an_interrupted_rebuild_of_the_directory(root):
    root.add_driver("nvidia.icd", "gpu")
    root.register_untested()
    os.rename(root.vendors, f"{root.vendors}.lanewise-new")
    root.register_untested()
    assert root.order() == ["nvidia.icd", "lanewise"]
    assert os.listdir(root.vendors.parent) == ["vendors"]


def test_a_pocl_that_left_only_its_file_is_called_absent(root):
    root.add_driver("pocl.icd", PLAIN_POCL)
    root.register_untested()
    (root.path / f"lib{PLAIN_POCL}.so").unlink()
    assert "pocl is not installed; only its .icd file is left" in root.run("conflicts").stdout
    assert (standing(root)["pocl"], standing(root)["pocl_leads"]) == ("absent", False)


def test_a_conda_environment_needs_no_registration(build_dir, make_root, tmp_path):
    environment = make_root(tmp_path)
    environment.add_driver("pocl.icd", "pocl")
    shutil.copy(build_dir / "vendors/lanewise.icd", environment.vendors)
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "bin").mkdir()
    tool = shutil.copy(environment.tool, tmp_path / "bin")
    shown = subprocess.check_output([tool, "conflicts"], text=True)
    assert f"find Lanewise through {environment.vendors}/lanewise.icd" in shown and "pocl comes before" in shown
    assert "register" not in shown


def test_exclusive_leaves_pocl_to_32_bit_programs(root):
    """pocl.icd has a soname, which serves both kinds of program."""
    library = root.path / "usr/lib/i386-linux-gnu/libpocl.so.0-test"
    library.parent.mkdir(parents=True)
    root.register_untested()
    (root.vendors / "pocl.icd").write_text(f"{library.name}\n")
    root.run("conflicts", "exclusive")
    assert root.order() == ["lanewise"]
    library.write_bytes(b"\x7fELF\x01".ljust(64, b"\0"))
    findings = json.loads(root.run("doctor", "--json", code=1).stdout)["findings"]
    assert "32-bit-pocl-hidden" in [finding["id"] for finding in findings]

    root.register_untested()
    (entry,) = root.vendors.glob("pocl*.icd")
    assert entry.read_text() == f"/usr/lib/i386-linux-gnu/{library.name}\n"
    assert standing(root)["pocl"] == "hidden"
    report = json.loads(root.run("doctor", "--json").stdout)
    assert sorted(driver["state"] for driver in report["drivers"]) == ["32-bit", "loads"]
    root.run("conflicts", "prefer")
    assert [path.name for path in root.vendors.glob("pocl*")] == ["pocl.icd"]


def test_a_wrong_policy_is_named(root):
    assert "none of prefer" in root.run("conflicts", "exclusiv", code=2).stderr
    (root.path / "etc/lanewise").mkdir()
    (root.path / "etc/lanewise/conflicts.conf").write_text("version = 1\npolicy = exclusiv\n")
    result = root.run("conflicts")
    assert "conflicts.conf:2" in result.stderr and "Policy prefer" in result.stdout


def test_a_policy_as_people_type_it_holds_and_can_be_changed(root):
    file = root.path / "etc/lanewise/conflicts.conf"
    file.parent.mkdir()
    file.write_bytes("\ufeffversion = 1 # the format\r\npolicy\u00a0=\u00a0'coexist' # for the lab\r\n".encode())
    result = root.run("conflicts")
    assert result.stderr == "" and "Policy coexist" in result.stdout
    root.run("conflicts", "prefer")
    result = root.run("conflicts")
    assert result.stderr == "" and "Policy prefer" in result.stdout
