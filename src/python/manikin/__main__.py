"""The `manikin` command, and `python -m manikin`."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command with the process's arguments, and returns its exit code."""
    # Python's own handler would only act once the command has returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["manikin", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
