"""The law that a commit is a fix everywhere or nowhere."""

from collections.abc import Iterator
from typing import Any

from benchmarks.answers.sample import Comparison, Sample
from gitledger import NoteEntry
from gitledger.report.content import gather


def a_commit_has_one_verdict(sample: Sample) -> Iterator[Comparison]:
    """The view, `fixes`, `show`, `notes` and the report agree on which commits are fixes, and on how sure that is."""
    fixes = dict(sample.rows("select hash, confidence from classifications where is_fix"))
    page = gather(sample.ledger)
    hashes = sample.ledger.database.column("report/releases.hashes")
    in_page = zip(page["fixes"]["commit"], page["fixes"]["confidence"], strict=True)
    yield (
        "the fixes",
        {
            "classifications": set(fixes.items()),
            "fixes": {(fix.hash, fix.confidence) for fix in sample.ledger.fixes()},
            "the report": {(hashes[place], confidence) for place, confidence in in_page},
        },
    )
    verdicts = "select hash, category, confidence, reason from classifications order by not is_fix, hash"
    for commit, *verdict in sample.pick(verdicts):
        facts = sample.show("commit", commit).facts
        shown = [facts[name] for name in ("category", "confidence", "reason")]
        yield f"the verdict on {commit}", {"classifications": verdict, "show": shown}

    # The report has notes for the newest releases only.
    on_page = dict(zip(page["releases"]["name"], page["notes"]["entries"], strict=False))
    for (name, places), notes in zip(on_page.items(), sample.ledger.notes_of_releases(list(on_page)), strict=True):
        written = [(entry.section, entry.hashes) for entry in notes.entries]
        yield f"the lines of {name}", {"notes": written, "the report": _lines(page["entries"], places, hashes)}
        for entry in notes.entries:
            yield from _verdicts_in(entry, f"{entry.hashes[0]} in {name}", fixes)


def _lines(entries: dict[str, Any], places: list[int], hashes: list[str]) -> list[tuple[str, list[str]]]:
    return [(entries["section"][place], [hashes[each] for each in entries["commits"][place]]) for place in places]


def _verdicts_in(entry: NoteEntry, where: str, fixes: dict[str, float]) -> Iterator[Comparison]:
    """A line is under Fixes if all its commits are fixes, and is not if none is. What is graver comes first."""
    own_fixes = [commit for commit in entry.hashes if commit in fixes]
    yield f"the fixes of {where}", {"notes": entry.fixes, "fixes": own_fixes}
    if entry.section not in ("security", "breaking") and len(own_fixes) in (0, len(entry.hashes)):
        yield f"whether {where} is a fix", {"notes": entry.section == "fix", "fixes": bool(own_fixes)}
