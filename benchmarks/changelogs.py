"""Release notes against the changelogs that maintainers wrote for the same releases."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.measure import git, report
from gitledger import Ledger, NoteEntry

# For each release: its changelog, and what opens its own text and the text that follows.
_CHANGELOGS = {
    "tokio-1.47.1": ("tokio/CHANGELOG.md", "# 1.47.1", "# 1.47.0"),
    "7.2.6": ("00-RELEASENOTES", "Redis 7.2.6", "Redis 7.2.5"),
    "curl-8_21_0": ("RELEASE-NOTES", "curl", "This release includes the following known bugs"),
    "2.5.0": ("CHANGES.rst", "2.5.0 (", "2.4.0 ("),
    "v3.14.2": ("CHANGES.rst", "3.14.2 (", "3.14.1 ("),
    "v3.2.0": ("CHANGELOG.md", "## [3.2.0]", "## [3.1."),
    "9.1.0": ("doc/en/changelog.rst", "pytest 9.1.0 (", "pytest 9.0.3 ("),
    "9.1.1": ("doc/en/changelog.rst", "pytest 9.1.1 (", "pytest 9.1.0 ("),
    **{
        f"@tanstack/{name}@5.102.0": (f"packages/{name}/CHANGELOG.md", "## 5.102.0", "\n## ")
        for name in ("query-core", "react-query", "preact-query", "solid-query", "vue-query", "eslint-plugin-query")
    },
}
# A changelog's headings, each with ours that say the same. The first that matches counts.
_HEADINGS = {
    r"Security fixes": {"security"},
    r"Fixed|Bug ?fixes|This release includes the following bugfixes:": {"fix", "security"},
    r"Added|(?:New f|F)eatures|Minor Changes": {"feature"},
    r"This release includes the following changes:": {"feature", "breaking"},
    r"Removed|Removals.*|Major Changes": {"breaking"},
    r"Patch Changes": {"fix", "change"},
    r"(?:SPEC )?Change[ds]|Deprecat.*|Improve.*|Packaging .*|Contributor-.*|Miscellaneous .*": {"change"},
}
_LEAST_LIKENESS = 0.8


def changelogs(repo: Path, _rounds: int) -> None:
    """Compare the notes of those of the releases above that the repository has."""
    for release, (path, start, end) in _CHANGELOGS.items():
        if not git(repo, "tag", "--list", release) or not git(repo, "ls-tree", release, path):
            continue
        entries = Ledger(repo).notes(release).entries
        lines = list(_read_lines(git(repo, "show", f"{release}:{path}").partition(start)[2].partition(end)[0]))
        pairs = [(_entry_of(text, entries), sections) for text, sections in lines]
        listed = [(entry, sections) for entry, sections in pairs if entry and entry.section != "upkeep"]
        shares = {"listed": len(listed), "rightly filed": sum(each.section in right for each, right in listed)}
        for what, count in shares.items() if lines else ():
            report(f"{release}: its lines that are {what}", count / len(lines), f"({count} of {len(lines)})")


def _read_lines(changelog: str) -> Iterator[tuple[str, set[str]]]:
    """Yield each line of a changelog, with the sections that would be right for it."""
    sections: set[str] = set()
    for line in re.sub(r"\n\s*\n?  +(?![o*-] )(?=\S)", " ", changelog).splitlines():
        words = line.strip("# ")
        sections = next((own for heading, own in _HEADINGS.items() if re.fullmatch(heading, words)), sections)
        if sections and (item := re.match(r" ?[-*o] (?!Updated dependencies)(.+)", line)):
            yield item[1], sections


def _entry_of(line: str, entries: Sequence[NoteEntry]) -> NoteEntry | None:
    """Find our line for one of theirs: the most alike of those that share a number or an advisory, or else of all."""
    names = set(re.findall(r"#\d+|CVE-\d+-\d+", line.replace(":issue:`", "#")))
    naming = [each for each in entries if names.intersection([each.pull_request, *each.issues, *each.advisories])]
    words = _plain(re.sub(r" \[\d+\]$|[(<]https?://\S+", "", line))
    best = max(naming or entries, key=lambda entry: _likeness(words, entry), default=None)
    return best if best and (naming or _likeness(words, best) >= _LEAST_LIKENESS) else None


def _likeness(words: str, entry: NoteEntry) -> float:
    """Their line may have an area in front, which ours keeps apart from its title."""
    title = _plain(entry.title)
    return max(SequenceMatcher(None, each, title).ratio() for each in (words, words.partition(": ")[2]))


def _plain(text: str) -> str:
    return text.lower().replace("`", "").rstrip(".")
