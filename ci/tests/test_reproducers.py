"""The Java program that comes with a failure of a JVM, as a user meets it."""

import json
import os
import shutil
import subprocess

import pytest
from command import by_id, jmemcheck

# It never collects, and exits when its heap is full.
EPSILON = "jvm:java -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC '-Dtext=*/ \\u000a é'"
GARBAGE = "jmemcheck-trace 1\nset max_heap 16m\nchurn int[] 1000 100000\n"


def replay_with(folder, programs):
    """Replays the trace with nothing on PATH but these programs, and gives the process and the reproducer."""
    (folder / "bin").mkdir()
    for name, path in programs.items():
        (folder / "bin" / name).symlink_to(path)
    (folder / "garbage.trace").write_text(GARBAGE)
    environment = {**os.environ, "PATH": str(folder / "bin")}
    process = jmemcheck("replay", "garbage.trace", "--target", EPSILON, "--out", "out", cwd=folder, env=environment)
    results = json.loads((folder / "out/results.json").read_text())
    return process, by_id(results)["HEAP-07"]["failures"][0]["reproducer"]


def test_a_crash_comes_with_a_program_that_shows_it_on_that_vm_alone(tmp_path):
    process, reproducer = replay_with(tmp_path, {name: shutil.which(name) for name in ["java", "javac"]})
    assert reproducer["reproduced"] is True
    assert f"out/{reproducer['path']}, reproduced: the VM exited with status 3" in process.stdout
    assert "reproduced: the VM exited with status 3" in (tmp_path / "out/report.html").read_text()

    file = tmp_path / "out" / reproducer["path"]
    assert file.read_text(encoding="ascii") == reproducer["source"]
    header = [line.removeprefix("//   ") for line in reproducer["source"].splitlines() if line.startswith("//   java")]
    assert subprocess.run(" && ".join(header), shell=True, cwd=file.parent, check=False).returncode == 3
    assert subprocess.run(["java", "-Xmx16m", "Repro"], cwd=file.parent, check=False).returncode == 0


@pytest.mark.parametrize(
    ("compilers", "reason"),
    [({}, "neither ecj nor javac is on PATH"), ({"ecj": shutil.which("false")}, "ecj exited with status 1")],
)
def test_without_a_working_compiler_the_program_is_still_written(tmp_path, compilers, reason):
    _, reproducer = replay_with(tmp_path, {"java": shutil.which("java"), **compilers})
    assert reproducer["reproduced"] is None
    assert reproducer["outcome"].startswith(f"not compiled: {reason}")
    assert "public class Repro" in (tmp_path / "out" / reproducer["path"]).read_text()
