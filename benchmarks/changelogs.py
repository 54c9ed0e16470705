"""Release notes against the changelogs that maintainers wrote for the same releases."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.measure import git, report
from gitledger import Ledger, NoteEntry

# For each release: its changelog, and what opens the text that follows its own.
_CHANGELOGS = {
    "tokio-1.47.1": ("tokio/CHANGELOG.md", "# 1.47.0"),
    "7.2.6": ("00-RELEASENOTES", "Redis 7.2.5"),
    "curl-8_21_0": ("RELEASE-NOTES", "This release includes the following known bugs"),
    "2.5.0": ("CHANGES.rst", "2.4.0 ("),
}
# A changelog's headings, each with ours that say the same. Only redis keeps its security fixes apart.
_HEADINGS = {
    r"Security fixes": {"security"},
    r"### Fixed|Bug ?fixes|This release includes the following bugfixes:": {"fix", "security"},
    r"### Added|Features": {"feature"},
    r"This release includes the following changes:": {"feature", "breaking"},
}
_LEAST_LIKENESS = 0.8


def changelogs(repo: Path, _rounds: int) -> None:
    """Compare the notes of tokio 1.47.1, redis 7.2.6, curl 8.21.0 or urllib3 2.5.0, whichever the repository is."""
    for release, (path, end) in _CHANGELOGS.items():
        if not git(repo, "tag", "--list", release) or not git(repo, "ls-tree", release, path):
            continue
        entries = Ledger(repo).notes(release).entries
        lines = _read_lines(git(repo, "show", f"{release}:{path}").partition(end)[0])
        pairs = [(_entry_of(text, entries, repo, release), sections) for text, sections in lines]
        listed = [(entry, sections) for entry, sections in pairs if entry and entry.section != "upkeep"]
        fixes = [entry for entry, sections in pairs if "fix" in sections]
        features = [entry for entry in entries if entry.section == "feature"]
        shares = {
            "its lines that the notes have with --all": (sum(bool(entry) for entry, _ in pairs), len(pairs)),
            "its lines that the notes have": (len(listed), len(pairs)),
            "its lines that are rightly filed": (sum(each.section in right for each, right in listed), len(pairs)),
            "its fixes under Fixes or Security": (
                sum(bool(each) and each.section in ("fix", "security") for each in fixes),
                len(fixes),
            ),
            "our features that are its too": (
                sum(any(each is entry and "feature" in right for entry, right in listed) for each in features),
                len(features),
            ),
        }
        for what, (part, whole) in shares.items():
            if whole:
                report(f"{release}: {what}", part / whole, f"({part} of {whole})")


def _read_lines(changelog: str) -> Iterator[tuple[str, set[str]]]:
    """Yield each line of a changelog, with the sections that would be right for it."""
    sections: set[str] = set()
    for line in re.sub(r"\n  +(?=[^\so*-])", " ", changelog).splitlines():
        sections = next((own for heading, own in _HEADINGS.items() if re.fullmatch(heading, line.strip())), sections)
        if sections and (item := re.match(r" ?[-*o] (.+)", line)):
            yield item[1], sections


def _entry_of(line: str, entries: Sequence[NoteEntry], repo: Path, release: str) -> NoteEntry | None:
    """Find our line for one of theirs: by a number or an advisory, by its words, or by the fragment that it was."""
    names = set(re.findall(r"#\d+|CVE-\d+-\d+", line))
    for entry in entries:
        if names.intersection([entry.pull_request, *entry.issues, *entry.advisories]):
            return entry
    words = _plain(re.sub(r" \[\d+\]$", "", line))
    likeness, best = max(((_likeness(words, entry), place) for place, entry in enumerate(entries)), default=(0, 0))
    if likeness >= _LEAST_LIKENESS:
        return entries[best]
    fragments = [f"changelog/{name[1:]}.*" for name in names if name[0] == "#"]
    writers = git(repo, "log", "--format=%H", "--diff-filter=A", release, "--", *fragments).split() if fragments else []
    return next((entry for entry in entries if set(writers).intersection(entry.hashes)), None)


def _likeness(words: str, entry: NoteEntry) -> float:
    """Their line may have an area in front, which ours keeps apart from its title."""
    title = _plain(entry.title)
    return max(SequenceMatcher(None, each, title).ratio() for each in (words, words.partition(": ")[2]))


def _plain(text: str) -> str:
    return text.lower().replace("`", "").rstrip(".")
