#!/usr/bin/env python3
"""Prints what a further metric costs, and the peak memory of each workload of the race.

A distribution should cost at most 1.5 times its mean alone, or 1 ns a trial more. A ladder's `home`
and `outcome` should cost at most twice its `end`. Memory should stay under 100 MiB, and not grow
with the trials.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import race
from race import Workload, knockout, percents, rows, rungs

BUDGET_SECONDS = 0.3
MOST_MEBIBYTES = 100

# name, game, the metric to compare with, the further one, the ratio allowed
PAIRS = [
    ("knockout-4", knockout(percents(10, 50, 10)), "duels", "duels_exactly", 1.5),
    ("knockout-12", knockout(percents(20, 80, 5)), "shots", "shots_at_least", 1.5),
    ("knockout-40", knockout(percents(30, 70)), "duels", "duels_exactly", 1.5),
    ("dice-2", race.WORKLOADS["dice-2"][0], "total", "total_exactly", 1.5),
    ("keep", race.keep(4, 6, 3), "total", "total_exactly", 1.5),
    ("ladder-8", rungs(8, 100), "home", "home_exactly", 1.5),
    ("normals", race.WORKLOADS["normals"][0], "output", "output_quantile", 1.5),
    ("ladder-8", rungs(8, 100), "end", "home", 2),
    ("ladder-100", rungs(100, 5000), "end", "home", 2),
    ("ladder-rows", rows(12, 40, 0.3), "end", "home", 2),
    ("ladder-4", rungs(4, 10), "end", "outcome", 2),
    ("ladder-7", rungs(7, 50), "end", "outcome", 2),
]


def measuring(workload: Workload, metric: str) -> Workload:
    return replace(workload, experiment=f'{workload.experiment}\nmetrics = ["{metric}"]')


def mebibytes(binary: str, workload: Workload, trials: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        config = Path(name) / "race.toml"
        config.write_text(
            f"trials = {trials}\nexact = false\n[[experiment]]\n{workload.experiment}"
        )
        child = subprocess.Popen([binary, "run", config, "--quiet", "--out", Path(name) / "out"])
        return os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def main() -> int:
    args = race.parser(__doc__).parse_intermixed_args()
    wanted = tuple(args.workloads or [""])
    missed = False
    for name, workload, plain, further, allowed in PAIRS:
        if name.startswith(wanted):
            products = [
                race.Product(args.binary, measuring(workload, metric), 1, args.simd)
                for metric in (plain, further)
            ]
            base, more = race.nanoseconds([(each, BUDGET_SECONDS) for each in products], args.turns)
            missed |= more > max(allowed * base, base + 1 if "_" in further else 0)
            print(
                f"{name:12} {further} takes {more / base:.2f} times {plain}, {more - base:+.2f} ns",
                flush=True,
            )
    for name, (workload, _) in race.WORKLOADS.items():
        if name.startswith(wanted):
            trials = race.trials_filling(race.Product(args.binary, workload, 1, "auto"), 0.1)
            few, many = (mebibytes(args.binary, workload, count) for count in (trials, 10 * trials))
            missed |= many > min(MOST_MEBIBYTES, 1.2 * few)
            print(
                f"{name:12} {few:.0f} MiB, and {many:.0f} MiB at ten times the trials", flush=True
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
