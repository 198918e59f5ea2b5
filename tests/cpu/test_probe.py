"""`lanewise probe` on made-up CPUs, on real CPUs' dumps, and on this machine."""

import csv
import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

EXTENDED = 0x80000000
EBX, ECX, EDX = 1, 2, 3

# What each variant adds, as (leaf, register, bit), from Intel's manual.
NEEDS = {
    "sse2": [(EXTENDED + 1, EDX, 29), (1, EDX, 26)],
    "ssse3": [(1, ECX, 0), (1, ECX, 9)],
    "sse4.2": [(1, ECX, 19), (1, ECX, 20), (1, ECX, 23)],
    "avx": [(1, ECX, 26), (1, ECX, 27), (1, ECX, 28)],
    "avx2": [(7, EBX, 5), (1, ECX, 12), (1, ECX, 29), (7, EBX, 3), (7, EBX, 8), (EXTENDED + 1, ECX, 5), (1, ECX, 22)],
    "avx512": [(7, EBX, bit) for bit in (16, 17, 28, 30, 31)],
}
VARIANTS = list(NEEDS)
REAL_DUMPS = Path(os.environ.get("LANEWISE_CPUID_DUMPS", Path(__file__).resolve().parents[3] / "shared" / "cpuid"))


def made_up(vendor="GenuineIntel", brand="A  made-up   CPU", family=6, model=0x55):
    """The leaves of a CPU with every feature."""
    ebx, edx, ecx = struct.unpack("<3I", vendor.encode())
    leaves = {
        0: [7, ebx, ecx, edx],
        1: [min(family, 15) << 8 | max(family - 15, 0) << 20 | (model & 15) << 4 | (model >> 4) << 16, 0, 0, 0],
        7: [0] * 4,
        EXTENDED: [EXTENDED + 4, 0, 0, 0],
        EXTENDED + 1: [0] * 4,
    }
    for part, words in enumerate(struct.iter_unpack("<4I", brand.encode("latin-1").ljust(48, b"\0"))):
        leaves[EXTENDED + 2 + part] = list(words)
    for bits in NEEDS.values():
        for leaf, register, bit in bits:
            leaves[leaf][register] |= 1 << bit
    return leaves


def as_aida(leaves):
    lines = [f"CPUID {leaf:08X}: " + "-".join(f"{word:08X}" for word in words) for leaf, words in leaves.items()]
    return "\n".join(["------[ Logical CPU #0 ]------", *lines, ""])


def as_libcpuid(leaves):
    return "".join(
        f"{'ext' if leaf >= EXTENDED else 'basic'}_cpuid[{leaf % EXTENDED}]={' '.join(f'{w:08x}' for w in words)}\n"
        for leaf, words in leaves.items()
    )


@pytest.fixture
def probe(build_dir, tmp_path):
    def run(dump=None, prefix=(), **variables):
        command = [*prefix, build_dir / "bin/lanewise", "probe", "--json"]
        if dump is not None:
            (tmp_path / "a dump").write_bytes(dump if isinstance(dump, bytes) else dump.encode())
            command += ["--dump", tmp_path / "a dump"]
        environment = {"LANEWISE_CONFIG": "/dev/null", "LANEWISE_RECORD": "/dev/null", **variables}
        result = subprocess.run(command, capture_output=True, text=True, env=environment)
        return {**json.loads(result.stdout or "{}"), "code": result.returncode, "stderr": result.stderr}

    return run


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_missing_feature_lowers_the_variant(probe, variant):
    below = ["unsupported", *VARIANTS][VARIANTS.index(variant)]
    for leaf, register, bit in NEEDS[variant]:
        leaves = made_up()
        leaves[leaf][register] &= ~(1 << bit)
        assert probe(as_libcpuid(leaves))["variant"] == below, (leaf, register, bit)


def test_a_leaf_beyond_the_highest_is_not_believed(probe):
    leaves = made_up()
    leaves[0][0] = 6
    assert probe(as_libcpuid(leaves))["variant"] == "avx"


@pytest.mark.parametrize(
    ("cpu", "expected"),
    [
        ({"brand": "Intel(R) Core(TM) i3-N305", "model": 0xBE}, "atom"),
        ({"brand": "Intel(R) Celeron(R)", "model": 0x2A}, "core"),
        ({"brand": "Intel(R) Xeon(R)", "model": 0x5F}, "xeon"),
        ({"brand": "INTEL(R) XEON(R) PLATINUM 8581C", "model": 0xCF}, "xeon"),
        ({"brand": "Intel(R) Core(TM) i5-L16G7", "model": 0x8A}, "core"),
        ({"vendor": "AuthenticAMD"}, "amd"),
        ({"vendor": "  Shanghai  "}, "other"),
        ({"vendor": "NeverHeardOf"}, "other"),
    ],
)
def test_the_class_does_not_limit_the_variant(probe, cpu, expected):
    verdict = probe(as_aida(made_up(**cpu)))
    assert (verdict["class"], verdict["variant"], verdict["hybrid"]) == (expected, "avx512", False)


@pytest.mark.parametrize(
    ("vendor", "brand", "family", "model", "expected"),
    [
        ("GenuineIntel", "Intel(R) N95", 6, 0xBE, "atom"),
        ("GenuineIntel", "Intel(R) Celeron(R) J4125", 6, 0x7A, "atom"),
        ("GenuineIntel", "Intel(R) Xeon(R) 6780E", 6, 0xAF, "atom"),
        ("GenuineIntel", "Intel(R) Core(TM) i7-8700", 6, 0x9E, "core"),
        ("GenuineIntel", "Intel(R) Xeon(R) Gold 6148", 6, 0x55, "xeon"),
        ("GenuineIntel", "Intel(R) Xeon(TM) CPU 3.00GHz", 0xF, 0x04, "generic"),
        ("AuthenticAMD", "AMD FX(tm)-8350", 0x15, 0x02, "generic"),
        ("AuthenticAMD", "AMD Athlon(tm) 5350", 0x16, 0x00, "generic"),
        ("AuthenticAMD", "AMD Ryzen 7 1700", 0x17, 0x01, "zen"),
        ("AuthenticAMD", "AMD Ryzen 9 9950X", 0x1A, 0x44, "zen5"),
        ("HygonGenuine", "Hygon C86 7185", 0x18, 0x00, "zen"),
        ("NeverHeardOf", "Xeon", 0x19, 0xBE, "generic"),
    ],
)
def test_the_tuning_follows_the_cores(probe, vendor, brand, family, model, expected):
    assert probe(as_aida(made_up(vendor, brand, family, model)))["tuning"] == expected


@pytest.mark.parametrize(("family", "model"), [(6, 0x97), (0x12, 0x01)])
def test_a_hybrid_is_tuned_for_its_large_cores(probe, family, model):
    leaves = made_up(family=family, model=model)
    leaves[7][EDX] |= 1 << 15
    assert probe(as_aida(leaves))["tuning"] == "core"


def test_the_setting_chooses_any_tuning_and_leaves_the_variant(probe):
    host = probe()
    for name in ("generic", "atom", "core", "Xeon", "ZEN"):
        verdict = probe(LANEWISE_TUNING=name)
        assert (verdict["tuning"], verdict["variant"], verdict["stderr"]) == (name.lower(), host["variant"], "")
    assert probe(LANEWISE_TUNING="auto") == host
    wrong = probe(LANEWISE_TUNING="k8")
    assert wrong["tuning"] == host["tuning"] and "expected auto, generic" in wrong["stderr"]


def test_a_hybrid_cpu_with_an_odd_brand(probe):
    leaves = made_up(brand='  "Big"\\ \xe9\x1b little ')
    leaves[7][EDX] |= 1 << 15
    verdict = probe(as_aida(leaves))
    assert (verdict["brand"], verdict["hybrid"]) == ('"Big"\\ little', True)


@pytest.mark.parametrize("form", [as_aida, as_libcpuid])
def test_dumps_as_editors_save_them_mean_the_same(probe, form):
    text = form(made_up())
    clean = probe(text)
    assert clean["brand"] == "A made-up CPU"
    for changed in (
        "\ufeff" + text,
        text.replace("\n", "\r\n"),
        text.rstrip(),
        text.replace("\n", "\n\n "),
        text.lower(),
    ):
        assert probe(changed) == clean


@pytest.mark.parametrize(
    ("dump", "reason"),
    [
        ("", "no CPUID leaf 0"),
        ("Dear diary\n", "no CPUID leaf 0"),
        (as_aida(made_up()).encode("utf-16"), "UTF-16"),
        (as_aida(made_up()).replace("00000007: 0000", "00000007: 00z0"), "line 4 is damaged"),
        (as_libcpuid(made_up())[:-4], "line 8 is damaged"),
        ("".join(as_libcpuid(made_up()).splitlines(keepends=True)[:3]), "leaf 0x80000000 is missing"),
        (as_libcpuid({leaf: words for leaf, words in made_up().items() if leaf != 7}), "leaf 0x7 is missing"),
        (as_libcpuid({leaf: [0] * 4 for leaf in made_up()}), "no vendor"),
    ],
    ids=range(8),
)
def test_a_damaged_dump_gets_no_verdict(probe, dump, reason):
    result = probe(dump)
    assert result["code"] == 1 and "variant" not in result
    assert reason in result["stderr"] and "a dump" in result["stderr"]


def test_real_cpus_get_the_expected_verdicts(probe):
    if not REAL_DUMPS.is_dir():
        pytest.skip(f"no dumps in {REAL_DUMPS}; LANEWISE_CPUID_DUMPS names another directory")
    rows = list(csv.DictReader((REAL_DUMPS / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert rows
    for row in rows:
        verdict = probe((REAL_DUMPS / row.pop("file")).read_bytes())
        assert {key: verdict.get(key) for key in row} == {**row, "hybrid": row["hybrid"] == "yes"}


def test_a_record_counts_only_on_its_own_cpu_and_only_downwards(probe, tmp_path):
    host = probe()
    record = tmp_path / "record"
    for signature, variant, expected in [
        (host["signature"], "sse2", "sse2"),
        (host["signature"], "avx512", host["best_variant"]),
        (host["signature"], "nonsense", host["best_variant"]),
        ("GenuineIntel-6-f-b-ssse3", "sse2", host["best_variant"]),
    ]:
        record.write_text(f"version = 1\nsignature = {signature}\nvariant = {variant}\n")
        assert probe(LANEWISE_RECORD=str(record))["variant"] == expected


def test_gathers_are_known_only_from_a_record_of_this_cpu(probe, tmp_path):
    host = probe()
    assert host["gathers"] == "unknown"
    if host["variant"] not in ("avx2", "avx512"):
        pytest.skip("this CPU has no gathers")
    record = tmp_path / "record"
    for signature, variant, line, expected in [
        (host["signature"], "avx2", "gathers = fast", "fast"),
        (host["signature"], "avx2", "gathers = slow", "slow"),
        (host["signature"], "avx2", "gathers = middling", "unknown"),
        (host["signature"], "avx2", "", "unknown"),
        (host["signature"], "avx", "gathers = fast", "unknown"),
        ("GenuineIntel-6-3c-0-avx2", host["variant"], "gathers = fast", "unknown"),
    ]:
        record.write_text(f"version = 1\nsignature = {signature}\nvariant = {variant}\n{line}\n")
        verdict = probe(LANEWISE_RECORD=str(record))
        assert (verdict["variant"], verdict["gathers"]) == (variant, expected)


def test_one_core_has_the_cache_that_linux_gives_it(probe):
    core = min(os.sched_getaffinity(0))
    sizes = [
        int(path.read_text().strip("K\n")) for path in Path(f"/sys/devices/system/cpu/cpu{core}").glob("cache/*/size")
    ]
    if not sizes:
        pytest.skip("sysfs lists no caches")
    assert probe(prefix=["taskset", "-c", str(core)])["last_level_cache"] == max(sizes) * 1024


def test_the_setting_only_lowers_the_variant(probe):
    assert probe(LANEWISE_VARIANT="SSE2")["variant"] == "sse2"
    assert probe(LANEWISE_VARIANT="avx512")["variant"] == probe()["best_variant"]


def test_a_wrong_line_is_reported_with_its_place(probe, tmp_path):
    (tmp_path / "conf").write_text("version = 1\nvariant = avx3\n")
    result = probe(LANEWISE_CONFIG=str(tmp_path / "conf"))
    assert result["code"] == 0 and f"{tmp_path}/conf:2: variant = avx3" in result["stderr"]


def test_cores_follow_the_affinity_mask(probe):
    assert probe(prefix=["taskset", "-c", str(min(os.sched_getaffinity(0)))])["cores"] == 1
