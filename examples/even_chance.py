"""How good must Ana be to win half her games? Seeks the answer, and plots a sweep around it.

Usage: python examples/even_chance.py [PICTURE.png], with pandas and matplotlib installed.
"""

import sys
from typing import Any

import matplotlib.pyplot as plt

import oddsworks

GAME = {"game": "knockout", "players": {"Ana": 0.5, "Bo": 0.4, "Cy": 0.5, "Di": 0.6}}


def config(**keys: object) -> dict[str, Any]:
    return {"experiment": [{**GAME, "order": "random", **keys}]}


seek = {"key": "players.Ana", "from": 0.05, "to": 0.95, "value": 0.5, "within": 0.001}
found = oddsworks.run(config(focus={"subject": "Ana"}, seek=seek)).solutions.rows[0]
low, high = found["ci_low"], found["ci_high"]
print(f"Ana wins half her games at a skill of {found['solution']:.3f} ({low} to {high}).")

skills = {"from": 0.05, "to": 0.95, "step": 0.05}
frame = oddsworks.run(config(trials=100_000, sweep={"players.Ana": skills})).to_pandas()
wins = frame.pivot(index="players.Ana", columns="subject", values="estimate")
axes = wins.plot(xlabel="Ana's skill", ylabel="chance of winning", marker=".")
axes.axvline(found["solution"], color="grey", linestyle=":")
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "even_chance.png")
