"""Times the native runtime beside HotSpot and the Boehm collector. docs/benchmarks.md gives the method.

Each workload runs in a new process on each implementation, one at a time. Prints a Markdown table. The exit status is
2 if a process fails or two checksums differ, and does not depend on any time.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "reports"))

from jmemcheck_reports.benchmarks import find_ratios, mean_ratio  # noqa: E402
from jmemcheck_reports.results import Benchmarks, Measurement, Results  # noqa: E402

SUBJECT = "jmem"
HEAP_WORKLOADS = ["churn", "churn2", "trees", "arrays", "cache", "fullgc"]
WORKLOADS = [*HEAP_WORKLOADS, "intern", "direct"]
SHAPES = ["wide", "rows", "queue", "buffers", "list"]
COLLECTORS = ["Serial", "Parallel", "G1"]
MIB = 1024 * 1024


class YardstickError(Exception):
    pass


@dataclass(frozen=True)
class Outcome:
    checksum: int
    milliseconds: float
    peak_resident_bytes: int
    longest_pause_milliseconds: float


def run(command: list[str], settings: dict[str, str] | None = None) -> tuple[str, int]:
    """What the process printed, and its peak resident memory in bytes."""
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(
            command, env=os.environ | (settings or {}), stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            raise YardstickError(f"{shlex.join(command)} ended with {process.returncode}:\n{errors.read()[-2000:]}")
    return output, usage.ru_maxrss * 1024


def run_port(options: argparse.Namespace, family: str, workload: str) -> Outcome:
    """`family` is a regular expression."""
    settings = {"SCALE": options.scale, "HEAP_MIB": options.heap_mib, "WARM_UP": options.warm_up}
    flags = [f"filter=^{family}/{workload}$", f"repetitions={options.rounds}", "min_time=0", "format=json"]
    output, resident_bytes = run(
        [options.bench, *(f"--benchmark_{flag}" for flag in flags)],
        {f"YARDSTICK_{name}": str(value) for name, value in settings.items()},
    )
    rounds = [each for each in json.loads(output)["benchmarks"] if each["run_type"] == "iteration"]
    for each in rounds:
        if each.get("error_occurred") or each["label"] != rounds[0]["label"]:
            raise YardstickError(f"{each['run_name']}: {each.get('error_message', 'the checksum varies by round')}")
    milliseconds = statistics.median(each["real_time"] for each in rounds)
    return Outcome(int(rounds[0]["label"]), milliseconds, resident_bytes, rounds[-1]["longest_pause_ms"])


def run_hotspot(options: argparse.Namespace, classes: str, launcher: str, collector: str, workload: str) -> Outcome:
    flags = [f"-Xms{options.heap_mib}m", f"-Xmx{options.heap_mib}m", "-XX:MaxDirectMemorySize=64m", "-Xlog:gc"]
    flags += [f"-XX:+Use{collector}GC", "-XX:+UseTransparentHugePages", "-cp", classes]
    arguments = [workload, str(options.scale), str(options.warm_up), str(options.rounds)]
    output, resident_bytes = run([launcher, *flags, "Yardstick", *arguments])
    result = re.search(rf"^{workload} (\S+) (-?\d+)$", output, re.MULTILINE)
    if result is None:
        raise YardstickError(f"{launcher} printed no result for {workload}")
    pauses = re.findall(r" Pause .* (\d+)[.,](\d+)ms$", output, re.MULTILINE)
    longest_pause = max((float(".".join(pause)) for pause in pauses), default=0.0)
    return Outcome(int(result[2]), float(result[1]), resident_bytes, longest_pause)


def name_launchers(launchers: list[str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for launcher in launchers:
        release = re.match(r"\S+ (\d+)", run([launcher, "--version"])[0])
        if release is None:
            raise YardstickError(f"{launcher} --version does not give a release")
        name = f"HotSpot {release[1]}"
        named[f"{name} ({launcher})" if name in named else name] = launcher
    return named


def measure(options: argparse.Namespace, classes: str) -> Iterator[Measurement]:
    runners: dict[str, Callable[[str], Outcome]] = {SUBJECT: partial(run_port, options, "(yardstick|shapes)")}
    for name, launcher in name_launchers(options.java or ["java"]).items():
        for collector in COLLECTORS:
            runners[f"{name} {collector}"] = partial(run_hotspot, options, classes, launcher, collector)
    boehm = {"Boehm": partial(run_port, options, "boehm")}

    for workload in dict.fromkeys(options.workloads):
        expected = None
        for name, runner in (runners | boehm if workload in HEAP_WORKLOADS + SHAPES else runners).items():
            outcome = runner(workload)
            print(f"{workload:8}{name:24}{outcome.milliseconds:10.1f} ms", file=sys.stderr)
            if expected is not None and outcome.checksum != expected:
                raise YardstickError(
                    f"{workload}: the checksum is {outcome.checksum} on {name}, {expected} on {SUBJECT}"
                )
            expected = outcome.checksum
            yield Measurement(
                workload=workload,
                implementation=name,
                seconds=outcome.milliseconds / 1000,
                peak_resident_bytes=outcome.peak_resident_bytes,
                longest_pause_seconds=outcome.longest_pause_milliseconds / 1000,
            )


def table(benchmarks: Benchmarks) -> Iterator[str]:
    yield f"| Workload | {SUBJECT}, ms | Best peer, ms | Ratio | Peak MiB (Serial's) | Longest pause, ms (the peer's) |"
    yield "|---|---|---|---|---|---|"
    ratios = find_ratios(benchmarks)
    for ratio in ratios:
        own, peer = ratio.subject, ratio.best_peer
        serial_bytes = min(
            each["peak_resident_bytes"]
            for each in benchmarks["measurements"]
            if each["workload"] == own["workload"] and each["implementation"].endswith("Serial")
        )
        yield (
            f"| {own['workload']} | {own['seconds'] * 1000:.0f} "
            f"| {peer['seconds'] * 1000:.0f}, {peer['implementation']} | {ratio.value:.2f} "
            f"| {own['peak_resident_bytes'] / MIB:.0f} ({serial_bytes / MIB:.0f}) "
            f"| {own['longest_pause_seconds'] * 1000:.1f} ({peer['longest_pause_seconds'] * 1000:.1f}) |"
        )
    yield f"| geometric mean | | | {mean_ratio(ratios):.2f} | | |"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"


def as_results(benchmarks: Benchmarks, started: datetime) -> Results:
    version = re.findall(r"jmemcheck VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
    return Results(
        schema=1,
        tool_version=version,
        mode="stress",
        command=shlex.split(benchmarks["command"]),
        started=started.strftime("%Y-%m-%dT%H:%M:%SZ"),
        interrupted=False,
        shard=None,
        seed=0,
        catalogue=[],
        targets=[],
        benchmarks=benchmarks,
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--java", action="append", metavar="LAUNCHER", help="HotSpot 11 or later; may be repeated (default: java)")
    names = WORKLOADS + SHAPES
    add("--workloads", nargs="+", choices=names, default=WORKLOADS, metavar="NAME", help=", ".join(names))
    add("--rounds", type=int, default=3, help="measured rounds, of which the median counts (default: 3)")
    add("--warm-up", type=int, default=1, help="rounds before those (default: 1)")
    add("--scale", type=float, default=1.0, help="multiplies the work, from 0.001 to 20 (default: 1)")
    add("--heap-mib", type=int, default=256, help="the heap of every implementation (default: 256)")
    add("--bench", default=str(ROOT / "build/bin/jmem_bench"), help="the program (default: build/bin/jmem_bench)")
    add("--json", type=Path, metavar="FILE", help="also writes results that jmemcheck report takes")
    options = parser.parse_args()
    if options.rounds < 1 or options.warm_up < 0:
        parser.error("--rounds must be at least 1, and --warm-up at least 0")
    return options


def main() -> int:
    options = parse_arguments()
    started = datetime.now(UTC)
    try:
        with tempfile.TemporaryDirectory() as classes:
            sources = sorted((ROOT / "stress/benchmarks/yardstick").glob("*.java"))
            run(["javac", "--release", "11", "-d", classes, *map(str, sources)])
            measurements = list(measure(options, classes))
        command = shlex.join(["python3", *sys.argv])
        benchmarks = Benchmarks(subject=SUBJECT, command=command, hardware=hardware(), measurements=measurements)
        print(*table(benchmarks), sep="\n")
        if options.json:
            options.json.parent.mkdir(parents=True, exist_ok=True)
            options.json.write_text(json.dumps(as_results(benchmarks, started), indent=2) + "\n")
    except (YardstickError, OSError) as error:
        print(f"yardstick: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
