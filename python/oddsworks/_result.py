"""The rows of a CSV, with their types."""

import html
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ._native import Answer, columns

if TYPE_CHECKING:
    import pandas
    import polars

_NAMES = {"experiment", "game", "metric", "subject", "target", "key", "case"}
_TEXTS = _NAMES | {"method", "verdict", "stopped_by"}
_COUNTS = {"trials", "hits", "replicates"}
_WHOLE = re.compile("[0-9]*")
_NUMBER = re.compile(r"(-?[0-9]+(\.[0-9]+)?(e-?[0-9]+)?)?")
_FLAG = re.compile("(true|false)?")


class _Kind(NamedTuple):
    read: Callable[[str], Any]
    pandas: str
    polars: str


def _text(cell: str) -> str:
    """Strips the `'` that keeps a spreadsheet from taking a name for a formula."""
    return cell[1:] if re.match(r"'\s*[=+@-]", cell) else cell


def _fraction(cell: str) -> Fraction:
    # `int` refuses text of thousands of digits, which exact answers have.
    numerator, _, denominator = cell.partition("/")
    return Fraction(Decimal(numerator)) / int(Decimal(denominator or 1))


_TEXT = _Kind(_text, "string", "String")
_INTEGER = _Kind(int, "Int64", "Int64")
_SEED = _Kind(int, "UInt64", "UInt64")
_FLOAT = _Kind(float, "float64", "Float64")
_BOOLEAN = _Kind("true".__eq__, "boolean", "Boolean")
_FRACTION = _Kind(_fraction, "object", "Object")


class _Column(NamedTuple):
    kind: _Kind
    cells: list[Any]


class _Copy:
    """All that an `Answer` can say, as plain data that pickles."""

    def __init__(self, answer: "Answer | _Copy") -> None:
        self.csv: str = answer.csv
        self.ok: bool = answer.ok
        self._differences = answer.differences()
        self._solutions = answer.solutions()
        self._summary = answer.summary()
        self._html = answer.html()
        self._whole = {name for name, *_ in columns(answer.csv) if answer.is_whole(name)}

    def is_whole(self, column: str) -> bool:
        return column in self._whole

    def differences(self) -> str | None:
        return self._differences

    def solutions(self) -> str | None:
        return self._solutions

    def summary(self) -> str | None:
        return self._summary

    def html(self) -> str | None:
        return self._html


class Table:
    """The rows of one CSV."""

    def __init__(self, csv: str, answer: Answer | _Copy, fractions: bool = False) -> None:
        self._csv = csv
        self._answer = answer
        self._fractions = fractions

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._csv, _Copy(self._answer), self._fractions)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """One dict per row, keyed as the CSV's columns, with `None` for an empty cell."""
        rows = zip(*(column.cells for column in self._columns.values()), strict=True)
        return [dict(zip(self._columns, row, strict=True)) for row in rows]

    def to_csv(self) -> str:
        """The text that the command writes."""
        return self._csv

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows, with types that do not depend on their values."""
        import pandas

        typed = self._columns.items()
        return pandas.DataFrame(
            {name: pandas.Series(cells, dtype=kind.pandas) for name, (kind, cells) in typed}
        )

    def to_polars(self) -> "polars.DataFrame":
        """The rows, with types that do not depend on their values."""
        import polars

        return polars.DataFrame(
            polars.Series(name, cells, dtype=getattr(polars, kind.polars))
            for name, (kind, cells) in self._columns.items()
        )

    def __repr__(self) -> str:
        return self._csv.rstrip()

    @cached_property
    def _columns(self) -> dict[str, _Column]:
        typed = {}
        for name, *cells in columns(self._csv):
            kind = self._kind(name, cells)
            typed[name] = _Column(kind, [kind.read(cell) if cell else None for cell in cells])
        return typed

    def _kind(self, name: str, cells: list[str]) -> _Kind:
        if name in _TEXTS:
            return _TEXT
        is_odds = self._csv.startswith("metric,")
        if name == ("value" if is_odds else "exact") and self._fractions:
            return _FRACTION
        # A swept key may also take lists, tables or words.
        distinct = set(cells)
        is_whole = name in _COUNTS or self._answer.is_whole(name)
        if is_whole and all(map(_WHOLE.fullmatch, distinct)):
            return _SEED if name == "seed" else _INTEGER
        if all(map(_NUMBER.fullmatch, distinct)):
            return _FLOAT
        return _BOOLEAN if all(map(_FLAG.fullmatch, distinct)) else _TEXT


class Result(Table):
    """What `run`, `solve`, `converge` or `odds` found. Printing it shows the summary."""

    def __init__(self, answer: Answer | _Copy, fractions: bool = False) -> None:
        super().__init__(answer.csv, answer, fractions)

    def __reduce__(self) -> tuple[type["Result"], tuple[_Copy, bool]]:
        return Result, (_Copy(self._answer), self._fractions)

    @property
    def ok(self) -> bool:
        """Whether no estimate contradicts its exact value, and every precision target was met."""
        return self._answer.ok

    @cached_property
    def differences(self) -> Table:
        """The rows of `differences.csv`. There are none without a `baseline`."""
        return Table(self._answer.differences() or "", self._answer)

    @cached_property
    def solutions(self) -> Table:
        """The rows of `solutions.csv`. There are none without a `seek`."""
        return Table(self._answer.solutions() or "", self._answer)

    def to_html(self) -> str:
        """The text of `report.html`. Exact answers alone are a plain table."""
        return self._answer.html() or self._table()

    def __repr__(self) -> str:
        return (self._answer.summary() or self.to_csv()).rstrip()

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's style leaves the notebook alone.
        style = "width: 100%; height: 36rem; border: 0; resize: vertical"
        # A frame's links would otherwise lead to the notebook's own address.
        page = html.escape(self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1))
        return f'<iframe title="oddsworks" style="{style}" srcdoc="{page}"></iframe>'

    def _table(self) -> str:
        rows = zip(*columns(self._csv), strict=True)
        cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
