"""Drives scripted_application on a private copy of the driver, whose helper and cache a test may damage."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

BUILD_FAILED = "build -11"
LAUNCH_FAILED = "launch -5"


def processes_in_group(group):
    """The living processes of a process group."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, own_group = stat.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(own_group) == group and state != "Z":
            found.append(int(stat.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Run:
    """One process of the application. After finish(), `results` has what each `run` step gave."""

    def __init__(self, command, environment, directory, log):
        self.log_path = log
        self.output = ""
        self.results = []
        self.process = subprocess.Popen(
            command,
            env=environment,
            cwd=directory,
            text=True,
            errors="replace",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    def await_pause(self):
        while (line := self.process.stdout.readline()) != "paused\n":
            assert line, self.process.stderr.read()
            self.output += line
        return self

    def finish(self):
        output, errors = self.process.communicate(timeout=120)
        assert (self.process.returncode, errors) == (0, "")
        self.output += output
        self.results = [int(r) if r.isdigit() else r for r in re.findall(r"^=> (.*)", self.output, re.MULTILINE)]
        return self

    @property
    def log(self):
        return self.log_path.read_text() if self.log_path.exists() else ""

    @property
    def helpers(self):
        """The process numbers of the helpers that it has started."""
        return [int(number) for number in re.findall(r"started .* as process (\d+)", self.log)]


class Installation:
    def __init__(self, build_dir, root):
        self.root = root
        self.programs = build_dir / "tests/bin"
        self.application = self.programs / "scripted_application"
        built = Path((build_dir / "vendors/lanewise.icd").read_text().strip())
        self.driver = root / "lib dir" / built.name
        self.real_helper = built.parent / "lanewise/lanewise-cc"
        self.helper = self.driver.parent / "lanewise/lanewise-cc"
        self.helper.parent.mkdir(parents=True)
        self.helper.symlink_to(self.real_helper)
        shutil.copy(built, self.driver)
        self.vendors = root / "vendors"
        self.vendors.mkdir()
        (self.vendors / "lanewise.icd").write_text(f"{self.driver}\n")
        self.cache = root / "cache"
        self.runs = 0

    def use_faulty_helper(self):
        self.helper.unlink()
        shutil.copy(self.programs / "faulty_helper", self.helper)

    def entries(self):
        return sorted(self.cache.glob("kernels/*"))

    def start(self, *steps, wrapper=(), **variables):
        """A variable of None is unset."""
        self.runs += 1
        log = self.root / f"log-{self.runs}"
        settings = {
            "OCL_ICD_VENDORS": self.vendors,
            "LANEWISE_CACHE_DIR": self.cache,
            "LANEWISE_LOG": log,
            "REAL_HELPER": self.real_helper,
        }
        merged = {**os.environ, **settings, **variables}
        environment = {name: str(value) for name, value in merged.items() if value is not None}
        return Run([*wrapper, self.application, *steps], environment, self.root, log)

    def run(self, *steps, **variables):
        return self.start(*steps, **variables).finish()
