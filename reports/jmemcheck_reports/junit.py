"""JUnit XML: a suite for each target and a case for each requirement. It is red exactly where the run is."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .report import NEW_FAILURE, Outcome, Report, Status, TargetReport
from .results import Failure


def render_junit(report: Report) -> str:
    root = Element("testsuites", name="jmemcheck")
    root.extend([_suite(report, target) for target in report.targets])
    _count(root, sum(target.target["seconds"] for target in report.targets))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _count(element: Element, seconds: float) -> None:
    for attribute, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
    element.set("time", f"{seconds:.3f}")


def _suite(report: Report, checked: TargetReport) -> Element:
    target = checked.target
    suite = Element("testsuite", name=target["name"], timestamp=report.results["started"][:19])
    properties = SubElement(suite, "properties")
    facts = {"target": target["spec"], "version": target["version"], "profile": target["profile"]}
    for name, value in (facts | {"seed": str(report.results["seed"])}).items():
        SubElement(properties, "property", name=name, value=value)
    suite.extend([_case(outcome) for outcome in checked.outcomes if outcome.requirement])
    if problems := _run_problems(report, checked):
        case = SubElement(suite, "testcase", classname=_classname(target["name"], "Run"), name="The run is complete")
        SubElement(case, "error", type="incomplete", message=problems[0]).text = "\n".join(problems)
    if remarks := target.get("remarks"):
        SubElement(suite, "system-out").text = "\n".join(remarks)
    _count(suite, target["seconds"])
    suite.set("skipped", str(len(suite.findall(".//skipped"))))
    return suite


def _run_problems(report: Report, checked: TargetReport) -> list[str]:
    problems = [checked.target["error"]] if "error" in checked.target else []
    # A shard's own report lacks the other shards by design; only a merge should have them all.
    if report.results["shard"] is None or report.results["interrupted"]:
        problems += [n.text for n in report.notices if n.incomplete and checked.target["name"] in n.targets]
        if not checked.has_checks:
            problems.append(checked.nothing_checked)
    return problems


def _classname(target: str, area: str) -> str:
    """CI servers split a class name at its last dot, into package and class."""
    return f"{target}.{area.replace('.', '_')}"


def _case(outcome: Outcome) -> Element:
    entry, status = outcome.entry, outcome.status
    classname = _classname(outcome.target["name"], entry["area"])
    case = Element("testcase", classname=classname, name=f"{entry['id']} {entry['statement']}")
    evidence = "\n".join(map(_evidence, outcome.failures))
    explained = f"{status.value}: {outcome.note}" if outcome.note else status.value
    if status in NEW_FAILURE:
        message = outcome.failures[0]["summary"] if outcome.failures else explained
        tag = "failure" if status is Status.FAIL else "error"
        SubElement(case, tag, type=status.value, message=message).text = evidence
    elif status is Status.STALE:
        SubElement(case, "failure", type="stale", message=explained)
    elif status is not Status.PASS:
        SubElement(case, "skipped", message=explained)
        if evidence:
            SubElement(case, "system-out").text = evidence
    return case


def _evidence(failure: Failure) -> str:
    lines = [f"{failure['summary']}{' (known)' if failure['known'] else ''}"]
    if failure["step"]:
        lines.append(f"  step {failure['step']} of {failure['steps']}: {failure['operation']}")
    lines += [
        f"  expected  {failure['expected']}",
        f"  observed  {failure['observed']}",
        f"  replay    {failure['replay']}",
    ]
    if output := failure.get("output"):
        lines += ["  output", output]
    return "\n".join(lines) + "\n"
