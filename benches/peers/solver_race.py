#!/usr/bin/env python3
"""Races the solvers against icepool. Usage: solver_race.py PATH/TO/oddsworks

oddsworks is timed as a whole process, and icepool without its start-up. Needs `pip install icepool`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from operator import gt
from pathlib import Path

import icepool

RISK = Path(__file__).resolve().parents[2] / "configs" / "programs" / "risk.odds"


@dataclass
class Case:
    """`keys` are those of an experiment whose first row is what `icepool` works out."""

    name: str
    keys: str
    icepool: Callable[[], Fraction]
    game: str = "dice"
    goal: float = 20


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


def risk(attackers: int, defenders: int) -> Case:
    """icepool gets each kind of round worked out once, as a careful user would give it."""

    @cache
    def defenders_lost(ours: int, theirs: int) -> icepool.Die:
        rolls = [icepool.d6.pool(dice).expand() for dice in (ours, theirs)]
        return icepool.map(lambda a, b: sum(map(gt, a[::-1], b[::-1])), *rolls)

    def fight(a: int, b: int) -> tuple[int, int] | icepool.Die:
        if a == 0 or b == 0:
            return a, b
        pairs = min(a, b, 2)
        return defenders_lost(min(a, 3), min(b, 2)).map(lambda lost: (a - pairs + lost, b - lost))

    def conquered() -> Fraction:
        ends = icepool.Die([(attackers, defenders)]).map(fight, repeat="inf")
        return ends.marginals[1].probability(0)

    params = f"params = {{ attackers = {attackers}, defenders = {defenders} }}"
    keys = f"program_file = '{RISK}'\n{params}"
    return Case(f"Risk, {attackers} against {defenders}", keys, conquered, "program", 100)


CASES = [
    risk(30, 30),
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
        config.write_text(f'[[experiment]]\ngame = "{case.game}"\n{case.keys}')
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
    results = list(zip(ratios, CASES, strict=True))
    print("ratios", ", ".join(f"{each:.0f}x (goal {case.goal}x)" for each, case in results))
    sys.exit(any(each < case.goal for each, case in results))
