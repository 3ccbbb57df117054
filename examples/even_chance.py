"""How good must Ana be to win half her games? Sweeps her skill, plots it, and finds the answer.

Usage: python examples/even_chance.py [PICTURE.png], with pandas and matplotlib installed.
"""

import sys
from typing import Any

import matplotlib.pyplot as plt

import oddsworks

GAME = {"game": "knockout", "players": {"Ana": 0.5, "Bo": 0.4, "Cy": 0.5, "Di": 0.6}}


def config(**keys: object) -> dict[str, Any]:
    return {"experiment": [{**GAME, "order": "random", **keys}]}


def chance(skill: float) -> float:
    result = oddsworks.run(config(sweep={"players.Ana": [skill]}))
    return float(result.rows[0]["estimate"])


low, high = 0.0, 1.0
while high - low > 0.001:
    middle = (low + high) / 2
    low, high = (middle, high) if chance(middle) < 0.5 else (low, middle)
print(f"Ana wins half her games at a skill of {low:.2f}.")

skills = {"from": 0.05, "to": 0.95, "step": 0.05}
frame = oddsworks.run(config(sweep={"players.Ana": skills})).to_pandas()
wins = frame.pivot(index="players.Ana", columns="subject", values="estimate")
axes = wins.plot(xlabel="Ana's skill", ylabel="chance of winning", marker=".")
axes.axvline(low, color="grey", linestyle=":")
plt.savefig(sys.argv[1] if len(sys.argv) > 1 else "even_chance.png")
