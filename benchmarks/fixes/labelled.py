"""Labelled commits, with what the product's own rules see in them."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from attrs import frozen

from benchmarks.fixes.hidden_types import without_types
from gitledger import Ledger
from gitledger.rows import Rows
from gitledger.topics.fixes.derived.verdicts import Habits, read_habits
from gitledger.topics.fixes.judging.evidence import Evidence
from gitledger.topics.fixes.judging.rulings import ruling_on
from gitledger.topics.fixes.judging.shape import shape_of_commit
from gitledger.topics.fixes.judging.signs import find_signs
from gitledger.topics.fixes.judging.verdict import most_chance
from gitledger.topics.messages.message import message_of
from gitledger.topics.stored_commits import StoredCommit
from gitledger.update.deriving import pass_over_commits
from gitledger.update.worker import Workers

Row = dict[str, Any]

# The only histories whose conventional types may serve as labels. All others are left for scoring.
_TYPED_PROJECTS = (
    "clap-rs/clap",
    "goreleaser/goreleaser",
    "python-semantic-release/python-semantic-release",
    "starship/starship",
    "vuejs/core",
)
_STRICT_STUDIES = ("apache", "trautsch")


class Kind(Enum):
    """Where a commit's label and its diff come from."""

    TYPED = "Real diffs, hidden types"
    STRICT = "Real diffs, strict labels"
    """Those of Trautsch et al., for whom a fix must correct what the program does."""
    LENIENT = "Real diffs, other labels"
    MADE_UP = "Made-up diffs"


class Label(NamedTuple):
    kind: Kind
    study: str
    project: str
    hash: str
    is_fix: bool


@frozen
class Example:
    """One labelled commit."""

    label: Label
    ruled_fix: bool | None
    """None if no rule is clear."""
    ruled_confidence: float | None
    """None if the model is to give it."""
    most_chance: float
    wording: list[str]
    circumstances: list[str]
    stems: list[str]
    is_small_and_tested: bool = False


def read_examples(labels: Path, clones: str, folder: Path) -> list[Example]:
    """Return each commit with its real diff if its clone is there, and with a made-up one if its message is known."""
    rows = [
        json.loads(line) | {"study": path.stem}
        for path in sorted(labels.glob("*.jsonl"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    if not rows:
        raise SystemExit(f"{labels} has no .jsonl file of labelled commits")
    return [
        *_typed(clones, folder / "typed"),
        *_real(rows, clones, folder / "real"),
        *_made_up(rows, folder / "made-up"),
    ]


def _typed(clones: str, folder: Path) -> Iterator[Example]:
    for project in _TYPED_PROJECTS:
        if clone := _find_clone(clones, project):
            repo = folder / project.partition("/")[2]
            commits = _copy_without_types(repo, clone).items()
            yield from _examine(
                repo, [(at, Label(Kind.TYPED, "types", repo.name, at, is_fix)) for at, is_fix in commits]
            )


def _real(rows: Sequence[Row], clones: str, folder: Path) -> Iterator[Example]:
    """Give each project a repository of its own, because habits are learnt from it."""
    for project, labelled in _grouped(rows, "repo").items():
        if clone := _find_clone(clones, project):
            present = _borrow_commits(folder / project, clone, [row["hash"] for row in labelled])
            commits = [
                (row["hash"], _label(Kind.STRICT if row["study"] in _STRICT_STUDIES else Kind.LENIENT, row))
                for row in labelled
                if row["hash"] in present
            ]
            yield from _examine(folder / project, commits)


def _made_up(rows: Sequence[Row], folder: Path) -> Iterator[Example]:
    for study, labelled in _grouped([row for row in rows if "message" in row], "study").items():
        hashes = _make_up_commits(folder / study, labelled)
        labels = [_label(Kind.MADE_UP, row) for row in labelled]
        yield from _examine(folder / study, list(zip(hashes, labels, strict=True)))


def _examine(repo: Path, commits: Sequence[tuple[str, Label]]) -> list[Example]:
    ledger = Ledger(repo)
    ledger.update()
    with ledger.reading() as database:
        look = partial(_look_at, read_habits(database))
        batches = pass_over_commits(database, None, [look], Workers(may_start_processes=False))
        seen = {row["hash"]: row["fields"] for rows in batches for row in rows.tables["seen"]}
    return [Example(label, *seen[commit]) for commit, label in commits]


def _look_at(habits: Habits, commit: StoredCommit, rows: Rows) -> None:
    """Note a commit's hash, and the fields of its `Example` that follow the label."""
    message = message_of(commit)
    shape = shape_of_commit(commit, message.title)
    evidence = Evidence(message, shape, habits.get(commit.year, ()))
    ruling, signs = ruling_on(evidence), find_signs(evidence)
    ruled = (ruling.category == "fix", ruling.confidence) if ruling else (None, None)
    wording = sorted({*(sign.name for sign in signs.words_for), *signs.words_against})
    weighed = wording, sorted(signs.circumstances), sorted(set(signs.stems))
    rows.add("seen", hash=commit.hash, fields=(*ruled, most_chance(ruling, signs), *weighed, shape.is_small_and_tested))


def _label(kind: Kind, row: Row) -> Label:
    return Label(kind, row["study"], row["repo"].rpartition("/")[2].lower(), row["hash"], row["is_fix"])


def _grouped(rows: Sequence[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _find_clone(clones: str, project: str) -> Path | None:
    owner, _, name = project.rpartition("/")
    clone = Path(clones.format(owner=owner, name=name))
    return clone if clone.exists() else None


def _copy_without_types(repo: Path, clone: Path) -> dict[str, bool]:
    """Copy a history, and tell of each copy that has a label whether it was declared a fix."""
    trees = dict(line.split() for line in _git(clone, "log --format=%H%x20%T").splitlines())
    stream, labels = without_types(_git(clone, "fast-export --no-data --show-original-ids --reencode=yes HEAD"), trees)
    _create(repo, clone)
    _git(repo, "fast-import --quiet --force --export-marks=marks", stream)
    copies = dict(line.split() for line in (repo / "marks").read_text().splitlines())
    return {copies[mark]: is_fix for mark, is_fix in labels.items()}


def _borrow_commits(repo: Path, clone: Path, hashes: Sequence[str]) -> set[str]:
    """Make a shallow repository of those commits that the clone has and that are no merges, and return them."""
    listing = _git(clone, "rev-list --no-walk --parents --ignore-missing --stdin", _as_input(hashes)).decode()
    parents = {line[0]: line[1] for line in map(str.split, listing.splitlines()) if len(line) == 2}
    _create(repo, clone)
    (repo / "shallow").write_bytes(_as_input(set(parents.values()) - set(parents)))
    _git(repo, "update-ref --stdin", _as_input(f"update refs/heads/c{commit} {commit}" for commit in parents))
    return set(parents)


def _make_up_commits(repo: Path, rows: Sequence[Row]) -> list[str]:
    """Commit each message with one new line, in the commit's own files where those are known."""
    stream = []
    for number, row in enumerate(rows):
        stream += ["commit refs/heads/main", f"committer Dev <dev@example.com> {10**9 + number * 10**5} +0000"]
        stream += [f"data {len(row['message'].encode())}", row["message"]]
        for path in row.get("files") or [f"src/part{number % 64}/unit{number}.c"]:
            stream += [f"M 644 inline {path}", "data <<END", f"int value = {number};", "END"]
    _create(repo)
    _git(repo, "fast-import --quiet --force", _as_input(stream))
    return _git(repo, "rev-list --reverse main").decode().split()


def _create(repo: Path, lender: Path | None = None) -> None:
    if not repo.exists():
        repo.mkdir(parents=True)
        _git(repo, "init --quiet --bare --initial-branch=main")
    if lender:
        objects = _git(lender, "rev-parse --path-format=absolute --git-path objects")
        (repo / "objects/info/alternates").write_bytes(objects)


def _as_input(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _git(repo: Path, command: str, stdin: bytes = b"") -> bytes:
    return subprocess.check_output(["git", "-C", repo, *command.split()], input=stdin)
