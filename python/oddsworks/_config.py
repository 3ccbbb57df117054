"""A dict as the TOML that the engine reads, so that there is one reader and one set of errors."""

import bisect
import json
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from ._native import InputError

_MOST_ITEMS = 500_000
_MOST_DEPTH = 60


class Written:
    """The `text` of a config, and which key each part of it came from."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._keys: list[str] = []

        experiments = config.get("experiment")
        if isinstance(experiments, Mapping):
            experiments = [experiments]
        elif _is_list(experiments):
            experiments = [each for _, each in _items("experiment", experiments)]
        if experiments and all(isinstance(each, Mapping) for each in _list_or_one(experiments)):
            self._lines("", {key: value for key, value in config.items() if key != "experiment"})
            for index, experiment in enumerate(experiments):
                self._add("\n")
                self._add("[[experiment]]\n", f"experiment[{index}]")
                self._lines(f"experiment[{index}].", experiment)
        else:
            self._lines("", config)
        self.text = "".join(self._parts)

    def name_the_key(self, error: InputError) -> None:
        file, line, column = getattr(error, "place", None) or ("", 0, 0)
        if file != "config":
            return
        offset = sum(len(before) + 1 for before in self.text.split("\n")[: line - 1]) + column - 1
        if index := bisect.bisect_right(self._starts, offset):
            error.args = (f"{self._keys[index - 1]}: {error}",)

    def _add(self, text: str, key: str | None = None) -> None:
        if key is not None:
            self._starts.append(self._length)
            self._keys.append(key)
        self._parts.append(text)
        self._length += len(text)

    def _lines(self, prefix: str, table: Mapping[Any, Any]) -> None:
        for name, value in table.items():
            if value is not None:
                self._entry(f"{prefix}{name}", name, value, 0)
                self._add("\n")

    def _entry(self, key: str, name: object, value: object, depth: int) -> None:
        name = str(name)
        self._add(f"{name if re.fullmatch('[A-Za-z0-9_-]+', name) else _quoted(name)} = ", key)
        self._value(key, value, depth)

    def _value(self, key: str, value: Any, depth: int) -> None:
        if depth > _MOST_DEPTH or self._length > 20 * _MOST_ITEMS:
            raise InputError(f"{key[:200]}: this value is too deep or too large for a config")
        if getattr(value, "ndim", None) == 0 and not isinstance(value, numbers.Number):
            value = value[()] if hasattr(value, "__len__") else value
        # A pandas Series with names is a table, as `{ Ana = 0.6 }` is.
        if isinstance(value, Mapping) or _has_names(value):
            self._add("{ ", key)
            given = ((name, entry) for name, entry in value.items() if entry is not None)
            for index, (name, entry) in enumerate(given):
                self._add(", " if index else "")
                self._entry(f"{key}.{name}", name, entry, depth + 1)
            self._add(" }")
        elif _is_list(value):
            self._add("[", key)
            for index, item in _items(key, value):
                self._add(", " if index else "")
                self._value(f"{key}[{index}]", item, depth + 1)
            self._add("]")
        else:
            self._add(_single(key, value), key)


def _list_or_one(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _has_names(value: Any) -> bool:
    index = getattr(value, "index", None)
    is_series = getattr(value, "ndim", None) == 1 and isinstance(index, Iterable)
    return is_series and all(isinstance(name, str) for name in value.index)


def _is_list(value: object) -> bool:
    # A set has no order to repeat a run by, and a data frame yields only its headings.
    is_frame = hasattr(value, "columns")
    return isinstance(value, Iterable) and not (
        isinstance(value, str | bytes | set | frozenset) or is_frame
    )


def _items(key: str, values: Any) -> Iterable[tuple[int, Any]]:
    for index, item in enumerate(values):
        if index == _MOST_ITEMS:
            raise InputError(f"{key}: this list is past the limit of {_MOST_ITEMS:,} values")
        yield index, item


def _single(key: str, value: Any) -> str:
    if isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", "") == "b":
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return format(Decimal(int(value)))
    if isinstance(value, numbers.Rational | Decimal):
        return _quoted(str(value))
    if isinstance(value, numbers.Real):
        # The shortest decimal that names the float, at its own width: 0.1 is the decimal 0.1.
        return str(value)
    if isinstance(value, str | os.PathLike):
        return _quoted(os.fsdecode(value))
    raise InputError(
        f"{key}: a config cannot hold a {type(value).__name__}\n"
        "help: give a number, text, a list or a dict"
    )


def _quoted(text: str) -> str:
    """JSON's escapes are TOML's too, which also needs one for DEL and has no lone surrogates."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", quoted)
