"""What changed between two sets of results."""

from dataclasses import dataclass
from enum import Enum

from .results import FAILING, Requirement, Results, Target


class Kind(Enum):
    """The value is the heading. A failure that is no longer checked is not fixed."""

    BROKE = "Broke"
    NEW_SYMPTOM = "Fails in a new way"
    FOUND = "Fails, and was not checked before"
    FIXED = "Fixed"
    LOST = "No longer checked"
    GAINED = "Passes, and was not checked before"


@dataclass(frozen=True)
class Change:
    target: str
    id: str
    before: str
    after: str


@dataclass(frozen=True)
class Comparison:
    old_started: str
    old_seed: int
    changes: dict[Kind, list[Change]]  # Only the kinds that occur, gravest first.
    added_targets: list[str]
    removed_targets: list[str]


def compare(old: Results, new: Results) -> Comparison:
    before = {target["name"]: target for target in old["targets"]}
    after = {target["name"]: target for target in new["targets"]}
    if len(before) == len(after) == 1:  # Two releases of one VM often differ in name.
        before = {new["targets"][0]["name"]: old["targets"][0]}
    changes: dict[Kind, list[Change]] = {kind: [] for kind in Kind}
    for name in (name for name in after if name in before):
        was, now = _by_id(before[name]), _by_id(after[name])
        for id_ in now | was:
            if kind := _classify(was.get(id_), now.get(id_)):
                changes[kind].append(Change(name, id_, _verdict(was.get(id_)), _verdict(now.get(id_))))
    return Comparison(
        old_started=old["started"],
        old_seed=old["seed"],
        changes={kind: found for kind, found in changes.items() if found},
        added_targets=[name for name in after if name not in before],
        removed_targets=[name for name in before if name not in after],
    )


def _by_id(target: Target) -> dict[str, Requirement]:
    return {requirement["id"]: requirement for requirement in target["requirements"]}


def _verdict(requirement: Requirement | None) -> str:
    return requirement["verdict"] if requirement else "not run"


def _symptoms(requirement: Requirement | None) -> set[str]:
    return {failure["symptom"] for failure in requirement.get("failures", [])} if requirement else set()


def _classify(before: Requirement | None, after: Requirement | None) -> Kind | None:
    was, now = _verdict(before), _verdict(after)
    if now in FAILING and was in FAILING:
        return Kind.NEW_SYMPTOM if _symptoms(after) - _symptoms(before) else None
    if now in FAILING:
        return Kind.BROKE if was == "pass" else Kind.FOUND
    if now == "pass":
        return None if was == "pass" else Kind.FIXED if was in FAILING else Kind.GAINED
    return Kind.LOST if was == "pass" or was in FAILING else None
