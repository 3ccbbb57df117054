"""The `oddsworks` command."""

import os
import signal
import sys
import sysconfig

from . import _native


def main() -> int:
    # The command handles Ctrl-C itself where it has work to save, and elsewhere should just end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Slurm's jobs start this program again, and `python -m` has no path to start it by.
    program = sys.argv[0]
    if program.endswith("__main__.py"):
        program = os.path.join(sysconfig.get_path("scripts"), "oddsworks")
    return _native.command_line(program, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
