import pytest

HEADERS = [
    "model/contract/operation.hpp",
    "model/oracle/heap.hpp",
    "sut/runtime/jmem/heap/tlab.hpp",
    "sut/targets/target.hpp",
    "sut/targets/include/jmemcheck/plugin.h",
    "properties/runner.hpp",
    "stress/soak.hpp",
    "ci/cli/options.hpp",
]


def check(tree, source, line):
    tree.write(dict.fromkeys(HEADERS, "") | {source: f"#pragma once\n{line}\n"})
    return tree.run_python("layers.py", source)


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("model/oracle/a.cpp", '#include "model/contract/operation.hpp"'),
        ("model/oracle/a.cpp", "#include <vector>"),
        ("model/oracle/a.cpp", '// #include "stress/soak.hpp"'),
        ("sut/runtime/jmem/a.cpp", '#include "jmem/heap/tlab.hpp"'),
        ("sut/targets/a.cpp", '#include "model/contract/operation.hpp"'),
        ("sut/targets/a.cpp", '#include "jmem/heap/tlab.hpp"'),
        ("properties/a.cpp", '#include "model/oracle/heap.hpp"'),
        ("stress/a.cpp", '#include "properties/runner.hpp"'),
        ("ci/cli/a.cpp", '#include "stress/soak.hpp"'),
    ],
)
def test_allows(tree, source, line):
    assert check(tree, source, line) == (0, "1 files keep to their layers\n")


@pytest.mark.parametrize(
    ("source", "line", "layer"),
    [
        ("model/oracle/a.cpp", '#include "jmem/heap/tlab.hpp"', "sut/runtime"),
        ("model/oracle/a.cpp", "  #  include <jmem/heap/tlab.hpp>", "sut/runtime"),
        ("model/oracle/a.cpp", "#include <jmemcheck/plugin.h>", "sut/targets"),
        ("model/tests/a.cpp", '#include "sut/targets/target.hpp"', "sut/targets"),
        ("model/contract/a.hpp", '#include "model/oracle/heap.hpp"', "model"),
        ("sut/runtime/jmem/a.cpp", '#include "model/contract/operation.hpp"', "model/contract"),
        ("sut/targets/a.cpp", '#include "model/oracle/heap.hpp"', "model"),
        ("sut/targets/a.cpp", '#include "../../model/oracle/heap.hpp"', "model"),
        ("sut/targets/a.cpp", '#include "model/contract/../oracle/heap.hpp"', "model"),
        ("properties/a.cpp", '#include "stress/soak.hpp"', "stress"),
        ("stress/a.cpp", '#include "ci/cli/options.hpp"', "ci"),
    ],
)
def test_refuses(tree, source, line, layer):
    status, output = check(tree, source, line)
    assert status == 1
    assert output.startswith(f"{source}:2: ")
    assert output.endswith(f"which is in {layer}/\n")


def test_refuses_a_file_outside_the_layers(tree):
    status, output = check(tree, "sut/a.cpp", "")
    assert status == 1
    assert "sut/a.cpp: is in no layer" in output
