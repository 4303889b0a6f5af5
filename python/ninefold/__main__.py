"""The `ninefold` command."""

import signal
import sys

from ._native import run_command


def main() -> None:
    # Python's own handler would only run once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(sys.argv))


if __name__ == "__main__":
    main()
