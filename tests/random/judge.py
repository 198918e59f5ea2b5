"""Has the runner compare the driver with a reference: the kernels built for the host, or its own width 1."""

import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from generator.modes import MODES
from generator.types import PREAMBLE

HERE = Path(__file__).parent
# The sanitizer turns a slip of the generator into a trap in the reference, instead of a false alarm.
REFERENCE_BUILD = ["-x", "cl", "-cl-std=CL3.0", "-cl-no-stdinc", "-O0", "-w", "-fPIC", "-shared",
                   "-fsanitize=integer-divide-by-zero,array-bounds,float-cast-overflow", "-fsanitize-trap=all",
                   "-fwrapv", "-fmax-type-align=1", "-include", HERE / "reference_builtins.cl"]  # fmt: skip
WALL_SECONDS = 900
# Besides the names of the driver's variants.
SETTINGS = {"best": {}, "scalar": {"LANEWISE_VECTORIZE": "0"}, "unoptimized": {}}


@dataclass
class Verdict:
    """The states are right, wrong, crashed, refused (by the build), degraded (stepped down), undefined (our slip)."""

    state: str
    details: str = ""
    optimizations: frozenset = frozenset()  # that the compiler says it applied


class BuildFailed(Exception):
    pass


def last_words(process):
    if process.returncode < 0:
        return "timed out" if process.returncode == -signal.SIGPROF else signal.Signals(-process.returncode).name
    return " ".join(process.stderr.strip().splitlines()[-3:])


def note_optimizations(verdicts, sources, log):
    text = log.read_text() if log.exists() else ""
    lines = re.findall(r"kernel (k\d+): .*optimizations:(.*)", text)
    for verdict, source in zip(verdicts, sources):
        kernel = re.search(r"^// run (\w+)", source, re.MULTILINE)[1]
        verdict.optimizations = frozenset(word for name, words in lines if name == kernel for word in words.split())
        if verdict.state == "right" and f"kernel {kernel} does without a code" in text:
            verdict.state, verdict.details = "degraded", "one of its further codes failed to compile"
    return verdicts


def with_settings_of(source, environment):
    """The optimizations that either of them disables stay so."""
    own = dict(word.split("=") for line in re.findall(r"^// set (.*)", source, re.MULTILINE) for word in line.split())
    disabled = ",".join(filter(None, (each.get("LANEWISE_DISABLE") for each in (own, environment))))
    return own | environment | {"LANEWISE_DISABLE": disabled}


def optimization_names(build_dir):
    listing = subprocess.check_output([build_dir / "tests/bin/lanewise-opt", "--list"], text=True)
    return re.findall(r"^optimization (.*)", listing, re.MULTILINE)


def variants_lacking(build_dir):
    return re.findall(r"(\S+) skipped", subprocess.check_output([build_dir / "tests/bin/on_variant"], text=True))


@dataclass
class Judge:
    build_dir: Path
    settings: dict = field(default_factory=dict)  # more variables for the driver

    def verdicts(self, sources, variant):
        """One for each source, which holds one kernel. All have the same mode and settings."""
        try:
            with tempfile.TemporaryDirectory(prefix="lanewise-random-") as folder:
                return note_optimizations(self.compare(sources, variant, Path(folder)), sources, Path(folder, "log"))
        except BuildFailed as failure:
            if len(sources) == 1:
                return [Verdict("refused", str(failure))]
            middle = len(sources) // 2
            return self.verdicts(sources[:middle], variant) + self.verdicts(sources[middle:], variant)

    def compare(self, sources, variant, folder):
        mode = MODES[re.search(r"^// run \w+ (\S+)", sources[0], re.MULTILINE)[1]]
        source, library = folder / "kernels.cl", folder / "reference.so"
        source.write_text(PREAMBLE + "".join(sources))
        options = "-cl-std=CL3.0 -w" + " -cl-opt-disable" * (variant == "unoptimized")
        options += " -cl-fast-relaxed-math" * mode.is_relaxed
        environment = {
            "OCL_ICD_VENDORS": str(self.build_dir / "vendors"),
            # The compiler then crashes on memory that it has freed or not set.
            "MALLOC_PERTURB_": "165",
            **os.environ,
            "LANEWISE_BACKGROUND": "0",
            **self.settings,
            **SETTINGS.get(variant, {"LANEWISE_VARIANT": variant}),
            "LANEWISE_CACHE_DIR": str(folder / "cache"),
            "LANEWISE_LOG": str(folder / "log"),
        }

        def run(role, path, **settings):
            verdicts = []
            while len(verdicts) < len(sources):
                arguments = [source, options, str(len(verdicts)), role, path]
                verdicts += self.run_until_crash(arguments, with_settings_of(sources[0], environment | settings))
            return verdicts

        if mode.is_exact:
            clang = self.build_dir / "tests/bin/clang"
            subprocess.run([clang, *REFERENCE_BUILD, source, "-o", library, "-lm"], check=True)
            return run("host", library)
        pairs = zip(
            run("record", folder, **SETTINGS["scalar"], LANEWISE_LOG="0", LANEWISE_SWITCHES="0"), run("replay", folder)
        )
        return [wide if narrow.state == "right" else Verdict(narrow.state, f"at width 1: {narrow.details}")
                for narrow, wide in pairs]  # fmt: skip

    def run_until_crash(self, arguments, environment):
        process = subprocess.run([self.build_dir / "tests/bin/random_runner", *arguments], env=environment, check=False,
                                 capture_output=True, text=True, errors="replace", timeout=WALL_SECONDS)  # fmt: skip
        lines = re.findall(r"^(k\d+) (\w+) ?(.*)$", process.stdout, re.MULTILINE)
        verdicts = {name: Verdict(state, details) for name, state, details in lines}
        if not verdicts and "failed to build the program" in process.stderr:
            raise BuildFailed(process.stderr.splitlines()[0])
        if not verdicts:
            raise RuntimeError(f"the runner did not start:\n{process.stderr}")
        for name, complaint in re.findall(r"^warning: kernel (k\d+) (.*)", process.stderr, re.MULTILINE):
            if verdicts[name].state == "right":
                verdicts[name] = Verdict("degraded", complaint)
        if process.returncode != 0:
            last = verdicts[lines[-1][0]]
            last.state, last.details = last.state.replace("right", "crashed"), last_words(process)
        return list(verdicts.values())
