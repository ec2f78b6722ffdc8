"""Checks that each folder includes only what the architecture allows.

Run from the root of the repository: layers.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_MODEL = ["model/contract", "model"]
_SUT = ["sut/runtime", "sut/targets"]

# What each layer may include besides itself. A file belongs to the innermost layer that holds it.
MAY_INCLUDE: dict[str, list[str]] = {
    "model/contract": [],
    "model": ["model/contract"],
    "sut/runtime": [],
    "sut/targets": ["model/contract", "sut/runtime"],
    "properties": [*_MODEL, *_SUT],
    "stress": [*_MODEL, *_SUT, "properties"],
    "ci": [*_MODEL, *_SUT, "properties", "stress"],
}

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def layer_of(path: Path) -> str | None:
    return next((str(folder) for folder in path.parents if str(folder) in MAY_INCLUDE), None)


@cache
def _files_named(name: str) -> list[Path]:
    return [path for layer in MAY_INCLUDE for path in Path(layer).rglob(name)]


def included_layers(source: Path, name: str) -> set[str]:
    """The layers in which an include may find its file, under any include path. None for a library's header."""
    if (source.parent / name).exists():
        candidates = [source.parent / name]
    elif layer_of(Path(os.path.relpath(name))):
        candidates = [Path(name)]
    else:
        candidates = [path for path in _files_named(Path(name).name) if path.match(name.lstrip("./"))]
    return {layer for path in candidates if (layer := layer_of(Path(os.path.relpath(path))))}


def violations(source: Path) -> Iterator[str]:
    layer = layer_of(source)
    if layer is None:
        yield f"{source}: is in no layer; the layers are {', '.join(MAY_INCLUDE)}"
        return
    for number, line in enumerate(source.read_text(encoding="utf-8-sig").splitlines(), 1):
        if include := _INCLUDE.match(line):
            others = included_layers(source, include[1])
            if others and others.isdisjoint([layer, *MAY_INCLUDE[layer]]):
                yield f"{source}:{number}: {layer}/ may not include {include[1]}, which is in {min(others)}/"


def main(names: list[str]) -> int:
    found = [violation for name in names for violation in violations(Path(os.path.relpath(name)))]
    print("\n".join(found) or f"{len(names)} files keep to their layers")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
