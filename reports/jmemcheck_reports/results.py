"""The types of results.json. results.schema.json says what each field means."""

from typing import Literal, NotRequired, TypedDict

Verdict = Literal["pass", "fail", "crash", "timeout", "unsupported", "inconclusive"]

FAILING: tuple[Verdict, ...] = ("fail", "crash", "timeout")


class ReportError(Exception):
    """Input from which no report can be made. The message is for the user."""


class Shard(TypedDict):
    index: int
    count: int


class CatalogueEntry(TypedDict):
    id: str
    area: str
    level: str
    statement: str
    source: str


class Repeats(TypedDict):
    failed: int
    runs: int


class Reproducer(TypedDict):
    path: str
    source: str
    command: str
    reproduced: bool | None
    outcome: str


class Failure(TypedDict):
    verdict: Verdict
    symptom: str
    summary: str
    expected: str
    observed: str
    operation: str
    step: int
    steps: int
    original_steps: int
    occurrences: int
    repeats: Repeats
    counterexample: str
    trace: str
    replay: str
    known: bool
    output: NotRequired[str]
    reproducer: NotRequired[Reproducer]


class Known(TypedDict):
    reason: str
    intermittent: bool


class Requirement(TypedDict):
    id: str
    level: str
    verdict: Verdict
    checks: int
    counterexample: str | None
    counts: bool
    reason: NotRequired[str]
    suspect: NotRequired[bool]
    known: NotRequired[Known]
    stale_known: NotRequired[str]
    failures: NotRequired[list[Failure]]


class Boundary(TypedDict):
    area: str
    scenario: str
    x_name: str
    x: float
    y_name: str
    y: float
    limit_bytes: NotRequired[int | None]
    error: NotRequired[str | None]
    message: NotRequired[str | None]
    seconds: NotRequired[float | None]


class Plan(TypedDict):
    cases: int | None
    seconds: float | None
    stored_traces: int
    cut_short: bool


class Target(TypedDict):
    name: str
    spec: str
    version: str
    profile: str
    capabilities: list[str]
    cases: int
    operations: int
    seconds: float
    requirements: list[Requirement]
    plan: NotRequired[Plan]
    error: NotRequired[str]
    remarks: NotRequired[list[str]]
    boundaries: NotRequired[list[Boundary]]


class Measurement(TypedDict):
    workload: str
    implementation: str
    seconds: float
    peak_resident_bytes: NotRequired[int]
    longest_pause_seconds: NotRequired[float]


class Benchmarks(TypedDict):
    subject: str
    command: str
    hardware: str
    measurements: list[Measurement]


class _Invocation(TypedDict):
    tool_version: str
    mode: str
    command: list[str]
    started: str
    interrupted: bool
    shard: Shard | None
    seed: int


class Run(_Invocation):
    selection: list[str]
    targets: list[str]
    plans: dict[str, Plan]


class Results(_Invocation):
    schema: int
    catalogue: list[CatalogueEntry]
    targets: list[Target]
    runs: NotRequired[list[Run]]
    benchmarks: NotRequired[Benchmarks]
