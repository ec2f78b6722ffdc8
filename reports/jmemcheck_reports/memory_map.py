"""Places the areas of the catalogue in the picture of a JVM's memory."""

from dataclasses import dataclass, field

from .report import UNCHECKED, Outcome, Report, Status, tally

# Where an area is drawn, by the prefix of its first requirement: its zone, and the area that encloses it.
_PLACES = {
    "PC": ("thread", None),
    "STK": ("thread", None),
    "NAT": ("thread", None),
    "HEAP": ("shared", None),
    "ALLOC": ("shared", "HEAP"),
    "LAY": ("shared", "HEAP"),
    "OBJ": ("shared", "HEAP"),
    "ARR": ("shared", "HEAP"),
    "REF": ("shared", "HEAP"),
    "FIN": ("shared", "HEAP"),
    "META": ("shared", None),
    "INIT": ("shared", None),
    "CP": ("shared", "META"),
    "DIR": ("outside", None),
}
_ZONES = {"thread": "One for each thread", "shared": "Shared by all threads", "outside": "Outside the run-time areas"}


@dataclass(frozen=True)
class AreaVerdict:
    target: str
    status: Status  # The gravest in the area.
    passed: int
    partial: bool  # Some requirement was not checked.


@dataclass
class Area:
    title: str
    prefix: str
    rows: list[tuple[Outcome, ...]] = field(default_factory=list)  # By requirement, then by target.
    inner: list["Area"] = field(default_factory=list)

    @property
    def verdicts(self) -> list[AreaVerdict]:
        verdicts = []
        for column in zip(*self.rows, strict=True):
            counts = tally(column)
            passed = counts.get(Status.PASS, 0) + counts.get(Status.STALE, 0)
            partial = any(status in counts for status in UNCHECKED)
            verdicts.append(AreaVerdict(column[0].target["name"], next(iter(counts)), passed, partial))
        return verdicts


@dataclass(frozen=True)
class Zone:
    name: str
    title: str
    areas: list[Area]


def find_areas(report: Report) -> list[Area]:
    areas: dict[str, Area] = {}
    for row in zip(*(target.outcomes for target in report.targets), strict=True):
        entry = row[0].entry
        areas.setdefault(entry["area"], Area(entry["area"], entry["id"].split("-")[0])).rows.append(row)
    return list(areas.values())


def arrange(areas: list[Area]) -> list[Zone]:
    zones = {name: Zone(name, title, []) for name, title in _ZONES.items()}
    by_prefix = {area.prefix: area for area in areas}
    for area in areas:
        zone, outer = _PLACES.get(area.prefix, ("outside", None))
        (by_prefix[outer].inner if outer and outer in by_prefix else zones[zone].areas).append(area)
    return [zone for zone in zones.values() if zone.areas]
