"""What this machine has to offer."""

import os
import resource
import sys


def core_count() -> int:
    """Return how many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def address_space_cap() -> int | None:
    """Return the bytes that `ulimit -v` allows this process, if it sets a limit."""
    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if cap == resource.RLIM_INFINITY else cap
