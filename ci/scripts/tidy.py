"""Runs clang-tidy on every given file, on all cores.

Run from the root of the repository: tidy.py BUILD_FOLDER FILE...

Most of clang-tidy's time goes on library headers, so sources with the same macros are checked in batches, each
included into one unit. Sources can clash there, as when two have a private helper of one name. Those that may
have clashed are checked again in smaller batches, in the end alone.
"""

import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

_LARGEST_BATCH = 32
# An error, with the notes and source lines that follow it.
_ERROR = r"^(?:(.+?):\d+:\d+: )?error: "
_FINDING = re.compile(rf"{_ERROR}.*\n?(?:(?!{_ERROR}).+\n?)*", re.MULTILINE)
_MAY_BE_CLASH = re.compile(r"\[(clang-diagnostic-|readability-(redundant|inconsistent)-declaration)")


@dataclass(frozen=True)
class Batch:
    sources: tuple[Path, ...]
    flags: tuple[str, ...] | None  # None for a file that nothing builds: clang-tidy then borrows a neighbour's.


def compilations(build: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each source that the build compiles, with its command. A unity file stands for the sources in it."""
    for entry in json.loads((build / "compile_commands.json").read_bytes()):
        source = Path(entry["directory"], entry["file"])
        members = re.findall(r'#include "(.+)"', source.read_text()) if source.parent.name == "Unity" else [source]
        for member in members:
            yield Path(member).resolve(), shlex.split(entry["command"])


def _split_flags(command: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """The flags that change what a source means, which a batch must share, and the include paths, which it pools."""
    words = iter(command)
    joined = [word + next(words) if word in ("-isystem", "-include") else word for word in words]
    meaning = {word for word in joined if word.startswith(("-D", "-U", "-std=", "-m", "-include"))}
    return tuple(sorted(meaning)), [word for word in joined if word.startswith(("-I", "-isystem"))]


def plan(build: Path, files: list[Path]) -> list[Batch]:
    sources: dict[tuple[str, ...], set[Path]] = defaultdict(set)
    include_paths: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for source, command in compilations(build):
        if source in files and source.suffix == ".cpp":
            meaning, paths = _split_flags(command)
            sources[meaning].add(source)
            include_paths[meaning] += paths
    batches = []
    for meaning, members in sources.items():
        flags = (*meaning, *dict.fromkeys(include_paths[meaning]))
        # Tests share the frameworks' headers, and neighbours share ours.
        ordered = sorted(members, key=lambda source: ("tests" in source.parts, source))
        size = math.ceil(len(ordered) / math.ceil(len(ordered) / _LARGEST_BATCH))
        batches += [Batch(tuple(ordered[start : start + size]), flags) for start in range(0, len(ordered), size)]
    # A header is checked along with the files that include it.
    included = {name for file in files for name in re.findall(r'#\s*include\s*["<](.+?)[">]', file.read_text())}
    batched = {source for batch in batches for source in batch.sources}
    for file in files:
        if file not in batched and not any(str(file).endswith(f"/{name}") for name in included):
            batches.append(Batch((file,), None))
    return sorted(batches, key=lambda batch: len(batch.sources), reverse=True)


def _run(build: Path, batch: Batch) -> subprocess.CompletedProcess[str]:
    # The extra flags switch off the compiler's own warnings, which are the business of the build.
    command = ["clang-tidy-19", "--quiet", "--config-file=.clang-tidy", "--extra-arg=-w", "--extra-arg=-ferror-limit=0"]
    command.append(f"--header-filter=^{re.escape(str(Path.cwd()))}/")
    command.append(f"--exclude-header-filter=^{re.escape(str(build))}/")
    command += ["-p", str(build)] if batch.flags is None else []
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)\n' for source in batch.sources)
        unit.flush()
        command.append(unit.name if len(batch.sources) > 1 else str(batch.sources[0]))
        command += [] if batch.flags is None else ["--", *batch.flags]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def check(build: Path, batch: Batch) -> tuple[list[str], list[Batch]]:
    """Returns the findings that are certain, and the smaller batches that must settle the rest."""
    result = _run(build, batch)
    if result.returncode == 0:
        return [], []
    sources = batch.sources
    findings = [(Path(match[1] or "").resolve(), match[0]) for match in _FINDING.finditer(result.stdout)]
    crashed = result.returncode != 1 or not findings
    if len(sources) == 1:
        crash = [f"{sources[0]}: clang-tidy ended with {result.returncode}\n{result.stderr}"] if crashed else []
        return [text for _, text in findings] + crash, []
    clashing = {place for place, text in findings if _MAY_BE_CLASH.search(text)}
    if crashed or not clashing < set(sources):
        half = len(sources) // 2
        return [], [replace(batch, sources=sources[:half]), replace(batch, sources=sources[half:])]
    retries = [replace(batch, sources=tuple(sorted(clashing)))] if clashing else []
    return [text for place, text in findings if place not in clashing], retries


def main(build_name: str, *names: str) -> int:
    build = Path(build_name).resolve()
    findings, units = set(), 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        pending = {pool.submit(check, build, batch) for batch in plan(build, [Path(n).resolve() for n in names])}
        while pending:
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            for found, retries in (future.result() for future in done):
                units += 1
                pending |= {pool.submit(check, build, batch) for batch in retries}
                for finding in (finding for finding in found if finding not in findings):
                    findings.add(finding)
                    print(finding, flush=True)
    print(f"clang-tidy checked {len(names)} files as {units} units")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
