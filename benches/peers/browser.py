#!/usr/bin/env python3
"""Times the playground in Chromium: its first answer, its answer to an edit, and the race.

Run web/build first. In the race, one worker plays against the native plain loop on one thread.
It is timed from pasting a config to seeing its report.
"""

import argparse
import json
import re
import subprocess
import time
from statistics import geometric_mean, median

from race import (
    GROUPS,
    HERE,
    PEER_SECONDS,
    PRODUCT_SECONDS,
    WORKLOADS,
    Timer,
    build_baseline,
    nanoseconds,
    peer,
)

ROOT = HERE.parents[1]
# Someone reads the first results for this long before the edit.
READING_SECONDS = 1.0


class Page:
    def __init__(self) -> None:
        command = ["node", str(ROOT / "web" / "timer.js")]
        pipe = subprocess.PIPE
        self.timer = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def seconds(self, way: str, text: str, cores: int) -> float:
        assert self.timer.stdin and self.timer.stdout
        request = json.dumps({"text": text, "way": way, "cores": cores})
        print(request, file=self.timer.stdin, flush=True)
        return float(self.timer.stdout.readline())

    def playing(self, experiment: str) -> Timer:
        def seconds(trials: int) -> float:
            # The same text again would be no edit.
            start = f"# {time.time()}\ntrials = {trials}\nexact = false"
            return self.seconds("paste", f"{start}\n[[experiment]]\n{experiment}", 1)

        return seconds


def time_cookbook(page: Page, cores: int, turns: int) -> None:
    cookbook = (ROOT / "docs" / "cookbook.md").read_text()
    loads, edits = [], []
    for name, text in re.findall(r"```text\n# (\S+)\n(.*?)```", cookbook, re.DOTALL):
        of_load, of_edit = [], []
        for _ in range(turns):
            of_load.append(page.seconds("load", text, cores))
            time.sleep(READING_SECONDS)
            of_edit.append(page.seconds("edit", " ", cores))
        loads.append(median(of_load))
        edits.append(median(of_edit))
        print(f"{name:14} load {loads[-1]:.3f} s, edit {edits[-1]:.3f} s", flush=True)
    for label, times in {"load": loads, "edit": edits}.items():
        print(f"{label}: median {median(times):.3f} s, worst {max(times):.3f} s")


def race(page: Page, starts: list[str], turns: int) -> None:
    baseline = build_baseline()
    page.seconds("load", "d6", 1)
    ratios: dict[str, float] = {}
    for name, (workload, _) in WORKLOADS.items():
        if name.startswith(tuple(starts or [""])):
            ours, theirs = page.playing(workload.experiment), peer(baseline, workload, 1)
            times = nanoseconds([(ours, PRODUCT_SECONDS), (theirs, PEER_SECONDS)], turns)
            ratios[name] = times[1] / times[0]
            print(f"{name:14} {ratios[name]:5.2f}x  ns/trial: {times[0]:.1f}", flush=True)
    for label, names in GROUPS.items():
        group = [ratio for name, ratio in ratios.items() if name in names]
        if group:
            print(f"geometric mean of the {label} {geometric_mean(group):.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="the start of their names; default all")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--cores", type=int, default=2, help="the workers of the cookbook")
    args = parser.parse_args()
    page = Page()
    with page.timer:
        time_cookbook(page, args.cores, args.turns)
        race(page, args.workloads, args.turns)


if __name__ == "__main__":
    main()
