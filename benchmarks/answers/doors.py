"""The law that the command, the library and the server give one answer."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal
from attrs import asdict
from mcp import Client, StdioServerParameters

from benchmarks.answers.sample import Comparison, Sample
from benchmarks.trials import GITLEDGER
from gitledger import Explanation, Window
from gitledger.render.values import to_json

_POSITIONAL = ("thing", "subject", "entity", "name", "view", "target", "text")
_ROWS = 20


class Question(NamedTuple):
    """A command's name, which is also its tool's, the arguments of both, and the library's answer."""

    name: str
    arguments: dict[str, Any]
    records: Sequence[Any]


def every_door_says_the_same(sample: Sample) -> Iterator[Comparison]:
    """The rows are equal in every field. Where the server cuts its answer off, those before the cut count."""
    where = ["-C", str(sample.ledger.start), "--db", str(sample.ledger.path), "--no-update"]
    with _serving(where) as call_tool:
        for name, arguments, records in _questions(sample):
            words = [name, *(word for each in arguments.items() for word in _as_words(*each))]
            shape = "json" if name in ("show", "review", "search") else "jsonl"
            printed = subprocess.run([*GITLEDGER, *words, "--format", shape, *where], capture_output=True, text=True)
            library, command = list(map(_as_row, records)), list(map(_read, printed.stdout.splitlines()))
            yield " ".join(words), {"library": library, "command": command}
            answer = call_tool(name, arguments | {"format": "jsonl"})
            lines = [line for line in answer.split("\n\n")[0].splitlines() if line.startswith("{")]
            if "Cut off at the limit" in answer:
                lines, library = lines[:-1], library[: len(lines) - 1]
            yield " ".join(words), {"library": library, "server": list(map(_read, lines))}


def _questions(sample: Sample) -> Iterator[Question]:
    """Ask each question, about the newest or the busiest thing of its kind."""
    ledger = sample.ledger
    yield Question("schema", {"view": "fixes"}, ledger.columns("fixes"))
    yield Question("fixes", {"limit": _ROWS, "confidence": 0.5}, ledger.fixes(confidence=0.5, limit=_ROWS))
    yield Question("fixes", {"limit": _ROWS, "all": True}, ledger.fixes(everything=True, limit=_ROWS))
    yield Question("search", {"regex": "[0-9] =", "limit": 2}, [ledger.search_regex("[0-9] =", limit=2)])
    yield Question("history", {"state": "done", "limit": _ROWS}, ledger.history(state="done", limit=_ROWS)[::-1])
    yield Question("features", {"max_commits": 200}, features := ledger.features(max_commits=200))
    yield Question("history", {"limit": _ROWS}, ledger.history(limit=_ROWS)[::-1])
    yield Question("events", {"limit": _ROWS}, ledger.events(limit=_ROWS))
    yield Question("board", {}, board := ledger.board())
    things = []
    for fix in (fix for fix in ledger.fixes(head_only=True, limit=1) if fix.parent_hash):
        things += [f"commit:{fix.hash}", span := f"{fix.parent_hash}..{fix.hash}"]
        yield Question("review", {"target": span}, [ledger.review(span)])
        yield Question("search", {"text": (text := fix.subject.lstrip("-"))}, [ledger.search(text)])
    things += sample.column("select 'person:' || mode(person) from commits")
    for (path,) in sample.rows("select path from hotspots limit 1"):
        things += [f"file:{path}", f"lines:{path}:1", f"HEAD:{path}", f"HEAD:{path}:1"]
        yield Question("fixes", {"path": path, "limit": _ROWS}, ledger.fixes(path=path, limit=_ROWS))
    for name in (each.feature for each in features[:1]):
        things.append(f"feature:{name}")
        yield Question("features", {"name": name, "max_commits": 50}, ledger.feature_commits(name, max_commits=50))
    for item in board[:1]:
        things.append(f"entity:{item.entity_key}")
        yield Question("history", {"entity": item.entity_id}, ledger.history(item.entity_id)[::-1])
        filters = {"type": item.entity_type, "status": item.status or "done", "limit": _ROWS}
        yield Question("history", filters, ledger.history(**filters)[::-1])
    for name, span in sample.rows("select name, previous || '..' || name from releases order by date desc limit 1"):
        things.append(f"release:{name}")
        yield Question("notes", {"subject": name, "all": True}, ledger.notes(name).entries)
        if span:
            yield Question("fixes", {"range": span}, ledger.fixes(Window(range=span)))
    yield from (Question("show", {"thing": thing}, [ledger.show(thing)]) for thing in things)


def _as_words(name: str, value: object) -> list[str]:
    option = f"--{name.replace('_', '-')}"
    return [str(value)] if name in _POSITIONAL else [option] if value is True else [f"{option}={value}"]


def _as_row(record: Any) -> Any:
    """Return a record as JSON has it. `show` puts its facts and parts side by side."""
    row = asdict(record)
    if isinstance(record, Explanation):
        row.update(row.pop("facts") | row.pop("parts"))
    return _read(to_json(row))


def _read(line: str) -> Any:
    """Parse a row, less any advice on building a layer. That is worded for whoever asks, and so may differ."""
    row = json.loads(line)
    return row | {"remarks": [each for each in row.get("remarks", ()) if not each.startswith("To see ")]}


@contextmanager
def _serving(options: list[str]) -> Iterator[Callable[[str, dict[str, Any]], str]]:
    """Start the server, and offer a function that calls a tool."""
    command, *arguments = [*GITLEDGER, "mcp", *options]
    client = Client(StdioServerParameters(command=command, args=arguments, env=dict(os.environ)))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield lambda tool, arguments: portal.call(client.call_tool, tool, arguments).content[0].text
