"""Reads a results.json, and refuses one that a report could misrepresent."""

import json
import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import jsonschema

from .results import FAILING, ReportError, Requirement, Results

SCHEMA_PATH = Path(__file__).with_name("results.schema.json")


def read_results(path: Path) -> Results:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        results: Results = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise ReportError(f"{path} is not JSON: {error}") from error
    problem = next(_schema_violations(results), None) or next(_contradictions(results), None)
    if problem:
        raise ReportError(f"{path} is not a valid results file: {problem}")
    return results


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def _schema_violations(document: object) -> Iterator[str]:
    validator = jsonschema.Draft7Validator(json.loads(SCHEMA_PATH.read_bytes()))
    for error in validator.iter_errors(document):
        # A message begins with the offending value, which may be most of the file.
        message = error.message.replace(repr(error.instance), textwrap.shorten(repr(error.instance), 60), 1)
        yield f"at {error.json_path}: {message}"


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]


def _contradictions(results: Results) -> Iterator[str]:
    """The rules that the schema cannot state."""
    ids = [entry["id"] for entry in results["catalogue"]]
    selected = set(ids)
    if (shard := results["shard"]) and shard["index"] > shard["count"]:
        yield f"there is no shard {shard['index']} of {shard['count']}"
    yield from (f"the catalogue lists {id_} twice" for id_ in _repeated(ids))
    yield from (f"two targets are named {name!r}" for name in _repeated(t["name"] for t in results["targets"]))
    for target in results["targets"]:
        for id_ in _repeated(requirement["id"] for requirement in target["requirements"]):
            yield f"{target['name']!r} lists {id_} twice"
        for requirement in target["requirements"]:
            for problem in _requirement_contradictions(requirement, selected):
                yield f"{requirement['id']} on {target['name']!r} {problem}"


def _requirement_contradictions(requirement: Requirement, selected: set[str]) -> Iterator[str]:
    failures = requirement.get("failures", [])
    if requirement["id"] not in selected:
        yield "is not in the catalogue"
    if requirement["verdict"] == "pass" and requirement["checks"] == 0:
        yield "passes without a check"
    if "suspect" in requirement and requirement["verdict"] != "inconclusive":
        yield f"is suspect, but has the verdict {requirement['verdict']}"
    if failures and requirement["verdict"] not in FAILING:
        yield f"has failures, but the verdict {requirement['verdict']}"
    if "known" in requirement and not all(failure["known"] for failure in failures):
        yield "is marked as known, but has a failure that is not"
    paths = [failure["counterexample"] for failure in failures]
    paths += [failure["reproducer"]["path"] for failure in failures if "reproducer" in failure]
    for path in filter(None, [requirement["counterexample"], *paths]):
        if path.startswith("/") or ".." in PurePosixPath(path).parts or not path.isprintable():
            yield f"names {path!r}, which is not a path inside the folder of the results"
