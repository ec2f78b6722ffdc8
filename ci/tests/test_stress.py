"""`jmemcheck stress`: a whole programme, a fault that only pressure shows, and what keeps the machine safe."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from command import by_id, jmemcheck, run


def test_the_native_runtime_passes_every_scenario_and_its_capacity_comes_back(tmp_path):
    process, results = run(tmp_path, "--cases", 200, "--jobs", 1, command="stress")
    assert process.returncode == 0, process.stdout + process.stderr
    assert "Usable heap" in (tmp_path / "report.html").read_text()
    boundaries = results["targets"][0]["boundaries"]
    rounds = [point["y"] for point in boundaries if point["scenario"] == "Heap capacity over repeated exhaustion"]
    assert len(rounds) > 1
    assert len(set(rounds)) == 1


def test_a_failure_is_shrunk_like_any_other(tmp_path):
    options = ["--target", "faulty:crash-on-exhaustion", "--only", "HEAP-06", "--cases", 2]
    process, results = run(tmp_path, *options, command="stress")
    assert process.returncode == 1
    assert by_id(results)["HEAP-06"]["verdict"] == "crash"
    assert by_id(results)["HEAP-06"]["failures"][0]["steps"] == 1


def test_a_vm_that_ignores_its_heap_limit_is_ended_and_reported(tmp_path):
    # Only the case below has a limit of 17 MiB, so the handshake sees a VM that obeys.
    launcher = tmp_path / "java"
    launcher.write_text('#!/bin/bash\nexec java "${@/-Xmx17m/-Xmx3g}"\n')
    launcher.chmod(0o755)
    trace = tmp_path / "hog.trace"
    trace.write_text("jmemcheck-trace 1\nset max_heap 17m\nfill_heap 100000 28000\n")
    process = jmemcheck("replay", trace, "--target", f"jvm:{launcher}")
    assert process.returncode == 1, process.stdout + process.stderr
    assert "FAIL HEAP-14" in process.stdout
    assert "grew by more than 1092 MiB" in process.stdout


def command_lines_that_name(folder):
    lines = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            lines.append(file.read_bytes().decode(errors="replace"))
        except OSError:
            continue
    return [line for line in lines if str(folder) in line]


def test_an_interruption_ends_every_vm_and_keeps_the_boundaries_so_far(tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    options = ["--target", "jvm", "--only", "NAT-01", "--jobs", "2", "--out", tmp_path / "out"]
    command = [os.environ["JMEMCHECK"], "stress", *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "TMPDIR": str(scratch)}) as process:
        # Only the stack's boundary search gets so far, after it has been through the smaller sizes.
        while not any("-Xss4m" in line or "-Xss8m" in line for line in command_lines_that_name(scratch)):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 2
    assert command_lines_that_name(scratch) == []
    assert list(scratch.iterdir()) == []
    results = json.loads((tmp_path / "out" / "results.json").read_text())
    assert results["interrupted"]
    assert results["targets"][0]["boundaries"]
