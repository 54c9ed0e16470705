"""The fixed rules that classify a commit. They come first, and the model decides only what they leave open."""

from typing import NamedTuple

from gitledger.topics.fixes.judging import subject_cues as cues
from gitledger.topics.fixes.judging.evidence import Evidence, quote
from gitledger.topics.fixes.judging.security import has_a_security_label, silences_a_scanner
from gitledger.topics.messages.citations import declares_revert, opens_as_a_revert
from gitledger.topics.messages.forges import is_from_private_fork
from gitledger.topics.messages.subjects import FIX_TYPES
from gitledger.topics.messages.upkeep import DEPENDENCY_UPDATE, FORMATTER, FORMATTER_RUN
from gitledger.topics.patterns import IN_MESSAGES, Pattern, lower


class Ruling(NamedTuple):
    """The category that a rule gives to a commit, with its confidence and reason."""

    category: str
    confidence: float | None
    """None if the model is to supply the confidence."""
    reason: str


_SURE = 0.95
"""The confidence of a ruling that the changed files confirm."""
_DECLARED = 0.9
"""The confidence of a ruling that takes the author's word. Like the others here, it is an estimate."""
_LAYOUT_FILES_PER_CODE_FILE = 9
"""From this ratio on, a commit is a reformatting although a few of its files seem to change code."""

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
# The category of each Conventional Commits type. A firm type is final. A loose type is overruled if the subject claims
# a fix, as in "chore: fix the crash".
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
_TRIVIAL_FIX = Pattern(r"\b(typos?|spelling|clippy|lint)\b")
_ABOUT_A_LINTER = Pattern("lint|clippy|warnings|fmt|style|mypy")
_ABOUT_COMMENTS = Pattern(r"^(comments?|javadocs?)\b|\btypos?\b")
_BLAMING_TRAILER = IN_MESSAGES.add(r"(?im)^fixes: +[0-9a-f]{7,}")
_LISTED_TYPE = IN_MESSAGES.add(r"(?m)^[*-] ([a-z]+)(?:\([^)\n]*\))?!?: ")


def ruling_on(commit: Evidence) -> Ruling | None:
    """Return the ruling of the first rule that applies. If git cannot tell the changes, the message alone decides."""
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
        or _on_admitted_vulnerability(commit)
        or _on_loose_declaration(commit, listed_types)
    )


def ruling_if_no_fix(commit: Evidence) -> Ruling:
    """Classify a commit to which no rule applies, and which the model does not take for a fix."""
    first_word = _starts_with_reason(commit.action.partition(" ")[0])
    if cues.FEATURE.is_in(commit.action):
        return Ruling("feature", None, first_word)
    if (
        commit.shape.main_kind == "code"
        and commit.shape.layout_files >= _LAYOUT_FILES_PER_CODE_FILE * commit.shape.code_files
    ):
        return Ruling("format", None, "changes only the layout of nearly all its files")
    if cues.PROSE.is_in(commit.own.words) and _ABOUT_COMMENTS.is_in(commit.own.words):
        return Ruling("docs", None, f"subject says {quote(cues.PROSE, commit.own.words)}")
    if cues.REFACTORING.is_in(commit.action):
        return Ruling("refactor", None, first_word)
    if cues.IMPROVEMENT.is_in(commit.action):
        return Ruling("other", None, first_word)
    return Ruling("other", None, "no sign of a fix that is strong enough")


def _on_merge(commit: Evidence) -> Ruling:
    """Rule on a merge. It is a fix only if it edits code itself and says so, other than in a branch's name.

    The labelled commits include no merges, so the confidence is an estimate.
    """
    if commit.shape.merge_edits_code and not _CONFLICT.is_in(subject := lower(commit.subject)):
        words = _BRANCH_NAME.remove(subject)
        if cues.FIX_WORD.is_in(words) or cues.FAILURE_WORD.is_in(words):
            return Ruling("fix", 0.6, "a merge that edits code itself, and its subject speaks of a fix")
    return Ruling("merge", _SURE, "a merge")


def _without_code(commit: Evidence) -> Ruling:
    """Rule on a commit that changes no implementation. Its files decide, almost whatever its message says."""
    if commit.announces_release:
        return Ruling("release", _SURE, "a release that changes no code")
    # A change that looks like mere layout may be inside a string, so the author's word and the changelog win.
    if commit.shape.main_kind == "layout" and commit.message.type == "fix" and commit.shape.notes:
        return Ruling("fix", 0.6, 'subject starts with "fix:", and it has an entry in the changelog')
    return _WITHOUT_CODE[commit.shape.main_kind]


def _on_advisory(commit: Evidence) -> Ruling | None:
    """Rule on a commit that names an advisory. If only the body mentions it, the other rules mostly decide."""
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
        return Ruling("fix", 0.4 if _TRIVIAL_FIX.is_in(commit.action) else _DECLARED, _starts_with_reason(f"{kind}:"))
    if kind in _FIRM_TYPES:
        return Ruling(_FIRM_TYPES[kind], _DECLARED, _starts_with_reason(f"{kind}:"))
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
    """Rule on a subject that claims a fix, which may turn out to be a fix of prose or style only.

    "Fix a warning" with a changed test is a real fix, because the test shows that behaviour changed.
    """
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
    if cues.FIX_BESIDE_A_FEATURE.is_in(words):
        return Ruling("fix", None, f"a feature with a fix inside: {quote(cues.FIX_BESIDE_A_FEATURE, words)}")
    return None


def _on_formatter(commit: Evidence) -> Ruling | None:
    """Rule on a run of a formatter.

    A formatter also changes quotes, commas and the order of imports, so some of its files may seem to change code.
    """
    if commit.announces_feature or not FORMATTER.is_in(commit.action):
        return None
    if commit.shape.layout_files > commit.shape.code_files or FORMATTER_RUN.is_in(commit.action):
        return Ruling("format", _DECLARED, f"runs a formatter: {quote(FORMATTER, commit.action)}")
    return None


def _on_admitted_vulnerability(commit: Evidence) -> Ruling | None:
    """Rule that a commit is a fix if its body says that it mends a vulnerability, even if it is titled as a feature.

    Too few such commits are labelled, so the confidence is an estimate.
    """
    return Ruling("fix", 0.7, "body says that it mends a vulnerability") if commit.admits_a_vulnerability else None


def _on_loose_declaration(commit: Evidence, listed_types: list[str]) -> Ruling | None:
    """Rule by the weaker declarations, which count only after the rules above have found no fix."""
    if (kind := commit.message.type) in _LOOSE_TYPES:
        return Ruling(_LOOSE_TYPES[kind], _DECLARED, _starts_with_reason(f"{kind}:"))
    if "feat" in listed_types:
        return Ruling("feature", _DECLARED, 'a squash that lists a "feat:"')
    if cues.PATCH_VERB.is_in(commit.action):
        return Ruling("fix", None, 'subject uses "patch" as a verb')
    # Such a commit may as well harden what was not yet broken. Too few are labelled, so 0.6 is an estimate.
    if has_a_security_label(commit.subject, commit.shape):
        return Ruling("fix", 0.6, 'subject is labelled "security"')
    return None


def _starts_with_reason(word: str) -> str:
    return f'subject starts with "{word}"'
