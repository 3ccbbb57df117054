#!/usr/bin/env python3
"""Looks for cliffs: races both CPU paths against the plain Rust loop over a range of sizes.

The goals are 5 times the loop for knockout, 6 for ordinary sizes of lists and ladders, 3 for other
dice, 2 for all, and 1 for the portable path.
Where the loop lacks a feature, it plays the nearest game that is no more work.
"""

import random
import sys
from collections.abc import Iterator
from dataclasses import replace

import race
from race import Workload, dice, knockout, rows, rungs

BUDGET_SECONDS = 0.25
KNOCKOUT_GOAL = 5
Case = tuple[str, Workload, int]


def goal(is_ordinary: bool) -> int:
    return 6 if is_ordinary else 2


def knockouts(rng: random.Random) -> Iterator[Case]:
    def skills(size: int) -> list[float]:
        return [rng.randrange(15, 85) / 100 for _ in range(size)]

    for size in (2, 3, 5, 8, 16, 17, 64, 65, 256, 1000):
        yield f"knockout {size} players", knockout(skills(size)), KNOCKOUT_GOAL
    for size in (2, 16, 100, 1000):
        yield f"knockout {size} players of 0.9", knockout([0.9] * size), KNOCKOUT_GOAL
        for extra in (
            'metrics = ["place"]',
            'metrics = ["win", "duels", "shots"]',
            "rebounds = 0.6",
        ):
            yield (
                f"knockout {size} players, {extra}",
                knockout(skills(size), extra),
                KNOCKOUT_GOAL,
            )


def dice_sets(rng: random.Random) -> Iterator[Case]:
    def die(sides: int, most: int) -> list[int]:
        return [rng.randrange(most) for _ in range(sides)]

    for a, b in ((2, 2), (4, 12), (7, 13), (20, 20), (33, 64), (100, 65), (1000, 999)):
        for count, most in ((1, 1000), (2, 20), (2, 10**6), (10, 20), (10, 10**6), (1000, 10**6)):
            name = f"dice of {a} and {b} faces below {most}, {count} throws"
            yield name, dice(die(a, most), die(b, most), count), goal(b <= 20 and count <= 10)

    plain = dice(die(6, 10), die(6, 10), 2)
    decimals = [[face / 100 - 50 for face in die(6, 10_000)] for _ in range(2)]
    every_metric = 'metrics = ["win", "tie", "beats_all", "loses_to_all", "profit"]'
    for name, keys, peer_trials, ordinary in (
        ("negative decimals", f"dice = {decimals}", 1, True),
        ("constants", 'set = "constants"', 1.5, True),
        ("oskar with every metric", f'set = "oskar"\n{every_metric}', 3.5, True),
        ("matches of 25", 'set = "rowett"\nrolls = 25', 37.5, True),
        # The loop would have to be run for each pair; this charges it only a tenth of that.
        ("100 dice", f"dice = {[die(6, 100) for _ in range(100)]}", 495, False),
    ):
        experiment = f'game = "dice"\ncount = 2\n{keys}'
        workload = replace(plain, experiment=experiment, peer_trials=peer_trials)
        yield f"dice, {name}", workload, goal(ordinary)


def ladders() -> Iterator[Case]:
    for lines in (2, 3, 6, 10, 16, 18, 34, 65, 66, 129, 130, 256):
        for count in (10, 100, 5000):
            yield f"ladder of {lines} lines, {count} rungs", rungs(lines, count), goal(lines <= 16)
    for lines in (2, 16, 256):
        for count, density in ((1, 0.3), (30, 0.001), (30, 0.5), (30, 0.999), (30, 1)):
            name = f"ladder of {lines} lines, {count} rows of {density}"
            yield name, rows(lines, count, density), goal(lines <= 16)
    uniform = 'game = "ladder"\nlines = 12\nrows = 40\ndensity = "uniform"'
    yield "ladder of uniform rows", replace(rows(12, 40, 0.38), experiment=uniform), goal(True)


def later_kernels(rng: random.Random) -> Iterator[Case]:
    for size in (2, 5, 16, 17, 100, 1000):
        skills = [rng.randrange(15, 85) / 100 for _ in range(size)]
        made = [rng.randrange(5, 45) for _ in range(size)]
        yield f"shuffled, {size} players", race.shuffled(skills), KNOCKOUT_GOAL
        yield f"uncertain, {size} players", race.uncertain(made, 50), KNOCKOUT_GOAL
    for pool, sides, kept in ((2, 20, 1), (5, 10, 3), (12, 8, 6), (10, 100, 2), (60, 6, 30)):
        yield f"keep, {pool}d{sides}kh{kept}", race.keep(pool, sides, kept), 3
    for pool, sides in ((1, 2), (2, 4), (10, 10), (5, 100), (50, 6)):
        yield f"explode, {pool}d{sides}!", race.explode(pool, sides), 3
    for sides in (3, 6, 20, 130, 1000):
        yield f"random dice, {sides} sides", race.random_dice(sides), 3


def main() -> int:
    args = race.parser(__doc__).parse_intermixed_args()
    baseline, rng, missed = race.build_baseline(), random.Random(1), 0
    for name, workload, goal in [*knockouts(rng), *dice_sets(rng), *ladders(), *later_kernels(rng)]:
        if not name.startswith(tuple(args.workloads or [""])):
            continue
        timers = [race.peer(baseline, workload, 1)]
        timers += [race.Product(args.binary, workload, 1, simd) for simd in (args.simd, "portable")]
        plain, *ours = race.nanoseconds([(timer, BUDGET_SECONDS) for timer in timers], args.turns)
        best, portable = (plain / nanoseconds for nanoseconds in ours)
        short = best < goal or portable < 1
        missed += short
        flag = "  SHORT" if short else ""
        print(f"{name:62} {best:6.1f}x (goal {goal}x)  portable {portable:5.1f}x{flag}", flush=True)
    print(f"{missed} short of their goals")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
