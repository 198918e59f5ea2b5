"""What can be checked of a release without building one. tests/packaging/release does the rest."""

import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


def in_scripts(commands, *words):
    script = f'source "$0" && {commands}'
    return subprocess.check_output(["bash", "-c", script, PROJECT / "scripts/lib/common.sh", *words], text=True)


def test_every_file_names_the_same_version():
    version = in_scripts('echo "$version"').strip()
    patterns = {
        "debian/changelog": r"^lanewise \((.*)-\d+\)",
        "rpm/lanewise.spec": r"^Version: +(.*)",
        "conda/recipe.yaml": r"^  version: (.*)",
        "CHANGELOG.md": r"^## (.*)",
    }
    found = {name: re.search(pattern, (PROJECT / name).read_text(), re.M)[1] for name, pattern in patterns.items()}
    assert found == dict.fromkeys(patterns, version)


@pytest.mark.skipif("@ADDRESS@" not in (PROJECT / "debian/control").read_text(), reason="this tree is of an archive")
def test_the_source_archive_gets_the_address_and_maintainer_and_is_reproducible(tmp_path):
    maintainer = r"A & B \1 <a@b.invalid>"
    archives = [tmp_path / "1.tar.gz", tmp_path / "2.tar.gz"]
    for archive, mask in zip(archives, ["022", "077"]):
        commands = f'umask {mask} && address=https://c.invalid maintainer=$1 && source_archive "$2" "$3"'
        in_scripts(commands, maintainer, tmp_path / mask, archive)
        shutil.rmtree(tmp_path / mask)
    assert archives[0].read_bytes() == archives[1].read_bytes()
    with tarfile.open(archives[0]) as tar:
        packaging = [each for each in tar if each.isfile() and re.match(r"[^/]*/(debian|rpm|conda)/", each.name)]
        text = "".join(tar.extractfile(each).read().decode() for each in packaging)
    assert f"Maintainer: {maintainer}\n" in text and "Homepage: https://c.invalid/" in text
    assert not re.search(r"@(ADDRESS|MAINTAINER)@|lanewise\.invalid", text)


def test_the_built_ins_hold_no_path_of_the_build(build_dir):
    parts = list(build_dir.glob("src/builtins/*.bc"))
    assert parts and not [part.name for part in parts if b"src/builtins" in part.read_bytes()]
