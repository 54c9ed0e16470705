"""The three standard streams, which may be closed or full."""

import io
import os
import sys


def prepare() -> None:
    """Write UTF-8, and let a closed stream be an empty one, so that no file that is opened later takes its number."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            _to_null_device(number)
            setattr(sys, name, os.fdopen(number, "w" if number else "r"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def drop_unwritable_output() -> None:
    """Where standard output cannot be written, keep Python from trying again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        _to_null_device(sys.stdout.fileno())


def _to_null_device(number: int) -> None:
    os.dup2(os.open(os.devnull, os.O_RDWR), number)
