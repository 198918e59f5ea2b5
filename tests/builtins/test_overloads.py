"""Every built-in function that Clang declares to programs links, in all its overloads."""

import json
import re
import subprocess
from pathlib import Path

import pytest

PRIMITIVES = Path(__file__).parents[2] / "src/builtins/primitives.h"


def clang(build_dir, device, standard, source, *arguments):
    offered = device.extensions.split() + [feature.name for feature in device.opencl_c_features if standard == "CL3.0"]
    command = [build_dir / "tests/bin/clang", "--target=spir64", f"-cl-std={standard}", "-U__SPIR__", "-w"]
    command += ["-ferror-limit=0"]
    command += ["-Xclang", "-cl-ext=-all,+" + ",+".join(offered), *(f"-D{name}" for name in offered)]
    return subprocess.run(
        [*command, *arguments, "-xcl", "-"], input=source, capture_output=True, text=True, check=False
    )


def declared_overloads(build_dir, device, standard):
    """The header only suggests names. The overloads are what Clang's own table offers to a call that fits none."""
    header = clang(build_dir, device, standard, "", "-E", "-P", "-cl-no-stdinc", "-include", "opencl-c.h").stdout
    names = set(re.findall(r"\)\) *(\w+) *\(", header)) - {"__attribute__", "printf"}
    calls = "".join(f"{name}(x);" for name in sorted(names))
    source = f"struct unfit {{ int i; }}; void probe(struct unfit x) {{ {calls} }}"
    overloads = set()

    def collect(node):
        if node.get("kind") == "FunctionDecl" and node["name"] in names:
            overloads.add((node["name"], node["type"]["qualType"]))
        return {"qualType": node["qualType"]} if "qualType" in node else None

    dump = ["-fsyntax-only", "-fno-caret-diagnostics", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=probe"]
    json.loads(clang(build_dir, device, standard, source, *dump).stdout, object_hook=collect)
    return sorted(overloads)


def parameter_types(function_type):
    """Clang prints a vector's length as an attribute at the end, so that `float *ATTRIBUTE` is a `float4 *`."""
    text = re.sub(r" ?__attribute__\(\(ext_vector_type\((\d+)\)\)\)", r"#\1", function_type)
    text = re.sub(r"_Atomic\((\w+)\)", r"atomic_\1", text.replace("unsigned ", "u").replace("__generic ", ""))
    text = re.sub(r"\b__(size_t|ptrdiff_t)", r"\1", text)
    # Clang gives the value of atomic_store an atomic type, and programs pass it a plain one.
    text = re.sub(r"atomic_half(?=[,)])", "half", text)
    listed = text[text.index("(") + 1 : text.rindex(")")].split(", ")
    return [re.sub(r"(\w+)(.*)#(\d+)", r"\1\3\2", name) for name in listed if name != "void"]


def caller(index, name, function_type):
    types = parameter_types(function_type)
    parameters = ", ".join(f"{type_name} a{i}" for i, type_name in enumerate(types))
    return f"void call{index}({parameters}) {{ {name}({', '.join(f'a{i}' for i in range(len(types)))}); }}\n"


def link(build_dir, path, variant):
    command = [build_dir / "tests/bin/link_bitcode", path, variant]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def assert_links(build_dir, path, variant):
    linked = link(build_dir, path, variant)
    assert linked.returncode == 0, linked.stderr
    primitives = set(re.findall(r"\b(lw_(?!has_)\w+)\(", PRIMITIVES.read_text()))
    left = {name for name in linked.stdout.split() if not name.startswith(("llvm.", "lw_sleef_"))}
    assert left <= primitives, sorted(left - primitives)


@pytest.mark.parametrize(("standard", "variant"), [("CL1.2", "sse2"), ("CL3.0", "avx512")])
def test_every_declared_overload_links(queue, build_dir, tmp_path, standard, variant):
    overloads = declared_overloads(build_dir, queue.device, standard)
    assert len(overloads) > 10_000
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    source += "".join(caller(index, *overload) for index, overload in enumerate(overloads))
    compiled = clang(build_dir, queue.device, standard, source, "-c", "-emit-llvm", "-O0", "-o", tmp_path / "calls.bc")
    assert compiled.returncode == 0, compiled.stderr[:2000]
    assert_links(build_dir, tmp_path / "calls.bc", variant)


def test_the_spellings_in_older_binaries_from_spir_v_link(build_dir, tmp_path):
    (tmp_path / "calls.ll").write_text("""
        declare spir_func <4 x float> @_Z7shuffleDv4_fDv4_i(<4 x float>, <4 x i32>)
        declare spir_func float @_Z3nani(i32)
        declare spir_func i16 @_Z8upsamplecc(i8, i8)
        declare spir_func i32 @_Z20work_group_broadcastij(i32, i32)
        declare spir_func <2 x double> @_Z6sincosDv2_dPU3AS3S_(<2 x double>, ptr addrspace(3))
        declare spir_func i64 @_Z8atom_addPU3AS4Vll(ptr addrspace(4), i64)
        declare spir_func void @_Z17wait_group_eventsiPU3AS49ocl_event(i32, ptr addrspace(4))
        declare spir_func ptr addrspace(1) @__to_global(ptr addrspace(4))
    """)
    assert_links(build_dir, tmp_path / "calls.ll", "avx2")


@pytest.mark.parametrize(
    "declaration",
    [
        "double @_Z3sinf(float)",
        "float @_Z3sinDv4_f(<4 x float>)",
        "<4 x float> @_Z3sinDv4_f(ptr)",
        "<4 x float> @_Z6vload4f(float)",
        "<4 x float> @_Z7shuffleDv4_fDv2_j(<4 x float>, <2 x i32>)",
    ],
)
def test_a_declaration_that_contradicts_its_name_is_refused(build_dir, tmp_path, declaration):
    (tmp_path / "calls.ll").write_text(f"declare spir_func {declaration}")
    linked = link(build_dir, tmp_path / "calls.ll", "avx2")
    assert linked.returncode == 1
    assert "does not match the built-in function" in linked.stderr
