"""The clear rules for what a commit is. They come first, and the model weighs only what they leave open."""

from typing import NamedTuple

from gitledger.topics.fixes.judging import subject_cues as cues
from gitledger.topics.fixes.judging.evidence import Evidence, quote
from gitledger.topics.fixes.judging.security import silences_a_scanner
from gitledger.topics.messages.citations import declares_revert, opens_as_a_revert
from gitledger.topics.messages.forges import is_from_private_fork
from gitledger.topics.messages.subjects import FIX_TYPES
from gitledger.topics.messages.upkeep import DEPENDENCY_UPDATE, FORMATTER, FORMATTER_RUN
from gitledger.topics.patterns import IN_MESSAGES, Pattern, lower


class Ruling(NamedTuple):
    """What a rule says that a commit is."""

    category: str
    confidence: float | None
    """None leaves it to the model."""
    reason: str


_SURE = 0.95
"""The confidence of a ruling that the changed files bear out."""
_DECLARED = 0.9
"""That of a ruling which takes the author's word."""

_WITHOUT_CODE = {
    "moved": Ruling("refactor", _SURE, "renames or moves files, and changes no code"),
    "layout": Ruling("format", 0.8, "changes the layout of code, and no more"),
    "test": Ruling("test", _SURE, "touches tests and no implementation"),
    "ci": Ruling("ci", _SURE, "touches CI and no implementation"),
    "dependency": Ruling("dependencies", _SURE, "touches dependencies and no implementation"),
    "vendored": Ruling("dependencies", _SURE, "touches dependencies and no implementation"),
    "comments": Ruling("docs", 0.9, "changes comments and no code"),
    "doc": Ruling("docs", _SURE, "touches docs and no implementation"),
    "example": Ruling("docs", 0.9, "touches examples and no implementation"),
    "generated": Ruling("other", 0.9, "only touches generated files or the settings of tools"),
    "tooling": Ruling("other", 0.9, "only touches generated files or the settings of tools"),
    None: Ruling("other", _SURE, "changes no file"),
}
# The category of each conventional type. The first kind settles it, and the second gives way to a claim of a fix.
_FIRM_TYPES = {"docs": "docs", "doc": "docs", "test": "test", "tests": "test", "style": "format", "ci": "ci"}
_LOOSE_TYPES = {
    "feat": "feature",
    "feature": "feature",
    "refactor": "refactor",
    "perf": "refactor",
    "chore": "other",
    "build": "other",
}
_DEPENDENCY_SCOPES = ("deps", "deps-dev")

_CONFLICT = Pattern(r"\b(conflicts?|mismerge)\b")
_BRANCH_NAME = Pattern(r"'[^']*'|\S+/\S+|\bbranch [^\s']+")
_TRIFLE = Pattern(r"\b(typos?|spelling|clippy|lint)\b")
_ABOUT_A_LINTER = Pattern("lint|clippy|warnings|fmt|style|mypy")
_ABOUT_COMMENTS = Pattern(r"^(comments?|javadocs?)\b|\btypos?\b")
_BLAMING_TRAILER = IN_MESSAGES.add(r"(?im)^fixes: +[0-9a-f]{7,}")
_LISTED_TYPE = IN_MESSAGES.add(r"(?m)^[*-] ([a-z]+)(?:\([^)\n]*\))?!?: ")


def ruling_on(commit: Evidence) -> Ruling | None:
    """Return what the first clear rule says. Where git cannot tell the changes, the words alone decide."""
    message, shape = commit.message, commit.shape
    if shape.is_merge:
        return _on_merge(commit)
    if message.type == "revert" or opens_as_a_revert(commit.action) or declares_revert(message.body):
        return Ruling("revert", _SURE, "a revert")
    if shape.is_known and not shape.changes_implementation:
        return _without_code(commit)
    # A squashed pull request lists its commits, with their types.
    listed_types = _LISTED_TYPE.every(commit.own.body, 1) if _LISTED_TYPE.is_in(message.body) else []
    return (
        _on_advisory(commit)
        or _on_declaration(commit, listed_types)
        or _on_claim(commit)
        or _on_formatter(commit)
        or _on_admission(commit)
        or _on_loose_declaration(commit, listed_types)
    )


def ruling_if_no_fix(commit: Evidence) -> Ruling:
    """Return what a commit is if no rule is clear, and the model finds it no fix."""
    first_word = _opening(commit.action.partition(" ")[0])
    if cues.FEATURE.is_in(commit.action):
        return Ruling("feature", None, first_word)
    if commit.shape.nature == "code" and commit.shape.layout_files >= 9 * commit.shape.code_files:
        return Ruling("format", None, "changes only the layout of nearly all its files")
    if cues.PROSE.is_in(commit.own.words) and _ABOUT_COMMENTS.is_in(commit.own.words):
        return Ruling("docs", None, f"subject says {quote(cues.PROSE, commit.own.words)}")
    if cues.REFACTORING.is_in(commit.action):
        return Ruling("refactor", None, first_word)
    if cues.IMPROVEMENT.is_in(commit.action):
        return Ruling("other", None, first_word)
    return Ruling("other", None, "no sign of a fix that is strong enough")


def _on_merge(commit: Evidence) -> Ruling:
    """The names of branches are no words of the subject. No labelled commit is a merge, so 0.6 is an estimate."""
    if commit.shape.merge_edits_code and not _CONFLICT.is_in(subject := lower(commit.subject)):
        words = _BRANCH_NAME.remove(subject)
        if cues.FIX_WORD.is_in(words) or cues.FAILURE_WORD.is_in(words):
            return Ruling("fix", 0.6, "a merge that edits code itself, and its subject speaks of a fix")
    return Ruling("merge", _SURE, "a merge")


def _without_code(commit: Evidence) -> Ruling:
    """No implementation changes, so the words hardly matter."""
    if commit.announces_release:
        return Ruling("release", _SURE, "a release that changes no code")
    # What looks like layout may be inside a string, and then the author knows better.
    if commit.shape.nature == "layout" and commit.message.type == "fix" and commit.shape.notes:
        return Ruling("fix", 0.6, 'subject starts with "fix:", and it has an entry in the changelog')
    return _WITHOUT_CODE[commit.shape.nature]


def _on_advisory(commit: Evidence) -> Ruling | None:
    """Rule if the commit surely answers an advisory. One that the body only names is mostly left to the other rules."""
    message, named = commit.message, commit.advisories
    if is_from_private_fork(message.subject):
        return Ruling("fix", 0.95, "merged from the private fork of an advisory")
    if not named or commit.announces_release or message.type in ("docs", "doc", "test", "tests", "ci", "deps"):
        return None
    is_a_bump = commit.shape.changes_dependency and commit.action.startswith(("bump", "upgrad", "updat"))
    if is_a_bump or DEPENDENCY_UPDATE.is_in(commit.action) or message.scope in _DEPENDENCY_SCOPES:
        return Ruling("dependencies", _DECLARED, "updates a dependency, and quotes its advisory")
    if silences_a_scanner(commit.action, commit.shape):
        return Ruling("dependencies", _DECLARED, "has a scanner pass over the advisory of a dependency")
    if named.in_subject:
        return Ruling("fix", 0.95, f"subject names {named.in_subject[0]}")
    if named.is_answered:
        return Ruling("fix", 0.95, f"answers {named.in_body[0]}")
    if named.in_notes:
        return Ruling("fix", 0.9, f"the changelog gains {named.in_notes[0]}")
    if message.type or commit.announces_feature or cues.REFACTORING.is_in(commit.action) or commit.claims_a_fix:
        return None
    return Ruling("fix", 0.8, f"body names {named.in_body[0]}")


def _on_declaration(commit: Evidence, listed_types: list[str]) -> Ruling | None:
    """Rule if the author has said what kind of change it is."""
    kind = commit.message.type
    if kind in FIX_TYPES:
        return Ruling("fix", 0.4 if _TRIFLE.is_in(commit.action) else _DECLARED, _opening(f"{kind}:"))
    if kind in _FIRM_TYPES:
        return Ruling(_FIRM_TYPES[kind], _DECLARED, _opening(f"{kind}:"))
    if kind == "deps" or commit.message.scope in _DEPENDENCY_SCOPES:
        return Ruling("dependencies", _DECLARED, "subject names deps")
    if commit.announces_release and not commit.action.startswith(("fix", "correct", "repair")):
        return Ruling("release", _DECLARED, "subject announces a release")
    if not commit.claims_a_fix and DEPENDENCY_UPDATE.is_in(commit.action):
        return Ruling("dependencies", _DECLARED, "subject updates a dependency")
    if keyword := commit.keyword:
        return Ruling("fix", 0.8, f'subject says "{keyword}", a keyword of the settings')
    if _BLAMING_TRAILER.is_in(commit.message.body):
        return Ruling("fix", 0.85, "a Fixes: trailer blames a commit")
    if not kind and listed_types[:1] == ["fix"] and "feat" not in listed_types and not commit.announces_feature:
        return Ruling("fix", 0.9, 'a squash whose first commit starts with "fix:"')
    return None


def _on_claim(commit: Evidence) -> Ruling | None:
    """Rule if the subject claims a fix. A changed test shows that fixing "a warning" changes behaviour."""
    if not commit.claims_a_fix:
        return None
    words = commit.own.words
    if not cues.BEHAVIOUR.is_in(words):
        if cues.PROSE.is_in(words) and cues.FIX_OF_PROSE.is_in(words):
            return Ruling("docs", _DECLARED, f"mends prose: {quote(cues.PROSE, words)}")
        mends_style = cues.STYLE.is_in(words) and cues.FIX_OF_STYLE.is_in(words)
        if mends_style and (not commit.shape.changes_test or _ABOUT_A_LINTER.is_in(words)):
            return Ruling("format", 0.75, f"mends style: {quote(cues.STYLE, words)}")
    if not commit.announces_feature:
        return Ruling("fix", None, f"subject says {quote(cues.CLAIM, words)}")
    if cues.FIX_INSIDE.is_in(words):
        return Ruling("fix", None, f"a feature with a fix inside: {quote(cues.FIX_INSIDE, words)}")
    return None


def _on_formatter(commit: Evidence) -> Ruling | None:
    """A formatter also changes quotes, commas and the order of imports, so some of its files seem to change code."""
    if commit.announces_feature or not FORMATTER.is_in(commit.action):
        return None
    if commit.shape.layout_files > commit.shape.code_files or FORMATTER_RUN.is_in(commit.action):
        return Ruling("format", _DECLARED, f"runs a formatter: {quote(FORMATTER, commit.action)}")
    return None


def _on_admission(commit: Evidence) -> Ruling | None:
    """What closes a hole is a fix, even if it is titled as a feature. Too few are labelled, so 0.7 is an estimate."""
    return Ruling("fix", 0.7, "body says that it mends a vulnerability") if commit.admits_a_vulnerability else None


def _on_loose_declaration(commit: Evidence, listed_types: list[str]) -> Ruling | None:
    if (kind := commit.message.type) in _LOOSE_TYPES:
        return Ruling(_LOOSE_TYPES[kind], _DECLARED, _opening(f"{kind}:"))
    if "feat" in listed_types:
        return Ruling("feature", _DECLARED, 'a squash that lists a "feat:"')
    if cues.PATCH_VERB.is_in(commit.action):
        return Ruling("fix", None, 'subject uses "patch" as a verb')
    # Such a commit may as well harden what was not yet broken. Too few are labelled, so 0.6 is an estimate.
    if commit.subject[:10].lower() == "security: " and not commit.shape.changes_security_module:
        return Ruling("fix", 0.6, _opening("security:"))
    return None


def _opening(word: str) -> str:
    return f'subject starts with "{word}"'
