"""What `show` says, for people and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from rich.cells import cell_len, set_cell_size

from gitledger.render.output import Output
from gitledger.render.table import fit_columns
from gitledger.render.values import counted, printable, to_json
from gitledger.topics.show.questions import Explanation

_HEADINGS = {
    "affected": "Versions that cannot be ruled out",
    "likely_affected": "Versions that likely have the bug",
    "beginnings": "Where the ranges begin",
    "candidates": "Changes in the releases that the changelog names for it",
    "blaming_fixes": "Later fixes that have it as their suspect",
    "bot_commits": "Commits by bots, which the counts leave out",
    "changes_with": "Changes with",
    "commits": "Latest commits",
    "earlier_changes": "Earlier changes in their place",
    "later_changes": "Changes in their place since then, on HEAD",
    "later_fixes": "Later fixes to those files",
    "mentions": "Other commits that name it",
    "places": "Files that it has been in",
    "sole_files": "Code that they alone know",
    "people": "People, by commits",
    "owners": "Owners, by lines",
    "releases": "First released in",
}
_HEADINGS_BY_KIND = {
    "entity": {
        "commits": "Commits that built it",
        "files": "Files that they changed",
        "parts": "Parts, what is left first",
    },
    "file": {"later_fixes": "Fixes to it since then, on HEAD"},
    "lines": {"commits": "Commits that wrote them"},
    "person": {"folders": "Areas"},
}
_UNITS = {"commit_count": "commit", "line_count": "line"}
_PREFIXES = {
    "copy_of": "copy of ",
    "copy": "as ",
    "last_affected": "to ",
    "fixed_in": "fixed in ",
    "last_active": "last active ",
    "start_line": "from line ",
}
_WHEN_UNKNOWN = {"person": "unknown", "fixed_in": "no fix released"}
_LONGEST_FACT = 300


def write_explanation(output: Output, found: Explanation) -> None:
    """Write text, or one JSON object with the facts and the parts side by side."""
    if output.is_for_people:
        output.lines(text_lines(found, output.width))
        if patch := found.facts.get("patch"):
            output.lines([""])
            output.patch(patch)
        return
    whole = {"kind": found.kind, "name": found.name, **found.facts, **found.parts}
    rest = {"totals": found.totals, "other_matches": found.other_matches, "remarks": found.remarks}
    print(to_json(whole | rest), file=output.stream)


def text_lines(found: Explanation, width: int | None) -> Iterator[str]:
    """Describe a thing. With a width, longer lines are cut."""
    yield from (_cut(line, width) for line in _lines(found, width))
    yield from [""] * bool(found.remarks) + found.remarks


def _as_lines(text: str | None) -> list[str]:
    return text.replace("\r\n", "\n").replace("\t", "    ").split("\n") if text else []


def _cut(text: str, width: int | None) -> str:
    return set_cell_size(text, width - 1) + "…" if width and cell_len(text) > width else text


def _lines(found: Explanation, width: int | None) -> Iterator[str]:
    yield f"{found.kind} {found.name}"
    yield from (f"  │ {line}" for line in _as_lines(found.facts.get("text")))
    facts = {
        name.removeprefix("is_").replace("_", " "): _fact(name, value)
        for name, value in _facts_for_people(found).items()
        if value not in (None, "", [], found.name)
        and name not in ("text", "body", "patch")
        and not (name.startswith("is_") and not value)
        and (found.kind, name) != ("file", "file_count")
    }
    margin = max(map(len, facts), default=0)
    yield from (f"  {name:{margin}}  {text}" for name, text in facts.items())
    if body := _as_lines(found.facts.get("body")):
        yield from ("", *(f"    {line}".rstrip() for line in body))
    headings = _HEADINGS | _HEADINGS_BY_KIND.get(found.kind, {})
    if "blaming_fixes" in found.parts:  # Only the layer `lines` gives that part.
        headings = headings | {"later_fixes": "Later fixes to their lines"}
    for name, rows in found.parts.items():
        repeats_the_parts = name == "links" and found.totals[name] == found.totals.get("parts")
        repeats_the_facts = (found.kind, name, found.totals[name]) == ("lines", "commits", 1)
        if rows and not (repeats_the_parts or repeats_the_facts):
            share = f"{len(rows)} of " * (len(rows) < found.totals[name]) + f"{found.totals[name]:,}"
            yield from ("", f"{headings.get(name, name.capitalize())} ({share})", *_aligned(rows, width))


def _facts_for_people(found: Explanation) -> dict[str, Any]:
    """Return the facts to print as text.

    An entity's progress and its being needlessly blocked become phrases. Lines lose their path and numbers, which the
    heading has.
    """
    facts = dict(found.facts)
    if found.kind == "lines":
        del facts["path"], facts["start_line"], facts["end_line"]
    if found.kind == "entity":
        count, done_count = facts.pop("part_count"), facts.pop("done_part_count")
        facts["progress"] = f"{done_count:,} of {count:,} done" if count else None
        facts["is_unblocked"] = facts["is_unblocked"] and "it is blocked, although its blockers are done"
    return facts


def _fact(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = f"{value:,}" if isinstance(value, int) else " ".join(_cell(name, value).split())
    return text if len(text) <= _LONGEST_FACT else f"{text[:_LONGEST_FACT]}…"


def _aligned(rows: Sequence[Mapping[str, Any]], width: int | None) -> Iterator[str]:
    cells = [[_cell(name, value) for name, value in row.items()] for row in rows]
    widths = fit_columns([max(map(cell_len, column)) for column in zip(*cells, strict=True)], width and width - 2)
    for row in cells:
        fitted = [(_cut(cell, width and size), size) for cell, size in zip(row, widths, strict=True) if size]
        padded = (cell + " " * (size - cell_len(cell)) for cell, size in fitted)
        yield f"  {'  '.join(padded)}".rstrip()


def _cell(name: str, value: Any) -> str:
    match name, value:
        case _, None:
            return _WHEN_UNKNOWN.get(name, "")
        case "hash" | "origin" | "start_hash" | "end_hash" | "copy_of" | "copy" | "blocked_in" | "as_of", _:
            return _PREFIXES.get(name, "") + str(value[:7])
        case "share" | "confidence", _:
            return f"{value:.0%}"
        case "additions" | "deletions", _:
            return f"{'+' if name == 'additions' else '-'}{value:,}"
        case "is_checked", _:
            return "☑" if value else "☐"
        case "on_head", _:
            return "on HEAD" if value else "off HEAD"
        case _, int() if name in _UNITS:
            return counted(value, _UNITS[name])
        case _, datetime():
            return _PREFIXES.get(name, "") + str(value.date())
        case _, list():
            return ", ".join(value)
    return _PREFIXES.get(name, "") + printable(" ".join(str(value).split()))
