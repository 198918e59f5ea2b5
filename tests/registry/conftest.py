"""A made-up root to register in, with stand-ins for other drivers."""

import json
import os
import shutil
import subprocess

import pytest


class Root:
    def __init__(self, build_dir, path):
        self.build_dir, self.path = build_dir, path
        self.tool = build_dir / "bin/lanewise"
        self.vendors = path / "etc/OpenCL/vendors"
        self.record = path / "var/lib/lanewise/record"
        (path / "etc").mkdir(parents=True)
        (path / "var/lib").mkdir(parents=True)

    def run(self, *words, code=0, wrapper=(), **variables):
        command = [*wrapper, self.tool, *words, "--root", self.path]
        result = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
        assert result.returncode == code, result
        return result

    def register_untested(self):
        """Registers as a trigger does, on a record that spares the self-test."""
        if not self.record.exists():
            self.vendors.mkdir(parents=True, exist_ok=True)
            (self.vendors / "lanewise.icd").write_text("of an earlier release\n")
        signature = json.loads(subprocess.check_output([self.tool, "probe", "--json"]))["signature"]
        self.record.parent.mkdir(exist_ok=True)
        self.record.write_text(f"version = 1\nsignature = {signature}\nvariant = sse2\n")
        return self.run("register", "--refresh")

    def add_driver(self, name, behaviour):
        """tests/tool/stand_in_driver.c lists the words that `behaviour` may hold."""
        library = self.path / f"lib{behaviour}.so"
        shutil.copy(self.build_dir / "tests/bin/libstand_in_driver.so", library)
        self.vendors.mkdir(parents=True, exist_ok=True)
        (self.vendors / name).write_text(f"{library}\n")

    def order(self):
        """The .icd files as a loader meets them, with ours as "lanewise"."""
        names = [name for name in os.listdir(self.vendors) if name.endswith(".icd")]
        return ["lanewise" if name.startswith("lanewise") else name for name in names]

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}


@pytest.fixture
def make_root(build_dir):
    return lambda path: Root(build_dir, path)


@pytest.fixture
def root(make_root, tmp_path):
    return make_root(tmp_path / "a root")
