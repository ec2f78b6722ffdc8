"""Plug-ins as their authors meet them: those that come with the suite, and the example with one mistake put in."""

import os
import re
import subprocess

import pytest
from command import by_id, jmemcheck, run
from plugins import MODULES, SOURCES, build, check, having

BASIC = {"HEAP-02", "HEAP-04", "HEAP-05", "OBJ-01", "OBJ-02", "ARR-01"}
LIMIT = {"HEAP-06", "HEAP-07", "HEAP-14", "ARR-03"}
CLONE_AND_HASH = {"OBJ-09", "OBJ-10", "OBJ-12"}

ENTRY = "const jmc_plugin* jmemcheck_plugin(void) {"
START = "options = *given;"
FLAGS = ".flags = JMC_HEAP_LIMIT,"
COLLECT = "static void collect(void) {"
NEVER_COLLECTS = {COLLECT: COLLECT + "return;"}


def while_loading(statements):
    return {ENTRY: f"__attribute__((constructor)) static void loaded(void) {{ {statements} }}\n{ENTRY}"}


@pytest.mark.parametrize(("name", "more"), [("semispace", set()), ("boehm", {"ARR-02"})])
def test_a_sound_collector_passes_all_that_it_supports(tmp_path, name, more):
    process, results = check(tmp_path, f"plugin:{MODULES / name}.so")
    assert process.returncode == 0, process.stdout
    assert having(results, "pass") >= BASIC | LIMIT | CLONE_AND_HASH | more
    assert (tmp_path / "out/report.html").is_file()


def test_no_command_asks_for_more_than_four_times_the_least_heap(tmp_path):
    target = build(tmp_path, {START: START + 'if (options.max_heap_bytes > 4 << 20) return "the arena has 4 MiB";'})
    process, results = run(tmp_path / "out", "--target", target, "--cases", 64, command="stress")
    assert process.returncode == 0, process.stdout + process.stderr
    assert having(results, "pass") >= LIMIT
    (tmp_path / "large.trace").write_text("jmemcheck-trace 1\nset max_heap 64m\nfill_heap 1000 100000\n")
    process = jmemcheck("replay", tmp_path / "large.trace", "--target", target)
    assert process.returncode == 0, process.stdout + process.stderr
    assert "max_heap 4m, the greatest" in process.stdout


def test_a_struct_that_ends_after_the_required_functions_gives_a_first_result(tmp_path):
    target = build(tmp_path, {".size = sizeof(jmc_plugin)": ".size = offsetof(jmc_plugin, flags)"})
    process, results = check(tmp_path, target)
    assert process.returncode == 0, process.stdout
    assert having(results, "pass") >= BASIC
    assert having(results, "unsupported") >= LIMIT | CLONE_AND_HASH | {"ARR-02"}


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c99"], ["c++", "-xc++", "-std=c++11"]])
def test_the_header_stands_alone(compiler):
    strict = ["-pedantic-errors", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{SOURCES / 'include'}", "-"]
    subprocess.run([*compiler, *strict], input="#include <jmemcheck/plugin.h>\n", text=True, check=True)


def test_each_case_has_a_process_and_no_other_process_loads_the_plugin(tmp_path):
    note = 'FILE* log = fopen("%s", "a"); fprintf(log, "%%d\\n", getpid()); fclose(log);'
    build(tmp_path, while_loading(note % "loaded") | {START: START + note % "started"})
    assert jmemcheck("run", "--target", "plugin:gc.so", "--seed", 1, "--cases", 20, cwd=tmp_path).returncode == 0
    loaded, started = (sorted((tmp_path / name).read_text().split()) for name in ("loaded", "started"))
    assert loaded == started
    assert len(set(started)) == 21


UNUSABLE = {
    "version": ({".version = JMC_VERSION": ".version = 7"}, "interface version 7, and this jmemcheck has 1"),
    "no size": ({".size = sizeof(jmc_plugin),": ""}, "set .size = sizeof(jmc_plugin)"),
    "newer header": ({".size = sizeof(jmc_plugin)": ".size = sizeof(jmc_plugin) + 8"}, "no newer than this jmemcheck"),
    "no symbol": ({ENTRY: "const jmc_plugin* plugin(void) {"}, "does not export jmemcheck_plugin"),
    "unlinked": ({START: START + "void gc_init(void); gc_init();"}, "undefined symbol: gc_init"),
    "no struct": ({"return &plugin;": "return NULL;"}, "jmemcheck_plugin() returned NULL"),
    "wild struct": ({"return &plugin;": "return (void*)8;"}, "SIGSEGV in jmemcheck_plugin() or its result"),
    "no functions": ({".collect = collect,": "", ".class_of = class_of,": ""}, "set .class_of, .collect"),
    "flags": ({FLAGS: ".flags = 96,"}, ".flags are 0x60"),
    "slack": ({FLAGS: ".stale_pointers = 1000,"}, ".stale_pointers is 1000; leave it zero, or set it between 1 and 16"),
    "tiny heap": ({FLAGS: ".least_heap_bytes = 4,"}, ".least_heap_bytes is 4"),
    "crash on load": (while_loading('printf("last words"); raise(SIGSEGV);'), "start(). It printed:\nlast words"),
    "exit on load": (while_loading("_exit(0);"), "exited with status 0 while it was being loaded"),
    "hang on load": (while_loading("pause();"), "did not start within 2 s, and was stopped while it was being loaded"),
    "crash in start": ({START: "abort();"}, "SIGABRT in start()"),
    "refusal": ({START: 'return "no huge pages";'}, "start() refused a heap of 1048576 bytes: no huge pages"),
    "no class": ({"  return type;": "return NULL;"}, "define_class() returned NULL"),
    "status": ({"return JMC_OK;": "return -1;"}, "new_instance() returned -1; return JMC_OK"),
    "true for ok": ({"return JMC_OK;": "return 1;"}, "new_instance() answered OutOfMemoryError to a small request"),
    "no result": ({"*result = object;": ""}, "left *result NULL"),
    "other class": ({"{ return object->type; }": "{ return object->type + 1; }"}, "class_of() does not know a new C0"),
    "length in bytes": ({"return array->length;": "return array->length * 4;"}, "array_length() of a new int[3] is 12"),
}


@pytest.mark.parametrize("mistake", UNUSABLE)
def test_an_unusable_plugin_is_told_what_to_change(tmp_path, mistake):
    changes, advice = UNUSABLE[mistake]
    timeout = 2 if mistake == "hang on load" else 20
    process = jmemcheck("run", "--target", build(tmp_path, changes), "--timeout", timeout, cwd=tmp_path)
    assert process.returncode == 2
    assert advice in process.stderr


@pytest.mark.parametrize(("name", "advice"), [("absent.so", "is not a file"), ("gc.c", "-shared -fPIC")])
def test_a_file_that_is_no_library_is_refused(tmp_path, name, advice):
    (tmp_path / "gc.c").write_text("int x;\n")
    process = jmemcheck("run", "--target", f"plugin:{name}", cwd=tmp_path)
    assert process.returncode == 2
    assert advice in process.stderr


FAULTY = {
    "not zeroed": ({"memset(object, 0, bytes);": "memset(object, 0, sizeof *object);"}, "OBJ-01"),
    "hash from address": ({"return object->hash;": "return (int32_t)(size_t)object;"}, "OBJ-12"),
    "clones anything": ({"type->is_cloneable ?": "1 ?"}, "OBJ-10"),
    "negative as zero": ({"return JMC_NEGATIVE_ARRAY_SIZE;": "length = 0;"}, "ARR-01"),
    "limit ignored": ({"max_heap_bytes / 2": "max_heap_bytes * 2"}, "HEAP-14"),
    "never collects": (NEVER_COLLECTS, "HEAP-07"),
    "never collects, as a conservative one": (NEVER_COLLECTS | {FLAGS: FLAGS + ".stale_pointers = 16,"}, "HEAP-07"),
    "young collection skips a root": (
        {
            ENTRY: "static void young(void) { jmc_ref s0 = *options.roots; *options.roots = NULL; collect(); "
            f"*options.roots = s0; }}\n{ENTRY}",
            FLAGS: FLAGS + ".collect_young = young,",
        },
        "HEAP-02",
    ),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_fault_is_reported_under_its_requirement(tmp_path, fault):
    changes, requirement = FAULTY[fault]
    process, results = check(tmp_path, build(tmp_path, changes), "--only", requirement)
    assert process.returncode == 1, process.stderr
    assert having(results, "fail", "crash") == {requirement}


@pytest.mark.parametrize(("declared", "verdict"), [(0, "fail"), (8, "pass")])
def test_stale_pointers_are_legal_once_declared(tmp_path, declared, verdict):
    keeps_big_objects = {
        "static size_t half_bytes;": "static size_t half_bytes, kept; static jmc_ref stale[8];",
        "current = top;": "current = top; for (int i = 0; i < 8; ++i) stale[i] = evacuate(stale[i]);",
        "*result = object;": "*result = object; if (bytes > half_bytes / 16) stale[kept++ % 8] = object;",
        FLAGS: f"{FLAGS} .stale_pointers = {declared},",
    }
    _, results = run(tmp_path, "--target", build(tmp_path, keeps_big_objects), "--only", "HEAP-07", "--cases", 256)
    assert by_id(results)["HEAP-07"]["verdict"] == verdict


@pytest.mark.parametrize(
    ("statement", "shown"), [("raise(SIGBUS);", "SIGBUS"), ("return 99;", "new_array() returned 99; return JMC_OK")]
)
def test_a_crash_or_nonsense_in_a_case_costs_only_that_case(tmp_path, statement, shown):
    process, results = check(tmp_path, build(tmp_path, {"return JMC_NEGATIVE_ARRAY_SIZE;": statement}))
    assert process.returncode == 1
    assert having(results, "crash") == {"ARR-01"}
    assert having(results, "pass") >= BASIC - {"ARR-01"}
    assert shown in process.stdout


@pytest.mark.parametrize(("mebibytes", "status"), [(500, 1), (1500, 0)])
def test_a_plugin_that_ignores_its_limit_cannot_take_the_machines_memory(tmp_path, mebibytes, status):
    untouched = f"static void* volatile got; got = malloc({mebibytes}UL << 20); if (got) abort();"
    target = build(tmp_path, {"return JMC_NEGATIVE_ARRAY_SIZE;": f"{untouched} return JMC_NEGATIVE_ARRAY_SIZE;"})
    (tmp_path / "negative.trace").write_text("jmemcheck-trace 1\nset max_heap 1m\nnew_array s0 int[] -1\n")
    assert jmemcheck("replay", tmp_path / "negative.trace", "--target", target).returncode == status


def test_a_target_file_gives_a_plugin_its_environment_and_deadlines(tmp_path):
    hang = {"return JMC_NEGATIVE_ARRAY_SIZE;": "pause();"}
    build(tmp_path, hang | while_loading('if (!getenv("GC_MODE") || getenv("JMEMCHECK")) abort();'))
    (tmp_path / "gc.toml").write_text(
        'target = "plugin:gc.so"\n[environment]\nGC_MODE = "x"\nJMEMCHECK = false\n[deadlines]\nsilence = 1\n'
    )
    (tmp_path / "negative.trace").write_text("jmemcheck-trace 1\nnew_array s0 int[] -1\n")
    process = jmemcheck("replay", tmp_path / "negative.trace", "--target", tmp_path / "gc.toml")
    assert process.returncode == 1, process.stderr
    assert "no progress for 1 s" in process.stdout


def test_the_tutorial_works_outside_the_tree_on_an_installation(tmp_path):
    prefix = tmp_path / "prefix"
    subprocess.run(["cmake", "--install", MODULES.parents[1], "--prefix", prefix], check=True)
    page = (SOURCES.parents[2] / "docs/validating-your-vm.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", page.partition("## A collector as a plug-in")[2], re.DOTALL))
    environment = os.environ | {"PATH": f"{prefix / 'bin'}:{os.environ['PATH']}"}
    process = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    assert "plugin:gc.so: no failure" in process.stdout
    assert "FAIL OBJ-12 on plugin:broken.so" in process.stdout
    assert (tmp_path / "results/report.html").is_file()
