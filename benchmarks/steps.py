"""Run a command of gitledger, and print as JSON the CPU seconds that each step of its index took."""

import atexit
import json
import time
from collections import Counter
from typing import Any

import psutil

from gitledger.__main__ import main
from gitledger.update.indexer import Indexer
from gitledger.update.worker import Worker

used = Counter[str]()


def _count(method: str, step: str) -> None:
    original = getattr(Indexer, method)

    def counted(*arguments: Any) -> Any:
        used[step] -= time.process_time()
        answer = original(*arguments)
        used[step] += time.process_time()
        return answer

    setattr(Indexer, method, counted)


def _count_and_close(worker: Worker, close: Any = Worker.close) -> None:
    times = psutil.Process(worker._process.pid).cpu_times()
    used.update(workers=times.user + times.system, git=times.children_user + times.children_system)
    close(worker)


def _print() -> None:
    print(
        json.dumps({**used, "starting, listing, publishing": time.process_time() - used["saving"] - used["deriving"]})
    )


_count("_read_facts", "saving")
_count("_derive", "deriving")
Worker.close = _count_and_close
atexit.register(_print)
main()
