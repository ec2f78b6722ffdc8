"""The comparison with the peers, on a thousandth of the work. No time is judged."""

import json
import os
import re
from pathlib import Path

import pytest

JMEMCHECK = Path(os.environ["JMEMCHECK"])


def yardstick(tree, *arguments):
    small = ["--scale", "0.001", "--rounds", "1", "--warm-up", "0", "--heap-mib", "32"]
    return tree.run_python("yardstick.py", "--bench", JMEMCHECK.with_name("jmem_bench"), *small, *arguments)


def made_up_jvm(tree, script):
    tree.write({"java": f'#!/bin/sh\n[ "$1" = --version ] && echo openjdk 99.0.1 && exit\n{script}\n'})
    (tree.root / "java").chmod(0o755)
    return ["--java", tree.root / "java", "--workloads", "trees", "--json", "results.json"]


def test_every_port_has_javas_checksum_and_the_report_shows_the_same_mean(tree):
    status, output = yardstick(tree, "--json", "out/results.json")
    assert status == 0, output
    measurements = json.loads((tree.root / "out/results.json").read_text())["benchmarks"]["measurements"]
    assert len(measurements) == 8 * 4 + 6
    assert all(each["longest_pause_seconds"] > 0 for each in measurements if each["workload"] == "fullgc")

    mean = re.search(r"geometric mean \| \| \| (\S+)", output)[1]
    status, output = tree.run(JMEMCHECK, "report", "out/results.json", "--out", "report")
    assert status == 0, output
    assert f"<strong>{mean}" in (tree.root / "report/report.html").read_text()


def test_the_ports_of_the_other_shapes_have_javas_checksums(tree):
    shapes = ["wide", "rows", "queue", "buffers", "list"]
    status, output = yardstick(tree, "--workloads", *shapes, "--scale", "0.01", "--heap-mib", "128", "--json", "r.json")
    assert status == 0, output
    assert len(json.loads((tree.root / "r.json").read_text())["benchmarks"]["measurements"]) == 5 * 5


def test_the_best_peer_and_its_longest_pause_are_found(tree):
    pauses = "\n".join(f'echo "[gc] GC(0) Pause Young 1M->1M(9M) {ms}ms"' for ms in ("9.000", "12.500", "3.000"))
    script = f'{pauses}\ncase "$*" in *Parallel*) echo trees 1.0E-6 24751;; *) echo trees 900.0 24751;; esac'
    status, output = yardstick(tree, *made_up_jvm(tree, script))
    assert status == 0, output
    assert re.search(r"\| 0, HotSpot 99 Parallel \| 0\.00 \|.*\(12\.5\) \|", output), output


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo trees 1.0 7", "trees: the checksum is 7 on HotSpot 99 Serial, 24751 on jmem"),
        ("echo no room >&2; exit 1", "ended with 1:\nno room"),
        ("true", "printed no result for trees"),
    ],
)
def test_a_peer_that_did_other_work_gives_no_figures(tree, script, message):
    status, output = yardstick(tree, *made_up_jvm(tree, script))
    assert status == 2
    assert message in output
    assert "geometric mean" not in output
    assert not (tree.root / "results.json").exists()
