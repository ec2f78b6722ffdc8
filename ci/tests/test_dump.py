"""`jmemcheck dump`, on the dumps of Java programs that run out of memory."""

import functools
import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

LIMITS = ["-Xmx32m", "-XX:MaxMetaspaceSize=16m", "-XX:MaxDirectMemorySize=16m", "-XX:+UseSerialGC"]


def dump(*arguments):
    command = [os.environ["JMEMCHECK"], "dump", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def analyse(file):
    result = dump("--json", file)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def exhaust(tmp_path_factory):
    """Gives the dump of one way to run out of memory. What the JVM printed lies beside it, as .txt."""
    folder = tmp_path_factory.mktemp("dumps")
    subprocess.run(["javac", "-d", folder, Path(__file__).parent / "java/Exhaust.java"], check=True)

    @functools.cache
    def run(way, *flags):
        file = folder / f"{way}-{run.cache_info().currsize}.hprof"
        options = [*LIMITS, *flags, "-XX:+HeapDumpOnOutOfMemoryError", f"-XX:HeapDumpPath={file}"]
        with file.with_suffix(".txt").open("w") as log:
            subprocess.run(["java", *options, "-cp", folder, "Exhaust", way, file], stdout=log, stderr=log, check=False)
        return file

    yield run
    for file in folder.glob("*.hprof"):
        file.unlink()


def test_static_map_is_named_with_its_share(exhaust):
    result = dump(exhaust("map"))
    share = re.search(r"static field Exhaust\.SESSIONS \(java\.util\.HashMap\) retains ([\d.]+)%", result.stdout)
    assert float(share[1]) > 90
    assert "also held by local variable of " in result.stdout
    diagnosis = analyse(exhaust("map"))["diagnoses"][0]
    assert diagnosis["kind"] == "one_holder"
    assert [step["via"] for step in diagnosis["path"][-2:]] == ["static field Exhaust.SESSIONS", "field table"]


@pytest.mark.parametrize(
    ("way", "kind", "clue"),
    [
        ("list", "one_holder", "static field Exhaust.head"),
        ("shared", "shared_holders", "static field Exhaust.SESSIONS (java.util.HashMap)"),
        ("shared", "shared_holders", "static field Exhaust.KEPT (java.util.ArrayList)"),
        ("spread", "spread_out", "long[]"),
        ("loaders", "many_classes", "static field Exhaust.KEPT"),
        ("direct", "direct_buffers", "16.0 MiB, is retained by static field Exhaust.KEPT"),
    ],
)
def test_each_way_to_run_out_has_its_diagnosis(exhaust, way, kind, clue):
    diagnosis = analyse(exhaust(way))["diagnoses"][0]
    assert diagnosis["kind"] == kind
    assert clue in json.dumps(diagnosis)


@pytest.mark.parametrize("flag", ["-XX:+UseCompressedOops", "-XX:-UseCompressedOops", "-XX:ObjectAlignmentInBytes=16"])
def test_sizes_are_those_that_the_jvm_counts(exhaust, flag):
    file = exhaust("map", flag, "-Xlog:classhisto*=trace")
    rows = {row["class"]: row for row in analyse(file)["histogram"]}
    for name in ["java.util.HashMap$Node", "java.lang.String", "java.lang.Integer"]:
        counted = re.findall(rf"(\d+) +(\d+) +{re.escape(name)} ", file.with_suffix(".txt").read_text())
        objects, size = map(int, counted[-1])
        assert rows[name]["bytes"] / rows[name]["objects"] == size / objects
        assert rows[name]["objects"] == pytest.approx(objects, rel=0.01)


def test_gzip_gives_the_same_analysis(exhaust, tmp_path):
    packed = tmp_path / "packed.hprof.gz"
    packed.write_bytes(gzip.compress(exhaust("direct").read_bytes(), 1))
    assert analyse(packed) | {"file": ""} == analyse(exhaust("direct")) | {"file": ""}


def test_page_has_the_treemap_and_keeps_names_as_text(exhaust, tmp_path):
    file = tmp_path / "renamed.hprof"
    file.write_bytes(exhaust("map").read_bytes().replace(b"SESSIONS", b'"><b>\x1b\xff!'))
    result = dump(file, "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    assert r'Exhaust."><b>\u001b\xff!' in result.stdout
    assert json.loads((tmp_path / "out/heap-dump.json").read_text()) == analyse(file)
    page = (tmp_path / "out/heap-dump.html").read_text()
    assert "<b>" not in page
    width, height = re.search(r'href="#holder-1" style="[^"]*width: ([\d.]+)%; height: ([\d.]+)%', page).groups()
    assert float(width) * float(height) / 100 > 90
    file.unlink()


def test_truncated_dump_is_named_with_the_byte_offset(exhaust, tmp_path):
    cut = tmp_path / "cut.hprof"
    cut.write_bytes(exhaust("direct").read_bytes()[:1_000_001])
    result = dump(cut)
    assert (result.returncode, result.stdout) == (2, "")
    assert "cut.hprof: at byte 1000001: the dump is truncated" in result.stderr


@pytest.mark.parametrize(
    ("file", "message"), [(__file__, "not an HPROF file"), ("absent.hprof", "No such file"), (".", "Is a directory")]
)
def test_what_is_no_dump_is_explained(file, message):
    result = dump(file)
    assert result.returncode == 2
    assert message in result.stderr


@pytest.fixture(scope="module")
def native_leak(tmp_path_factory):
    """Runs sut/runtime/examples/leak.cpp, which writes one dump on request and one when its heap is full."""
    folder = tmp_path_factory.mktemp("native")
    program = Path(os.environ["JMEMCHECK"]).parent.parent / "tests/jmem_leak_example"
    flags = ["-Xmx4m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=exhausted.hprof"]

    def run():
        return subprocess.run(
            [program, "requested.hprof", *flags], cwd=folder, capture_output=True, text=True, check=False
        )

    assert run().returncode == 0
    return folder, run


def test_native_dumps_name_the_static_field(native_leak):
    folder, _ = native_leak
    requested, exhausted = analyse(folder / "requested.hprof"), analyse(folder / "exhausted.hprof")
    assert {row["class"]: row["objects"] for row in requested["histogram"]}["p.Session"] == 1000
    assert exhausted["missing_objects"] == 0
    assert 3.9 * 2**20 < exhausted["live"]["bytes"] < 4.1 * 2**20
    assert "static field p.Session.NEWEST" in exhausted["diagnoses"][0]["summary"]


def test_native_runtime_overwrites_no_file(native_leak):
    folder, run = native_leak
    before = (folder / "exhausted.hprof").read_bytes()
    assert "cannot write the heap dump exhausted.hprof: File exists" in run().stderr
    assert (folder / "exhausted.hprof").read_bytes() == before


def test_jhat_opens_a_native_dump(native_leak):
    homes = [Path(home) for home in os.environ.get("JMEMCHECK_TEST_JDKS", "").split(":") if home]
    readers = [home / "bin/jhat" for home in homes if (home / "bin/jhat").exists()]
    if not readers:
        pytest.skip("JMEMCHECK_TEST_JDKS lists no JDK 7 or 8")
    command = [readers[-1], "-parseonly", "true", native_leak[0] / "exhausted.hprof"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Snapshot resolved" in result.stdout
    assert "Failed to resolve" not in result.stdout
