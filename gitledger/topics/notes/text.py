"""Release notes as they are printed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from urllib.parse import quote

from gitledger.render.forge import Forge
from gitledger.render.markdown import as_text, link
from gitledger.render.output import Output
from gitledger.render.values import counted
from gitledger.topics.notes.records import NextVersion, NoteEntry, Notes
from gitledger.topics.questions import Questions

_HEADINGS = {
    "security": "Security",
    "breaking": "Breaking changes",
    "feature": "Features",
    "fix": "Fixes",
    "change": "Other changes",
    "upkeep": "Upkeep",
}
# Below this confidence, the user is asked to check a fix before publishing the notes.
_LIKELY = 0.6
_UNSURE_NAMED = 10
_ADDRESS = re.compile(r" <[^<>]*>$")


def write_notes(output: Output, ledger: Questions, notes: Notes, *, with_upkeep: bool) -> None:
    """Write the notes as Markdown or as rows, and say what is left out or unsure."""
    shown = _shown(notes, with_upkeep)
    if output.format in ("markdown", "text"):
        forge = ledger.forge()
        for number, part in enumerate(notes.packages or [notes]):
            output.lines([""] * bool(number) + [*_markdown_lines(part, _shown(part, with_upkeep), forge)])
    else:
        output.records(NoteEntry, shown)
        for part in notes.packages or [notes]:
            if part.next_version:
                output.note(f"{part.title}: {_next_version(part.next_version)}")
    scope = counted(notes.commit_count, "commit") + (f", keeping to {notes.folder}/" if notes.folder else "")
    if notes.packages:
        scope += f" in {len(notes.packages):,} packages"
    if notes.left_out_count and not notes.folder:
        whose = "only other packages" if notes.date else "no package that has releases"
        scope += f", besides {counted(notes.left_out_count, 'commit')} to {whose}"
    output.note(scope + (f": {_left_out(notes)} left out; --all lists them." if shown != notes.entries else ""))
    doubted = (entry for entry in shown if is_in_doubt(entry))
    if unsure := list(dict.fromkeys(entry.pull_request or entry.hashes[0][:7] for entry in doubted)):
        names = ", ".join(unsure[:_UNSURE_NAMED])
        more = f" and {len(unsure) - _UNSURE_NAMED:,} more" * (len(unsure) > _UNSURE_NAMED)
        output.note(
            f"Check these before you publish, as each is a fix with a confidence below {_LIKELY:.0%}: {names}{more}."
        )


def is_in_doubt(entry: NoteEntry) -> bool:
    """Tell whether an entry is listed as a fix on weak evidence, so that somebody should check it."""
    return entry.section == "fix" and not entry.written_in and (entry.confidence or 0) < _LIKELY


def _shown(notes: Notes, with_upkeep: bool) -> list[NoteEntry]:
    return [entry for entry in notes.entries if with_upkeep or not _why_left_out(notes, entry)]


def _why_left_out(notes: Notes, entry: NoteEntry) -> str | None:
    if entry.section == "upkeep":
        return "of upkeep"
    return "that an older line has shipped" if notes.is_unreleased and entry.shipped_in else None


def _left_out(notes: Notes) -> str:
    reasons = Counter(filter(None, (_why_left_out(notes, entry) for entry in notes.entries)))
    return " and ".join(f"{counted(count, 'change')} {reason}" for reason, count in reasons.items())


def _next_version(found: NextVersion) -> str:
    version = f"at least {found.version}" if found.is_lower_bound else found.version
    return f"The next version is {version}, because of {found.entry.pull_request or found.entry.hashes[0][:7]}."


def _markdown_lines(notes: Notes, shown: list[NoteEntry], forge: Forge | None) -> Iterator[str]:
    """Yield the notes. Without a forge, only tasks are links."""
    yield f"## {as_text(notes.title)}" + (f" ({notes.date.date()})" if notes.date else "")
    if notes.next_version:
        yield from ("", _next_version(notes.next_version))
    if not shown:
        yield from ("", "Nothing changed for users." if notes.entries else "Nothing changed.")
    for section, entries in groupby(shown, lambda entry: entry.section):
        yield from ("", f"### {_HEADINGS[section]}", "")
        for feature, group in groupby(entries, lambda entry: entry.feature):
            lines = [_line(entry, notes.task_paths, forge) for entry in group]
            label = f"**{as_text(feature)}:** " if feature else ""
            if label and len(lines) > 1:
                yield from (f"- {label.rstrip()}", *(f"  - {line}" for line in lines))
            else:
                yield from (f"- {label}{line}" for line in lines)
    if notes.contributors:
        # Notes get published, so drop addresses.
        names = dict.fromkeys(_ADDRESS.sub("", person) for person in notes.contributors)
        yield from ("", "### Contributors", "", ", ".join(map(as_text, names)))


def _line(entry: NoteEntry, task_paths: Mapping[str, str], forge: Forge | None) -> str:
    if entry.pull_request:
        links = [link(entry.pull_request, forge.pull_request(entry.pull_request) if forge else None)]
    else:
        links = [link(entry.hashes[0][:7], forge.commit(entry.hashes[0]) if forge else None)]
    issues = dict.fromkeys(issue.replace(f"{forge.project}#", "#") if forge else issue for issue in entry.issues)
    links += [link(issue, forge.issue(issue) if forge else None) for issue in issues]
    links += [link(task, forge.file(task_paths[task]) if forge else quote(task_paths[task])) for task in entry.tasks]
    links += [as_text(advisory) for advisory in entry.advisories if advisory.lower() not in entry.title.lower()]
    mark = f". Already in {as_text(entry.shipped_in)}" if entry.shipped_in else ""
    if entry.raised_minimum and entry.section == "breaking":
        mark = f". Needs {as_text(entry.raised_minimum)}{mark}"
    return f"{as_text(entry.title)} ({', '.join(links)}){mark}"
