"""Monte Carlo estimates for games of chance, each checked against an exact solver.

A config is the path of a TOML file, or a dict of the same shape:

>>> import oddsworks
>>> result = oddsworks.run({"experiment": [{"game": "knockout", "players": [0.3, 0.5]}]})
>>> result.ok
True
"""

import numbers
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._config import Written
from ._native import InputError, __version__
from ._result import Result, Table
from ._values import setting
from ._watcher import Watcher

__all__ = ["InputError", "Result", "Table", "__version__", "converge", "odds", "run", "solve"]

_Path = str | os.PathLike[str]
_Config = _Path | Mapping[str, Any]


def run(
    config: _Config,
    *,
    trials: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: _Path | None = None,
    fresh: bool = False,
) -> Result:
    """Simulates every experiment, and audits it against the exact answer.

    `trials` and `seed` override the config. Nothing is written unless `out` names a folder, which
    is then resumed from, or with `fresh` started over. Bad input raises `InputError`, and a
    folder that is in use or cannot be written raises `OSError`.
    """
    return _play(config, out, fresh, trials=trials, seed=seed, threads=threads, replicates=None)


def converge(
    config: _Config,
    *,
    replicates: int = 100,
    trials: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: _Path | None = None,
    fresh: bool = False,
) -> Result:
    """Measures how the error falls, and how often intervals cover, as trials grow.

    The rows are those of `convergence.csv`. The other arguments are as for `run`.
    """
    replicates = _whole("replicates", replicates)
    return _play(
        config, out, fresh, trials=trials, seed=seed, threads=threads, replicates=replicates
    )


def solve(config: _Config, *, fractions: bool = False) -> Result:
    """Gives the exact answers alone. With `fractions`, `exact` is a `fractions.Fraction`."""
    answer = _call(config, lambda source, watcher: _native.solve(source, bool(fractions), watcher))
    return Result(answer, fractions)


def odds(
    text: str,
    params: Mapping[str, Any] | None = None,
    *,
    distribution: bool = False,
    fractions: bool = False,
    trials: float | None = None,
    seed: int | None = None,
) -> Result:
    """Answers for the program `text`: exactly where the solver reaches, and else by simulation.

    `params` gives parameters their values: numbers, lists, tables, labels or rolls like "2d6+1".
    With `fractions`, `value` is a `fractions.Fraction`. Bad input raises `InputError`.
    """
    if not isinstance(text, str):
        raise InputError("the program must be text\nhelp: for a file, give Path(name).read_text()")
    counts = {"trials": trials, "seed": seed}
    given = [(str(name), value) for name, value in (params or {}).items()]
    asked = {
        "text": text,
        "params": [(name, setting(f"params.{name}", value)) for name, value in given],
        "distribution": bool(distribution),
        "fractions": bool(fractions),
        **{name: n if n is None else _whole(name, n) for name, n in counts.items()},
    }
    with Watcher() as watcher:
        answer = _native.odds(asked, watcher)
        for warning in answer.warnings:
            watcher.warn(warning)
    return Result(answer, fractions)


def _play(config: _Config, out: _Path | None, fresh: bool, **counts: float | None) -> Result:
    wholes = {name: n if n is None else _whole(name, n) for name, n in counts.items()}
    request = {"out": out and os.path.expanduser(out), "fresh": bool(fresh), **wholes}
    return Result(
        _call(config, lambda source, watcher: _native.play({"source": source, **request}, watcher))
    )


def _call(config: _Config, work: Callable[[str | Path, Watcher], _native.Answer]) -> _native.Answer:
    written = Written(config) if isinstance(config, Mapping) else None
    source = written.text if written else Path(os.path.expanduser(config))  # type: ignore[arg-type]
    with Watcher() as watcher:
        try:
            answer = work(source, watcher)
        except InputError as error:
            if written:
                written.name_the_key(error)
            raise
        for warning in answer.warnings:
            watcher.warn(warning)
    return answer


def _whole(name: str, number: object) -> int:
    if isinstance(number, numbers.Real) and not isinstance(number, bool):
        value: Any = number
        if 0 <= value < 2**64 and value == int(value):
            return int(value)
    raise InputError(f"{name} must be a whole number from 0 to 2**64 - 1, not {number!r}")
