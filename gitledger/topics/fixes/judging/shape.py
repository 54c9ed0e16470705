"""Sums up the changed files of one commit as its "shape": what kind of files change, and by how much."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import define

from gitledger.topics.messages.upkeep import VENDOR_UPDATE
from gitledger.topics.patterns import Pattern, lower
from gitledger.topics.stored_commits import StoredCommit, StoredFile

_KINDS_BY_PRIORITY = (
    "code settings moved layout test ci dependency vendored comments doc example generated tooling".split()
)
"""The values of `StoredFile.nature`. A commit's main kind is the first of these that any of its files has."""
_MOST_LINES_OF_A_SMALL_CHANGE = 50
_MOST_LINES_OF_A_VENDOR_PATCH = 200
_MOST_LINES_OF_A_TESTED_VENDOR_PATCH = 600
_SECURITY_MODULE = Pattern(r"(?i)(^|/)security[./]")
_SCANNER_FILE = Pattern(
    r"(?i)(^|[/.])(deny\.toml|audit[-.]|osv-scanner|trivy|grype|safety-policy|[\w-]*suppressions?\.)"
)
_VERSION_FILE = Pattern(r"(?i)(^|/)(\w*version_*|__about__)\.\w+$")


@define(kw_only=True)
class Shape:
    """The facts about a commit's changes that the rules use. The default is for changes that git could not tell."""

    is_known: bool = False
    is_merge: bool = False
    merge_edits_code: bool = False
    main_kind: str | None = None
    """One of `_KINDS_BY_PRIORITY`, or None if no file changes."""
    code_files: int = 0
    layout_files: int = 0
    code_lines: int | None = None
    """The added and deleted lines of code, tests aside. None if no file of code has counts."""
    edited_lines: int | None = None
    """The same count, but only in files that existed before. None if there is no such file."""
    code_growth: int = 0
    """The added lines of code minus the deleted ones, tests aside."""
    adds_guard: bool = False
    adds_api: bool = False
    adds_test: bool = False
    changes_test: bool = False
    moves_file: bool = False
    changes_docs: bool = False
    changes_dependency: bool = False
    changes_settings: bool = False
    changes_security_module: bool = False
    changes_only_version: bool = False
    changes_only_scanners: bool = False
    """Whether every settings file that it changes belongs to a vulnerability scanner."""
    announces_fix: bool = False
    """Whether a changelog gains an entry among its fixes."""
    notes: str = ""
    """Each changed changelog's path and new lines. The path matters, as a news fragment's may have a kind or an id."""

    @property
    def changes_implementation(self) -> bool:
        return self.main_kind in ("code", "settings")

    @property
    def is_small_and_tested(self) -> bool:
        """Whether it is a small change to code that also writes test lines, which is typical of fixes."""
        return self.changes_test and 0 < (self.code_lines or 0) <= _MOST_LINES_OF_A_SMALL_CHANGE


def shape_of_commit(commit: StoredCommit, title: str) -> Shape:
    """Return the shape of any commit."""
    if commit.is_merge:
        return Shape(is_merge=True, merge_edits_code=commit.merge_edits_code)
    return Shape() if commit.files is None else shape_of(commit.files, title)


def shape_of(files: Sequence[StoredFile], title: str = "") -> Shape:
    """Sum up the files of a commit that is not a merge. The title tells a patch to vendored code from an update of it.

    >>> shape = shape_of([StoredFile("cart.py", additions=3), StoredFile("test_cart.py", "test", "test")])
    >>> shape.main_kind, shape.code_lines, shape.changes_test
    ('code', 4, True)
    """
    shape, kinds, code, notes = Shape(is_known=True), set[str](), list[StoredFile](), list[str]()
    patches_vendor = any(file.is_vendored_code for file in files) and _patches_vendored_code(files, title)
    for file in files:
        if file.nature == "code" or (patches_vendor and file.is_vendored_code):
            code.append(file)
            kinds.add("code")
        else:
            kinds.add(file.nature)
            shape.layout_files += file.nature == "layout"
            shape.changes_dependency |= file.role in ("dependency", "vendored")
        shape.adds_test |= bool(file.adds_test)
        shape.changes_test |= _changes_a_test(file)
        shape.moves_file |= file.change in ("renamed", "deleted")
        shape.changes_docs |= file.role == "doc" and file.announces_fix is None
        shape.announces_fix |= bool(file.announces_fix)
        if file.added_notes is not None:
            notes += file.path, file.added_notes
    shape.main_kind = min(kinds, key=_KINDS_BY_PRIORITY.index, default=None)
    shape.changes_settings, shape.notes = "settings" in kinds, "\n".join(notes)
    if shape.main_kind == "settings":
        shape.changes_only_scanners = all(_SCANNER_FILE.is_in(file.path) for file in files if file.nature == "settings")
    if code:
        _measure_code(shape, code)
    return shape


def _measure_code(shape: Shape, files: Sequence[StoredFile]) -> None:
    shape.code_files = len(files)
    shape.changes_only_version = all(_is_version_file(file.path) for file in files)
    for file in files:
        shape.adds_guard |= bool(file.adds_guard)
        shape.adds_api |= bool(file.adds_api)
        shape.changes_security_module |= "security" in file.path.lower() and _SECURITY_MODULE.is_in(file.path)
        if file.additions is not None and file.deletions is not None:
            lines = file.additions + file.deletions - (file.test_lines or 0)
            shape.code_lines = (shape.code_lines or 0) + lines
            shape.code_growth += lines - 2 * file.deletions
            if file.change != "added":
                shape.edited_lines = (shape.edited_lines or 0) + lines


@lru_cache(maxsize=4096)
def _is_version_file(path: str) -> bool:
    return _VERSION_FILE.is_in(path)


def _changes_a_test(file: StoredFile) -> bool:
    return bool(
        file.additions if file.role == "test" else file.role == "source" and (file.adds_test or file.test_lines)
    )


def _patches_vendored_code(files: Sequence[StoredFile], title: str) -> bool:
    """Tell whether a commit is a small patch of the project's own to vendored code, and not an update from upstream.

    The patch may be larger if it comes with a test.
    """
    foreign = [file for file in files if file.role in ("vendored", "dependency")]
    has_test = any(file.role == "test" for file in files)
    lines = sum((file.additions or 0) + (file.deletions or 0) for file in foreign)
    return (
        all(file.role == "vendored" and file.change == "modified" for file in foreign)
        and lines <= (_MOST_LINES_OF_A_TESTED_VENDOR_PATCH if has_test else _MOST_LINES_OF_A_VENDOR_PATCH)
        and not VENDOR_UPDATE.is_in(lower(title))
    )
