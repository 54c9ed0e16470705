"""Parsing git's output into records: commit headers, raw diff entries, line counts and patches."""

import re
from functools import lru_cache

from gitledger.git.records import ChangeKind, Describer, Header, MergeChange, Patch, TreeDifference
from gitledger.git.scanner import Scanner
from gitledger.git.text import decode_path, decode_person, decode_text

# Git drops newlines from names and ends a message at a NUL, so these separators are safe.
HEADER_OPTIONS = (
    "--format=%H%n%T%n%P%n%ad%n%an%n%ae%n%ct%n%cn%n%ce%n%s%x00%B%x00%b%x00%(trailers:only,unfold)",
    "--date=raw",
    "--encoding=UTF-8",
    "-z",
)
_LAST_TIME = 253_402_128_000  # Two days before the year 10000, which few clients can show.
_OFFSET = re.compile(r"([-+])([01]\d|2[0-3])([0-5]\d)")
_CHANGES: dict[str, ChangeKind] = {"A": "added", "M": "modified", "D": "deleted", "R": "renamed", "T": "type_changed"}


def read_header(scanner: Scanner) -> Header:
    """Read a commit as `HEADER_OPTIONS` prints it."""
    lines, _, subject = scanner.field().rpartition(b"\n")
    commit, tree, parents, date, author, email, commit_time, committer, committer_email = decode_person(lines).split(
        "\n"
    )
    message, body, trailers = (decode_text(scanner.field()) for _ in range(3))
    author_time, _, offset = date.partition(" ")
    first_paragraph = message.removesuffix(body).strip()
    return Header(
        hash=commit,
        tree=tree,
        parents=parents.split(),
        author_time=parse_time(author_time),
        utc_offset_minutes=_parse_offset(offset),
        author=author,
        author_email=email,
        commit_time=parse_time(commit_time),
        committer=committer,
        committer_email=committer_email,
        subject=decode_text(subject),
        wrapped_subject=first_paragraph if "\n" in first_paragraph else None,
        body=body.rstrip("\n"),
        trailers=[_split_trailer(line) for line in trailers.split("\n") if line],
    )


def read_entries(scanner: Scanner) -> list[TreeDifference]:
    """Read the `--raw` records of a diff between two trees."""
    entries = []
    while scanner.skip(b":"):
        old_mode, mode, old_blob, blob, status = scanner.field().decode().split()
        old_path = decode_path(scanner.field())
        path = decode_path(scanner.field()) if status[0] == "R" else old_path
        entries.append(
            TreeDifference(_CHANGES[status[0]], old_path, path, old_mode, mode, _blob(old_blob), _blob(blob))
        )
    return entries


def read_merge_changes(scanner: Scanner) -> list[MergeChange]:
    """Read the `-c --raw` records of a merge."""
    changes = []
    while scanner.at(b":"):
        *columns, _status = scanner.field().decode().split()
        modes, blobs = columns[: len(columns) // 2], list(map(_blob, columns[len(columns) // 2 :]))
        changes.append(MergeChange(decode_path(scanner.field()), modes[-1], blobs[-1], blobs[:-1]))
    return changes


def read_counts(scanner: Scanner, end: bytes) -> dict[str, tuple[int, int] | None]:
    """Read `--numstat` records up to the end marker. A binary file has None."""
    counts = {}
    while not scanner.skip(end):
        additions, deletions, path = scanner.field().split(b"\t", 2)
        if not path:
            _old_path, path = scanner.field(), scanner.field()
        counts[decode_path(path)] = None if additions == b"-" else (int(additions), int(deletions))
    return counts


def parse_time(text: str) -> int | None:
    """Return the seconds since the epoch, or None if the timestamp is malformed or out of range."""
    return int(text) if text.isdecimal() and len(text) < 20 and int(text) < _LAST_TIME else None


@lru_cache
def _parse_offset(text: str) -> int | None:
    match = _OFFSET.fullmatch(text)
    return int(match[1] + "1") * (int(match[2]) * 60 + int(match[3])) if match else None


def _split_trailer(line: str) -> tuple[str, str]:
    key, _, value = line.partition(":")
    return key, value.strip()


def _blob(object_id: str) -> str | None:
    """Return None for the id of all zeros, which git prints for a side that has no file."""
    return object_id if object_id.strip("0") else None


# This marks the start of a patch. No line of content can look like it, because each has a prefix such as `+`.
PATCH_START = b"diff --"
_HUNK_HEADER = re.compile(rb"\n@@.*")


def read_patch(
    scanner: Scanner, path: str, describe: Describer | None = None, parent_count: int = 1, *, most_text: int = 0
) -> Patch:
    """Read the patch of one file, however large. For a merge, count the lines that differ from every parent.

    `describe` is called only if the patch is small enough for the scanner to return it in one piece. The text is kept
    only if it has at most `most_text` bytes.
    """
    text, is_whole = scanner.lines_before(PATCH_START)
    start = text.find(b"\n@@")
    if start < 0:
        return Patch(None, None, "") if b"\nBinary files " in text else Patch(0, 0, "", text=b"")
    text = text[start:]
    description = describe(path, text) if describe and is_whole else None
    additions, deletions, headers, pieces = 0, 0, "", []
    while True:
        if (most_text := most_text - len(text)) >= 0:
            pieces.append(text)
        additions += text.count(b"\n" + b"+" * parent_count)
        deletions += text.count(b"\n" + b"-" * parent_count)
        headers += decode_text(b"".join(_HUNK_HEADER.findall(text)))
        if is_whole:
            return Patch(additions, deletions, headers, description, b"".join(pieces) if most_text >= 0 else None)
        text, is_whole = scanner.lines_before(PATCH_START)
