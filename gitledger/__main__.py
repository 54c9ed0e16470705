"""The entry point of the command."""

import gc
import os
import signal


def main() -> None:
    """Run the command line. While it loads there is nothing to clean up, so a signal ends it at once."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(130))
    # Collect garbage rarely: loading and indexing make a great many objects, and hardly any cycles. Together with
    # skipping the collection at exit, in `cli.main`, this saves 10% of `sql "select 1"`.
    gc.set_threshold(100_000)
    from gitledger import cli

    cli.main()


if __name__ == "__main__":
    main()
