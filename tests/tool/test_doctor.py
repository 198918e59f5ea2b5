"""Each test plants one fault, and sees `lanewise doctor` name it. Where it can, it also tries the fix."""

import getpass
import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest


def only_finding(system, *options):
    report = system.report("doctor", *options)
    [finding] = report["findings"]
    assert report["exit"] == (finding["severity"] != "note")
    return finding


def assert_healthy(system, *options):
    report = system.report("doctor", *options)
    assert (report["findings"], report["healthy"], report["exit"]) == ([], True, 0)
    return report


# sudo gets a PATH of its own. The editor takes out the third line.
SHELL = """
sudo() { env PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"; }
EDITOR='sed -i 3d'
sudoedit() { $EDITOR "$@"; }
"""


def follow_advice(system, finding, *options, before="", left=()):
    """In one shell with the next `doctor`, which must then find only the notes in `left`."""
    script = f'set -e; {SHELL} {before}\n{{\n{finding["fix"]}\n}} >&2\nexec "$@"'
    words = ["bash", "-c", script, "bash", system.path, "doctor", "--json", *options]
    result = subprocess.run(words, env=system.env | {"TMPDIR": str(system.root)}, stdout=subprocess.PIPE, check=False)
    findings = json.loads(result.stdout)["findings"]
    assert [(each["id"], each["severity"]) for each in findings] == [(name, "note") for name in left]


def let_it_fix(system, name, *options):
    assert [each["id"] for each in assert_healthy(system, "--fix", *options)["fixed"]] == [name]


def test_a_healthy_system(system):
    system.add_driver("gpu-pocl")
    result = system.run("doctor")
    assert result.returncode == 0
    assert result.stdout.endswith("No problems found.\n")
    assert "\033" not in result.stdout
    for topic in ("cpu", "variant", "record", "configuration", "loader", "compiler", "cache", "kernels", "platform 1"):
        assert f"\n{topic} " in "\n" + result.stdout


def test_no_icd(system):
    system.ours.unlink()
    assert only_finding(system)["id"] == "no-icd"
    follow_advice(system, only_finding(system, "--root", system.root), "--root", system.root)
    system.ours.unlink()
    let_it_fix(system, "no-icd", "--root", system.root)


def test_not_registered(system):
    system.ours.unlink()
    system.add_driver("gpu")
    assert only_finding(system, "--root", system.root)["id"] == "not-registered"


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("icd-crlf", lambda icd: icd.write_bytes(icd.read_bytes().replace(b"\n", b"\r\n"))),
        ("icd-stray-text", lambda icd: icd.write_bytes(b"\xef\xbb\xbf" + icd.read_bytes().replace(b"\n", b" \n"))),
        ("icd-empty", lambda icd: icd.write_bytes(b"\n")),
        ("icd-unreadable", lambda icd: icd.chmod(0)),
        ("library-missing", lambda icd: icd.write_bytes(b"libgone.so\n")),
    ],
)
def test_fix_mends_our_icd_and_advice_mends_another(system, name, spoil):
    other = system.add_driver("gpu")
    spoil(other)
    spoil(system.ours)
    before = other.stat()
    report = system.report("doctor", "--fix")
    [fixed], [left] = report["fixed"], report["findings"]
    assert (fixed["id"], fixed["severity"], left["id"], left["severity"]) == (name, "error", name, "warning")
    assert system.ours.read_bytes() == system.our_line
    assert (other.stat().st_mtime_ns, other.stat().st_mode) == (before.st_mtime_ns, before.st_mode)
    assert str(other) in left["cause"]
    follow_advice(system, left)


@pytest.mark.parametrize("options", [[], ["--root"]])
def test_the_advice_on_our_own_icd(system, options):
    system.ours.write_bytes(b"libgone.so\n")
    options = [*options, system.root] if options else []
    follow_advice(system, only_finding(system, *options), *options)


def test_a_missing_library_comes_with_the_dynamic_linkers_words(system):
    (system.vendors / "gone.icd").write_text("libgone.so")
    assert "libgone.so: cannot open shared object file" in only_finding(system)["cause"]


def test_a_library_that_is_no_driver(system):
    (system.vendors / "math.icd").write_text("libm.so.6\n")
    assert "not an OpenCL driver" in only_finding(system)["cause"]


@pytest.mark.parametrize("place", ["gone", "gone.icd", "etc/OpenCL/vendors/gpu.icd"])
def test_a_stale_variable(system, place):
    system.add_driver("gpu")
    system.env["OCL_ICD_VENDORS"] = str(system.root / place)
    finding = only_finding(system)
    assert (finding["id"], finding["fix"]) == ("stale-variable", "unset OCL_ICD_VENDORS")
    assert place in finding["cause"]


def activate_conda(system):
    prefix = system.root / "an environment"
    (prefix / "lib").mkdir(parents=True)
    (prefix / "lib/libOpenCL.so.1").touch()
    (prefix / "etc/OpenCL/vendors").mkdir(parents=True)
    system.env["CONDA_PREFIX"] = str(prefix)


@pytest.mark.parametrize("variable", ["CONDA_EXE", "MAMBA_EXE"])
def test_a_conda_loader(system, variable):
    """tests/packaging/administration does this with micromamba and the real package."""
    activate_conda(system)
    manager = system.root / "a manager"
    link = f'ln -s "{system.vendors}" "$3/etc/OpenCL/vendors/ocl-icd-system"'
    manager.write_text(f'#!/bin/sh\n[ "$1 $2 $6" = "install --prefix ocl-icd-system" ] && {link}\n')
    manager.chmod(0o755)
    system.env[variable] = str(manager)
    finding = only_finding(system, "--root", system.root)
    assert finding["id"] == "conda-loader"
    follow_advice(system, finding, "--root", system.root)


def test_a_conda_loader_on_a_system_that_has_no_lanewise_to_link_in(system):
    activate_conda(system)
    system.ours.unlink()
    finding = system.report("doctor", "--root", system.root)["findings"][0]
    assert finding["id"] == "conda-loader"
    finding["fix"] = "exec " + finding["fix"].replace("COMMAND", '"$@" >&3')
    follow_advice(system, finding, before="exec 3>&1", left=["conda-loader"])


@pytest.mark.parametrize(
    ("behaviour", "name", "words"),
    [
        ("empty", "no-devices", "has no devices"),
        ("absent", "no-platform", "offers no platform"),
        ("aborts", "driver-crashes", "died of signal 6 (Aborted): Option 'h' registered more than once!"),
        ("hangs", "driver-hangs", "did not finish"),
    ],
)
def test_another_vendors_fault(system, behaviour, name, words):
    icd = system.add_driver(behaviour)
    finding = only_finding(system, "--timeout", "2" if behaviour == "hangs" else "60")
    assert finding["id"] == name
    assert words in finding["cause"]
    assert str(icd) in finding["cause"]
    if name != "no-platform" and (name != "no-devices" or os.geteuid() == 0):
        follow_advice(system, finding)


@pytest.mark.parametrize("fault", [{"XDG_CACHE_HOME": "/dev/null/home"}, {"POCL_DEVICES": "none"}])
def test_a_driver_that_fails_for_one_user_stays_for_the_others(system, fault):
    icd = system.add_driver("gpu-pocl-homebound")
    system.env |= {"XDG_CACHE_HOME": str(system.root)} | fault
    finding = only_finding(system)
    assert finding["id"] == "no-devices"
    follow_advice(system, finding)
    assert icd.exists()


def test_a_library_of_the_user_s_that_is_in_a_driver_s_way(system):
    icd = system.add_driver("gpu")
    library = Path(icd.read_text().strip())
    icd.write_text("libof-the-user.so\n")
    (system.root / "lib").mkdir()
    (system.root / "lib/libof-the-user.so").write_text("too short")
    system.env["LD_LIBRARY_PATH"] = str(system.root / "lib")
    finding = only_finding(system)
    icd.write_text(f"{library}\n")
    assert finding["fix"].startswith("unset LD_LIBRARY_PATH")
    follow_advice(system, finding)


@pytest.mark.skipif(not shutil.which("dpkg-divert"), reason="needs dpkg")
def test_a_package_s_file_is_set_aside_so_that_its_upgrade_asks_nothing(system):
    icd, package = system.add_driver("aborts"), system.root / "package"
    packaged = package / icd.relative_to(system.root)
    packaged.parent.mkdir(parents=True)
    icd.rename(packaged)
    (package / "DEBIAN").mkdir()
    (package / "DEBIAN/conffiles").write_text(f"/{icd.relative_to(system.root)}\n")
    (system.root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = ["dpkg", f"--root={system.root}", "--force-not-root", "--force-bad-path", "--log=/dev/null"]

    def install(version):
        fields = f"Package: theirs\nVersion: {version}\nArchitecture: all\nMaintainer: none\nDescription: none\n"
        (package / "DEBIAN/control").write_text(fields)
        packaged.write_text(f"{packaged.read_text()}\n")
        subprocess.run(["dpkg-deb", "--build", package], check=True)
        subprocess.run([*dpkg, "--install", f"{package}.deb"], stdin=subprocess.DEVNULL, check=True)

    install(1)
    follow_advice(system, only_finding(system, "--root", system.root), "--root", system.root)
    install(2)
    assert_healthy(system, "--root", system.root)


def test_a_32_bit_loader_without_a_driver(system):
    library = system.root / "usr/lib32/libOpenCL.so.1"
    library.parent.mkdir(parents=True)
    library.write_bytes(b"\x7fELF\x01".ljust(64, b"\0"))
    assert only_finding(system, "--root", system.root)["id"] == "no-32-bit-driver"
    shutil.copy(library, library.with_name("libtheirs32.so"))
    (system.vendors / "theirs32.icd").write_text("libtheirs32.so\n")
    assert_healthy(system, "--root", system.root)


def test_drivers_that_abort_together(system):
    first, _, second = map(system.add_driver, ["jealous-1", "gpu", "jealous-2"])
    finding = only_finding(system)
    assert finding["id"] == "drivers-clash"
    assert str(first) in finding["cause"]
    assert str(second) in finding["cause"]
    follow_advice(system, finding)


def test_a_driver_with_only_the_dispatch_of_icd_2(system):
    icd = system.add_driver("tagged")
    report = system.report("doctor")
    assert [driver["state"] for driver in report["drivers"]] == ["loads", "loads"]
    listing = system.report("devices") if not report["findings"] else None
    if listing:
        [theirs] = [each for each in listing["platforms"] if each["name"] != "Lanewise"]
        assert (theirs["library"], theirs["devices"][1]["name"]) == (icd.read_text().strip(), "stand-in")
    else:  # This machine's loader does not know that dispatch.
        finding = only_finding(system)
        assert finding["id"] == "loader-too-old"
        assert str(icd) in finding["cause"]
        follow_advice(system, finding)


def test_duplicates(system):
    shutil.copy(system.add_driver("gpu"), system.vendors / "again.icd")
    shutil.copy(system.ours, system.vendors / "lanewise-1.icd")
    report = system.report("doctor", "--fix")
    assert [each["id"] for each in report["fixed"] + report["findings"]] == ["duplicate", "duplicate"]
    assert len(list(system.vendors.glob("lanewise*.icd"))) == 1
    follow_advice(system, report["findings"][0])


def test_pocl_ahead(system):
    system.add_driver("pocl")
    finding = only_finding(system, "--root", system.root)
    assert (finding["id"], finding["severity"]) == ("pocl-ahead", "warning")
    assert system.run("conflicts", "coexist", "--root", system.root).returncode == 0
    assert only_finding(system, "--root", system.root)["severity"] == "note"
    finding["fix"] = finding["fix"].replace("# if pocl still leads:", "&&")
    follow_advice(system, finding, "--root", system.root)


def test_the_advice_to_run_one_program_on_lanewise(system):
    system.add_driver("pocl")
    finding = only_finding(system)
    finding["fix"] = "exec " + finding["fix"].replace("COMMAND", '"$@" >&3')
    follow_advice(system, finding, before="exec 3>&1")


def test_a_record_from_another_cpu(system):
    assert system.run("register", "--root", system.root).returncode == 0
    record = system.root / "var/lib/lanewise/record"
    good = record.read_text()
    record.write_text(good.replace(system.report("probe")["signature"], "GenuineIntel-6-15-11"))
    assert only_finding(system, "--root", system.root)["id"] == "record-other-cpu"
    let_it_fix(system, "record-other-cpu", "--root", system.root)
    assert record.read_text() == good


def test_a_damaged_record(system):
    (system.root / "record").write_bytes(b"\0\xff")
    finding = only_finding(system)
    assert finding["id"] == "record-damaged"
    follow_advice(system, finding)
    assert (system.root / "record.old").read_bytes() == b"\0\xff"


def test_a_wrong_setting_is_named_by_file_and_line(system):
    (system.root / "lanewise.conf").write_bytes(b"\xef\xbb\xbf# caf\xe9\r\nvariant = sse2\r\nthreads = many")
    report = system.report("doctor")
    [finding] = report["findings"]
    assert finding["id"] == "bad-setting"
    assert "lanewise.conf:3:" in finding["cause"]
    assert report["facts"]["variant"].startswith("sse2")
    follow_advice(system, finding)
    system.env["LANEWISE_THREADS"] = "many"
    follow_advice(system, only_finding(system))


def test_a_cache_that_cannot_be_made(system):
    (system.root / "cache").touch()
    finding = only_finding(system)
    assert finding["id"] == "cache-unusable"
    follow_advice(system, finding)


def test_a_cache_that_others_can_write(system):
    (system.root / "cache/kernels").mkdir(parents=True)
    (system.root / "cache/kernels").chmod(0o777)
    follow_advice(system, only_finding(system))
    (system.root / "cache/kernels").chmod(0o777)
    let_it_fix(system, "cache-unusable")


@pytest.mark.parametrize(
    ("helper", "words"),
    [(None, "No such file"), ("#!/bin/sh\necho 'libLLVM.so: not found' >&2\nexit 127\n", "libLLVM.so: not found")],
)
def test_a_broken_compiler(system, tmp_path, helper, words):
    path = system.move_to(tmp_path / "prefix")
    if helper:
        path.write_text(helper)
        path.chmod(0o755)
    finding = only_finding(system)
    assert finding["id"] == "compiler-broken"
    assert words in finding["cause"]


def under_limit(system, kibibytes):
    words = ["sh", "-c", f'ulimit -Sv {kibibytes}; exec "$0" doctor --json', system.path]
    return json.loads(subprocess.run(words, env=system.env, capture_output=True, check=False).stdout)["findings"]


def test_workers_that_cannot_start(system):
    system.env["LANEWISE_THREADS"] = "4096"
    [finding] = under_limit(system, 8 << 20)
    assert finding["id"] == "workers-fail"
    assert " of 4096 start: Resource temporarily unavailable" in finding["cause"]
    system.env["LANEWISE_THREADS"] = "256"
    follow_advice(system, finding, before=f"ulimit -Sv {1 << 20}")


def test_a_compiler_without_address_space(system):
    system.env["LANEWISE_THREADS"] = "1"
    [finding] = under_limit(system, 60 << 10)
    assert finding["id"] == "compiler-broken"
    assert "address space, which is limited to 60 MiB" in finding["cause"]
    follow_advice(system, finding, before=f"ulimit -Sv {60 << 10}")


@pytest.mark.parametrize(
    ("name", "value", "ours"),
    [
        ("CL_CONFIG_CPU_TARGET_ARCH", "corei7", "LANEWISE_VARIANT=sse4.2"),
        ("CL_CONFIG_USE_VECTORIZER", "False", "LANEWISE_VECTORIZE=0"),
        ("POCL_MAX_PTHREAD_COUNT", "3", "LANEWISE_THREADS=3"),
        ("POCL_KERNEL_CACHE", "0", "LANEWISE_CACHE_SIZE=0"),
    ],
)
def test_a_variable_of_another_driver(system, name, value, ours):
    system.env[name] = value
    finding = only_finding(system)
    assert (finding["id"], finding["fix"]) == ("foreign-variable", f"export {ours}")
    follow_advice(system, finding)


@pytest.mark.parametrize("is_registered", [True, False])
def test_kernels_that_are_right_only_on_a_lower_variant(system, tmp_path, is_registered):
    system.miscompile(tmp_path / "prefix", "divergence")
    system.env["WRONG_VARIANT"] = system.report("probe")["variant"]
    options = ["--root", system.root] if is_registered else []
    finding = only_finding(system, *options)
    assert finding["id"] == "kernels-fail"
    assert finding["fix"].startswith("sudo") == is_registered
    follow_advice(system, finding, *options, left=["variant-lowered"] * is_registered)


def test_kernels_that_are_right_on_no_variant(system, tmp_path):
    system.miscompile(tmp_path / "prefix", "divergence")
    system.env["LANEWISE_VARIANT"] = "sse2"
    finding = only_finding(system, "--root", system.root)
    subprocess.run(["sh", "-c", finding["fix"]], env=system.env, cwd=tmp_path, check=False)
    assert "kernels-fail" in (tmp_path / "lanewise-report.json").read_text()
    assert system.ours.exists()


def test_the_bug_report_names_no_user_or_host(system):
    user, host = getpass.getuser(), socket.gethostname()
    (system.vendors / "odd.icd").write_text(f"/home/carol/{host}/{user}/libodd.so\n")
    path = system.root / "report.json"
    assert system.run("doctor", "--report", path).returncode == 1
    report = json.loads(path.read_text())
    assert "/home/<user>/<host>/<user>/libodd.so" in report["findings"][0]["cause"]
    assert report["system"]["glibc"]
    assert "carol" not in path.read_text()
