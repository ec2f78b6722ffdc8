"""Builds made-up results for the tests. Keyword arguments replace or add fields."""

import json

from jmemcheck_reports.__main__ import main

CATALOGUE = [
    {"id": id_, "area": area, "level": level, "statement": statement, "source": source}
    for id_, area, level, statement, source in [
        ("STK-04", "JVM stack", "MUST", "Overflow raises StackOverflowError.", "JVMS 2.5.2"),
        ("HEAP-02", "Heap", "MUST", "Collection leaves the reachable graph unchanged.", "JVMS 2.5.3"),
        ("HEAP-07", "Heap", "SHOULD", "Garbage is reused.", "JVMS 2.5.3"),
        ("OBJ-01", "Object creation", "MUST", "New fields start as zero.", "JLS 12.5"),
    ]
]


def failure(**fields):
    path = fields.get("counterexample", "failures/lost.trace")
    return {
        "verdict": "fail",
        "symptom": "wrong-value",
        "summary": "a field changed in a collection",
        "expected": "7",
        "observed": "0",
        "operation": "read s1 f0",
        "step": 3,
        "steps": 3,
        "original_steps": 800,
        "occurrences": 2,
        "repeats": {"failed": 3, "runs": 3},
        "counterexample": path,
        "trace": "write s1 f0 7\ncollect\nread s1 f0\n",
        "replay": f"jmemcheck replay 'old out/{path}' --target acme",
        "known": False,
    } | fields


def requirement(id_, verdict="pass", **fields):
    checks = 0 if verdict in ("unsupported", "inconclusive") else 10
    return {
        "id": id_,
        "level": "MUST",
        "verdict": verdict,
        "checks": checks,
        "counterexample": None,
        "counts": True,
    } | fields


def failing(id_, *failures, **fields):
    first = (failures := list(failures) or [failure()])[0]
    return requirement(id_, first["verdict"], counterexample=first["counterexample"], failures=failures, **fields)


def known(id_, **fields):
    return failing(id_, failure(known=True, **fields), known={"reason": "tracked upstream", "intermittent": False})


def target(name="acme", *requirements, **fields):
    """Passes every requirement that is not given."""
    given = {each["id"]: each for each in requirements}
    return {
        "name": name,
        "spec": f"jvm:{name}",
        "version": "Acme VM 1.0",
        "profile": "production",
        "capabilities": ["heap"],
        "cases": 100,
        "operations": 5000,
        "seconds": 1.5,
        "requirements": [given.get(entry["id"], requirement(entry["id"])) for entry in CATALOGUE],
    } | fields


def results(*targets, **fields):
    return {
        "schema": 1,
        "tool_version": "0.1.0",
        "mode": "run",
        "command": ["jmemcheck", "run"],
        "started": "2027-01-02T07:00:00Z",
        "interrupted": False,
        "shard": None,
        "seed": 7,
        "catalogue": CATALOGUE,
        "targets": list(targets) or [target()],
    } | fields


def shard(index, count, *requirements, **fields):
    return results(target("acme", *requirements), shard={"index": index, "count": count}, **fields)


def point(x, y, **fields):
    return {
        "area": "JVM stack",
        "scenario": "Depth",
        "x_name": "-Xss (bytes)",
        "x": x,
        "y_name": "frames",
        "y": y,
    } | fields


def save(folder, document):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "results.json"
    path.write_text(json.dumps(document))
    return path


def run(*arguments):
    return main([str(argument) for argument in arguments])


def render(folder, document, old=None):
    """Renders in place, as a run does, and returns the folder."""
    against = ["--against", save(folder / "old", old)] if old else []
    assert run(save(folder, document), "--out", folder, *against) == 0
    return folder


HOSTILE = (
    "<img src=x onerror=alert(1)></pre>]]>&lt; \"'`` | *a* [b](c) $x^$ {{7*7}} \x00\x1b[31m\ud800\uffff\u202e\r\n# é"
)
HOSTILE_AS_SHOWN = HOSTILE[: HOSTILE.index("\x00")] + "\\u0000\\u001b[31m\\ud800\\uffff\\u202e\n# é"


def hostile_results(text=HOSTILE):
    """Has the text in every field that a target or a user can fill."""

    def fill(*names):
        return dict.fromkeys(names, text)

    reproducer = {"path": 'a"<b> #.java', "reproduced": None, **fill("source", "command", "outcome")}
    evidence = fill("symptom", "summary", "expected", "observed", "operation", "trace", "replay", "output")
    checked = target(
        text,
        failing("STK-04", failure(reproducer=reproducer, counterexample="javascript:alert(1)", **evidence)),
        requirement("HEAP-02", "unsupported", reason=text),
        requirement("HEAP-07", stale_known=text),
        failing("OBJ-01", failure(known=True), known={"reason": text, "intermittent": True}),
        capabilities=[text],
        remarks=[text],
        boundaries=[point(1, 2, **fill("area", "scenario", "x_name", "y_name", "error", "message"))],
        **fill("spec", "version", "error"),
    )
    measurements = [{"workload": text, "implementation": name, "seconds": 1} for name in (text, f"{text}2")]
    return results(
        checked,
        command=[text],
        tool_version=text,
        interrupted=True,
        catalogue=[entry | fill("area", "statement", "source") for entry in CATALOGUE],
        benchmarks={"measurements": measurements, **fill("subject", "command", "hardware")},
    )
