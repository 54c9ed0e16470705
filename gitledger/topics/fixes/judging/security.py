"""What marks the fix of a vulnerability."""

from collections.abc import Sequence
from typing import NamedTuple

from gitledger.topics.fixes.judging.shape import Shape
from gitledger.topics.messages.advisories import ADVISORY_ID, advisories_in
from gitledger.topics.messages.upkeep import NAMED_VERSION
from gitledger.topics.patterns import IN_MESSAGES, Pattern, any_of, lower

# A message may name another advisory as an example, or to say that it does not apply.
_PASSING_MENTION = Pattern(
    r"(?i)\b(?:e\.g\.|like|unlike|similar\w*|such as|same (?:class|kind|type)|for (?:example|instance)|unrelated to"
    r"|(?:consistent|in line|as) with|analogous to|(?:not |un)(?:affected|vulnerable)"
    r"|(?:caused|introduced|broken|regression) (?:by|in|from) (?:the )?fix)(?:[^.\n]|\.\S|\n[^\n]){0,120}"
    r"|(?m:^.*\b(?:is not|isn.t|does not|doesn.t|not) (?:affect|apply|applicable).*$)"
)
# The id is alone on its line or in a trailer, or follows a word such as "fixes".
_ANSWERED_ADVISORY = Pattern(
    r"(?im)(?:^[ *-]*(?:[\w-]+: +)?|\b(?:fix(?:e[sd])?|address(?:es)?|resolves?|closes?|mitigates?|this is|see):?\s+)"
    rf"(?:https?://\S+?)?{ADVISORY_ID}(?:\S*\s*$|[.,:)]| and )"
)
_LABEL = IN_MESSAGES.add(r"(?i)^\W*security(?:: |\])|^\w+\(security\)")
# In the subject of a fix or its entry in the changelog, these make it a security fix. A feature may use them too.
_VULNERABILITY = IN_MESSAGES.add(
    "(?i)"
    + any_of(
        """vulnerab*, vuln, exploit, exploits, exploitable, xss, ssrf, xxe, redos, rce, denial of service, dos attack*,
        remote code execution, arbitrary code execution, sql injection*, command injection*, shell injection*,
        code injection*, header injection*, crlf injection*, path traversal, directory traversal, zip slip,
        prototype pollution, open redirect*, timing attack*, privilege escalation, sandbox escape*, request smuggling,
        security fix*, security bug*, security issue*, security hole*, security flaw*, security problem*,
        security risk*, use after free, heap use after *, uaf, double free*, buffer overflow*, buffer overrun*,
        buffer overread*, buffer over read*, heap overflow*, memory corruption, out of bounds read*,
        out of bounds write*, oob read*, oob write*, unsound, unsoundness, soundness, auth\\w* bypass,
        catastrophic backtracking, (?:polynomial|exponential) (?:regex*|backtracking)"""
    )
)
# These name no attack. But a fix of them means that a peer was wrongly trusted, or was sent a secret.
_SECRET = r"(?:credentials?|passwords?|bearer|auth(?:orization)?)"
_FAILED_SAFEGUARD = IN_MESSAGES.add(
    rf"(?i)\b(?:leak\w*|clear|strip|(?:only|not|n.t|never) (?:send|forward))\b(?: \S+){{0,3}} {_SECRET}\b"
    r"|\b(?:cert\w*|cn|host ?(?:name|key)|signature)(?: \w+)? (?:verification|validation)\b"
)
# A body often discusses more than its own change, so there only a plain statement or a link to an advisory counts.
_ADMISSION = IN_MESSAGES.add(
    r"(?i)\b(?:(?:fix(?:es)?|plugs?|address(?:es)?|closes?) (?:an?|the|this)"
    r"|(?:this (?:\w+ )?|there )is (?:considered )?a)\s+"
    r"(?:[\w-]+\s+){0,4}?(?:vulnerability|security\s+(?:flaw|hole|issue|bug|problem))\b"
    r"|\b(?:this|which|that|it) (?:is|was) unsound\b"
    r"|https?://(?:\S+/adv(?:isory|isories)?[_/]\d|hackerone\.com/reports/|\S*securityfocus\.com/)"
)
_SECURITY_FRAGMENT = Pattern(r"(?i)\.security(\.\w+){0,2}\n|\nsecurity_fixes:")
_SILENCING = Pattern(any_of("ignor*, suppress*, silenc*, allow, allowlist*, whitelist*, exception*, false positive*"))
_DEPENDENCIES = Pattern(r"(?i)\b(dependenc\w+|deps|packages)\b")


class NamedAdvisories(NamedTuple):
    """The advisories that a commit names as its own, by where it names them. The notes are its changelog entries."""

    in_subject: Sequence[str] = ()
    in_body: Sequence[str] = ()
    in_notes: Sequence[str] = ()
    is_answered: bool = False
    """Whether the body says that the commit mends one."""


def find_advisories(subject: str, body: str, shape: Shape) -> NamedAdvisories | None:
    """Return a commit's advisories, if any. Those that it names as a comparison, or for others' fixes, are left out."""
    if not (ADVISORY_ID.is_in(subject) or ADVISORY_ID.is_in(body) or shape.notes):
        return None
    own_body = _PASSING_MENTION.remove(body) if ADVISORY_ID.is_in(body) else ""
    in_subject, in_body = advisories_in(subject), advisories_in(own_body)
    in_notes = [] if _lists_fixes_of_others(subject, shape) else own_advisories(shape.notes)
    if not (in_subject or in_body or in_notes):
        return None
    return NamedAdvisories(in_subject, in_body, in_notes, bool(in_body) and _ANSWERED_ADVISORY.is_in(own_body))


def own_advisories(text: str) -> list[str]:
    """Return the advisories in a text, except those that it only names in passing."""
    return advisories_in(_PASSING_MENTION.remove(text)) if ADVISORY_ID.is_in(text) else []


def has_words_for_a_vulnerability(title: str) -> bool:
    """Tell whether the title of a fix makes it a security fix."""
    return _VULNERABILITY.is_in(title) or _FAILED_SAFEGUARD.is_in(title)


def has_a_security_label(subject: str, shape: Shape) -> bool:
    """Tell whether a subject has a label such as "security:" or "[security]" that does not just name a module."""
    return _LABEL.is_in(subject) and not shape.changes_security_module


def names_a_vulnerability(subject: str, shape: Shape) -> bool:
    """Tell whether a commit's subject or its entry in the changelog has the words for a security fix."""
    if has_words_for_a_vulnerability(subject) or has_a_security_label(subject, shape):
        return True
    return bool(shape.notes) and (_VULNERABILITY.is_in(shape.notes) or _SECURITY_FRAGMENT.is_in(shape.notes))


def admits_a_vulnerability(body: str) -> bool:
    """Tell whether a body plainly says that the commit mends a vulnerability."""
    return _ADMISSION.is_in(body)


def silences_a_scanner(action: str, shape: Shape) -> bool:
    """Tell whether a commit only tells a dependency scanner to ignore an advisory."""
    return shape.main_kind == "settings" and (shape.changes_only_scanners or _SILENCING.is_in(action))


def is_about_a_dependency(subject: str, shape: Shape) -> bool:
    """Tell whether the vulnerability that a commit speaks of is another project's."""
    return shape.changes_dependency and _DEPENDENCIES.is_in(subject)


def _lists_fixes_of_others(subject: str, shape: Shape) -> bool:
    """Tell whether a commit's changelog entries describe other commits' fixes, as in an import or a version bump."""
    is_tiny = shape.code_lines is not None and shape.code_lines <= 2 * shape.code_files
    is_import = shape.code_files > 0 and shape.edited_lines is None
    return shape.changes_only_version or is_import or (is_tiny and NAMED_VERSION.is_in(lower(subject)))
