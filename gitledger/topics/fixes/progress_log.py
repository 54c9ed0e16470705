"""The JSON lines that `gitledger fixes --progress` appends for a pipeline to follow. Their keys are fixed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from gitledger.render.values import utc_timestamp
from gitledger.topics.fixes.questions import FixCandidate

_STAGE = "discover"
_COMMITS_PER_LINE = 100


class ProgressLog:
    """A file of progress events. A later run reads it first, so as not to report the same fixes again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._has_started = False
        text = path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
        self._past = list(_own_events(text))
        self._separator = "\n" if text and not text.endswith("\n") else ""  # After a line that was cut off.

    def start(self) -> None:
        """Write the `start` event, unless this run has already done so."""
        if not self._has_started:
            self._write("start")
            self._has_started = True

    def report(self, commits: Sequence[tuple[str, str]], fixes: Sequence[FixCandidate]) -> None:
        """Write the events of a scan over some (hash, short hash) pairs, unless the file is already complete."""
        by_hash, short_hashes = {fix.hash: fix for fix in fixes}, dict(commits)
        missing = self._missing(by_hash)
        totals = {"commits_scanned": len(commits), "fix_commits": len(fixes)}
        is_done = self._past and self._past[-1].items() >= {"event": "done", **totals}.items()
        if is_done and not missing and not self._has_started:
            return
        self.start()
        found = 0
        for scanned, (commit, _) in enumerate(commits, 1):
            found += commit in by_hash
            if commit in missing:
                fix = by_hash[commit]
                counts = {"files": len(fix.files or ()), "hunks": fix.hunk_count}
                self._write("candidate", hash=short_hashes[commit], subject=fix.subject, **counts)
            if scanned % _COMMITS_PER_LINE == 0:
                self._write("progress", commits_scanned=scanned, fix_commits_so_far=found)
        self._write("done", **totals)

    def _missing(self, fixes: Mapping[str, FixCandidate]) -> set[str]:
        """Return the fixes that the file lacks. A short hash can become ambiguous, so the subject must match too."""
        candidates = [event for event in self._past if event.get("event") == "candidate"]
        told = {(str(event.get("hash")), str(event.get("subject"))) for event in candidates}
        lengths = {len(short) for short, _ in told}
        return {commit for commit, fix in fixes.items() if not any((commit[:n], fix.subject) in told for n in lengths)}

    def _write(self, event: str, **values: object) -> None:
        line = json.dumps({"ts": utc_timestamp(), "stage": _STAGE, "event": event, **values})
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"{self._separator}{line}\n")
        self._separator = ""


def _own_events(text: str) -> Iterator[dict[str, Any]]:
    """Yield this stage's events. Other stages of the pipeline write to the same file."""
    for line in text.split("\n"):
        try:
            event = json.loads(line)
        except ValueError:
            continue
        if isinstance(event, dict) and event.get("stage") == _STAGE:
            yield event
