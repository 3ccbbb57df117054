#!/usr/bin/env python3
"""Prints how much faster several threads are than one, for oddsworks and for the plain loop.

The goal is nine tenths of perfect scaling, wherever the plain loop reaches that.
"""

import sys

import race

BUDGET_SECONDS = 0.3


def main() -> int:
    options = race.parser(__doc__)
    options.add_argument("--threads", type=int, default=2)
    args = options.parse_intermixed_args()
    baseline, goal, missed = race.build_baseline(), 0.9 * args.threads, False
    for name, (workload, _) in race.WORKLOADS.items():
        if not name.startswith(tuple(args.workloads or [""])):
            continue
        timers = [race.peer(baseline, workload, threads) for threads in (1, args.threads)]
        timers += [race.Product(args.binary, workload, n, args.simd) for n in (1, args.threads)]
        times = race.nanoseconds([(timer, BUDGET_SECONDS) for timer in timers], args.turns)
        theirs, ours = times[0] / times[1], times[2] / times[3]
        missed |= ours < goal <= theirs
        print(f"{name:12} oddsworks {ours:.2f}x, plain-rust {theirs:.2f}x", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
