#!/usr/bin/env python3
"""Races the dice solver against icepool. Usage: solver_race.py PATH/TO/oddsworks

oddsworks is timed as a whole process, and icepool without its start-up. Needs `pip install icepool`.
"""

import sys
import tempfile
import time
from pathlib import Path

import icepool

from race import GRIME_A, GRIME_B, dice, output_of

GOAL = 20
CASES = [(GRIME_A, GRIME_B, 500), ([1, 2, 3, 4, 5, 6], [1, 3, 4, 4, 4, 5], 200)]


def ratio(binary: str, a: list[int], b: list[int], throws: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder) / "solve.toml"
        config.write_text(f"[[experiment]]\n{dice(a, b, throws).experiment}")
        start = time.perf_counter()
        ours = float(output_of([binary, "solve", config]).splitlines()[1].split(",")[-1])
    middle = time.perf_counter()
    theirs = float((throws @ icepool.Die(a) > throws @ icepool.Die(b)).probability(True))
    end = time.perf_counter()
    if abs(ours / theirs - 1) > 1e-10:
        sys.exit(f"the solvers disagree: {ours} against {theirs}")
    print(
        f"{throws} throws: {ours}, oddsworks {middle - start:.4f} s, icepool {end - middle:.2f} s"
    )
    return (end - middle) / (middle - start)


if __name__ == "__main__":
    ratios = [ratio(sys.argv[1], *case) for case in CASES]
    print(f"ratios {', '.join(f'{each:.0f}x' for each in ratios)} (goal {GOAL}x)")
    sys.exit(min(ratios) < GOAL)
