"""The entry point of the command."""

import os
import signal


def main() -> None:
    """Run the command line. While it loads there is nothing to clean up, so a signal ends it at once."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(130))
    from gitledger import cli

    cli.main()


if __name__ == "__main__":
    main()
