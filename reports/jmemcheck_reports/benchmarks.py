"""The speed of one implementation against the best of its peers."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean

from .results import Benchmarks, Measurement


@dataclass(frozen=True)
class Ratio:
    subject: Measurement
    best_peer: Measurement

    @property
    def value(self) -> float:
        """Above 1 when the subject is the faster."""
        return self.best_peer["seconds"] / self.subject["seconds"]


def find_ratios(benchmarks: Benchmarks) -> list[Ratio]:
    """One for each workload that both the subject and a peer ran."""
    workloads: dict[str, list[Measurement]] = defaultdict(list)
    for measurement in benchmarks["measurements"]:
        workloads[measurement["workload"]].append(measurement)
    ratios = []
    for measurements in workloads.values():
        measurements.sort(key=lambda measurement: measurement["seconds"])
        own = [m for m in measurements if m["implementation"] == benchmarks["subject"]]
        peers = [m for m in measurements if m["implementation"] != benchmarks["subject"]]
        if own and peers:
            ratios.append(Ratio(own[0], peers[0]))
    return ratios


def mean_ratio(ratios: list[Ratio]) -> float:
    return geometric_mean(ratio.value for ratio in ratios)
