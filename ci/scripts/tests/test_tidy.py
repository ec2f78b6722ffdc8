import json

import pytest

FAULT = "int* fault() { return 0; }\n"
PRIVATE_HELPER = "namespace { int helper() { return 1; } }\n"


def tidy(tree, files, built=None):
    """`built` gives the flags of each compiled file; by default, every source has none."""
    built = built or {name: "" for name in files if name.endswith(".cpp")}
    database = [
        {"directory": str(tree.root), "file": name, "command": f"c++ -std=c++20 {flags} -c {name}"}
        for name, flags in built.items()
    ]
    settings = "Checks: '-*,modernize-use-nullptr,bugprone-suspicious-include'\nWarningsAsErrors: '*'\n"
    tree.write(files | {"build/compile_commands.json": json.dumps(database), ".clang-tidy": settings})
    return tree.run_python("tidy.py", "build", *(name for name in files if not name.startswith("build/")))


def test_clean_sources_are_one_unit(tree):
    files = {"a.cpp": '#include "a.hpp"\n', "a.hpp": "int a();\n", "b.cpp": "int b();\n"}
    assert tidy(tree, files) == (0, "clang-tidy checked 3 files as 1 units\n")


def test_sources_that_clash_only_in_a_batch_pass(tree):
    assert tidy(tree, dict.fromkeys(["a.cpp", "b.cpp", "c.cpp"], PRIVATE_HELPER))[0] == 0


@pytest.mark.parametrize("faulty", ["a.cpp", "b.cpp", "c.cpp"])
def test_a_clash_hides_no_finding(tree, faulty):
    files = dict.fromkeys(["a.cpp", "b.cpp", "c.cpp"], PRIVATE_HELPER) | {faulty: PRIVATE_HELPER + FAULT}
    status, output = tidy(tree, files)
    assert status == 1
    assert f"{faulty}:2:23: error: use nullptr" in output
    assert "redefinition" not in output


@pytest.mark.parametrize(
    ("files", "built"),
    [
        pytest.param({"a.cpp": '#include "x.hpp"\n', "b.cpp": "", "x.hpp": FAULT}, None, id="header"),
        pytest.param({"a.cpp": "", "x.hpp": FAULT}, None, id="header that nothing includes"),
        pytest.param({"a.cpp": "", "x.cpp": FAULT}, {"a.cpp": ""}, id="source that nothing builds"),
        pytest.param({"a.cpp": "", "x.cpp": f"#ifdef X\n{FAULT}#endif\n"}, {"a.cpp": "", "x.cpp": "-DX"}, id="macro"),
    ],
)
def test_finds_a_fault_in(tree, files, built):
    status, output = tidy(tree, files, built)
    assert status == 1
    assert "error: use nullptr" in output


def test_a_unity_file_stands_for_its_sources(tree):
    unity = "build/Unity/unity_0_cxx.cxx"
    files = {"x.cpp": f"#ifdef X\n{FAULT}#endif\n", unity: f'#include "{tree.root}/x.cpp"\n'}
    status, output = tidy(tree, files, {unity: "-DX"})
    assert status == 1
    assert "x.cpp:2:23: error: use nullptr" in output


def test_findings_in_a_header_and_a_source_are_each_reported_once(tree):
    files = {"a.cpp": '#include "x.hpp"\nint* a = 0;\n', "b.cpp": "", "c.cpp": "", "x.hpp": FAULT}
    status, output = tidy(tree, files)
    assert (status, output.count("x.hpp:1:23: error"), output.count("a.cpp:2:10: error")) == (1, 1, 1)
    assert output.endswith("as 1 units\n")
