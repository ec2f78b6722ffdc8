"""VMs that ignore flags, lack parts of the class library or never collect, played by the java on PATH."""

from command import by_id, jmemcheck, run

# Hides that it is HotSpot, and starts quickly.
STRANGER = "-XX:+PrintCommandLineFlags"
JAVA = "java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"


def wrapper(folder, ignored=STRANGER, refused="--none", before=":", java=JAVA):
    """A target whose launcher drops some flags, fails on others, and may first edit the probe's classes."""
    launcher = folder / "launcher"
    launcher.write_text(f"""for word; do
        shift
        case $word in {refused}) exit 1;; {ignored}) ;; *) set -- "$@" "$word";; esac
    done
    {before}
    exec {java} "$@"
    """)
    return f"jvm:sh {launcher}"


def broken(results):
    return {name for name, each in by_id(results).items() if each["verdict"] in ("fail", "crash", "timeout")}


def verdicts(results, *names):
    return {by_id(results)[name]["verdict"] for name in names}


def test_a_vm_that_never_collects_fails_only_on_exhaustion(tmp_path):
    target = "jvm:java -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC"
    process, results = run(tmp_path, "--target", target, "--cases", 32)
    assert process.returncode == 1
    assert broken(results) - {"META-05"} == {"HEAP-06", "HEAP-07"}
    assert verdicts(results, "OBJ-01", "OBJ-09", "ARR-01", "STK-04", "INIT-04", "META-03", "CP-04", "DIR-01") == {
        "pass"
    }
    assert not verdicts(results, "REF-03", "REF-08", "ARR-03", "HEAP-14") & {"pass"}
    assert "exited with status 3" in by_id(results)["REF-03"]["reason"]
    assert (tmp_path / "report.html").exists()


def test_limits_that_are_accepted_and_ignored(tmp_path):
    target = wrapper(tmp_path, ignored="-Xm*|-Xss*|-XX:*Size=*", java=f"{JAVA} -Xmx400m")
    process, results = run(tmp_path / "out", "--target", target, "--cases", 16, "--only", "HEAP-*,STK-1*,META-*,DIR-*")
    assert broken(results) == {"HEAP-14"}
    assert verdicts(results, "HEAP-07") == {"inconclusive"}
    for name, flag in [("STK-12", "-Xss"), ("META-07", "-XX:MaxMetaspaceSize"), ("DIR-03", "-XX:MaxDirectMemorySize")]:
        assert verdicts(results, name) == {"unsupported"}
        assert f"accepts {flag} and ignores it" in by_id(results)[name]["reason"]
    assert "accepts -Xmx and ignores it" in process.stdout


def test_a_small_class_library_costs_only_what_it_lacks(tmp_path):
    # A misspelt name is a missing class or method. The probe's classes lie in the working directory.
    gaps = {
        "holdsLock": "holdsLick",
        "getState": "getStale",
        "findLoadedClass": "findLoadedGlass",
        "lang/ThreadGroup": "lang/ThreadTroup",
        "InstantiationError": "InstantiationTrror",
        "allocateDirect": "allocateDirekt",
        "ObjectOutputStream": "ObjectOutputScream",
        "ReferenceQueue": "ReferenceQuest",
    }
    edits = " ".join(f"-e 's,{name},{typo},g'" for name, typo in gaps.items())
    before = f"grep -lE '{'|'.join(gaps)}' probe/*.class | LC_ALL=C xargs sed -i {edits}"
    target = wrapper(tmp_path, refused="-Xms*|-XX:*", before=before)
    only = "PC-01,HEAP-01,OBJ-0[13],OBJ-1[12],REF-01,DIR-*,META-02,CP-04"
    process, results = run(tmp_path / "out", "--target", target, "--cases", 24, "--only", only)
    assert process.returncode == 0, process.stdout
    assert verdicts(results, "PC-01", "HEAP-01", "OBJ-01", "OBJ-03", "OBJ-12", "META-02", "CP-04") == {"pass"}
    assert verdicts(results, "DIR-01", "OBJ-11", "REF-01") == {"unsupported"}
    assert "allocateDirekt" in by_id(results)["DIR-01"]["reason"]


def test_a_heap_of_fixed_size_and_an_operation_that_is_fatal_in_its_trial(tmp_path):
    # The stack overflow of the trial of frames ends this VM.
    fatal = "-XX:+UnlockDiagnosticVMOptions -XX:AbortVMOnException=java.lang.StackOverflowError"
    quietly = "-XX:+SuppressFatalErrorMessage -XX:-CreateCoredumpOnCrash"
    target = wrapper(tmp_path, ignored=f"-Xm*|{STRANGER}", java=f"{JAVA} -Xmx16m {fatal} {quietly}")
    trace = tmp_path / "call.trace"
    trace.write_text("jmemcheck-trace 1\ncall s0 2 4 0 0 1 {\n}\nrecurse 1000000 100 0 0 0 0 {\n}\n")
    process = jmemcheck("replay", trace, "--target", target)
    assert "CRASH STK-04" in process.stdout
    assert "The heap does not grow with -Xmx" in process.stdout
    assert "accepts -XX:MaxDirectMemorySize" not in process.stdout
