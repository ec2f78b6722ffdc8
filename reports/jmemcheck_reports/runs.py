"""The runs behind a set of results, and what is missing from them or doubled."""

import shlex
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from .results import Results, Run


class CaseSequence(NamedTuple):
    """What decides the cases of a run, and into how many shards they were split."""

    mode: str
    seed: int
    selection: frozenset[str]
    replayed: tuple[str, ...]
    shard_count: int


class Part(NamedTuple):
    """One shard of a sequence. Two runs of the same part on one target tried the same cases."""

    sequence: CaseSequence
    shard_index: int


@dataclass(frozen=True)
class Notice:
    text: str
    targets: list[str]
    incomplete: bool  # Cases that were asked for are not in the results.


def runs_of(results: Results) -> list[Run]:
    return results.get("runs") or [
        Run(
            tool_version=results["tool_version"],
            mode=results["mode"],
            command=results["command"],
            started=results["started"],
            interrupted=results["interrupted"],
            shard=results["shard"],
            seed=results["seed"],
            selection=[entry["id"] for entry in results["catalogue"]],
            targets=[target["name"] for target in results["targets"]],
            plans={target["name"]: target["plan"] for target in results["targets"] if "plan" in target},
        )
    ]


def part_of(run: Run) -> Part:
    index, count = (run["shard"]["index"], run["shard"]["count"]) if run["shard"] else (1, 1)
    replayed = tuple(run["command"]) if run["mode"] == "replay" else ()
    return Part(CaseSequence(run["mode"], run["seed"], frozenset(run["selection"]), replayed, count), index)


def repeat_command(run: Run) -> str:
    """The command of the run, with the seed that it drew if it was given none."""
    seeded = run["mode"] == "replay" or any(word.split("=")[0] == "--seed" for word in run["command"])
    return shlex.join(run["command"] if seeded else [*run["command"], "--seed", str(run["seed"])])


def find_notices(results: Results) -> list[Notice]:
    affected: dict[tuple[str, bool], list[str]] = defaultdict(list)
    all_runs = runs_of(results)
    for target in results["targets"]:
        sequences: dict[CaseSequence, list[Run]] = defaultdict(list)
        for run in all_runs:
            if target["name"] in run["targets"]:
                sequences[part_of(run).sequence].append(run)
        problems = [
            problem for sequence, runs in sequences.items() for problem in _problems(sequence, runs, target["name"])
        ]
        seeds = {sequence.seed for sequence in sequences if sequence.shard_count > 1}
        if seeds and any(incomplete for _, incomplete in problems):
            if len(seeds) > 1:
                problems.append(("The shards have different seeds: give every shard of a run the same --seed.", False))
            if len({(t["version"], t["profile"]) for t in results["targets"] if t["spec"] == target["spec"]}) > 1:
                problems.append(("The shards ran on different versions or profiles, which are kept apart.", False))
        for problem in dict.fromkeys(problems):
            affected[problem].append(target["name"])
    return [Notice(text, names, incomplete) for (text, incomplete), names in affected.items()]


def _problems(sequence: CaseSequence, runs: list[Run], target: str) -> list[tuple[str, bool]]:
    """Each problem of one sequence on one target, with whether it leaves the results incomplete."""
    times = Counter(part_of(run).shard_index for run in runs)
    finished = {part_of(run).shard_index for run in runs if not run["interrupted"]}
    whole = {part_of(run).shard_index for run in runs if not (run["interrupted"] or _was_cut_short(run, target))}
    missing = set(range(1, sequence.shard_count + 1)) - times.keys()
    doubled = {index for index, count in times.items() if count > 1}
    kinds = [
        (missing, "Missing: {}.", True),
        (times.keys() - finished, "Interrupted before its end: {}.", True),
        (finished - whole, "Stopped by the default time limit, which --cases lifts: {}.", True),
        (doubled, "Given more than once, and counted once with all its failures: {}.", False),
    ]
    problems = [(text.format(_name(sequence, indices)), incomplete) for indices, text, incomplete in kinds if indices]
    if sequence.shard_count > 1:
        problems += [
            (f"The shards are not parts of one run: they differ in {what}.", True)
            for what in _differences(runs, target)
        ]
    return problems


def _was_cut_short(run: Run, target: str) -> bool:
    """An unsplit run that the time limit stops has made no promise of more, and says so in a remark."""
    return part_of(run).sequence.shard_count > 1 and target in run["plans"] and run["plans"][target]["cut_short"]


def _differences(runs: list[Run], target: str) -> list[str]:
    plans = [run["plans"][target] for run in runs if target in run["plans"]]
    distinct = {
        "the release of jmemcheck": len({run["tool_version"] for run in runs}),
        "--cases or --time": len({(plan["cases"], plan["seconds"]) for plan in plans}),
        "--corpus": len({plan["stored_traces"] for plan in plans}),
    }
    return [what for what, count in distinct.items() if count > 1]


def _name(sequence: CaseSequence, indices: set[int]) -> str:
    whole = f"the {'stress run' if sequence.mode == 'stress' else sequence.mode} with seed {sequence.seed}"
    if sequence.shard_count == 1:
        return whole
    spans = [[index for _, index in span] for _, span in groupby(enumerate(sorted(indices)), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{span[0]} to {span[-1]}" if len(span) > 2 else ", ".join(map(str, span)) for span in spans)
    return f"{'shard' if len(indices) == 1 else 'shards'} {listed} of {sequence.shard_count} of {whole}"
