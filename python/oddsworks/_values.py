"""Python's numbers, arrays and series, as the plain values that they stand for."""

import json
import numbers
import os
import re
import struct
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from ._native import InputError

MAX_ITEMS = 500_000


def unwrapped(value: Any) -> Any:
    """The one value of an array with no dimensions."""
    is_array = getattr(value, "ndim", None) == 0 and hasattr(value, "__len__")
    return value[()] if is_array and not isinstance(value, str) else value


def labels(value: Any) -> list[object] | None:
    """The index of a pandas series."""
    index = getattr(value, "index", None)
    return (
        list(index) if getattr(value, "ndim", None) == 1 and isinstance(index, Iterable) else None
    )


def is_list(value: object) -> bool:
    # A set has no order to repeat a run by, and a data frame yields only its headings.
    is_other = isinstance(value, str | bytes | set | frozenset | Mapping) or hasattr(
        value, "columns"
    )
    return isinstance(value, Iterable) and not is_other and getattr(value, "ndim", None) != 0


def items(key: str, values: Any) -> Iterator[Any]:
    width = _float_format(values)
    for index, item in enumerate(values):
        if index == MAX_ITEMS:
            raise InputError(f"{key}: this list is past the limit of {MAX_ITEMS:,} values")
        yield _shortest(item, width) if width and type(item) is float else item


def _float_format(values: Any) -> str | None:
    """The `struct` format of narrow floats, which a series widens as it yields them."""
    dtype = str(getattr(values, "dtype", "")).lower()
    if re.search(r"float16|halffloat", dtype):
        return "e"
    is_single = re.search(r"float32|float\[", dtype) or getattr(values, "typecode", "") == "f"
    return "f" if is_single else None


def _shortest(number: float, width: str) -> float:
    """The shortest decimal that names `number` at its own width."""
    for digits in range(1, 10):
        short = float(f"{number:.{digits}g}")
        try:
            if struct.pack(width, short) == struct.pack(width, number):
                return short
        except OverflowError:
            continue
    return number


def single(key: str, value: Any) -> str:
    """One value, in TOML."""
    if isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", "") == "b":
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return format(Decimal(int(value)))
    if isinstance(value, numbers.Rational | Decimal):
        return quoted(str(value))
    if isinstance(value, numbers.Real):
        # The shortest decimal that names the float, at its own width: 0.1 is the decimal 0.1.
        return str(value)
    if isinstance(value, str | os.PathLike):
        text = os.fsdecode(value)
        return quoted(os.path.expanduser(text) if key.lower().endswith("_file") else text)
    if value is None or type(value).__name__ in {"MaskedConstant", "NAType"}:
        raise InputError(f"{key}: this value is missing\nhelp: fill it in, or leave its entry out")
    raise InputError(
        f"{key}: a config cannot hold a {type(value).__name__}\n"
        "help: give a number, text, a list or a dict"
    )


def setting(key: str, value: Any, depth: int = 0) -> str:
    """A parameter's value, as `--set` takes it."""
    value = unwrapped(value)
    if is_list(value):
        if depth == 2:
            raise InputError(f"{key}: a parameter is at most a list of lists")
        return f"[{', '.join(setting(key, item, depth + 1) for item in items(key, value))}]"
    if isinstance(value, str):
        # Inside a list, only quotes can hold a label together.
        return value if depth == 0 else f"'{value}'" if '"' in value else f'"{value}"'
    return single(key, value).strip('"')


def quoted(text: str) -> str:
    """JSON's escapes are TOML's too, which also needs one for DEL and has no lone surrogates."""
    escaped = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", escaped)
