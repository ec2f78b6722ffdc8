"""Joins shards and separate runs into one set of results.

No failure is ever lost, and no case is counted twice.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from .results import FAILING, Failure, ReportError, Requirement, Results, Run, Target, Verdict
from .runs import Part, part_of, runs_of

T = TypeVar("T")
Number = TypeVar("Number", int, float)

# Of the verdicts that do not fail, the first that any run reached stands, unless the requirement is suspect in one.
_PRECEDENCE: list[Verdict] = ["pass", "inconclusive", "unsupported"]


@dataclass(frozen=True)
class _Share(Generic[T]):
    """What one input says of a target, a requirement or a symptom."""

    value: T
    repeats: bool  # Another share already covers the same cases.


def merge(inputs: Sequence[Results]) -> Results:
    runs: list[Run] = []
    by_name: dict[str, list[tuple[Target, set[Part]]]] = defaultdict(list)
    for results, names in zip(inputs, _merged_names(inputs), strict=True):
        own_runs = runs_of(results)
        for target in results["targets"]:
            parts = {part_of(run) for run in own_runs if target["name"] in run["targets"]}
            by_name[names[target["name"]]].append((target, parts))
        for run in own_runs:
            runs.append(run.copy())
            runs[-1]["targets"] = [names[name] for name in run["targets"] if name in names]
            runs[-1]["plans"] = {names[name]: plan for name, plan in run["plans"].items() if name in names}

    merged = inputs[0].copy()
    merged["interrupted"] = any(run["interrupted"] for run in runs)
    merged["shard"] = None
    merged["runs"] = runs
    # The widest selection sets the order.
    catalogues = sorted((results["catalogue"] for results in inputs), key=len, reverse=True)
    merged["catalogue"] = list({entry["id"]: entry for catalogue in catalogues for entry in catalogue}.values())
    merged["targets"] = [_merge_target(name, _shares(name, found)) for name, found in by_name.items()]
    for benchmarks in (results["benchmarks"] for results in inputs if "benchmarks" in results):
        if merged.setdefault("benchmarks", benchmarks) != benchmarks:
            raise ReportError("two inputs hold different benchmarks, and times from separate runs do not compare")
    return merged


def _merged_names(inputs: Sequence[Results]) -> list[dict[str, str]]:
    """For each input, the new name of each target. Different VMs under one name are kept apart."""
    names: dict[tuple[str, ...], str] = {}
    given = {target["name"] for results in inputs for target in results["targets"]}

    def name_of(target: Target) -> str:
        identity = (target["name"], target["spec"], target["version"], target["profile"])
        name, copy = target["name"], 1
        while identity not in names:
            if name not in names.values() and (copy == 1 or name not in given):
                names[identity] = name
            copy += 1
            name = f"{target['name']} ({copy})"
        return names[identity]

    return [{target["name"]: name_of(target) for target in results["targets"]} for results in inputs]


def _shares(name: str, found: list[tuple[Target, set[Part]]]) -> list[_Share[Target]]:
    """Of several runs of the same cases, the one that got furthest is counted."""
    shares = []
    covered: set[Part] = set()
    for target, parts in sorted(found, key=lambda pair: (len(pair[1]), pair[0]["cases"]), reverse=True):
        if parts & covered and not parts <= covered:
            raise ReportError(f"two merged inputs share some runs of {name!r}: merge the original results instead")
        shares.append(_Share(target, repeats=bool(parts & covered)))
        covered |= parts
    return shares


def _total(shares: list[_Share[T]], count: Callable[[T], Number]) -> Number:
    return max(sum(count(s.value) for s in shares if not s.repeats), *(count(s.value) for s in shares))


def _group(shares: Iterable[_Share[T]], key: Callable[[T], str]) -> list[list[_Share[T]]]:
    groups: dict[str, list[_Share[T]]] = defaultdict(list)
    for share in shares:
        groups[key(share.value)].append(share)
    return list(groups.values())


def _merge_target(name: str, shares: list[_Share[Target]]) -> Target:
    targets = [share.value for share in shares]
    merged = targets[0].copy()
    merged["name"] = name
    merged.pop("plan", None)
    merged["capabilities"] = list(dict.fromkeys(name for target in targets for name in target["capabilities"]))
    merged["cases"] = _total(shares, lambda target: target["cases"])
    merged["operations"] = _total(shares, lambda target: target["operations"])
    merged["seconds"] = _total(shares, lambda target: target["seconds"])
    requirements = (_Share(value, share.repeats) for share in shares for value in share.value["requirements"])
    merged["requirements"] = [_merge_requirement(group) for group in _group(requirements, lambda value: value["id"])]
    if errors := dict.fromkeys(target["error"] for target in targets if "error" in target):
        merged["error"] = "\n".join(errors)
    if remarks := dict.fromkeys(remark for target in targets for remark in target.get("remarks", [])):
        merged["remarks"] = list(remarks)
    points = (point for share in shares if not share.repeats for point in share.value.get("boundaries", []))
    if distinct := {json.dumps(point, sort_keys=True): point for point in points}:
        merged["boundaries"] = list(distinct.values())
    return merged


def _merge_requirement(shares: list[_Share[Requirement]]) -> Requirement:
    requirements = [share.value for share in shares]
    if failing := [requirement for requirement in requirements if requirement["verdict"] in FAILING]:
        # Taking one that is not known makes the whole known only when every part is.
        merged = min(failing, key=lambda requirement: "known" in requirement).copy()
        merged.pop("stale_known", None)
    else:
        merged = min(
            requirements, key=lambda r: ("suspect" not in r, _PRECEDENCE.index(r["verdict"]), "stale_known" not in r)
        ).copy()
    merged["checks"] = _total(shares, lambda requirement: requirement["checks"])
    merged["counts"] = any(requirement["counts"] for requirement in requirements)
    found = (_Share(failure, share.repeats) for share in shares for failure in share.value.get("failures", []))
    if failures := [_merge_failure(group) for group in _group(found, lambda failure: failure["symptom"])]:
        failures.sort(key=lambda failure: failure["known"])
        merged["failures"] = failures
        merged["verdict"] = failures[0]["verdict"]
        merged["counterexample"] = failures[0]["counterexample"]
        if not failures[0]["known"]:
            merged.pop("known", None)
    return merged


def _merge_failure(shares: list[_Share[Failure]]) -> Failure:
    """Keeps the most useful example of a symptom: one that is new, then one that repeats, then the shortest."""
    examples = (share.value for share in shares)
    merged = min(examples, key=lambda f: (f["known"], f["repeats"]["failed"] == 0, f["steps"])).copy()
    merged["occurrences"] = _total(shares, lambda failure: failure["occurrences"])
    return merged
