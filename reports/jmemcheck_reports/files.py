"""Writes files safely, and brings the traces and reproducers of other folders along into a merge."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from .results import Failure, Results

_SHELL_WORD = re.compile(r"""(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+""")


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".jmemcheck-{os.getpid()}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def carry_files(inputs: Sequence[tuple[Path, Results]], out: Path) -> dict[str, bytes]:
    """Returns the files to write under `out`, by relative path, and points the results of each folder at them."""
    files: dict[str, bytes] = {}
    for folder, results in inputs:
        for requirement in (requirement for target in results["targets"] for requirement in target["requirements"]):
            if failures := requirement.get("failures"):
                for failure in failures:
                    _carry_failure(failure, folder, out, files)
                requirement["counterexample"] = failures[0]["counterexample"] or None
            elif path := requirement["counterexample"]:
                content = _content(folder, path, "")
                requirement["counterexample"] = _place(path, content, files) if content else None
    return files


def _carry_failure(failure: Failure, folder: Path, out: Path, files: dict[str, bytes]) -> None:
    if old := failure["counterexample"]:
        failure["counterexample"] = _place(old, _content(folder, old, failure["trace"]), files)
        failure["replay"] = _with_path(failure["replay"], old, out / failure["counterexample"])
    if (reproducer := failure.get("reproducer")) and (old := reproducer["path"]):
        reproducer["path"] = _place(old, _content(folder, old, reproducer["source"]), files)


def _content(folder: Path, path: str, embedded: str) -> bytes:
    """The file's bytes; or its text in the results, since pipelines often keep results.json alone."""
    source = (folder / path).resolve()
    if source.is_relative_to(folder.resolve()) and source.is_file():
        return source.read_bytes()
    return embedded.encode(errors="replace")


def _place(path: str, content: bytes, files: dict[str, bytes]) -> str:
    """Finds a place under failures/. The file keeps its name, because Java ties that to the class in it."""
    inner = PurePosixPath(path.removeprefix("failures/").lstrip("/"))
    place, copy = f"failures/{inner}", 1
    while files.setdefault(place, content) != content:
        copy += 1
        place = f"failures/{copy}/{inner}"
    return place


def _with_path(command: str, old: str, new: Path) -> str:
    def replace(word: re.Match[str]) -> str:
        return shlex.quote(str(new)) if f"/{''.join(shlex.split(word[0]))}".endswith(f"/{old}") else word[0]

    return _SHELL_WORD.sub(replace, command)
