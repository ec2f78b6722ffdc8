"""Builds the example plug-ins with changes, and checks them."""

import os
import subprocess
from pathlib import Path

from command import by_id, run

SOURCES = Path(__file__).parents[2] / "sut/targets/plugin"
MODULES = Path(os.environ["JMEMCHECK"]).parents[1] / "lib/jmemcheck"


def build(folder, changes, example="semispace.c"):
    """The example with each key of `changes` replaced by its value, built with nothing of the suite but the header."""
    source = (SOURCES / "example" / example).read_text()
    for old, new in changes.items():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    (folder / "gc.c").write_text("#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>\n" + source)
    includes = [f"-I{SOURCES / 'include'}", f"-I{SOURCES / 'example'}"]
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", *includes, "gc.c", "-o", "gc.so"], cwd=folder, check=True)
    return f"plugin:{folder / 'gc.so'}"


def check(folder, target, *arguments):
    return run(folder / "out", "--target", target, "--cases", 128, *arguments)


def having(results, *verdicts):
    return {name for name, requirement in by_id(results).items() if requirement["verdict"] in verdicts}
