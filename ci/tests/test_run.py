"""`jmemcheck run`, `replay` and `list`, as a user calls them."""

import json
import os
import pty
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import by_id, jmemcheck, run

FAULTY = "faulty:hash-lost-on-copy"
TRACE = "jmemcheck-trace 1\nset max_heap 1m\nclass Node fields int\nnew s0 Node\nget_field s0 Node.f0\n"


def checks(results):
    return {name: requirement["checks"] for name, requirement in by_id(results).items()}


def script(folder, body):
    file = folder / "launcher"
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)
    return file


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_clean_run_passes_and_writes_its_reports(tmp_path):
    process, results = run(tmp_path / "with space", "--cases", 64, "--only", "heap-02,OBJ-0[12]")
    assert process.returncode == 0, process.stderr
    assert {name: each["verdict"] for name, each in by_id(results).items()} == dict.fromkeys(
        ["HEAP-02", "OBJ-01", "OBJ-02"], "pass"
    )
    assert results["targets"][0]["cases"] == 64
    assert "HEAP-02" in (tmp_path / "with space/report.html").read_text()
    assert process.stderr == ""
    assert "\x1b" not in process.stdout


def test_jobs_and_shards_split_the_same_cases(tmp_path):
    options = ["--cases", 75, "--only", "OBJ-10,ARR-01"]
    whole = run(tmp_path / "whole", *options, "--jobs", 1)[1]
    parallel = run(tmp_path / "parallel", *options, "--jobs", 3)[1]
    shards = [run(tmp_path / str(index), *options, "--shard", f"{index}/2")[1] for index in (1, 2)]
    assert checks(whole) == checks(parallel)
    assert checks(whole) == {name: sum(checks(shard)[name] for shard in shards) for name in checks(whole)}
    assert [shard["targets"][0]["cases"] for shard in shards] == [38, 37]


def test_a_failure_comes_with_a_command_that_replays_it(tmp_path):
    out = tmp_path / "it's $HOME"
    process, results = run(out, "--target", FAULTY, "--cases", 64, "--only", "OBJ-12")
    assert process.returncode == 1
    requirement = by_id(results)["OBJ-12"]
    failure = requirement["failures"][0]
    assert requirement["verdict"] == "fail"
    assert failure["steps"] <= 6 < failure["original_steps"]
    assert (out / requirement["counterexample"]).read_text() == failure["trace"]
    for text in [
        "FAIL OBJ-12",
        f"expected  {failure['expected']}",
        f"observed  {failure['observed']}",
        failure["replay"],
    ]:
        assert text in process.stdout

    replayed = subprocess.run(failure["replay"], shell=True, capture_output=True, text=True, check=False)
    assert replayed.returncode == 1
    assert "FAIL OBJ-12" in replayed.stdout
    for target in ["native", "jvm"]:
        assert jmemcheck("replay", out / requirement["counterexample"], "--target", target).returncode == 0


def test_a_failure_stays_shrunk_when_its_cause_is_not_selected(tmp_path):
    # Seen as OBJ-09, it comes down to HEAP-04.
    steps = "new_array s0 Object[] 1\ncollect_young\nnew_array s1 byte[] 0\nput_element_ref s0 0 s1\ncollect_young\n"
    steps += "drop s9\n" * 30 + "clone s2 s0\ninspect s2 1\n"
    for name in ("0.trace", "1.trace"):
        (tmp_path / name).write_text(f"jmemcheck-trace 1\nset max_heap 512k\nset tenuring_age 0\n{steps}")
    options = ["--only", "OBJ-09", "--cases", 1, "--shard", "2/2", "--corpus", tmp_path]
    results = run(tmp_path / "out", "--target", "faulty:missed-element-barrier", *options)[1]
    [failure] = by_id(results)["OBJ-09"]["failures"]
    assert failure["steps"] <= 8
    assert failure["repeats"]["failed"] > 0


def test_the_replay_command_keeps_the_profile_and_the_timeout(tmp_path):
    options = ["--only", "HEAP-08", "--cases", 32, "--profile", "hotspot", "--timeout", 30.5]
    results = run(tmp_path, "--target", "faulty:initial-heap-ignored", *options)[1]
    replay = by_id(results)["HEAP-08"]["failures"][0]["replay"]
    assert "--timeout 30.5" in replay
    assert jmemcheck(*shlex.split(replay)[1:]).returncode == 1


def test_a_level_outside_the_profile_is_shown_but_does_not_count(tmp_path):
    options = ["--target", "faulty:garbage-never-reclaimed", "--cases", 128, "--only", "HEAP-07,OBJ-01"]
    process, results = run(tmp_path, *options, "--profile", "JVMS")
    assert process.returncode == 0
    assert (by_id(results)["HEAP-07"]["verdict"], by_id(results)["HEAP-07"]["counts"]) == ("fail", False)


def test_what_checked_nothing_that_counts_exits_2_and_names_the_profile(tmp_path):
    process, results = run(tmp_path, "--only", "PC-05", "--cases", 32)
    assert by_id(results)["PC-05"]["verdict"] == "pass"
    for each in (process, jmemcheck("report", "--check", tmp_path)):
        assert each.returncode == 2
        assert "counts under the profile production" in each.stderr
    assert "<error" in (tmp_path / "junit.xml").read_text()


def test_what_checked_nothing_does_not_exit_0(tmp_path):
    process, results = run(tmp_path, "--cases", 1, "--shard", "2/2")
    assert process.returncode == 2
    assert "no requirement was checked" in process.stderr
    assert "pass" not in {each["verdict"] for each in by_id(results).values()}
    (tmp_path / "empty.trace").write_text("jmemcheck-trace 1\ndrop s0\n")
    assert jmemcheck("replay", tmp_path / "empty.trace").returncode == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "jvm:"], "is no command line"),
        (["--target", "jvm:java $(id)"], "is no command line"),
        (["--target", "native:no-tlabs"], "did you mean 'no-tlab'"),
        (["--target", "java"], "names no kind of target"),
        (["--targt", "native"], "there is no option '--targt'; did you mean '--target'?"),
        (["--target", "native", "--target", "native"], "an earlier target has the name 'native' too"),
        (["--only", "HEAP-99"], "'HEAP-99' matches no requirement"),
        (["--cases", "0"], "--cases: takes a whole number from 1"),
        (["--seed", "-1"], "--seed: takes a whole number from 0"),
        (["--time", "nan"], "--time: takes a number of seconds"),
        (["--timeout", "0.0001"], "--timeout: takes a number of seconds from 0.001"),
        (["--cases", "1", "--time", "1"], "excludes"),
        (["--seed", "1", "--shard", "3/2"], "--shard takes I/N"),
        (["--shard", "1/2"], "--shard needs --seed"),
        (["--out", "/dev/null/out"], "cannot write to the folder"),
    ],
)
def test_a_bad_option_is_refused_before_anything_runs(tmp_path, arguments, message):
    process = jmemcheck("run", *arguments, cwd=tmp_path)
    assert process.returncode == 2
    assert message in process.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_target_that_does_not_start_is_reported_beside_the_others(tmp_path):
    process, results = run(tmp_path, "--target", "jvm:/no/such/java", "--target", "native", "--cases", 8)
    assert process.returncode == 2
    assert process.stderr.count("No such file or directory") == 1
    assert [(each["cases"], "error" in each) for each in results["targets"]] == [(0, True), (8, False)]
    assert "Could not be run" in (tmp_path / "summary.md").read_text()
    assert "<error" in (tmp_path / "junit.xml").read_text()


@pytest.mark.parametrize("arguments", ["run --only HEAP-99", "stress --corpus absent", "replay absent.trace"])
def test_a_refused_command_line_keeps_the_earlier_results(tmp_path, arguments):
    (tmp_path / "results.json").write_text("earlier")
    assert jmemcheck(*arguments.split(), "--out", ".", cwd=tmp_path).returncode == 2
    assert (tmp_path / "results.json").read_text() == "earlier"


def test_a_run_that_is_killed_leaves_what_it_had_found(tmp_path):
    targets = ["--target", FAULTY, "--target", "native"]
    command = [os.environ["JMEMCHECK"], "run", *targets, "--only", "OBJ-12", "--seed", "1", "--time", "0.5"]
    (tmp_path / "junit.xml").write_text("It conforms.")
    with subprocess.Popen(
        [*command, "--jobs", "1", "--out", tmp_path],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as process:
        eventually((tmp_path / "results.json").exists)
        process.kill()
    assert not (tmp_path / "junit.xml").exists()
    assert by_id(json.loads((tmp_path / "results.json").read_text()))["OBJ-12"]["verdict"] == "fail"
    assert jmemcheck("report", "--check", tmp_path).returncode == 2
    assert "Interrupted before its end" in (tmp_path / "summary.md").read_text()


def test_a_launcher_that_exits_at_once_is_quoted(tmp_path):
    process = jmemcheck("run", "--target", f"jvm:{script(tmp_path, 'echo no runtime; exit 3')}", cwd=tmp_path)
    assert process.returncode == 2
    assert "exited with status 3" in process.stderr
    assert "no runtime" in process.stderr


def test_a_launcher_that_hangs_is_ended_with_its_children(tmp_path):
    launcher = script(tmp_path, f"sleep 600 & echo $! $$ >> {shlex.quote(str(tmp_path / 'pids'))}; wait")
    process = jmemcheck("run", "--target", f"jvm:{launcher}", "--timeout", 1, cwd=tmp_path)
    assert process.returncode == 2
    assert "did not start within 1 s" in process.stderr
    pids = (tmp_path / "pids").read_text().split()
    eventually(lambda: not any(map(is_running, pids)))


def test_a_malformed_trace_is_refused_with_file_and_line(tmp_path):
    (tmp_path / "bad.trace").write_text(TRACE + "\nget_feild s0 Node.f0\n")
    process = jmemcheck("replay", "bad.trace", cwd=tmp_path)
    assert process.returncode == 2
    assert "bad.trace:7: unknown operation 'get_feild'; did you mean 'get_field'?" in process.stderr
    assert "No such file" in jmemcheck("replay", "absent.trace", cwd=tmp_path).stderr


def test_settings_that_the_target_refuses_are_no_failure(tmp_path):
    (tmp_path / "t.trace").write_text(TRACE.replace("class", "set initial_heap 2m\nclass"))
    process = jmemcheck("replay", tmp_path / "t.trace")
    assert process.returncode == 2
    assert "refuses the trace's settings" in process.stderr


def interrupt(out, *arguments):
    """Interrupts a run once its terminal shows progress, and gives its results."""
    reader, terminal = pty.openpty()
    command = [os.environ["JMEMCHECK"], "run", "--time", "600", "--out", out, *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=terminal, env={**os.environ, "TERM": "xterm"}
    ) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"K[1-9][0-9,]* cases, [0-9,]+ operations", shown):
            shown += os.read(reader, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 2
    os.close(reader)
    results = json.loads((out / "results.json").read_text())
    assert results["interrupted"]
    return results


def test_a_terminal_shows_progress_and_an_interruption_keeps_the_results(tmp_path):
    assert interrupt(tmp_path)["targets"][0]["cases"] > 0
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("key", ['operation = "identity_hash"', f"trace = '''\n{TRACE}'''"], ids=["operation", "trace"])
def test_an_interruption_judges_no_entry_and_leaves_the_list_alone(tmp_path, key):
    text = f'[[failure]]\nrequirement = "OBJ-12"\nsymptom = "changed-hash"\nreason = "r"\n{key}\n'
    (tmp_path / "k.toml").write_text(text)
    options = ["--only", "OBJ-12", "--seed", "1", "--known-failures", tmp_path / "k.toml", "--update-known-failures"]
    results = interrupt(tmp_path, "--target", FAULTY, *options)
    assert not any(failure["known"] for failure in by_id(results)["OBJ-12"].get("failures", []))
    assert "covers nothing" not in str(results["targets"][0]["remarks"])
    assert (tmp_path / "k.toml").read_text() == text


def test_a_reader_that_leaves_does_not_cost_the_results(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [os.environ["JMEMCHECK"], "run", "--cases", "8", "--out", tmp_path]
    assert subprocess.run(command, stdout=writer, stderr=writer, check=False).returncode == 2
    os.close(writer)
    assert json.loads((tmp_path / "results.json").read_text())["targets"][0]["cases"] == 8
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("arguments", ["list targets --json", "list requirements", "--version"])
def test_output_that_is_lost_is_no_success(arguments):
    process = subprocess.run(f'"$JMEMCHECK" {arguments} >/dev/full', shell=True, capture_output=True, check=False)
    assert process.returncode == 2
    assert b"cannot write to" in process.stderr


@pytest.mark.parametrize(
    ("what", "key", "member"),
    [
        ("requirements", "id", "HEAP-02"),
        ("operations", "name", "array_copy"),
        ("targets", "name", "native:no-tlab"),
        ("faults", "name", "hash-lost-on-copy"),
    ],
)
def test_list_gives_the_same_rows_as_a_table_and_as_json(what, key, member):
    names = [row[key] for row in json.loads(jmemcheck("list", what, "--json").stdout)]
    assert member in names
    lines = jmemcheck("list", what).stdout.splitlines()
    assert all(line.startswith(name) for line, name in zip(lines, names, strict=True))
