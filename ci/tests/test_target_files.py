"""`--target FILE.toml`."""

import json
import shutil
import tomllib
from collections import Counter

import pytest
from command import by_id, jmemcheck, run
from test_run import FAULTY, TRACE, script

NATIVE = 'target = "native"\n'
JAVA = 'launcher = ["java"]\n'


def write(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())
    return file


def described(folder, file, *arguments):
    process, results = run(folder / "out", "--target", file, "--cases", 4, *arguments)
    assert process.returncode == 0, process.stderr
    return results["targets"][0]["name"], results["targets"][0]["profile"]


@pytest.mark.parametrize(("mark", "line_end", "name"), [("", "\n", "a.toml"), ("\ufeff", "\r\n", "A.TOML")])
def test_a_file_gives_the_name_and_the_profile_however_it_was_saved(tmp_path, mark, line_end, name):
    lines = ['name = "Añil VM"', "", "# a comment", 'target = "Native:No-TLAB"', 'profile = "JVMS"']
    assert described(tmp_path, write(tmp_path / name, mark + line_end.join(lines))) == ("Añil VM", "jvms")


def test_a_file_inherits_from_its_target_and_yields_to_the_command_line(tmp_path):
    write(tmp_path / "common/base.toml", NATIVE + 'name = "base"\nprofile = "jvms"')
    file = write(tmp_path / "vms/acme.toml", 'target = "../common/base.toml"')
    assert described(tmp_path, file) == ("acme", "jvms")
    assert described(tmp_path, file, "--profile", "production") == ("acme", "production")


@pytest.mark.parametrize(
    "line", ['launcher = ["./launcher", "-Dconf=my.conf"]', 'target = "jvm:./launcher -Dconf=my.conf"']
)
def test_a_launcher_gets_its_flags_and_environment_with_paths_from_the_file(tmp_path, line):
    folder = tmp_path / "my vm"
    write(folder / "my.conf", "")
    script(folder, 'echo "[$*] [$CONF] [$EMPTY] [${JMEMCHECK-unset}]"')
    tables = '[flags]\nmax_heap = "--heap={}"\ninitial_heap = false\n'
    tables += '[environment]\nCONF = "my.conf"\nEMPTY = ""\nJMEMCHECK = false\n'
    write(folder / "vm.toml", f"{line}\n{tables}")
    printed = jmemcheck("run", "--target", "my vm/vm.toml", cwd=tmp_path).stderr
    assert f"[-Dconf={folder}/my.conf --heap=" in printed
    assert f"[{folder}/my.conf] [] [unset]" in printed
    assert "-Xm" not in printed


def test_in_a_chain_each_variable_has_its_paths_from_its_own_file(tmp_path):
    for path in ("base/my.conf", "base/base.conf", "top/my.conf"):
        write(tmp_path / path, "")
    script(tmp_path / "base", 'echo "[$BASE] [$TOP] [$ABSENT]"')
    write(tmp_path / "base/vm.toml", 'launcher = ["./launcher"]\nenvironment.BASE = "my.conf"')
    write(tmp_path / "top/vm.toml", 'target = "../base/vm.toml"\n[environment]\nTOP = "my.conf"\nABSENT = "base.conf"')
    printed = jmemcheck("run", "--target", "top/vm.toml", cwd=tmp_path).stderr
    assert f"/base/my.conf] [{tmp_path}/top/my.conf] [base.conf]" in printed


def test_known_failures_lie_beside_the_file_and_may_be_shared(tmp_path):
    targets = []
    for name in ("a", "b"):
        text = f'target = "{FAULTY}"\nknown_failures = "../known.toml"'
        targets += ["--target", write(tmp_path / name / f"{name}.toml", text)]
    arguments = [tmp_path / "out", *targets, "--only", "OBJ-12", "--cases", 32]
    run(*arguments, "--update-known-failures")
    entries = tomllib.loads((tmp_path / "known.toml").read_text())["failure"]
    per_target = Counter(entry["target"] for entry in entries)
    assert list(per_target.values()) == [len(entries) / 2] * 2
    assert run(*arguments)[0].returncode == 0
    assert run(*arguments, "--known-failures", write(tmp_path / "none.toml", ""))[0].returncode == 1


def test_a_real_jvm_runs_under_other_spellings(tmp_path):
    flags = '[flags]\nmax_heap = "-XX:MaxHeapSize={}"\ninitial_heap = "-XX:InitialHeapSize={}"\n'
    file = write(tmp_path / "vm.toml", f'launcher = ["{shutil.which("java")}", "-XX:+UseSerialGC"]\n{flags}')
    trace = write(tmp_path / "a.trace", TRACE + "fill_heap 100000 400\n")
    process = jmemcheck("replay", trace, "--target", file)
    assert process.returncode == 0, process.stdout + process.stderr


def test_flags_that_rule_requirements_out_are_noticed_wherever_they_stand(tmp_path):
    write(tmp_path / "flags.txt", "-XX:+DisableExplicitGC")
    script(tmp_path, 'exec java -XX:MaxDirectMemorySize=1m "$@"')
    variable = 'environment.JAVA_TOOL_OPTIONS = "-XX:MaxMetaspaceSize=256m"'
    file = write(tmp_path / "vm.toml", f'launcher = ["./launcher", "@flags.txt"]\n{variable}')
    jmemcheck("replay", write(tmp_path / "a.trace", TRACE), "--target", file, "--out", tmp_path)
    requirements = by_id(json.loads((tmp_path / "results.json").read_text()))
    for name, flag in [("REF-08", "DisableExplicitGC"), ("META-07", "MaxMetaspaceSize"), ("DIR-03", "MaxDirectMemory")]:
        assert requirements[name]["verdict"] == "unsupported"
        assert flag in requirements[name]["reason"]


def test_the_deadline_for_starting_holds_unless_the_command_line_gives_one(tmp_path):
    script(tmp_path, "exec sleep 60")
    file = write(tmp_path / "vm.toml", 'launcher = ["./launcher"]\ndeadlines.start = 0.25')
    assert "did not start within 0.25 s" in jmemcheck("run", "--target", file, cwd=tmp_path).stderr
    assert "within 0.5 s" in jmemcheck("run", "--target", file, "--timeout", 0.5, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nlancher = ["java"]', "2: unknown key 'lancher'; did you mean 'launcher'?"),
        ('\ufeff\r\nLauncher = ["java"]\r\n', "2: unknown key 'Launcher'; did you mean 'launcher'?"),
        (NATIVE + "\n[deadline]\nstart = 1", "3: unknown key 'deadline'; did you mean 'deadlines'?"),
        (NATIVE + "[deadlines]\nsilense = 1", "3: unknown deadline 'silense'; did you mean 'silence'?"),
        (JAVA + '[flags]\nmax-heap = "-Xmx{}"', "3: unknown flag 'max-heap'; did you mean 'max_heap'?"),
        (NATIVE + 'profile = "jvm"', "2: unknown profile 'jvm'; did you mean 'jvms'?"),
        (NATIVE + "name = 3", "2: 'name' must be a string"),
        (NATIVE + 'known_failures = ""', "2: 'known_failures' must be a string that is not empty"),
        (NATIVE + "deadlines = 3", "2: 'deadlines' must be a table"),
        *[
            (NATIVE + f"[deadlines]\nstart = {value}", "3: 'start' must be a number of seconds")
            for value in ('"5s"', "0", "-1", "nan", "inf", "true", "9223372036854775807")
        ],
        (NATIVE + "[deadlines]\ncase = 5", "3: 'case' must be at least twice 'silence', which is 20"),
        ('launcher = "java -Xint"', "1: 'launcher' must be an array of strings"),
        ("launcher = []", "1: 'launcher' must be an array of strings"),
        ('launcher = [\n"java",\n7]', "3: 'launcher' must be an array of strings"),
        ('launcher = ["ja\\u0000va"]', "1: 'launcher' must be an array of strings"),
        (JAVA + '[flags]\nmax_heap = "-Xmx16m"', "3: 'max_heap' must be a string with {} for the value"),
        (JAVA + "[flags]\nmax_heap = true", "3: 'max_heap' must be a string with {} for the value"),
        (JAVA + "[environment]\nTHREADS = 4", "3: 'THREADS' must be a string, or false"),
        (JAVA + '[environment]\n"A=B" = "c"', "3: the name of a variable"),
        (NATIVE + "[flags]", "2: 'flags' is only for a JVM"),
        (NATIVE + "[environment]", "2: 'environment' is only for a JVM or a plug-in"),
        ('target = "plugin:a.so"\nenvironment.LD_PRELOAD = "b.so"', "2: LD_PRELOAD is read when a program starts"),
        (NATIVE + JAVA, "2: give either 'target' or 'launcher', not both"),
        ("", "1: it needs target ="),
        ('target = "java"', "1: target 'java': it names no kind of target"),
        ('target = "vm.toml"', "1: target files form a cycle"),
        (NATIVE + 'name = "open', "2: Error while parsing"),
        (NATIVE + "a." * 30000 + "a = 1", "2: unknown key 'a'"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_is_refused_with_its_file_and_line(tmp_path, text, message):
    write(tmp_path / "vm.toml", text)
    process = jmemcheck("run", "--target", "vm.toml", cwd=tmp_path)
    assert process.returncode == 2
    assert f"vm.toml:{message}" in process.stderr


def test_a_file_that_cannot_be_read_is_refused(tmp_path):
    (tmp_path / "folder.toml").mkdir()
    write(tmp_path / "huge.toml", NATIVE + "#" * 70000)
    for name, cause in [("absent", "No such file"), ("folder", "Is a directory"), ("huge", "at most 64 KiB")]:
        assert cause in jmemcheck("run", "--target", f"{name}.toml", cwd=tmp_path).stderr


def test_two_targets_may_not_share_a_name(tmp_path):
    file = write(tmp_path / "native.toml", NATIVE)
    process = jmemcheck("run", "--target", "native", "--target", file, cwd=tmp_path)
    assert process.returncode == 2
    assert "an earlier target has the name 'native' too" in process.stderr
