"""What the results mean. Every format takes its judgements from here, so that they cannot disagree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from .comparison import Comparison
from .results import FAILING, CatalogueEntry, Failure, Requirement, Results, Target
from .runs import Notice, find_notices
from .text import plural


class Status(Enum):
    """A verdict together with its consequence, gravest first. The value is its name for readers."""

    FAIL = "fail"
    CRASH = "crash"
    TIMEOUT = "timeout"
    STALE = "stale entry"
    KNOWN = "known failure"
    UNCOUNTED = "uncounted failure"
    PASS = "pass"
    INCONCLUSIVE = "inconclusive"
    UNSUPPORTED = "unsupported"
    NOT_RUN = "not run"


NEW_FAILURE = (Status.FAIL, Status.CRASH, Status.TIMEOUT)
UNCHECKED = (Status.INCONCLUSIVE, Status.UNSUPPORTED, Status.NOT_RUN)


class Standing(Enum):
    FAILS = "Does not conform"
    NOT_RUN = "Could not be run"
    NOTHING_CHECKED = "Nothing checked"
    INCOMPLETE = "Incomplete"
    CONFORMS_WHERE_CHECKED = "Conforms where checked"
    CONFORMS = "Conforms"


@dataclass(frozen=True)
class Outcome:
    """One requirement on one target."""

    entry: CatalogueEntry
    target: Target
    requirement: Requirement | None
    has_all_cases: bool  # Otherwise the failure that an entry expects may lie in those that are lacking.

    @cached_property
    def status(self) -> Status:
        if self.requirement is None:
            return Status.NOT_RUN
        if self.failed and not self.requirement["counts"]:
            return Status.UNCOUNTED
        if self.failed and "known" in self.requirement:
            return Status.KNOWN
        if not self.failed and self.has_all_cases and "stale_known" in self.requirement:
            return Status.STALE
        return Status(self.requirement["verdict"])

    @property
    def failed(self) -> bool:
        return self.requirement is not None and self.requirement["verdict"] in FAILING

    @property
    def counts(self) -> bool:
        return self.requirement is not None and self.requirement["counts"]

    @property
    def checks(self) -> int:
        return self.requirement["checks"] if self.requirement else 0

    @property
    def failures(self) -> list[Failure]:
        """The new ones first."""
        return sorted(self.requirement.get("failures", []) if self.requirement else [], key=lambda f: f["known"])

    @property
    def note(self) -> str:
        """Why the status is what it is, where the name does not say it all."""
        if self.requirement is None:
            return ""
        if self.status is Status.UNCOUNTED:
            return f"{self.entry['level']} does not count for this target under the {self.target['profile']} profile"
        if self.status is Status.KNOWN:
            known = self.requirement["known"]
            return known["reason"] + (" (intermittent)" if known["intermittent"] else "")
        if self.status is Status.STALE:
            return f"it passes now, so remove it from the known failures ({self.requirement['stale_known']})"
        return self.requirement.get("reason", "")


def tally(outcomes: Iterable[Outcome]) -> dict[Status, int]:
    """The statuses that occur, gravest first."""
    counts = Counter(outcome.status for outcome in outcomes)
    return {status: counts[status] for status in Status if counts[status]}


@dataclass(frozen=True)
class TargetReport:
    target: Target
    outcomes: list[Outcome]  # One for each entry of the catalogue.
    incomplete: bool

    @cached_property
    def checked(self) -> int:
        return sum(outcome.status not in UNCHECKED for outcome in self.outcomes)

    @cached_property
    def has_checks(self) -> bool:
        """Whether a requirement that counts under the profile was checked."""
        return any(outcome.counts and outcome.status not in UNCHECKED for outcome in self.outcomes)

    @property
    def nothing_checked(self) -> str:
        return f"Nothing was checked that counts under the profile {self.target['profile']}."

    @cached_property
    def checks(self) -> int:
        return sum(outcome.checks for outcome in self.outcomes)

    @cached_property
    def standing(self) -> Standing:
        # A known failure keeps CI green, but is still a failure.
        if any(outcome.counts and outcome.failed for outcome in self.outcomes):
            return Standing.FAILS
        if self.checked == 0:
            return Standing.NOT_RUN if "error" in self.target else Standing.NOTHING_CHECKED
        if self.incomplete or "error" in self.target:
            return Standing.INCOMPLETE
        if not self.has_checks:
            return Standing.NOTHING_CHECKED
        has_gaps = any(o.status is Status.NOT_RUN or (o.counts and o.status in UNCHECKED) for o in self.outcomes)
        return Standing.CONFORMS_WHERE_CHECKED if has_gaps else Standing.CONFORMS


@dataclass(frozen=True)
class Report:
    results: Results
    targets: list[TargetReport]
    notices: list[Notice]
    comparison: Comparison | None

    @cached_property
    def findings(self) -> list[Outcome]:
        """Each outcome that needs explaining: new failures, stale entries, known failures, then the rest."""
        order = [NEW_FAILURE, (Status.STALE,), (Status.KNOWN,), (Status.UNCOUNTED,)]
        by_requirement = [o for row in zip(*(target.outcomes for target in self.targets), strict=True) for o in row]
        return [outcome for statuses in order for outcome in by_requirement if outcome.status in statuses]

    @property
    def headline(self) -> str:
        standings = Counter(target.standing for target in self.targets)
        total = len(self.targets)
        conforming = standings[Standing.CONFORMS] + standings[Standing.CONFORMS_WHERE_CHECKED]
        if total == 0:
            return "No target was checked"
        if failing := standings[Standing.FAILS]:
            return _of_targets(failing, total, "does not conform", "do not conform")
        if conforming < total:
            return _of_targets(total - conforming, total, "was not checked to the end", "were not checked to the end")
        proviso = " where checked" if standings[Standing.CONFORMS_WHERE_CHECKED] else ""
        return _of_targets(total, total, "conforms", "conform") + proviso

    @property
    def failure_count(self) -> str:
        counts = tally(self.findings)
        new = sum(counts.get(status, 0) for status in NEW_FAILURE)
        others = [
            (Status.STALE, "known-failure entry that now passes", "known-failure entries that now pass"),
            (Status.KNOWN, "known failure", "known failures"),
            (Status.UNCOUNTED, "failure that does not count", "failures that do not count"),
        ]
        parts = [plural(counts[status], one, many) for status, one, many in others if status in counts]
        return ", ".join([plural(new, "new failure") if new else "No new failures", *parts])


def _of_targets(some: int, total: int, one: str, many: str) -> str:
    if some == total:
        return f"The target {one}" if total == 1 else f"{'Both' if total == 2 else f'All {total}'} targets {many}"
    return f"{some} of {total} targets {one if some == 1 else many}"


def make_report(results: Results, comparison: Comparison | None = None) -> Report:
    notices = find_notices(results)
    incomplete = {name for notice in notices if notice.incomplete for name in notice.targets}
    targets = []
    for target in results["targets"]:
        by_id = {requirement["id"]: requirement for requirement in target["requirements"]}
        has_all_cases = target["name"] not in incomplete and "error" not in target
        outcomes = [Outcome(entry, target, by_id.get(entry["id"]), has_all_cases) for entry in results["catalogue"]]
        targets.append(TargetReport(target, outcomes, target["name"] in incomplete))
    return Report(results, targets, notices, comparison)
