"""Progress and warnings, as Python users expect them."""

import sys
import time
import warnings

_QUIET_SECONDS = 1.0
_SECONDS_A_FRAME = 0.2
_BAR = 30


class Watcher:
    """Draws a bar for work that takes long, in a terminal or a notebook, and clears it after."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._next_frame = self._start + _QUIET_SECONDS
        self._drawn = 0
        self._warnings: list[str] = []

    def __enter__(self) -> "Watcher":  # noqa: PYI034
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            self._draw("")
        # Raised only now, a warning that is turned into an error cannot cut a run short.
        for warning in self._warnings:
            warnings.warn(warning, stacklevel=4)

    def warn(self, warning: str) -> None:
        self._warnings.append(warning)

    def progress(self, share: float, played: int) -> None:
        now = time.monotonic()
        if now < self._next_frame or not _is_watched():
            return
        self._next_frame = now + _SECONDS_A_FRAME
        seconds = now - self._start
        left = f", {seconds / share - seconds:,.0f} s left" if 0 < share < 1 else ""
        self._draw(f"[{'=' * int(share * _BAR):{_BAR}}] {share:4.0%} {played:,} trials{left}")

    def _draw(self, text: str) -> None:
        sys.stderr.write(f"\r{text:{self._drawn}}" + ("" if text else "\r"))
        sys.stderr.flush()
        self._drawn = len(text)


def _is_watched() -> bool:
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())
