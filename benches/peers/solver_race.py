#!/usr/bin/env python3
"""Races the dice solver against icepool. Usage: solver_race.py PATH/TO/oddsworks

oddsworks is timed as a whole process, and icepool without its start-up. Needs `pip install icepool`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import icepool

GOAL = 20


@dataclass
class Case:
    """`keys` are those of an experiment whose first row is what `icepool` works out."""

    name: str
    keys: str
    icepool: Callable[[], Fraction]


def contest(a: list[int], b: list[int], throws: int) -> Case:
    return Case(
        f"{throws} throws",
        f"dice = [{a}, {b}]\ncount = {throws}",
        lambda: (throws @ icepool.Die(a) > throws @ icepool.Die(b)).probability(True),
    )


def mean(expression: str, die: icepool.Die, dice: int, kept: int) -> Case:
    return Case(
        expression,
        f'dice = ["{expression}"]\nmetrics = ["total", "total_at_least"]',
        lambda: die.highest(dice, kept).mean(),
    )


CASES = [
    contest([4, 4, 4, 4, 4, 9], [3, 3, 3, 3, 8, 8], 500),
    contest([1, 2, 3, 4, 5, 6], [1, 3, 4, 4, 4, 5], 200),
    mean("100d20kh50", icepool.d(20), 100, 50),
    mean("40d100kh20", icepool.d(100), 40, 20),
    # icepool needs a depth. What lies past 20 does not show in the digits that are compared.
    mean("20d10!!kh10", icepool.d(10).explode(depth=20), 20, 10),
]


def ratio(binary: str, case: Case) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "solve.toml"
        config.write_text(f'[[experiment]]\ngame = "dice"\n{case.keys}')
        start = time.perf_counter()
        csv = subprocess.check_output([binary, "solve", config], text=True)
        our_seconds = time.perf_counter() - start
    ours = float(csv.splitlines()[1].split(",")[-1])
    start = time.perf_counter()
    theirs = float(case.icepool())
    their_seconds = time.perf_counter() - start
    if abs(ours / theirs - 1) > 1e-10:
        sys.exit(f"the solvers disagree on {case.name}: {ours} against {theirs}")
    print(f"{case.name}: {ours}, oddsworks {our_seconds:.4f} s, icepool {their_seconds:.2f} s")
    return their_seconds / our_seconds


if __name__ == "__main__":
    ratios = [ratio(sys.argv[1], case) for case in CASES]
    print(f"ratios {', '.join(f'{each:.0f}x' for each in ratios)} (goal {GOAL}x)")
    sys.exit(min(ratios) < GOAL)
