#!/usr/bin/env python3
"""Races the solvers against icepool. Usage: solver_race.py PATH/TO/oddsworks [NAME ...]

Both are timed without their start-up. Needs `pip install icepool`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from operator import gt
from pathlib import Path

import icepool

import solver_questions

BENCHES = Path(__file__).resolve().parents[1]
RISK = BENCHES.parent / "configs" / "programs" / "risk.odds"


@dataclass
class Case:
    """`keys` are those of an experiment whose `row`, counted from 1, is what `icepool` works out."""

    name: str
    keys: str
    icepool: Callable[[], Fraction]
    game: str = "dice"
    goal: float = 20
    row: int = 1
    tolerance: float = 1e-10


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


def question(name: str, row: int = 1, **params: int) -> Case:
    """A size that is given is a large one, and has the higher goal."""
    sizes = ", ".join(f"{key} = {value}" for key, value in params.items())
    keys = f"program_file = '{BENCHES / 'questions' / name}.odds'\nparams = {{ {sizes} }}"
    twin = partial(getattr(solver_questions, name.replace("-", "_")), **params)
    return Case(f"{name} {sizes}".strip(), keys, twin, "program", 10 if params else 1, row)


CASES = [
    risk(30, 30),
    contest([4, 4, 4, 4, 4, 9], [3, 3, 3, 3, 8, 8], 500),
    contest([1, 2, 3, 4, 5, 6], [1, 3, 4, 4, 4, 5], 200),
    mean("100d20kh50", icepool.d(20), 100, 50),
    mean("40d100kh20", icepool.d(100), 40, 20),
    # icepool needs a depth. What lies past 20 does not show in the digits that are compared.
    mean("20d10!!kh10", icepool.d(10).explode(depth=20), 20, 10),
    *map(question, ["successes", "highest", "infinity", "draft", "dominates", "birthday"]),
    *map(question, ["top-card", "dealer", "named", "chutes"]),
    question("neon", row=2),
    question("paladin", row=2),
    question("successes", n=200),
    question("highest", n=1000),
    question("infinity", na=15, nb=15),
    question("neon", row=2, action=25, danger=25),
    question("draft", rounds=20),
    question("dominates", n=15),
    question("birthday", n=40),
    *map(question, ["vampire", "cortex", "cthulhutech", "technoir", "ironsworn", "matching"]),
    *map(question, ["subset", "attrition", "straight"]),
    # Its explosions are cut short, so only ten digits are printed, and the last is rounded.
    replace(question("roll-and-keep"), tolerance=2e-10),
]


def our_run(command: list[str]) -> tuple[str, float]:
    """What it prints, and its best time of a few."""
    seconds: list[float] = []
    while len(seconds) < 20 and sum(seconds) < 1:
        start = time.perf_counter()
        text = subprocess.check_output(command, text=True)
        seconds.append(time.perf_counter() - start)
    return text, min(seconds)


def their_run(number: int) -> tuple[float, float]:
    start = time.perf_counter()
    return float(CASES[number].icepool()), time.perf_counter() - start


def ratio(binary: str, number: int, start_up: float) -> float:
    case = CASES[number]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "solve.toml"
        config.write_text(f'[[experiment]]\ngame = "{case.game}"\n{case.keys}')
        text, our_seconds = our_run([binary, "solve", str(config)])
    ours = float(text.splitlines()[case.row].split(",")[-1])
    our_seconds -= start_up
    # icepool remembers its results, so each case gets a process of its own.
    with ProcessPoolExecutor(1) as pool:
        theirs, their_seconds = pool.submit(their_run, number).result()
    if abs(ours / theirs - 1) > case.tolerance:
        sys.exit(f"the solvers disagree on {case.name}: {ours} against {theirs}")
    found = their_seconds / our_seconds
    times = f"oddsworks {1e3 * our_seconds:.1f} ms, icepool {1e3 * their_seconds:.1f} ms"
    print(f"{case.name}: {times}, {found:.1f}x (goal {case.goal}x)", flush=True)
    return found


if __name__ == "__main__":
    binary, words = sys.argv[1], sys.argv[2:] or [""]
    start_up = our_run([binary, "--version"])[1]
    chosen = [n for n, case in enumerate(CASES) if any(word in case.name for word in words)]
    misses = [CASES[n].name for n in chosen if ratio(binary, n, start_up) < CASES[n].goal]
    sys.exit(f"below the goal: {'; '.join(misses)}" if misses else None)
