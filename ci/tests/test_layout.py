"""`jmemcheck layout`, compared with what a running JVM reports.

The JVM is the `java` on PATH, and those of the JDK homes that JMEMCHECK_TEST_JDKS lists, separated by colons.
"""

import json
import os
import random
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

DEFAULT_HOME = Path(shutil.which("javac")).resolve().parent.parent
HOMES = [DEFAULT_HOME, *(Path(home) for home in os.environ.get("JMEMCHECK_TEST_JDKS", "").split(":") if home)]
TYPES = ["boolean", "byte", "char", "short", "int", "float", "long", "double", "Object", "int[]"]
FLAGS = [
    (7, []),
    (7, ["-XX:-UseCompressedOops"]),
    (7, ["-XX:ObjectAlignmentInBytes=32"]),
    (8, ["-XX:-UseCompressedClassPointers", "-XX:-RestrictContended"]),
    (24, ["-XX:+UseCompactObjectHeaders", "-XX:-RestrictContended"]),
    (24, ["-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedOops"]),
]


def layout(*arguments):
    command = [os.environ["JMEMCHECK"], "layout", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def layouts(*arguments):
    result = layout("--json", *arguments)
    assert result.returncode == 0, result.stderr
    return {entry["class"]: entry for entry in json.loads(result.stdout)}


def offsets(entry):
    return {field["name"]: field["offset"] for field in entry["fields"]}


def release_of(home):
    version = subprocess.run([home / "bin/java", "-version"], capture_output=True, text=True, check=True).stderr
    return int(re.search(r'version "(?:1\.)?(\d+)', version)[1])


def compile_java(folder, source, home=DEFAULT_HOME, options=()):
    (folder / "classes").mkdir()
    (folder / "Source.java").write_text(source, encoding="utf-8")
    command = [home / "bin/javac", "-nowarn", "-encoding", "UTF-8", "-d", folder / "classes", folder / "Source.java"]
    subprocess.run([*command, *options], check=True)
    return folder / "classes"


def random_source(release, count, seed):
    """Classes that extend each other and classes of the JDK, some of them with @Contended."""
    rng = random.Random(seed)
    annotation = "@sun.misc.Contended" if release == 8 else "@jdk.internal.vm.annotation.Contended"
    roots = ["Object"] * 6 + ["RuntimeException", "Error"]
    if release >= 9:
        roots += ["Thread", "ClassLoader", "InternalError", "java.util.ArrayList", "java.util.LinkedHashMap"]
    lines = ["package shapes;", "enum Colour { RED; byte a; Object b; }"]
    if release >= 16:
        lines.append("record Point(byte a, long b, String c) {}")
    for number in range(count):
        is_padded = release >= 8 and rng.random() < 0.15
        marks = ["", "", annotation, f'{annotation}("a")', f'{annotation}("b")'] if is_padded else [""]
        fields = [f"{rng.choice(marks)} {rng.choice(TYPES)} f{i};" for i in range(rng.choice([0, 1, 2, 3, 5, 9]))]
        parent = f"C{rng.randrange(number)}" if number and rng.random() < 0.7 else rng.choice(roots)
        lines.append(f"{rng.choice(marks)} class C{number} extends {parent} {{ static long s; {' '.join(fields)} }}")
    return "\n".join(lines)


def measure(home, release, flags, classes, names):
    agent = classes.parent / "agent.jar"
    with zipfile.ZipFile(agent, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Premain-Class: Measure\n")
    opens = ["--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED"] if release >= 9 else []
    command = [home / "bin/java", "-Xmx64m", *opens, *flags, f"-javaagent:{agent}", "-cp", classes, "Measure"]
    output = subprocess.run(command, input="\n".join(names), capture_output=True, text=True, check=True).stdout
    rows = [line.split() for line in output.splitlines() if not line.startswith("[")]  # the VM logs in brackets
    return {
        name: (int(size), {field: int(offset) for field, offset in (pair.split("=") for pair in pairs)})
        for name, size, *pairs in rows
    }


@pytest.mark.parametrize("home", HOMES, ids=str)
def test_random_shapes_match_the_jvm(home, tmp_path):
    release = release_of(home)
    options = [Path(__file__).parent / "java/Measure.java"]
    if release >= 9:
        options.append("--add-exports=java.base/jdk.internal.vm.annotation=ALL-UNNAMED")
    classes = compile_java(tmp_path, random_source(release, 400, seed=release), home, options)
    jdk = ["--java-home", home] if release >= 9 else ["--jdk", release]
    for flags in (flags for since, flags in FLAGS if since <= release):
        modelled = layouts(*jdk, *(f"--vm-flag={flag}" for flag in flags), classes / "shapes")
        assert len(modelled) > 400
        measured = measure(home, release, flags, classes, modelled)
        for name, entry in modelled.items():
            assert (entry["size"], offsets(entry)) == measured[name], (name, flags)


@pytest.mark.parametrize("home", HOMES, ids=str)
def test_every_class_of_java_base_is_laid_out(home, tmp_path):
    if release_of(home) < 9:
        pytest.skip("java.base came with release 9")
    image = (home / "bin/java").resolve().parent.parent / "lib/modules"
    extract = [home / "bin/jimage", "extract", "--dir", tmp_path, "--include", "regex:/java.base/.*", image]
    subprocess.run(extract, check=True)
    modelled = layouts("--jdk", release_of(home), tmp_path)
    assert len(modelled) == sum(file.name != "module-info.class" for file in tmp_path.rglob("*.class")) > 5000
    assert modelled["java.lang.Long"]["size"] == 24
    for entry in modelled.values():
        ends = [region["offset"] + region["size"] for region in entry["regions"]]
        assert [0, *ends] == [*(region["offset"] for region in entry["regions"]), entry["size"]]
    shutil.rmtree(tmp_path)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    source = """package p;
        class Base { long id; }
        class Order extends Base { static int count; boolean größe; String[] lines; }
        class Names extends java.util.ArrayList<String> {}
        interface Priced {}"""
    return compile_java(tmp_path_factory.mktemp("order"), source)


def test_table_shows_header_fields_gaps_and_padding(classes):
    result = layout("--jdk", 11, "--vm-flag=-XX:ObjectAlignmentInBytes=64", classes / "p/Order.class")
    assert result.stdout.splitlines() == [
        "HotSpot 11: 12-byte header, 4-byte references, 64-byte alignment",
        "",
        "p.Order: 64 bytes, 39 unused",
        "  offset  size",
        "       0     8  (mark word)",
        "       8     4  (class pointer)",
        "      12     4  (gap)",
        "      16     8  long id, from p.Base",
        "      24     1  boolean größe",
        "      25     3  (gap)",
        "      28     4  java.lang.String[] lines",
        "      32    32  (padding)",
    ]


def test_json_lists_own_instance_fields(classes):
    found = layouts("--jdk", 17, classes / "p/Order.class", classes / "p/Priced.class")
    assert found["p.Order"]["fields"] == [{"name": "größe", "offset": 12}, {"name": "lines", "offset": 24}]
    assert found["p.Priced"]["interface"]


def test_superclass_comes_from_the_class_path(classes, tmp_path):
    alone = shutil.copy(classes / "p/Order.class", tmp_path)
    result = layout(alone)
    assert (result.returncode, result.stdout) == (2, "")
    assert "cannot find superclass p/Base" in result.stderr
    assert list(layouts("--class-path", classes, alone)) == ["p.Order"]


def test_jdk_classes_of_another_release_are_not_used(classes):
    other = 21 if release_of(DEFAULT_HOME) != 21 else 17
    result = layout("--json", "--jdk", other, classes)
    assert result.returncode == 2
    assert f"java/util/ArrayList; give the home of a JDK {other}" in result.stderr
    assert [entry["class"] for entry in json.loads(result.stdout)] == ["p.Base", "p.Order", "p.Priced"]


def test_cycle_of_superclasses_is_refused(classes, tmp_path):
    cyclic = (classes / "p/Order.class").read_bytes().replace(b"\0\6p/Base", b"\0\7p/Order")
    (tmp_path / "Order.class").write_bytes(cyclic)
    assert "form a cycle" in layout(tmp_path).stderr


def test_damaged_file_is_named_with_the_byte_offset(classes, tmp_path):
    whole = (classes / "p/Base.class").read_bytes()
    (tmp_path / "Cut.class").write_bytes(whole[:9])
    result = layout(tmp_path)
    assert result.returncode == 2
    assert "Cut.class: at byte 8: the class file is truncated" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--jdk", 6], "releases 7 to 25"),
        (["--jdk", 17, "--vm-flag=-XX:+UseCompactObjectHeaders"], "needs JDK 24"),
        (["--java-home", "."], "not the home of a JDK"),
        (["absent.class"], "absent.class: no such file"),
    ],
)
def test_bad_arguments_are_explained(classes, arguments, message):
    result = layout(*arguments, classes / "p/Base.class")
    assert result.returncode == 2
    assert message in result.stderr
