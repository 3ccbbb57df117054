"""A dict as the TOML that the engine reads, so that there is one reader and one set of errors."""

import bisect
import numbers
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ._native import InputError
from ._values import MAX_ITEMS, is_list, items, labels, quoted, single, unwrapped

_MAX_DEPTH = 60
# The keys whose tables go by the user's own names. An entry there is data, and not an option.
_NAMED = {"players", "rebounds", "seats", "dice", "count", "params"}
_SKILLS = {"players", "skill"}


class _Place(NamedTuple):
    """Where a value stands in the config."""

    path: str
    depth: int = 0
    # The game's key that it belongs to, such as `players`.
    key: str = ""
    # Whether it is that key's whole value, and not an entry of it or a sweep's list of values.
    is_whole: bool = False
    # Whether the lists here hold a sweep's values.
    is_swept: bool = False

    def entry(self, name: object) -> "_Place":
        path = f"{self.path}.{name}".removeprefix(".")
        word, dot, _ = str(name).strip().lower().partition(".")
        if self.key:
            return _Place(path, self.depth + 1, self.key)
        if word in {"sweep", "cases"} and not dot:
            return _Place(path, self.depth + 1, is_swept=word == "sweep")
        return _Place(path, self.depth + 1, word, not dot, self.is_swept)

    def item(self, index: int) -> "_Place":
        is_whole = self.is_whole and self.is_swept
        return _Place(f"{self.path}[{index}]", self.depth + 1, self.key, is_whole)

    @property
    def takes_names(self) -> bool:
        return self.key in _NAMED and self.is_whole and not self.is_swept


class Written:
    """The `text` of a config, and which key each part of it came from."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._keys: list[str] = []

        given = config.get("experiment")
        experiments = list(items("experiment", given)) if is_list(given) else [given]
        if experiments and all(isinstance(each, Mapping) for each in experiments):
            self._lines("", {key: value for key, value in config.items() if key != "experiment"})
            for index, experiment in enumerate(experiments):
                self._add("\n")
                self._add("[[experiment]]\n", f"experiment[{index}]")
                self._lines(f"experiment[{index}]", experiment)
        else:
            self._lines("", {**config, "experiment": experiments if is_list(given) else given})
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

    def _lines(self, path: str, table: Any) -> None:
        # The experiment's names, the first skill that was a `Fraction`,
        # and whether `uncertain` is ever on.
        self._names = _names(table)
        self._fraction: str | None = None
        self._is_uncertain = False
        for name, value in table.items():
            if value is not None:
                self._entry(_Place(path).entry(name), name, value)
                self._add("\n")
        if self._fraction and self._is_uncertain:
            raise InputError(
                f"{self._fraction}: `uncertain` needs counts of shots, which a Fraction forgets\n"
                'help: write them as text, like "600/1000", or a certain skill as a float'
            )

    def _entry(self, place: _Place, name: object, value: object) -> None:
        name = str(name)
        self._add(
            f"{name if re.fullmatch('[A-Za-z0-9_-]+', name) else quoted(name)} = ", place.path
        )
        self._value(place, value)

    def _value(self, place: _Place, value: Any) -> None:
        if place.depth > _MAX_DEPTH or self._length > 20 * MAX_ITEMS:
            raise InputError(
                f"{place.path[:200]}: this value is too deep or too large for a config"
            )
        value = unwrapped(value)
        if (entries := self._entries(place, value)) is not None:
            self._add("{ ", place.path)
            given = [each for each in entries if each[1] is not None or place.takes_names]
            for index, (name, entry) in enumerate(given):
                self._add(", " if index else "")
                self._entry(place.entry(name), name, entry)
            self._add(" }")
        elif is_list(value):
            self._add("[", place.path)
            for index, item in enumerate(items(place.path, value)):
                self._add(", " if index else "")
                self._value(place.item(index), item)
            self._add("]")
        else:
            text = single(place.path, value)
            self._add(text, place.path)
            self._is_uncertain |= place.key == "uncertain" and text == "true"
            is_fraction = isinstance(value, numbers.Rational) and not isinstance(
                value, numbers.Integral
            )
            if is_fraction and place.key in _SKILLS:
                self._fraction = self._fraction or place.path

    def _entries(self, place: _Place, value: Any) -> list[tuple[object, Any]] | None:
        """The items of a dict, or of a series labelled by names. Any other series is a list."""
        if isinstance(value, Mapping):
            return list(value.items())
        if (names := labels(value)) is None:
            return None
        are_known = all(str(name) in self._names for name in names)
        are_text = all(isinstance(name, str) for name in names)
        if are_text or (place.takes_names and (are_known or not _are_positions(names))):
            return list(zip(names, items(place.path, value), strict=True))
        return None


def _are_positions(names: list[object]) -> bool:
    return names == list(range(len(names)))


def _names(experiment: Mapping[Any, Any]) -> set[str]:
    """The names in the experiment's own tables, which may happen to be 0, 1, 2 and so on."""
    names: set[str] = set()
    for key, value in experiment.items():
        own = list(value) if isinstance(value, Mapping) else labels(value) or []
        if str(key).lower() in _NAMED and (isinstance(value, Mapping) or not _are_positions(own)):
            names.update(map(str, own))
    return names
